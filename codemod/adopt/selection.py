"""`--only ADDRESS[:PATH]`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codemod.errors import UsageError, did_you_mean
from codemod.plan import Plan, ResourceAddress, parse_address
from codemod.plan.address import ADDRESS
from codemod.syntax import AttributePath, ParseError, parse_path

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
            raise ValueError('expected ADDRESS or ADDRESS:PATH, such as azurerm_subnet.main["a"]:tags.owner')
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
