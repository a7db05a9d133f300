"""Gives a value in the argument itself, for when an edit of its definition would break something else."""

from codemod.edit import Edit, Replace
from codemod.plan import PlanValue
from codemod.syntax import AttributePath, Conditional, to_hcl
from codemod.terraform import Body, Value


def override(body: Body, name: str, keys: AttributePath, data: PlanValue, *, alone: bool) -> Edit | None:
    """With `alone`, the other instances of the block keep what they have. None if there is no such form."""
    site, instance = body.expression(name), body.instance
    if site is None or site.document.is_json or instance.modelled or data is None or len(keys) > 1:
        return None
    if "<<" in site.text or (alone and instance.key is None):
        return None
    own = "count.index" if isinstance(instance.key, int) else "each.key"
    test = f"{own} == {to_hcl(instance.key)}"

    def only_here(code: str, otherwise: str) -> str:
        return f"{test} ? {code} : {otherwise}" if alone else code

    present = body[name]
    if keys and str(keys[0]) not in present.entries:
        code = f"merge({site.text}, {only_here(_entry(str(keys[0]), data), '{}')})"
    elif not keys and (added := _added_items(present, data)):
        start = f"tolist({site.text})" if present.is_set else site.text
        code = f"concat({start}, {only_here(to_hcl(added), '[]')})"
    elif keys or not present.is_empty:
        # The argument would no longer follow its definition.
        return None
    elif alone:
        code = only_here(to_hcl(data), f"({site.text})" if isinstance(site.node, Conditional) else site.text)
    elif present.is_null:
        code = f"coalesce({site.text}, {to_hcl(data)})"
    else:
        return None
    return Replace(site, code)


def _entry(key: str, data: PlanValue) -> str:
    """An object with one key, on one line if its value fits on one."""
    lines = to_hcl({key: data}).split("\n")
    return f"{{ {lines[1].strip()} }}" if len(lines) == 3 else "\n".join(lines)


def _added_items(present: Value, data: PlanValue) -> list[PlanValue]:
    """Empty unless the list only grows."""
    had = present.strings
    if not had or not isinstance(data, list) or not all(item in data for item in had):
        return []
    return [item for item in data if item not in had]
