"""Reads the output of `terraform show -json`."""

import json
import re
from collections.abc import Iterator

from codemod.plan.address import parse_address
from codemod.plan.compare import compare
from codemod.plan.model import (
    FAILED,
    HOW_TO_PLAN,
    REFRESH_ONLY,
    Action,
    Hidden,
    Plan,
    PlanError,
    ResourceChange,
    Sighting,
    digest,
    merge,
)
from codemod.plan.raw import Opaque, Raw, RawChange, strings_in
from codemod.plan.redaction import Redactor
from codemod.plan.text_lines import WITHIN_VALUE

# How a plan, a state or a `plan -json` event starts, also once a tool has sorted its keys.
_START = re.compile(r'\{\s{0,64}"(?:format_version|terraform_version|applyable|checks|configuration|@level)"')
_ANY_OBJECT = re.compile(r'\s*+\{\s*+["}]')
# GitHub's wrapper repeats the output in workflow commands.
_NOT_A_DOCUMENT = re.compile(rf"::(?:debug|set-output)|##\[debug\]|{WITHIN_VALUE.pattern}")
_LONGEST_PREFIX = 1000
_PLAN_KEYS = {"planned_values", "resource_changes", "errored"}
_SHORTEST_MARKED = 8
_ACTIONS = {
    frozenset({"create"}): Action.CREATE,
    frozenset({"read"}): Action.READ,
    frozenset({"update"}): Action.UPDATE,
    frozenset({"no-op"}): Action.UPDATE,
    frozenset({"delete"}): Action.DELETE,
    frozenset({"create", "delete"}): Action.REPLACE,
    frozenset({"create", "forget"}): Action.REPLACE,
}
_NO_ACTION = ({"no-op"}, {"forget"})


def read_json_plan(text: str, name: str, *, unchanged: bool = False) -> Plan | None:
    """None if the text holds no JSON of Terraform's."""
    sightings: list[Sighting] = []
    completeness = []
    managed: set[tuple[str, str]] = set()
    variables: tuple[tuple[str, bytes], ...] = ()
    not_a_plan = None
    for document, line in _documents(text, name):
        if _PLAN_KEYS.isdisjoint(document):
            not_a_plan = not_a_plan or PlanError(name, f"this is {_kind(document)}; {HOW_TO_PLAN}", line)
            continue
        if refusal := _refusal(document):
            raise PlanError(name, refusal, line)
        changes = list(_changes(document, name, line, unchanged))
        sightings += (Sighting(change, line) for change in changes if change)
        completeness.append(document.get("complete") is not False and all(changes) and not _skips(document))
        managed.update(_managed(document))
        variables = () if completeness[1:] else tuple(_variables(document))
    if not_a_plan and not completeness:
        raise not_a_plan
    if not completeness:
        return None
    return Plan(
        name,
        merge(sightings, name),
        all(completeness),
        records_drift=True,
        managed=frozenset(managed),
        variables=variables,
    )


def _managed(document: Raw) -> Iterator[tuple[str, str]]:
    entries = (entry for entry in document.get("resource_changes") or () if entry.get("mode") == "managed")
    return ((str(entry.get("type")), str(entry.get("name"))) for entry in entries)


def _variables(document: Raw) -> Iterator[tuple[str, bytes]]:
    given = document.get("variables")
    for name, entry in given.items() if isinstance(given, dict) else ():
        if isinstance(entry, dict) and "value" in entry and not isinstance(entry["value"], list | dict):
            yield name, digest(entry["value"])


def _skips(document: Raw) -> bool:
    """Whether its state has a resource that it does not plan. OpenTofu gives no other sign of `-target`."""
    try:
        planned = {entry["address"] for entry in document.get("resource_changes") or ()}
        modules = [document["prior_state"]["values"]["root_module"]]
        for module in modules:
            modules += module.get("child_modules", ())
        stored = (each for module in modules for each in module.get("resources", ()))
        return any(each["mode"] == "managed" and each["address"] not in planned for each in stored)
    except (AttributeError, LookupError, TypeError):
        return False


def _documents(text: str, name: str) -> Iterator[tuple[Raw, int]]:
    """Each of Terraform's JSON documents, with its line, whatever a wrapper printed around them."""
    position, line, counted = 0, 1, 0
    while found := _ANY_OBJECT.match(text, position) or _START.search(text, position):
        start = text.index("{", found.start())
        if _NOT_A_DOCUMENT.search(text[max(start - _LONGEST_PREFIX, 0) : start].rpartition("\n")[2]):
            position = text.find("\n", start) + 1 or len(text)
            continue
        line, counted = line + text.count("\n", counted, start), start
        try:
            document, position = json.JSONDecoder().raw_decode(text, start)
        except json.JSONDecodeError as error:
            message = f"the JSON is cut off or damaged ({error.msg.removesuffix(' at')}); {HOW_TO_PLAN}"
            raise PlanError(name, message, error.lineno, error.colno) from None
        except ValueError:
            raise PlanError(name, "the JSON holds a number that is too long", line) from None
        yield document, line


