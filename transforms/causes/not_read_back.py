"""The provider does not read a value back from Azure."""

import re
from functools import partial

from codemod import Context, Fix, Hidden, Key, Refusal, Remove, Safety, Unknown, Versions
from codemod.rules import Diagnosis, Symptom, holds_hidden, unsafe
from transforms.causes import azapi
from transforms.causes.access import bears_on_access, leaves
from transforms.causes.cures import first_of, ignore_advice, ignoring
from transforms.causes.meaning import is_for_creation, last_name

_PLACED_ID = re.compile(r"(/subscriptions/[^/]+/resourcegroups/[^/]+)(/providers/.+)")
# Azure returns all of these, secret or not.
_READ_MAPS = ("app_settings", "tags")
# Blocks whose one value Azure has anyway.
_IMPLIED = {"excluded_path": '/"_etag"/?'}
_REASON = "The provider does not read it back."


def diagnose(context: Context, symptom: Symptom) -> Diagnosis | None:
    change = symptom.change
    if _is_made_up(symptom):
        why = "Azure may store only the name, which the provider puts into this resource's own group."
        doubt = "the plan records a change outside Terraform" if change.confirmed_drift else None
        return _diagnosis(symptom, why, doubt or ("it bears on access" if bears_on_access(symptom) else None))
    if change.confirmed_drift or Hidden.UNKNOWN in leaves(change.planned) or change.is_noise:
        return None
    is_missing = change.live in (None, []) and not change.partial
    is_listed = _is_listed(symptom)
    if not is_missing:
        # Azure masks the key in the connection string of a storage account.
        is_masked = "storage_connection_string" in last_name(symptom.path)
        if change.live is Hidden.SENSITIVE and (is_listed or is_masked) and symptom.is_drift:
            doubt = "the state has a value, which may be an older secret that the apply is to replace"
            return _diagnosis(symptom, "The provider does not read this secret back from Azure.", doubt)
        return None
    if azapi.is_in_body(symptom):
        return _of_body(symptom)
    if _is_implied(symptom):
        why = "Azure adds this item by itself, and the provider drops it from what it reads back."
        return Diagnosis(why, partial(_removing, symptom), "Take the block out", expected=True)
    is_key = isinstance(symptom.path[-1], Key)
    if is_key and (symptom.path[0] in _READ_MAPS or not (is_listed or change.planned is Hidden.SENSITIVE)):
        return None
    if is_key or is_listed or _is_secret(symptom):
        why = "The provider does not read it back from Azure, so the state lacks it, as after an import."
        return _diagnosis(
            symptom, why, None, expected=context.history.is_declared and _is_always_set(symptom)
        )
    if symptom.code_path and symptom.configured.is_null and not isinstance(symptom.path[-1], int):
        why = "Azure may return no value for it, so the provider plans its own default."
        doubt = "it bears on access, and one apply may settle it" if bears_on_access(symptom) else None
        return _diagnosis(symptom, why, doubt)
    is_plain = not isinstance(change.planned, list | dict) and not bears_on_access(symptom)
    if symptom.is_drift and (change.forces_replacement or is_plain):
        why = "The code sets it and the state lacks it, so Azure may not store it or may not return it."
        doubt = "the value may not be set in Azure, and would then never be"
        return _diagnosis(symptom, why, None if _only_tells_how_it_was_made(symptom) else doubt)
    return None


def _is_implied(symptom: Symptom) -> bool:
    planned = symptom.change.planned
    is_block = isinstance(symptom.path[-1], int) and isinstance(planned, dict)
    implied = _IMPLIED.get(last_name(symptom.path))
    return is_block and implied is not None and list(leaves(planned)) == [implied]


def _removing(symptom: Symptom, context: Context) -> Fix:
    if not symptom.code_path or not symptom.instance.editable:
        raise Refusal("its block cannot be found in code that can be edited")
    block, rest = symptom.instance.locate(symptom.code_path)
    values = [block.constant(name) for name in block.attribute_names()]
    if rest or block.generator or values != [_IMPLIED[last_name(symptom.path)]]:
        raise Refusal("the block is not written out")
    return Fix((Remove(block.site),), Safety.SAFE, "The fix takes the block out. Nothing to apply.")


def _only_tells_how_it_was_made(symptom: Symptom) -> bool:
    is_mode = last_name(symptom.path).endswith(("_type", "_mode", "_option")) and not bears_on_access(symptom)
    return symptom.change.forces_replacement and (is_mode or is_for_creation(symptom.path))


def _diagnosis(symptom: Symptom, why: str, doubt: str | None, *, expected: bool = False) -> Diagnosis:
    def cure(context: Context) -> Fix:
        return unsafe(ignoring(context, symptom, _REASON), doubt)

    return Diagnosis(why, cure, ignore_advice(symptom), expected=expected)


def _of_body(symptom: Symptom) -> Diagnosis | None:
    """By default azapi overlooks what Azure does not return."""
    switch = symptom.instance[azapi.IGNORE_MISSING]
    if not symptom.in_sight or switch.boolean is not False:
        return None

    def cure(context: Context) -> Fix:
        fix = first_of(
            context,
            lambda _: ignoring(context, symptom, "Azure does not return it."),
            lambda _: azapi.switching(
                context, symptom, azapi.IGNORE_MISSING, lambda s: s.change.live is None
            ),
        )
        return unsafe(fix, None if holds_hidden(symptom.change.planned) else "Azure may not have stored it")

    why = f"Azure does not return this property, and {azapi.IGNORE_MISSING} is off."
    return Diagnosis(why, cure, ignore_advice(symptom))


def _is_made_up(symptom: Symptom) -> bool:
    """Whether the live id is the planned one, moved into the group of the resource itself."""
    change = symptom.change
    own, live, planned = (
        _PLACED_ID.fullmatch(str(text).lower())
        for text in (symptom.resource.live.get("id"), change.live, change.planned)
    )
    return bool(own and live and planned and live[2] == planned[2] and own[1] == live[1] != planned[1])


def _is_listed(symptom: Symptom) -> bool:
    scope = symptom.instance.scope
    versions = [scope.provider_versions(symptom.type.partition("_")[0])]
    if symptom.change.forces_replacement and symptom.change.live is None:
        # The table has gaps, and what the newest release cannot read back, no older one could.
        versions.append(Versions.parse(""))
    return any(scope.workspace.knowledge.unread_at(symptom.type, symptom.path, each) for each in versions)


def _is_secret(symptom: Symptom) -> bool:
    """A sensitive argument, or a block of nothing else. Without a schema, the name tells."""
    planned, knowledge = symptom.change.planned, symptom.instance.scope.workspace.knowledge
    if knowledge.schema_of(symptom.type) is None:
        return planned is Hidden.SENSITIVE and last_name(symptom.path).endswith(("password", "secret"))
    paths = [(*symptom.path, name) for name in planned] if isinstance(planned, dict) else [symptom.path]
    members = [knowledge.member(symptom.type, path) for path in paths]
    return bool(members) and all(member and member.sensitive for member in members)


def _is_always_set(symptom: Symptom) -> bool:
    """Whether the applied code had it too, whatever its value was then."""
    value = symptom.configured
    block = value.data if not isinstance(value.data, Unknown) else None
    if isinstance(symptom.path[-1], int):
        return block is not None and getattr(block, "generator", True) is None
    # Only what cannot be null: a required variable, or an attribute of something else.
    return not value.known and not any(part.is_null for part in value.parts())
