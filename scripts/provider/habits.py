"""What a provider's schema, docs and acceptance tests tell of how Azure treats each argument."""

import re
from collections.abc import Iterator
from functools import lru_cache

from scripts.checkout import Checkout
from scripts.provider.resources import Fields, Release, Resource
from scripts.tables import Row

_BLOCK = re.compile(r"(?:An?|The|Each) .*\b(?:supports?|consists? of|contains?)\b|`\w+`.* supports?\b")
_ENTRY = re.compile(r"[*-] +`(\w+)` *[-:]? *\((?:Optional|Required)")
_DEFAULT = re.compile(r"(?i)\bdefault(?:s to| is| value is|s is):? `\"?([^`\"\s#]+)\"?`")
_VALUES = re.compile(
    r"(?i)\b(?:possible|valid|allowed|accepted) (?:values|options) are:? (`.*?`)(?:\. |\.?$)"
)
_ASSIGNED = re.compile(
    r"(?i)\b(?:assigned|generated|populated|chosen|determined|set|added) (?:automatically )?by (?:the )?"
    r"(?:azure|server|service|platform|api)|\bautomatically (?:be )?(?:assign|generat|populat|add|set|select)"
    r"|\b(?:azure|api|service) will (?:automatically )?(?:assign|generate|populate|add|set|select|choose|use)"
)
_TIED = re.compile(
    r"(?i)\b(?:can|may|must|should) only be|\bcan(?:not|'t| not) be (?:set|specified|used|configured)"
    r"|\bonly (?:be )?(?:valid|applicable|supported|available|allowed|applies)|\b(?:valid|applicable) only"
)
_NONZERO = re.compile(r"validation\.(Int|Float)(Between|AtLeast)\([1-9]")
# A list of words that does not ignore case, or the parser of one kind of id.
_EXACT = re.compile(r"(?s)validation\.StringInSlice\(.*,\s*false,?\s*\)|\w+\.(?!ValidateResourceID|Is)\w+ID")
_WORDS = re.compile(r'validation\.StringInSlice\(\[\]string\{((?:\s*"[\w.-]+",?)+)\s*\}')
_CONSTANTS = re.compile(r"validation\.StringInSlice\(\[\]string\{((?:\s*string\(\w+\.\w+\),?)+)\s*\}")
_TEST = re.compile(r'BuildTestData\(t, "(azure\w+)"|resourceName :?= "(azure\w+)\.')
_SKIPPED = re.compile(
    r"^\s*(?:data\.ImportStep\(|ImportStateVerifyIgnore: \[\]string\{)([^)}]*)", re.MULTILINE
)
_RESOURCE = re.compile(r'(?ms)^resource "(\w+)" "[^"]*" \{\n(.*?)^\}')
_IGNORES = re.compile(r"(?m)^ *ignore_changes *= *\[((?:[^\[\]]|\[[^\]]*\])*)\]")


def rows(release: Release) -> Iterator[Row]:
    types = {resource.type: resource for resource in release.resources}
    for resource in types.values():
        yield from _of_schema(resource)
    checkout, provider = release.checkout, next(iter(types), "").partition("_")[0]
    for file, object_id in checkout.files(release.tag, "website/docs/r", "docs/resources").items():
        page = file.rpartition("/")[2]
        if described := types.get(f"{provider}_{page.partition('.')[0]}"):
            yield from _of_page(described, (checkout.read(object_id) or b"").decode(), page)
    for file, object_id in checkout.files(
        release.tag, "azurerm/internal/services", "internal/services"
    ).items():
        for type_, heading, path in _of_test(checkout, object_id) if file.endswith("_test.go") else ():
            if type_ in types and _is_argument(types[type_], path):
                yield Row(type_, heading, path, file.rpartition("/")[2])


def _is_argument(resource: Resource, path: str) -> bool:
    fields = resource.members.get(path, {})
    return True in (fields.get("Optional"), fields.get("Required"))


def _of_schema(resource: Resource) -> Iterator[Row]:
    for path, fields in resource.members.items():
        if fields.get("Optional") is True and fields.get("Computed") is True:
            yield Row(resource.type, "computed", path, resource.source)
        if _NONZERO.match(getattr(fields.get("ValidateFunc"), "text", "")):
            yield Row(resource.type, "nonzero", path, resource.source)
        if fields.get("Optional") is True and (words := _accepted(fields)):
            yield Row(resource.type, "values", f"{path}={'|'.join(words)}", resource.source)
        if fields.get("Optional") is True and (names := _constants(fields)):
            yield Row(resource.type, "constants", f"{path}={'|'.join(names)}", resource.source)
        element = fields.get("Elem")
        check = (element if isinstance(element, dict) else fields).get("ValidateFunc")
        if _EXACT.fullmatch(getattr(check, "text", "")) and _is_argument(resource, path):
            yield Row(resource.type, "exact", path, resource.source)
        # For azurerm, schema.txt tells the lists from the sets.
        if not resource.type.startswith("azurerm_") and (fields.get("Type"), fields.get("MaxItems")) == (
            "TypeList",
            1,
        ):
            yield Row(resource.type, "single", path, resource.source)


