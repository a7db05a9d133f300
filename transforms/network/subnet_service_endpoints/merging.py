"""Code that adds the storage endpoint to a list that is an expression."""

from codemod import Append, Edit, ResolvedBlock, Site, Surround, Value, quote, syntax
from transforms.network.endpoint_lists import GLOBAL, STORAGE, is_storage, names

ONLY_STORAGE = f"[{quote(STORAGE)}]"
# Past this, an expression is named once and not written twice.
LONGEST_REPEATED = 60
_LIST_FUNCTIONS = ("concat", "distinct", "compact", "flatten", "sort", "split", "keys", "values")


def merge(site: Site[syntax.Expression], bodies: list[ResolvedBlock], condition: str | None) -> Edit:
    """`bodies` are all the instances of the block in which the expression stands."""
    values = [body.evaluate(site) for body in bodies]
    before, after = _as_list(site, bodies[0], values)
    if all(map(_lacks_storage_for_certain, values)) and not names(site, GLOBAL):
        if condition is None and (last := _last_of_concat(site.node)):
            return Append(site.at(last), quote(STORAGE))
        return Surround(site, f"concat({before}", f"{after}, {addition(condition, '[]')})")
    if site.is_multiline or len(site.text) > LONGEST_REPEATED:
        return Surround(site, f"[for present in [{before}", f"{after}] : {guarded('present', condition)}][0]")
    present = before + site.text + after
    return Surround(site, f"distinct(concat({before}", f"{after}, {_unless_global(present, condition)}))")


def _last_of_concat(node: syntax.Expression) -> syntax.Tuple | None:
    if not isinstance(node, syntax.Call) or node.name != "concat" or node.expands:
        return None
    return next((last for last in node.arguments[-1:] if isinstance(last, syntax.Tuple)), None)


def addition(condition: str | None, otherwise: str) -> str:
    return f"{condition} ? {ONLY_STORAGE} : {otherwise}" if condition else ONLY_STORAGE


def guarded(present: str, condition: str | None) -> str:
    return f"distinct(concat({present}, {_unless_global(present, condition)}))"


def _unless_global(present: str, condition: str | None) -> str:
    """Azure rejects the regional endpoint beside the global one."""
    has_global = f"contains({present}, {quote(GLOBAL)})"
    return (
        addition(f"{condition} && !{has_global}", "[]")
        if condition
        else f"{has_global} ? [] : {ONLY_STORAGE}"
    )


def _lacks_storage_for_certain(value: Value) -> bool:
    items = value.strings
    settled = items is not None and not value.is_open and not any(item.is_open for item in value.elements())
    return settled and not any(map(is_storage, items or ()))


def _as_list(site: Site[syntax.Expression], body: ResolvedBlock, values: list[Value]) -> tuple[str, str]:
    """What to put around an expression so that `concat` takes it, though it may be null or a set."""
    node = site.node
    if isinstance(node, syntax.Tuple | syntax.For) or (
        isinstance(node, syntax.Call) and node.name in _LIST_FUNCTIONS
    ):
        return "", ""
    settled = all(value.known and not value.is_open for value in values)
    never_null = settled and all(value.not_null for value in values)
    # The provider may hand back as a set what the code gave it as a list.
    read_back = any(
        step.instance for value in values for part in value.parts(elements=False) for step in part.trail
    )
    never_set = settled and not read_back and not any(value.is_set for value in values)
    is_variable = isinstance(node, syntax.GetAttr) and site.at(node.target).text == "var"
    variable = body.instance.scope.module.declaration("variable", site.text[4:]) if is_variable else None
    if variable:
        nullable, declared = variable.expression("nullable"), variable.expression("type")
        never_null |= nullable is not None and nullable.text == "false"
        never_set |= declared is not None and declared.text.startswith("list")
    before, after = ("", "") if never_null else ("coalesce(", ", [])")
    return (before, after) if never_set else (f"tolist({before}", f"{after})")
