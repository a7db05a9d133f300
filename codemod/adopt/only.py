"""`--only ADDRESS[:PATH]`: which changes it selects, which edits it may undo, and which secrets it admits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from codemod.adopt.drift import Drift
from codemod.engine import Origin
from codemod.errors import UsageError, did_you_mean
from codemod.plan import AttributeChange, Plan, ResourceAddress, ResourceChange, parse_address
from codemod.plan.address import ADDRESS
from codemod.plan.redaction import vouched_for
from codemod.syntax import AttributePath, ParseError, parse_path, path_names

# Completes a module's address to that of a resource, so that one parser reads both.
_ANY_RESOURCE = ".any.any"


@dataclass(frozen=True, slots=True)
class Selector:
    """A key or an index that is left out stands for all."""

    text: str
    address: ResourceAddress
    is_module: bool
    path: AttributePath

    def matches(self, address: ResourceAddress, path: AttributePath) -> bool:
        return self.matches_address(address) and _leads_to(self.path, path)

    def matches_address(self, address: ResourceAddress) -> bool:
        wanted, given = _steps(self.address), _steps(address)
        if self.is_module:
            wanted, given = wanted[:-1], given[: len(wanted) - 1]
        return len(wanted) == len(given) and all(
            name == other and key in (None, other_key)
            for (name, key), (other, other_key) in zip(wanted, given, strict=True)
        )


def _steps(address: ResourceAddress) -> list[tuple[str, str | int | None]]:
    return [*address.modules, (f"{address.mode}.{address.type}.{address.name}", address.key)]


def _leads_to(wanted: AttributePath, path: AttributePath) -> bool:
    rest = list(wanted)
    for step in path:
        if rest and rest[0] == step:
            rest.pop(0)
        elif rest and not (isinstance(step, int) and isinstance(rest[0], str)):
            return False
    return not rest


def parse_selector(text: str) -> Selector:
    """Raises UsageError."""
    match = re.fullmatch(rf"({ADDRESS})(?::(.+))?", text.strip(), re.DOTALL)
    try:
        if not match:
            raise ValueError(
                "expected ADDRESS or ADDRESS:PATH, such as 'azurerm_subnet.main[\"a\"]:tags.owner'. "
                "Without the single quotes, a shell drops the double ones"
            )
        path = parse_path(match[2]) if match[2] else ()
        try:
            return Selector(text, parse_address(match[1]), False, path)
        except ValueError:
            return Selector(text, parse_address(match[1] + _ANY_RESOURCE), True, path)
    except (ValueError, ParseError) as error:
        raise UsageError(f"--only {text}: {str(error).rstrip('.')}.") from error


def is_selected(selectors: Sequence[Selector], address: ResourceAddress, path: AttributePath) -> bool:
    return not selectors or any(selector.matches(address, path) for selector in selectors)


def require_matches(selectors: Iterable[Selector], plans: Sequence[Plan]) -> None:
    """Raises UsageError: a slip of the pen must not pass for "nothing to adopt"."""
    resources = [resource for plan in plans for resource in plan.resources]
    for selector in selectors:
        found = [resource for resource in resources if selector.matches_address(resource.address)]
        if not found:
            hint = did_you_mean(selector.text, (str(each.address).partition("[")[0] for each in resources))
            raise UsageError(f"--only {selector.text}: the plan changes nothing at that address.{hint}")
        paths = (change.path for resource in found for change in resource.changes)
        if selector.path and not any(_leads_to(selector.path, path) for path in paths):
            raise UsageError(f"--only {selector.text}: the plan changes nothing at or under that path.")


def refusals(
    drifts: Sequence[Drift],
    origins: Sequence[Origin],
    only: Sequence[Selector],
    revision: str,
    *,
    only_drift: bool,
) -> list[str | None]:
    """For each change, why it is left in the plan."""
    pairs = list(zip(drifts, origins, strict=True))
    # One that also takes in other changes may be there for their sake.
    naming = [
        selector
        for selector in only
        if not selector.is_module
        and all(origin is Origin.MEANT for drift, origin in pairs if _matches(selector, drift))
    ]

    def refusal(drift: Drift, origin: Origin) -> str | None:
        edited = f"the code has been edited here since {revision}"
        if origin is Origin.MEANT and only_drift:
            return f"{edited}, so it is no drift"
        if origin is Origin.MEANT and not any(_matches(selector, drift) for selector in naming):
            return f"{edited}: to undo that edit, name it with --only ADDRESS:PATH"
        if origin is Origin.UNDECIDED and only_drift:
            return "nothing shows that it is drift: --applied REV, or a JSON plan that records it, may do so"
        return None

    return [refusal(*pair) for pair in pairs]


def _matches(selector: Selector, drift: Drift) -> bool:
    return selector.matches(drift.resource.address, drift.change.path)


def with_named_keys(plan: Plan, selectors: Sequence[Selector]) -> Plan:
    """The plan, with the values that the selectors name made fit to be written."""
    if not any(selector.path for selector in selectors):
        return plan
    resources = (
        each._replace(changes=tuple(_vouched(each, change, selectors) for change in each.changes))
        for each in plan.resources
    )
    return replace(plan, resources=tuple(resources))


def _vouched(
    resource: ResourceChange, change: AttributeChange, selectors: Sequence[Selector]
) -> AttributeChange:
    path, live = change.path, change.live
    for selector in selectors:
        is_whole = path_names(path) == path_names(selector.path)
        if not is_whole or not selector.matches(resource.address, path):
            continue
        indexes = [step for step in path if isinstance(step, int)]
        # Where blocks stand for keys, it takes the index to name one.
        if indexes and (isinstance(live, dict) or path[-1] == "value") and selector.path != path:
            continue
        if isinstance(live, dict) and isinstance(path[-1], int):
            return replace(change, live={name: vouched_for(item) for name, item in live.items()})
        return replace(change, live=vouched_for(live))
    return change
