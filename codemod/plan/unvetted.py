"""Marks the live strings of free-form maps that are not plainly harmless."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codemod.plan.harmless import inner_name, is_harmless, json_document
from codemod.plan.model import Approximate, PlanValue
from codemod.plan.raw import Raw, ShownDict

# Arguments that hold settings, though they are no maps.
_FREE_FORM = frozenset(
    {"env", "environment", "environment_variables", "args", "arguments", "command", "commands", "parameters"}
    | {"app_command_line", "command_line", "custom_data", "user_data", "user_data_base64", "values"}
)
_PROSE = frozenset({"tags", "tags_all", "labels", "node_labels"})


class Unvetted(str):
    """A live string that may be a credential. It can be compared, but is neither written nor shown."""

    __slots__ = ()


class Setting(NamedTuple):
    """What speaks for a value in a free-form map."""

    name: str
    is_prose: bool = False


def setting_of(
    key: str, entries: Mapping[str, Raw], outer: Setting | None, *, is_block: bool
) -> Setting | None:
    """None for an argument whose meaning the provider fixes."""
    label = entries.get("name", entries.get("key"))
    if outer:
        return Setting(inner_name(outer.name, key, label), outer.is_prose or key in _PROSE)
    if not is_block:
        return Setting(key)
    if key in ("value", "default_value"):
        # Plan text may have left out the name, and then it could be any.
        is_partial = isinstance(entries, ShownDict) and entries.partial
        if label is not None or is_partial:
            return Setting(label if isinstance(label, str) else "secret")
    if key in _PROSE:
        return Setting("", is_prose=True)
    return Setting("") if key in _FREE_FORM else None


def mark(value: PlanValue, setting: Setting | None, step: str | int) -> PlanValue:
    """`step` is the last of the value's path. An index there makes an object a block."""
    if isinstance(value, dict):
        is_block = isinstance(step, int)
        return {
            key: mark(item, setting_of(key, value, setting, is_block=is_block), key)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [mark(item, setting, index) for index, item in enumerate(value)]
    # An approximate string is never written.
    if not isinstance(value, str) or isinstance(value, Approximate):
        return value
    if setting is None and json_document(value) is None:
        return value
    name, is_prose = setting or Setting("")
    return value if is_harmless(value, name, is_prose=is_prose) else Unvetted(value)


def live_strings(value: PlanValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from live_strings(item)


def holds_unvetted(value: PlanValue) -> bool:
    return any(isinstance(text, Unvetted) for text in live_strings(value))


def vouched_for(value: PlanValue) -> PlanValue:
    """The value of a key that the user has named. The keys of a map within it have not been named."""
    if isinstance(value, list):
        return [vouched_for(item) for item in value]
    return str(value) if isinstance(value, Unvetted) else value
