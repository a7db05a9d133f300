"""Merges paths into `ignore_changes`."""

from collections.abc import Sequence

from codemod.edit.bodies import insert_block, set_attribute
from codemod.edit.errors import EditError
from codemod.edit.listing import Listing
from codemod.edit.lists import append, open_list
from codemod.edit.piece import Piece
from codemod.syntax import AttributePath, Block, Expression, Site, Tuple, Variable, format_path, static_path

_SHORT_LIST = 80
_LONG_LINE = 120


def ignore_changes(piece: Piece, site: Site[Block], paths: Sequence[AttributePath]) -> None:
    if () in paths:
        raise EditError("an empty path cannot be ignored")
    block = piece.find(site)
    value = _value(block)
    if isinstance(value, Variable) and value.name == "all":
        return
    missing = _missing(_listed(value) if value else [], paths)
    if not missing:
        return
    if isinstance(value, Tuple):
        if _outgrows_line(piece, value, missing):
            open_list(piece, value)
        for code in missing:
            value = _value(piece.find(site))
            assert isinstance(value, Tuple)
            append(piece, value, code)
    elif lifecycle := _lifecycle(block):
        set_attribute(piece, lifecycle, ["ignore_changes"], _list(missing, ""))
    else:
        insert_block(piece, block, f"lifecycle {{\n  ignore_changes = {_list(missing, '  ')}\n}}")


def _lifecycle(block: Block) -> Block | None:
    found = block.body.blocks("lifecycle")
    odd = any(each.labels == ("lifecycle",) for each in block.body.blocks("dynamic"))
    if len(found) > 1 or odd or block.body.attribute("lifecycle") or any(each.labels for each in found):
        raise EditError("lifecycle is not one plain block, so Terraform rejects this resource")
    return found[0] if found else None


def _value(block: Block) -> Expression | None:
    lifecycle = _lifecycle(block)
    attribute = lifecycle.body.attribute("ignore_changes") if lifecycle else None
    return attribute.value if attribute else None


def _listed(value: Expression) -> list[AttributePath]:
    if not isinstance(value, Tuple):
        raise EditError("ignore_changes is not a static list, so Terraform rejects it")
    paths = [path for item in value.items if (path := static_path(item)) is not None]
    if len(paths) < len(value.items) or ("all",) in paths:
        raise EditError("ignore_changes has an item that is not an attribute's path, so Terraform rejects it")
    return paths


def _missing(listed: list[AttributePath], paths: Sequence[AttributePath]) -> list[str]:
    """The code of each path that no other path covers."""
    return [
        format_path(path)
        for path in dict.fromkeys(paths)
        if path not in listed
        and not any(other != path and path[: len(other)] == other for other in (*listed, *paths))
    ]


def _is_short(codes: Sequence[str]) -> bool:
    return len(codes) <= 2 and len(", ".join(codes)) <= _SHORT_LIST


def _list(codes: Sequence[str], indent: str) -> str:
    if _is_short(codes):
        return f"[{', '.join(codes)}]"
    return "".join(["[\n", *(f"{indent}  {code},\n" for code in codes), indent, "]"])


def _outgrows_line(piece: Piece, value: Tuple, missing: list[str]) -> bool:
    """Someone's one-line list stays so for as long as the line can be read."""
    if not Listing.of(piece.page, value).can_open:
        return False
    if piece.is_new(value) or not value.items:
        return not _is_short([*map(piece.text_of, value.items), *missing])
    return value.end - piece.page.line(value.start).start + len(", ".join(["", *missing])) > _LONG_LINE
