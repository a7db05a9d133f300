"""What the files of one folder declare."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path

from codemod.iteration import grouped
from codemod.syntax import Attribute, Document, Entry, Node, ParseError, Site
from codemod.terraform.config import paths
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.references import FILE_READS, Reference, find, names_a_file_function

_LABEL_COUNTS = {"resource": 2, "data": 2, "ephemeral": 2, "variable": 1, "output": 1, "module": 1}
_SEPARATORS = {code: " " for code in range(128) if not re.fullmatch(r"\w", chr(code))}

Report = Callable[[Path, ParseError | OSError], None]


def is_override(path: Path) -> bool:
    return paths.is_override(path.name)


class ForeignDocument(Document):
    """The text of a model or of an installed module. It is none of the user's files, and is never edited."""


class InstalledDocument(ForeignDocument):
    """Its folder is no real one."""


def is_foreign(site: Site[Node] | None) -> bool:
    return site is not None and isinstance(site.document, ForeignDocument)


def place_of(site: Site[Node]) -> str:
    """As `Site.place`, for code that may not be the user's."""
    return site.place + " of the installed module" * isinstance(site.document, InstalledDocument)


class Module:
    """The blocks that the files of one folder declare, with overrides merged."""

    # Whether it is the user's own code, which a fix may change.
    editable = True
    # Whether it shows only a part of the real code, so that what is absent from it is unknown.
    partial = False

    def __init__(
        self,
        folder: Path,
        documents: Sequence[Document],
        report: Report = lambda _path, _error: None,
        *,
        complete: bool = True,
    ) -> None:
        """Override files come last."""
        self.folder = folder
        self.documents = documents
        self.size = sum([len(document.data) for document in documents])
        self._report = report
        self._complete = complete
        self._mentions: dict[str, bool] = {}
        self._by_prefix: dict[re.Pattern[bytes], bytes] = {}
        # These three are filled kind by kind.
        self._by_kind: dict[str, list[Declaration]] = {}
        self._by_type: dict[str, dict[str, list[Declaration]]] = {}
        self._by_name: dict[tuple[str, tuple[str, ...]], Declaration] = {}

        self._references: dict[str, dict[Declaration, list[Reference]]] = {}
        self._enclosing_nodes: dict[str, set[Node]] = {}

    def __repr__(self) -> str:
        return f"Module({self.folder})"

    def mentions(self, word: str) -> bool:
        """A quick test that needs no parsing."""
        if word not in self._mentions:
            needle, prefix = _needle(word)
            self._mentions[word] = needle in self._words(prefix) if prefix else needle in self._data
        return self._mentions[word]

    def _words(self, prefix: re.Pattern[bytes]) -> bytes:
        """Most words that are asked for are a provider's types, so one search serves them all."""
        if prefix not in self._by_prefix:
            self._by_prefix[prefix] = b" ".join(set(prefix.findall(self._data)))
        return self._by_prefix[prefix]

    @property
    def _data(self) -> bytes:
        return b"\0".join([document.data for document in self.documents])

    def check(self) -> bool:
        """Whether every file reads and parses. A module that fails declares nothing."""
        return self._sound

    @cached_property
    def _sound(self) -> bool:
        sound = self._complete
        for document in self.documents:
            try:
                document.check()
            except ParseError as error:
                self._report(document.path, error)
                sound = False
        return sound

    def declarations(self, kind: str | None = None) -> Sequence[Declaration]:
        if kind is None:
            return self._declared
        if kind not in self._by_kind:
            self._by_kind[kind] = self._declare(kind)
        return self._by_kind[kind]

    def declaration(self, kind: str, *labels: str) -> Declaration | None:
        if kind not in self._by_kind:
            self.declarations(kind)
        return self._by_name.get((kind, labels))

    def of_type(self, kind: str, type_: str) -> Sequence[Declaration]:
        if kind not in self._by_type:
            if not self.mentions(type_):
                return ()
            self._by_type[kind] = grouped((found.type, found) for found in self.declarations(kind))
        return self._by_type[kind].get(type_, ())

    def local(self, name: str) -> Site[Attribute] | None:
        return self.locals.get(name)

    @cached_property
    def locals(self) -> dict[str, Site[Attribute]]:
        sites = (block.site for block in self.declarations("locals"))
        return {item.name: site.at(item) for site in sites for item in site.node.body.attributes}

    @cached_property
    def outputs(self) -> list[Declaration]:
        """Those that have a value."""
        return [output for output in self.declarations("output") if output.attribute("value")]

    def references(self, name: str) -> Mapping[Declaration, Sequence[Reference]]:
        """The references to a name such as `var.x`, by the block that holds them."""
        if name not in self._references:
            found = (
                (holder, [each for site in holder.sites for each in find(Reference(site), name)])
                for holder in self._possible_holders(name)
            )
            self._references[name] = {holder: references for holder, references in found if references}
        return self._references[name]

    def holders(self, name: str) -> Sequence[Declaration]:
        return list(self.references(name))

    def locals_holding(self, block: Declaration, name: str) -> Sequence[str]:
        enclosing = (
            outer.node for each in self.references(name).get(block, ()) for outer in each.ancestors()
        )
        return list(dict.fromkeys(node.name for node in enclosing if isinstance(node, Attribute)))

    def refers_to(self, site: Site[Node], wanted: Iterable[str]) -> bool:
        """Whether an argument or a block of it, or an argument's value, refers to one of some names."""
        return any(site.node in self._enclosing(name) for name in wanted)

    def _enclosing(self, name: str) -> set[Node]:
        if name not in self._enclosing_nodes:
            found = (each for references in self.references(name).values() for each in references)
            self._enclosing_nodes[name] = {
                outer.node for each in found for outer in (each, *each.ancestors())
            }
        return self._enclosing_nodes[name]

    def _possible_holders(self, name: str) -> Iterable[Declaration]:
        """The blocks that hold the rarest word of a name."""
        if name == FILE_READS:
            return (each for each in self._declared if names_a_file_function(each.text, 0, len(each.text)))
        candidates = (self._by_word.get(word, ()) for word in _words_in(name))
        return min(candidates, key=len, default=self._declared)

    @cached_property
    def _by_word(self) -> dict[str, list[Declaration]]:
        return grouped((word, each) for each in self._declared for word in set(_words_in(each.text)))

    def admits(self, declaration: Declaration) -> bool:
        return True

    def overrides(self, declaration: Declaration, has_base: bool) -> bool:
        return declaration.spans[0][0] in self._override_files

    @cached_property
    def _override_files(self) -> set[Document]:
        return set(takewhile(lambda document: is_override(document.path), reversed(self.documents)))

    @cached_property
    def _blocks(self) -> dict[str, list[tuple[Document, Entry]]]:
        """By kind. Most are variables and outputs, which few questions need."""
        blocks: dict[str, list[tuple[Document, Entry]]] = defaultdict(list)
        for document in self.documents if self.check() else ():
            for entry in document.outline:
                if entry.is_block:
                    blocks[entry.type].append((document, entry))
        return blocks

    def _declare(self, kind: str) -> list[Declaration]:
        declared = []
        label_count = _LABEL_COUNTS.get(kind)
        for document, entry in self._blocks.get(kind, ()):
            declaration = Declaration(self, document, entry)
            if label_count not in (None, len(entry.labels)) or not self.admits(declaration):
                continue
            base = self._by_name.get(key := (kind, entry.labels))
            if label_count and self.overrides(declaration, base is not None):
                # Terraform rejects an override that has no base.
                if base:
                    base.add_override(declaration)
                continue
            declared.append(declaration)
            self._by_name[key] = base or declaration
        return declared

    @cached_property
    def _declared(self) -> list[Declaration]:
        """In the order of the files."""
        order = {document: position for position, document in enumerate(self.documents)}
        every = [declaration for kind in self._blocks for declaration in self.declarations(kind)]
        return sorted(every, key=lambda found: (order[found.spans[0][0]], found.spans[0][1].start))


def _words_in(text: str) -> list[str]:
    return text.translate(_SEPARATORS).split()


@lru_cache(maxsize=4096)
def _needle(word: str) -> tuple[bytes, re.Pattern[bytes] | None]:
    """Its bytes and, if it is a name such as `a_b`, a pattern for all that start with `a_`."""
    needle = word.encode("utf-8", "surrogatepass")
    name = re.fullmatch(rb"([a-z]+_)\w*", needle)
    return needle, re.compile(name[1] + rb"\w*") if name else None