def _of_page(resource: Resource, text: str, page: str) -> Iterator[Row]:
    for type_, path in _ignored(text):
        if type_ == resource.type and _is_argument(resource, path):
            yield Row(type_, "advised", path, page)
    prose = re.sub(r"(?s)```.*?```", "", text)
    for note in filter(_advises, prose.splitlines()):
        for name in re.findall(r"`(\w+)`", note.rpartition(". ")[2] or note):
            yield from [Row(resource.type, "advised", name, page)] * _is_argument(resource, name)
    for path, entry, notes in _entries(resource, prose):
        fields = resource.members[path]
        if any(_advises(note) and "this field" in note for note in notes.splitlines()):
            yield Row(resource.type, "advised", path, page)
        if fields.get("Optional") is not True:
            continue
        if (default := _DEFAULT.search(entry)) and default[1] not in ("false", "0", "null", "[]"):
            yield Row(resource.type, "default", f"{path}={default[1]}", page)
        if fields.get("Type") == "TypeString" and (words := _offered(entry)) and not _accepted(fields):
            yield Row(resource.type, "values", f"{path}={'|'.join(words)}", page)
        for heading, sign in (("assigned", _ASSIGNED), ("tied", _TIED)):
            if sign.search(re.sub(r"The maximum [^.]*", "", f"{entry} {notes}")):
                yield Row(resource.type, heading, path, page)


def _accepted(fields: Fields) -> list[str]:
    """The words that its validation takes, if the source spells them all out. The docs may lag behind."""
    found = _WORDS.match(getattr(fields.get("ValidateFunc"), "text", ""))
    return re.findall(r'"(.*?)"', found[1]) if found else []


def _constants(fields: Fields) -> list[str]:
    """Where the validation lists constants of an SDK, whose names end in their words."""
    found = _CONSTANTS.match(getattr(fields.get("ValidateFunc"), "text", ""))
    return re.findall(r"(\w+)\)", found[1]) if found else []


def _offered(entry: str) -> list[str]:
    values = _VALUES.search(entry)
    if values is None or re.search("between| to ", values[1]):
        return []
    words = re.findall(r"`\"?([^`]*?)\"?`", values[1])
    return words if all(re.fullmatch(r"[\w.-]+", word) for word in words) else []


def _advises(note: str) -> bool:
    """Not one on a second owner, or on a value that an autoscaler sets."""
    return "ignore_changes" in note and not re.search("(?i)conflict|simultan|scaling|number of nodes", note)


def _entries(resource: Resource, text: str) -> Iterator[tuple[str, str, str]]:
    """Each argument, with its entry and the notes below that. A page names a block without its parents."""
    blocks = [""]
    for part in re.split(r"\n(?![~!-]>)(?=\S)", text):
        entry, _, notes = part.partition("\n")
        if entry.startswith("## "):
            blocks = [""] * entry.startswith("## Argument")
        elif found := _ENTRY.match(entry):
            for path in resource.members:
                *outer, name = path.split(".")
                if name == found[1] and "".join(outer[-1:]) in blocks and _is_argument(resource, path):
                    yield path, entry.strip(), notes
        elif _BLOCK.match(entry) and (names := re.findall(r"`(\w+)`", entry)):
            blocks = names


@lru_cache(maxsize=8192)
def _of_test(checkout: Checkout, object_id: str) -> list[tuple[str, str, str]]:
    text = (checkout.read(object_id) or b"").decode()
    found = [(type_, "ignored", path) for type_, path in _ignored(text)]
    for function in text.split("\nfunc "):
        if test := _TEST.search(function):
            names = re.findall(r'"([\w.#%]+)"', " ".join(_SKIPPED.findall(function)))
            found += [(test[1] or test[2], "unimported", _dotted(name)) for name in names]
    return list(dict.fromkeys(found))


def _ignored(text: str) -> Iterator[tuple[str, str]]:
    for type_, body in _RESOURCE.findall(text) if "ignore_changes" in text else ():
        for entries in _IGNORES.findall(body):
            for entry in re.sub(r"(#|//).*", "", entries).split(","):
                # One key says nothing of the map's others.
                if '["' not in entry and entry.strip(' \n"') not in ("", "tags"):
                    yield type_, _dotted(entry)


def _dotted(path: str) -> str:
    return ".".join(re.findall(r"[a-z]\w*", path))