def _kind(document: Raw) -> str:
    if "@level" in document:
        return "the output of `terraform plan -json`, which holds no values"
    if "values" in document or "lineage" in document or document.keys() == {"format_version"}:
        return "a state, not a plan"
    return "JSON, but not a plan"


def _refusal(document: Raw) -> str | None:
    if document.get("errored") is True:
        return FAILED
    if not str(document.get("format_version", "1")).startswith(("0", "1")):
        return "the plan's format_version is newer than 1.x; give the text of `terraform plan` instead"
    if document.get("resource_drift") and "resource_changes" not in document:
        return REFRESH_ONLY
    return None


def _changes(document: Raw, name: str, line: int, unchanged: bool) -> Iterator[ResourceChange | None]:
    """None stands for an action that a later release has added."""
    place = "variables"
    try:
        redactor = Redactor(_sensitive_variables(document))
        place = "resource_drift"
        drift = {entry["address"]: entry["change"] for entry in document.get(place) or ()}
        place = "resource_changes"
        for index, entry in enumerate(document.get(place) or ()):
            place = f"resource_changes[{index}]"
            # An ephemeral resource is opened and closed, and changes nothing.
            if entry.get("deposed") or entry.get("mode") == "ephemeral":
                continue
            actions = frozenset(entry["change"]["actions"])
            if actions and actions not in _ACTIONS and actions not in _NO_ACTION:
                yield None
            elif actions not in _NO_ACTION or (unchanged and "no-op" in actions):
                yield compare(_raw_change(entry, drift.get(entry["address"], {})), redactor)
    except (AttributeError, LookupError, TypeError, ValueError):
        # The original error could quote a value.
        raise PlanError(name, f"{place} is not as Terraform writes it; {HOW_TO_PLAN}", line) from None


def _sensitive_variables(document: Raw) -> set[str]:
    declared = ((document.get("configuration") or {}).get("root_module") or {}).get("variables") or {}
    given = document.get("variables") or {}
    return strings_in(
        [
            [given.get(name, {}).get("value"), variable.get("default")]
            for name, variable in declared.items()
            if variable.get("sensitive")
        ]
    )


def _raw_change(entry: Raw, drift: Raw) -> RawChange:
    change = entry["change"]
    before = {**(change.get("before") or {})}
    after = {**(change.get("after") or {})}
    if isinstance(unknown := change.get("after_unknown"), dict):
        _mark_unknown(after, unknown)
    marked: list[Raw] = []
    # What is sensitive on one side is so on both, as in Terraform's own display.
    masks = [side.get(key) for side in (change, drift) for key in ("before_sensitive", "after_sensitive")]
    for index, mask in enumerate(masks):
        if mask and mask not in masks[:index]:
            for side in (before, after):
                _mark_sensitive(side, dict.fromkeys(side, True) if mask is True else mask, marked)
    reason = entry.get("action_reason")
    return RawChange(
        parse_address(entry["address"]),
        _ACTIONS[frozenset(change["actions"])],
        before,
        after,
        [tuple(s for s in path if isinstance(s, str | int)) for path in change.get("replace_paths") or ()],
        reason if isinstance(reason, str) else None,
        (drift.get("before"), drift["after"]) if drift.get("after") else None,
        {text for text in strings_in(marked) if len(text) >= _SHORTEST_MARKED},
    )


def _marks(value: Raw, mask: Raw) -> list[tuple[Raw, Raw, Raw]]:
    """The key, the value and the mark of each entry that a mask says something about."""
    if isinstance(mask, dict) and isinstance(value, dict):
        return [(key, value.get(key), mark) for key, mark in mask.items() if mark]
    if isinstance(mask, list) and isinstance(value, list):
        return [(key, item, mark) for key, (item, mark) in enumerate(zip(value, mask, strict=False)) if mark]
    return []


def _mark_unknown(value: Raw, mask: Raw) -> None:
    for key, item, mark in _marks(value, mask):
        if mark is True:
            value[key] = Hidden.UNKNOWN
        else:
            _mark_unknown(item, mark)


def _mark_sensitive(value: Raw, mask: Raw, marked: list[Raw]) -> None:
    for key, item, mark in _marks(value, mask):
        if item is None or item == "" or isinstance(item, Opaque):
            continue
        if mark is True:
            marked.append(item)
            value[key] = Opaque(Hidden.SENSITIVE, item)
        else:
            _mark_sensitive(item, mark, marked)
