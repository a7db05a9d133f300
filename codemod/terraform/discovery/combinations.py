"""Guesses which var-files of a root are passed together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from codemod.terraform.discovery.names import words
from codemod.terraform.discovery.tree import is_within

Combination = tuple[Path, ...]
_Keys = Mapping[Path, frozenset[str]]

_COMMON_WORDS = frozenset({"base", "common", "defaults", "global", "globals", "secret", "secrets", "shared"})
_ENVIRONMENT = re.compile(
    r"(?:dev|develop|development|te?st|testing|qa|sit|uat|int|acc|stg|stage|staging|demo|perf|sbx|sbox"
    r"|sandbox|(?:pre|non)?prod(?:uction)?|prd|live)\d*"
)
# A folder of this name holds the environments side by side. Any other may be one environment.
_COLLECTIONS = re.compile(r"env(?:ironment)?s?|(?:tf)?vars|variables|config(?:uration)?s?|stages|workspaces")


def combine(root: Path, files: Iterable[Path], keys: _Keys) -> list[Combination]:
    """The alternative sets of files, each weakest first."""
    common: list[Path] = []
    groups: dict[tuple[Path, frozenset[str]], list[Path]] = defaultdict(list)
    for file in sorted(files):
        if _reach_of_common(root, file):
            common.append(file)
        else:
            groups[file.parent, _environments(file.name)].append(file)
    specific: list[Combination] = []
    for (folder, environments), group in groups.items():
        together = environments or (folder != root and not _COLLECTIONS.fullmatch(folder.name.lower()))
        specific += _join_disjoint(group, keys) if together else [(file,) for file in group]
    return _lay_over_common(root, common, specific, keys)


def _environments(name: str) -> frozenset[str]:
    return frozenset(filter(_ENVIRONMENT.fullmatch, words(name)))


def _reach_of_common(root: Path, file: Path) -> Path | None:
    """For a file that others are laid over, the folder that those lie in or below."""
    if _environments(file.name):
        return None
    if file.parent != root and file.parent.name.lower().strip("_") in _COMMON_WORDS:
        return file.parent.parent
    return None if _COMMON_WORDS.isdisjoint(words(file.name)) else file.parent


def _join_disjoint(group: list[Path], keys: _Keys) -> list[Combination]:
    """Files that share no key with another are parts of every run. The rest are alternatives."""
    setters = Counter(key for file in group for key in keys[file])
    rivals = [file for file in group if any(setters[key] > 1 for key in keys[file])]
    parts = tuple(file for file in group if file not in rivals)
    return [(*parts, rival) for rival in rivals] or [parts]


def _lay_over_common(
    root: Path, common: list[Path], specific: list[Combination], keys: _Keys
) -> list[Combination]:
    reaches = {file: _reach_of_common(root, file) or file.parent for file in common}
    common = sorted(common, key=lambda file: len(reaches[file].parts))

    def beneath(top: Path) -> Combination:
        return tuple(file for file in common if is_within(top, reaches[file]))

    combinations = [beneath(files[0]) + files for files in specific]
    for file in common:
        above = [files for files in specific if is_within(files[0], reaches[file])]
        # "shared" may also be an environment in its own right: then the others set what it sets.
        if all(keys[file] <= frozenset().union(*(keys[other] for other in files)) for files in above):
            combinations.append(beneath(file))
    return list(dict.fromkeys(combinations))
