"""The entries of the provider's changelogs that fix an unwanted diff of an argument."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from codemod.terraform.config.versions import Version
from scripts.checkout import Checkout
from scripts.provider.snapshots import Snapshot

# The first that fits an entry gives its sort. docs/azure-data.md says what each means.
_SORTS = {
    "case": r"\b(?:re-?)?cas(?:ing|ed)\b|case.?(?:insensitiv|differen|sensitivity)|insensitively|normali[sz]"
    r"|ignor\w+ (?:the )?case|lower.?cas|\bcase of\b",
    "order": r"(?:diff|suppress|ignor|consistent|regardless|issue|sort).*\border(?:ing)?\b(?! to)"
    r"|\border(?:ing)? (?:issue|no longer|does(?:n't| not))|out of order",
    "unset": r"\b(?:now|also|to|as|be|mak\w+\b.*|mark\w*\b.*) `?(?:optional\W+(?:and )?)?`?computed\b",
    "diff": r"\b(?:perma-?|permanent |perpetual |persistent )diff|\bdiff(?:'?s)?\b(?! ?(?:func|logic))"
    r"|\b(?:prevent|avoid|fix|resolv)\w* (?:\w+ ){0,3}drift|non-empty plan",
    "unread": r"\b(?:set|sets|setting|read|reading|stored?|saved?|persist\w*|populat\w+)\b.*\b(?:in|into|to) "
    r"(?:the )?state|correctly (?:read|flatten)|(?:read|flatten\w*) (?:back|correctly)",
}
# These make a diff appear, change what is sent, or concern the resource's own id.
_OTHER = re.compile(
    r"(?i)no longer (?:\w+ )?`?computed|now case.?sensitive|respect|validat|panic|crash|migration"
    r"|custom ?diff|customize|not (?:being )?detected|detect\w* |sent to|\bsend|revert|deprecat|renam|error"
    r"|support for|(?:present|show|trigger|cause) a diff\W*$|\bexport|\bexpos|to (?:a )?`?(?:Type)?List"
    r"|removal|\bupdat(?:e|es|ed|ing)\b|prevented diff|disable|\bimport by"
)
# What follows names the circumstances, and not the argument.
_CIRCUMSTANCES = re.compile(r"(?<=`)([^`]*?)\b(?:when|if|unless|while|since|because|so that)\b.*")
_ENTRY = re.compile(r"[*-] +((?:`?azurerm_\w+`?(?:, and |, | and | & )?)+)(.*)")


class Bug(NamedTuple):
    type: str
    path: str
    sort: str
    # The oldest release that is taken to have it, and the one that fixes it.
    since: Version
    fixed: Version
    source: str


def changelog_bugs(checkout: Checkout, tag: str, schema_at: Callable[[Version], Snapshot]) -> Iterator[Bug]:
    for file in checkout.files(tag, recursive=False):
        if file.startswith("CHANGELOG"):
            yield from bugs_in((checkout.read(f"{tag}:{file}") or b"").decode(), file, schema_at)


def bugs_in(text: str, file: str, schema_at: Callable[[Version], Snapshot]) -> Iterator[Bug]:
    release = None
    for number, line in enumerate(text.splitlines(), 1):
        if heading := re.match(r"## v?(\d+)\.(\d+)\.(\d+) ", line):
            release = int(heading[1]), int(heading[2]), int(heading[3])
        elif release and (entry := _ENTRY.match(line)):
            words = re.sub(r"\(?\[(?:#|GH-)\d+.*", "", entry[2])
            sort = next((name for name, sign in _SORTS.items() if re.search(sign, words, re.I)), None)
            if sort is None or _OTHER.search(words):
                continue
            # No entry says when its bug began, and one of two majors before is hardly the same.
            since = (max(release[0] - 1, 0), 0, 0)
            for type_ in re.findall(r"azurerm_\w+", entry[1]):
                members = schema_at(release)[type_]["members"] if type_ in schema_at(release) else {}
                settable = [path for path, each in members.items() if each.keys() & {"Optional", "Required"}]
                for path in _paths(words, settable):
                    if sort != "unset" or "Computed" in members[path]:
                        yield Bug(type_, path, sort, since, release, f"{file}:{number}")


def _paths(words: str, members: Collection[str]) -> list[str]:
    """The arguments that an entry is about. A block that only says where one lies is left out."""
    names = re.findall(r"`([\w.]+)`", _CIRCUMSTANCES.sub(r"\1", words))
    names = [re.sub(r"\.(?:\d+|x)\b", "", name) for name in names] or re.findall(r"\b\w+_\w+|\bname\b", words)
    found = []
    for name in names:
        fitting = [path for path in members if f".{path}".endswith(f".{name}")]
        placed = [path for path in fitting if set(path.removesuffix(name).split(".")) & set(names)]
        found += placed or ([name] if name in members else fitting if len(fitting) == 1 else [])
    if block := re.search(r"within the `(\w+)`", words):
        found = [path for path in found if block[1] in path.split(".")[:-1]]
    return [path for path in found if not any(other.startswith(f"{path}.") for other in found)]
