"""Azure fills in what the code leaves out."""

import re
from dataclasses import replace
from functools import partial

from codemod import AttributeChange, Context, Fix, Hidden, Key, PlanValue, Refusal
from codemod.rules import Diagnosis, Symptom, Validator, holds_hidden, unsafe
from transforms.causes import azapi, calls, stock
from transforms.causes.access import (
    bears_on_access,
    closes_access,
    grants_access,
    is_blank,
    is_empty_text,
    leaves,
    snake,
)
from transforms.causes.cures import Cure, first_of, ignoring, stating
from transforms.causes.meaning import (
    ARM_ID,
    INSTANT,
    Difference,
    differences,
    document,
    is_for_creation,
    last_name,
    likeness,
)

_AUDIT = re.compile(
    r"(^|_)((created|updated|modified|changed|assigned)_(on|by|at|time|date)|last_modified|etag)(_|$)"
)
_MOVING = re.compile(
    r"(^|_)(version|revision|date|time|timestamp|expiry|expiration|thumbprint|state|status)$"
)
_PROSE = re.compile(r"(^|_)(description|comment|notes?|summary|display_name|friendly_name)$")
# The keys that Azure's own services write into maps.
_PLATFORM_KEY = re.compile(
    r"hidden-|__|ms-resource-usage|aks-managed-|.*\.azure\.com/|APPINSIGHTS_|ApplicationInsightsAgent_|XDT_"
    r"|DiagnosticServices_|InstrumentationEngine_|SnapshotDebugger_|WEBSITE_(CONTENT|ENABLE_SYNC|HEALTHCHECK)"
)
# Defender's scanner of a storage account, and the path that Cosmos DB keeps out of every index.
_OWN_ITEM = re.compile(r'/providers/microsoft.security/datascanners/|/"_etag"/')
_REASON = "Azure sets it."
_NO_RECORD = "plan text cannot tell Azure's default from a setting that someone changed; a JSON plan can"


def diagnose(context: Context, symptom: Symptom) -> Diagnosis | None:
    change = symptom.change
    if holds_hidden(change.planned) or change.live is Hidden.UNKNOWN:
        return None
    if added := _added_to_document(symptom):
        return _of_document(symptom, added)
    if change.confirmed_drift and not change.forces_replacement and not _is_azures_own(symptom):
        return None
    if _gives_way(symptom):
        return None
    if _is_left_out(symptom) and (change.forces_replacement or _may_be_default(symptom)):
        return _of_unset(symptom)
    return _of_set(symptom) if symptom.is_drift and not change.confirmed_drift else None


def _gives_way(symptom: Symptom) -> bool:
    """Where an edit cannot be ruled out, an argument that goes as its neighbour comes looks like one."""
    return not symptom.is_drift and any(
        each.path[:-1] == symptom.path[:-1] and each.live is None and each.planned and not each.recomputed
        for each in symptom.resource.changes
    )


def _of_set(symptom: Symptom) -> Diagnosis | None:
    """The code asks for a value, and Azure has chosen another."""
    change = symptom.change
    if last_name(symptom.path).endswith("version") and str(change.live).startswith(f"{change.planned}."):
        why, advice = (
            "The code names a version in part, and Azure returns all of it.",
            "Name the whole version",
        )
    elif last_name(symptom.path) == "no_proxy" and not change.added_items:
        why, advice = "Azure adds its own hosts and networks to the list.", "Ignore it"
    elif change.forces_replacement:
        why = "It cannot be changed in place, so Azure may have chosen another value than the code's."
        advice = "Applying replaces the resource; to avoid that, keep the live value with `tfmend adopt`"
    else:
        return None

    def cure(context: Context) -> Fix:
        doubt = None if _is_overruled(symptom) else "no edit of the code's value would be applied"
        return unsafe(ignoring(context, symptom, _REASON), doubt)

    is_grant = grants_access(symptom) and last_name(symptom.path) != "no_proxy"
    # With another name or place, it may be another resource than the code means.
    is_other = symptom.path in (("name",), ("location",), ("resource_group_name",))
    return Diagnosis(why, None if is_grant or is_other else cure, advice)


def _is_overruled(symptom: Symptom) -> bool:
    """The kind, or the name of a part, which Azure or a restore has chosen against the applied code."""
    change = symptom.change
    words = [side for side in (change.live, change.planned) if isinstance(side, str) and side]
    if not change.forces_replacement or len(words) < 2 or symptom.configured.string != change.planned:
        return False
    is_plain = not any(ARM_ID.fullmatch(word) or "://" in word or "\n" in word for word in words)
    is_own = last_name(symptom.path) == "kind" or (len(symptom.path) > 1 and symptom.path[-1] == "name")
    return is_plain and is_own and not stock.may_cost(symptom) and not bears_on_access(symptom)


