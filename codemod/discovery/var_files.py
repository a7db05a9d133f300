"""The names that var-files set, and which var-files of a root are passed together."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter
from pathlib import Path

from codemod.discovery.probes import as_utf8, is_plain
from codemod.discovery.tree import Tree
from codemod.syntax import Document, ParseError
from codemod.syntax.patterns import portable
from codemod.terraform.config.paths import words

# Var-files that are passed together, weakest first.
Combination = tuple[Path, ...]

# The usual layout, which needs no outline in a file without heredocs and block comments.
_USUAL_ASSIGNMENT = portable(
    r"(?:[ \t]*+(?:(?:#|//).*+)?\r?\n)*+(?:\Z|([\w-]++) *+= *+"
    r"(?:[{\[]\r?\n(?:[ \t\r#/].*+\n|\n)*+[}\]]"
    r'|(?:[\w.-]++|"[^"\\\n]*+"|\[[^\[\]#\n]*+\]|\{\}))[ \t]*+(?:#.*+)?\r?\n)'
).encode("ascii")
_PROBABLE_KEY = r'(?m)^(?:([\w-]+)[ \t]*=|\{?[ \t]{0,4}"([\w-]+)"[ \t]*:)'

_Keys = Mapping[Path, frozenset[str]]
# A folder as the parts of its path, which are much quicker to cut and compare.
_Parts = tuple[str, ...]

_COMMON_WORDS = frozenset({"base", "common", "defaults", "global", "globals", "secret", "secrets", "shared"})
_ENVIRONMENT = re.compile(
    r"(?:dev|develop|development|te?st|testing|qa|sit|uat|int|acc|stg|stage|staging|demo|perf|sbx|sbox"
    r"|sandbox|(?:pre|non)?prod(?:uction)?|prd|live)\d*"
)
# A folder of this name holds the environments side by side. Any other may be one environment.
_COLLECTIONS = re.compile(r"env(?:ironment)?s?|(?:tf)?vars|variables|config(?:uration)?s?|stages|workspaces")


class VarFileKeys(dict[Path, frozenset[str]]):
    """The names that each var-file sets, read when first asked for."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __missing__(self, file: Path) -> frozenset[str]:
        self[file] = var_file_keys(file, self._tree.read(file) or b"")
        return self[file]

    def of(self, files: Iterable[Path]) -> frozenset[str]:
        return frozenset().union(*(self[file] for file in files))


def var_file_keys(path: Path, data: bytes) -> frozenset[str]:
    """A file that does not parse gives its probable keys."""
    data = as_utf8(data)
    if is_plain(data) and (keys := _usual_keys(data + b"\n")) is not None:
        return keys
    document = Document(path, data)
    try:
        if document.is_json:
            return _json_keys(document.text)
        return frozenset(entry.type for entry in document.outline if not entry.is_block)
    except (ParseError, ValueError, RecursionError):
        return frozenset(native or quoted for native, quoted in re.findall(_PROBABLE_KEY, document.text))


def _json_keys(text: str) -> frozenset[str]:
    values = json.loads(text, parse_int=str)
    return frozenset(values.keys() - {"//"} if isinstance(values, dict) else ())


def _usual_keys(data: bytes) -> frozenset[str] | None:
    assignment_at = re.compile(_USUAL_ASSIGNMENT).match
    keys: list[str] = []
    position = 0
    while match := assignment_at(data, position):
        if match[1] is None:
            return frozenset(keys)
        keys.append(match[1].decode("ascii"))
        position = match.end()
    return None


def combine(root: Path, files: Iterable[Path], keys: _Keys) -> list[Combination]:
    """The alternative sets of files, each weakest first."""
    reaches: dict[Path, _Parts] = {}
    groups: dict[tuple[_Parts, frozenset[str]], list[Path]] = defaultdict(list)
    for file in sorted(files, key=attrgetter("parts")):
        folder, name = file.parts[:-1], file.parts[-1]
        environments = frozenset(filter(_ENVIRONMENT.fullmatch, words(name)))
        if not environments and (reach := _reach_of_common(root, folder, name)):
            reaches[file] = reach
        else:
            groups[folder, environments].append(file)
    specific: list[Combination] = []
    for (folder, environments), group in groups.items():
        together = environments or (folder != root.parts and not _COLLECTIONS.fullmatch(folder[-1].lower()))
        specific += _join_disjoint(group, keys) if together else [(file,) for file in group]
    return _lay_over_common(reaches, specific, keys) if reaches else specific


def _reach_of_common(root: Path, folder: _Parts, name: str) -> _Parts | None:
    """For a file that others are laid over, the folder that those lie in or below."""
    if folder != root.parts and folder[-1].lower().strip("_") in _COMMON_WORDS:
        return folder[:-1]
    return None if _COMMON_WORDS.isdisjoint(words(name)) else folder


def _join_disjoint(group: list[Path], keys: _Keys) -> list[Combination]:
    """Files that share no key with another are in every configuration. The rest are alternatives."""
    setters = Counter(key for file in group for key in keys[file])
    rivals = [file for file in group if any(setters[key] > 1 for key in keys[file])]
    parts = tuple(file for file in group if file not in rivals)
    return [(*parts, rival) for rival in rivals] or [parts]


def _lay_over_common(
    reaches: Mapping[Path, _Parts], specific: list[Combination], keys: _Keys
) -> list[Combination]:
    common = sorted(reaches.items(), key=lambda item: len(item[1]))

    def beneath(top: Path) -> Combination:
        parts = top.parts
        return tuple([file for file, reach in common if parts[: len(reach)] == reach])

    combinations = [beneath(files[0]) + files for files in specific]
    for file, reach in common:
        above = [files for files in specific if files[0].parts[: len(reach)] == reach]
        # "shared" may also be an environment in its own right: then the others set what it sets.
        if all(keys[file] <= frozenset().union(*(keys[other] for other in files)) for files in above):
            combinations.append(beneath(file))
    return list(dict.fromkeys(combinations))
