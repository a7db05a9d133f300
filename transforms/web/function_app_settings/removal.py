"""Takes keys out of an app's `app_settings`, and gives the code for their values."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemod import (
    Edit,
    Instance,
    Refusal,
    Remove,
    RemoveItem,
    Site,
    Surround,
    operand,
    quote,
    syntax,
    to_hcl,
)

SETTINGS = "app_settings"
ExpressionSite = Site[syntax.Expression]


class Removal(NamedTuple):
    edits: tuple[Edit, ...]
    # For each key, an expression that gives its value anywhere in the app's block.
    code: dict[str, str]
    doubt: str | None = None


def take_out(apps: Sequence[Instance], keys: Sequence[str]) -> Removal:
    """`apps` are all the instances of one block."""
    site = apps[0].expression(SETTINGS)
    assert site is not None
    return _from_objects(apps, site, keys) or _by_filter(apps, site, keys)


def _layers(app: Instance, site: ExpressionSite) -> Iterator[ExpressionSite]:
    """What is merged into the map, weakest first. A local that nothing else uses is looked into."""
    node = site.node
    if isinstance(node, syntax.Parenthesized):
        yield from _layers(app, site.at(node.expression))
    elif isinstance(node, syntax.Call) and node.name in ("merge", "tomap") and not node.expands:
        for argument in node.arguments:
            yield from _layers(app, site.at(argument))
    elif isinstance(node, syntax.GetAttr) and (local := _private_local(app, node)):
        yield from _layers(app, local.at(local.node.value))
    else:
        yield site


def _private_local(app: Instance, node: syntax.GetAttr) -> Site[syntax.Attribute] | None:
    module = app.scope.module
    if syntax.static_path(node) != ("local", node.name):
        return None
    uses = [each for found in module.references(f"local.{node.name}").values() for each in found]
    return module.local(node.name) if len(uses) == 1 else None


def _from_objects(apps: Sequence[Instance], site: ExpressionSite, keys: Sequence[str]) -> Removal | None:
    """None unless each key is written out once, and no other layer can hold it."""
    code: dict[str, str] = {}
    edits: list[Edit] = []
    for layer in _layers(apps[0], site):
        node = layer.node
        if not isinstance(node, syntax.Object) or any(item.name is None for item in node.items):
            if not all(_lacks(app, layer, keys) for app in apps):
                return None
            continue
        for item in node.items:
            if item.name in keys and item.name is not None:
                if item.name in code or layer.at(item.value).is_multiline:
                    return None
                code[item.name] = layer.at(_unwrapped(item.value)).text
                edits.append(RemoveItem(layer.at(node), item.name))
    if len(code) < len(keys):
        return None
    attribute = apps[0].attribute(SETTINGS)
    is_emptied = isinstance(site.node, syntax.Object) and len(site.node.items) == len(keys)
    if attribute and is_emptied and len(apps[0].sites) == 1:
        return Removal((Remove(attribute),), code)
    return Removal(tuple(edits), code)


def _unwrapped(node: syntax.Expression) -> syntax.Expression:
    """`fmt` leaves `"${x}"` in an object, but not as an argument."""
    parts = node.parts if isinstance(node, syntax.Template) else ()
    return parts[0].expression if len(parts) == 1 and isinstance(parts[0], syntax.Interpolation) else node


def _lacks(app: Instance, layer: ExpressionSite, keys: Sequence[str]) -> bool:
    value = app.evaluate(layer)
    # The key may stand in an arm that is off today.
    if value.is_open or any(key in layer.text for key in keys):
        return False
    return all(
        option.is_null or (isinstance(option.data, dict) and not option.data.keys() & set(keys))
        for option in value.options()
    )


def _by_filter(apps: Sequence[Instance], site: ExpressionSite, keys: Sequence[str]) -> Removal:
    if site.is_multiline:
        raise Refusal("the key cannot be taken out of app_settings without touching other values")
    values = [app[SETTINGS] for app in apps]
    if any(value.is_null for value in values):
        raise Refusal("app_settings is null for another instance of the block")
    if not all(value.known for value in values):
        raise Refusal("the files give only a part of app_settings")
    kept = f"key != {quote(keys[0])}" if len(keys) == 1 else f"!contains({to_hcl(list(keys))}, key)"
    edit = Surround(site, "{ for key, value in ", f" : key => value if {kept} }}")
    code = {key: f"lookup({operand(site.text)}, {quote(key)}, null)" for key in keys}
    may_be_null = any(value.is_open for value in values) and not isinstance(site.node, syntax.Call)
    return Removal(
        (edit,), code, "A caller can no longer pass null for the settings." if may_be_null else None
    )
