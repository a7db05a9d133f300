"""Arguments that a resource of another type also manages.

Such a resource points to its parent. Either its type is named after the parent and the argument, or a note in
the docs of one of them names the other and warns of using both.
"""

import re
from collections.abc import Iterator

from scripts.provider.resources import Release, Resource
from scripts.tables import Row

_WARNING = re.compile(r"(?i)in-?line|conflict|ignore_changes|both|conjunction|standalone|separate")
_TYPE = re.compile(r"azurerm_\w+")
_FILLERS = frozenset({"azurerm", "id", "name", "association", "assignment", "linux", "windows"})

# The names or the docs suggest these, but each child writes something other than the parent's argument.
_UNRELATED = {
    ("azurerm_api_management", "azurerm_api_management_certificate"),
    ("azurerm_network_interface", "azurerm_network_interface_application_security_group_association"),
}


def rows(release: Release) -> Iterator[Row]:
    types = {resource.type: resource for resource in release.resources}
    found = {(parent, child, path): source for parent, child, path, source in _by_name(types)}
    found |= {(parent, child, path): source for parent, child, path, source in _by_docs(release, types)}
    for (parent, child, path), source in found.items():
        # The page of a slot repeats the note of its app.
        if parent.endswith("_slot") and (own := child.replace("_service_", "_service_slot_")) != child:
            yield from [Row(parent, path, f"{own}.slot_name", source)] * (own in types)
        elif (link := _link(types[child], parent, path)) and _fits(types[parent], types[child], path, link):
            yield Row(parent, path, f"{child}.{link}", source)


def _fits(parent: Resource, child: Resource, path: str, link: str) -> bool:
    """Whether the child can hold the argument's value, and says so of this parent."""
    words, member = _words(child.type) - _words(parent.type), parent.members[path]
    names = [name for name in child.members if "." not in name]
    if _words(link) & _words(path) - _words(parent.type) or path.endswith(("_wo", "_wo_version")):
        return False
    if member.get("Type") == "TypeBool" and not any(
        _words(name) <= _words(path) for name in names if name != link
    ):
        return False
    # Another argument is named after the child more exactly.
    if _words(path) < words and any(_words(other) == words for other in parent.members if "." not in other):
        return False
    # The child needs the name of something within the parent as well, so it belongs to that.
    inner = (name for name in names if name != link and child.members[name].get("Required") is True)
    if any(child.type.startswith(f"{parent.type}_{name.removesuffix('_name')}_") for name in inner):
        return False
    names_the_parent = bool(_words(link) & _words(parent.type))
    return names_the_parent and (parent.type, child.type) not in _UNRELATED


def _by_name(types: dict[str, Resource]) -> Iterator[tuple[str, str, str, str]]:
    for parent in types.values():
        stem = re.sub("_(linux|windows)_", "_", parent.type) + "_"
        for child in types.values():
            if child.type.startswith((stem, f"{parent.type}_")):
                rest = _words(child.type) - _words(parent.type)
                for path in _arguments(parent):
                    words = _words(path) - _words(parent.type)
                    if rest and (words == rest or (len(rest) > 2 and rest < words)):
                        yield parent.type, child.type, path, child.source


def _by_docs(release: Release, types: dict[str, Resource]) -> Iterator[tuple[str, str, str, str]]:
    for file, object_id in release.checkout.files(release.tag, "website/docs/r").items():
        own = "azurerm_" + file.rpartition("/")[2].partition(".")[0]
        text = re.sub(r"(?s)```.*?```", "", (release.checkout.read(object_id) or b"").decode())
        for note in filter(_WARNING.search, text.split("\n\n")) if own in types else ():
            linked = {f"azurerm_{name}" for name in re.findall(r"[(/](\w+)\.html", note)}
            quoted = set(re.findall(r"`(\w+)`", note))
            for other in sorted(({*_TYPE.findall(note), *linked} & types.keys()) - {own}):
                for parent, child in ((own, other), (other, own)):
                    for path in _arguments(types[parent]):
                        if _is_about(note, path in quoted, path, parent, child):
                            yield parent, child, path, file


def _is_about(note: str, is_quoted: bool, path: str, parent: str, child: str) -> bool:
    about, words = _words(child) - _words(parent), _words(path) - _words(parent)
    if not (about and words):
        return _words(path) == _words(child)
    return words <= about or (is_quoted and (about <= words or "ignore_changes" in note))


def _arguments(resource: Resource) -> list[str]:
    return [
        path
        for path, fields in resource.members.items()
        if "." not in path
        and path != "tags"
        and fields.get("Optional") is True
        and fields.get("ForceNew") is not True
    ]


def _words(name: str) -> set[str]:
    return {
        re.sub("ies$", "y", word).removesuffix("s") for word in name.split("_") if word != "windows"
    } - _FILLERS


def _link(child: Resource, parent: str, managed: str) -> str | None:
    """The argument by which it names the parent: one that is called after it, or else its only other id."""
    links = [
        path
        for path, fields in child.members.items()
        if re.fullmatch(r"\w+_(id|name)", path) and path != "resource_group_name"
        if True in (fields.get("Required"), fields.get("Optional"))
    ]
    named = [path for path in links if parent.endswith("_" + path.rpartition("_")[0])]
    others = [path for path in links if not _words(path) & _words(managed)]
    if not named and len(others) == 1 and len(links) == 2 and all(path.endswith("_id") for path in links):
        return others[0]
    return max(named, key=lambda path: (path.endswith("_id"), len(path)), default=None)