def _of_unset(symptom: Symptom) -> Diagnosis:
    why = "The code leaves it out, and Azure " + (
        "has filled it in." if _is_certain(symptom) and symptom.is_drift else "may have filled it in."
    )
    is_cured = azapi.has_switch(symptom, azapi.IGNORE_NULL) and symptom.change.planned is None
    advice = "State the live value, or ignore it"
    if not symptom.in_sight or not symptom.instance.editable:
        advice = f"Pass the live value to the module's input for {symptom.name}"
    cure = (
        None if grants_access(symptom) and not symptom.change.forces_replacement else partial(_cure, symptom)
    )
    return Diagnosis(why, cure, advice, expected=_is_azures_own(symptom), cured=is_cured)


def _cure(symptom: Symptom, context: Context) -> Fix:
    if not symptom.in_sight:
        return calls.passing(symptom)
    cures: list[Cure] = [partial(ignoring, symptom=symptom, reason=_REASON)]
    if azapi.is_in_body(symptom) and _is_written_as_null(symptom):
        cures.insert(0, lambda _: azapi.switching(context, symptom, azapi.IGNORE_NULL, _is_nulled))
    if _is_stable(symptom):
        cures.insert(0, partial(_stating, symptom))
    return unsafe(first_of(context, *cures), _doubt(context, symptom))


def _is_written_as_null(symptom: Symptom) -> bool:
    """azapi's switch does nothing for a property that the code does not name."""
    path = symptom.code_path or symptom.path
    holder = symptom.instance.at(path[:-1])
    return _is_nulled(symptom) and (not holder.known or path[-1] in holder.entries)


def _is_nulled(symptom: Symptom) -> bool:
    return symptom.change.planned is None


def _is_hollow(live: PlanValue) -> bool:
    """An object of nulls."""
    return isinstance(live, dict) and all(leaf is None for leaf in leaves(live))


def _doubt(context: Context, symptom: Symptom) -> str | None:
    change = symptom.change
    is_harmless = is_empty_text(change.live) or _is_hollow(change.live) or closes_access(symptom)
    if bears_on_access(symptom) and not is_harmless:
        return "it bears on access, so someone should see that the live value is wanted"
    if not _is_certain(symptom) and not _is_likely(context, symptom):
        return _NO_RECORD
    if _keeps_switch(symptom) and not is_harmless and not _is_azures_own(symptom):
        return "it keeps a switch that the plan would turn, and someone may have set it before an import"
    return None


def _keeps_switch(symptom: Symptom) -> bool:
    """No list of names knows every switch that opens something."""
    change = symptom.change
    is_off = change.live is False or str(change.live).lower() in ("off", "disabled", "none", "allow")
    is_on = any(leaf is True for leaf in leaves(change.live))
    return not change.forces_replacement and (is_on or (is_off and bool(change.planned)))


def _is_likely(context: Context, symptom: Symptom) -> bool:
    """What speaks for a default in plan text. Against the provider's own default, a word alone does not."""
    change, last = symptom.change, symptom.path[-1]
    if change.planned not in (None, [], {}):
        return False
    if isinstance(last, Key) and _PLATFORM_KEY.match(last):
        return True
    # azapi reads back only the properties that the code names, so nobody has added this one since.
    is_unnamed = azapi.is_in_body(symptom) and not _is_written_as_null(symptom)
    if is_unnamed and not any(isinstance(step, int) for step in symptom.path) and not stock.may_cost(symptom):
        return True
    return stock.looks_stock(symptom) or (stock.is_common(context, symptom) and change.live is not True)


def _is_certain(symptom: Symptom) -> bool:
    """A JSON plan with no record of the change shows that the apply itself left the value."""
    change = symptom.change
    return change.forces_replacement or symptom.plan.records_drift or _is_azures_own(symptom)


def _is_azures_own(symptom: Symptom) -> bool:
    """What no person sets, and no edit takes away."""
    last, live = symptom.path[-1], symptom.change.live
    if isinstance(last, Key) and symptom.path[0] != "body":
        return last.startswith(("hidden-", "__", "aks-managed-"))
    return (
        bool(_AUDIT.search(last_name(symptom.path)))
        or bool(_OWN_ITEM.search(str(live).lower()))
        or is_empty_text(live)
        or _is_hollow(live)
    )


def _is_left_out(symptom: Symptom) -> bool:
    change = symptom.change
    if change.live is None or (change.live == [] and change.planned):
        return False
    if isinstance(symptom.path[-1], int):
        return change.planned is None
    if not symptom.in_sight or (symptom.instance.partial and not symptom.configured.known):
        return not change.planned
    # A null that rests on a variable is still null if the plan says so.
    return symptom.configured.is_null or change.planned is None


def _may_be_default(symptom: Symptom) -> bool:
    """Keys, named blocks, further items and prose are what people add."""
    path, live = symptom.path, symptom.change.live
    if _is_azures_own(symptom):
        return True
    if (
        grants_access(symptom)
        or _PROSE.search(last_name(path))
        or (stock.looks_bought(symptom) and not _is_certain(symptom))
        or (symptom.change.is_noise and not _is_nulled(symptom))
    ):
        return False
    if "tags" in path or (isinstance(path[-1], Key) and path[0] != "body"):
        return bool(_PLATFORM_KEY.match(str(path[-1])))
    if isinstance(path[-1], int) and isinstance(live, dict):
        is_first = not symptom.code_path or symptom.code_path[-1] == 0
        is_alone = sum(each.path[:-1] == path[:-1] for each in symptom.resource.changes) == 1
        return is_blank(live) or (is_alone and (stock.has_stock_name(live) if "name" in live else is_first))
    return not isinstance(path[-1], int)


def _is_stable(symptom: Symptom) -> bool:
    """A block with nothing switched on is Azure's way to say "none", which providers often refuse."""
    live, name = symptom.change.live, last_name(symptom.path)
    if isinstance(symptom.path[-1], Key) and not symptom.change.forces_replacement:
        return False
    if (is_blank(live) and (symptom.instance.editable and not _is_overridden(symptom))) or _AUDIT.search(
        name
    ):
        return False
    if is_for_creation(symptom.path):
        return False
    names = [name, *map(snake, live if isinstance(live, dict) else ())]
    return not any(map(_MOVING.search, names)) and not any(INSTANT.match(str(leaf)) for leaf in leaves(live))


def _is_overridden(symptom: Symptom) -> bool:
    """Whether the provider plans a default of its own."""
    return bool(symptom.change.planned)


def _stating(symptom: Symptom, context: Context) -> Fix:
    """Refuses what a constraint of the provider forbids, so that it is ignored instead."""
    fix, instance, knowledge = stating(context, symptom), symptom.instance, context.workspace.knowledge
    facts = (
        fact for table in knowledge.constraints for fact in table.facts(instance.type, instance.provider)
    )
    name = last_name(symptom.path)
    if any(name in text for fact in facts for text in (fact.heading, *fact.words)):
        twin = context.definitions.tried(fix.edits).counterpart(instance)
        validator = Validator(knowledge, instance.type, instance.provider)
        if twin and (flaws := set(validator.flaws(twin)) - set(validator.flaws(instance))):
            raise Refusal(min(flaw.text for flaw in flaws))
    return fix


def _added_to_document(symptom: Symptom) -> list[Difference]:
    """What Azure has added to a string of JSON, if it has changed nothing else."""
    live, planned = document(symptom.change.live), document(symptom.change.planned)
    if live is None or planned is None:
        return []
    found = [each for each in differences(symptom.path, live, planned) if not likeness(*each)]
    if not found and live != planned:
        # Properties that are null in Azure, and absent from the code.
        return [Difference(symptom.path, None, None)]
    return found if all(each.planned is None for each in found) else []


def _of_document(symptom: Symptom, added: list[Difference]) -> Diagnosis | None:
    own = [each for each in added if _is_own_property(each)]
    is_own = len(own) == len(added)
    others = [each for each in added if each not in own]
    if (symptom.change.confirmed_drift and not is_own) or any(_may_grant(symptom, each) for each in others):
        return None

    def ignore_all(context: Context) -> Fix:
        doubt = (
            None if symptom.path[-1] == "metadata" and is_own else "no edit of the document would be applied"
        )
        return unsafe(ignoring(context, symptom, "Azure adds properties of its own."), doubt)

    def state_all(context: Context) -> Fix:
        is_clear = is_own or symptom.plan.records_drift
        return unsafe(stating(context, symptom), None if is_clear else "someone may have added them by hand")

    cures: list[Cure] = [ignore_all]
    if not any(_AUDIT.search(last_name(each.path)) for each in added):
        cures.insert(0, state_all)
    why = (
        f"Azure {'adds' if is_own else 'may have added'} properties to the document that the code leaves out."
    )
    return Diagnosis(why, lambda context: first_of(context, *cures), "Add them to the code", expected=is_own)


def _is_own_property(added: Difference) -> bool:
    return is_blank(added.live) or bool(_AUDIT.search(last_name(added.path)))


def _may_grant(symptom: Symptom, added: Difference) -> bool:
    return bears_on_access(replace(symptom, change=AttributeChange(added.path[1:], added.live, None)))
