"""Adds the storage endpoint to some subnets, and to no others."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from codemod import (
    Consumer,
    Context,
    Edit,
    InsertBlock,
    Instance,
    Refusal,
    ResolvedBlock,
    SetAttribute,
    Surround,
    new_block,
    new_dynamic_block,
    quote,
    serving,
)
from codemod.rules import describe, places
from transforms.azure.azapi_forms import is_azapi
from transforms.network.endpoint_conditions import driver_condition, is_optional, key_condition, may_multiply
from transforms.network.endpoint_lists import (
    ARGUMENT,
    BLOCK,
    GLOBAL,
    PATHS,
    STORAGE,
    WITH_LOCATION,
    endpoint_list,
    has_storage,
    is_known,
    is_open,
    names,
    uses_blocks,
)
from transforms.network.subnet_service_endpoints.azapi_bodies import Added, add_to_body, confine
from transforms.network.subnet_service_endpoints.merging import addition, guarded, merge
from transforms.network.subnet_users import blob_driver

# The input of Azure/network and Azure/vnet: a map from a subnet's name to its endpoints.
BY_SUBNET_NAME = "subnet_service_endpoints"


@dataclass(eq=False, slots=True)
class EndpointEdits:
    edits: list[Edit] = field(default_factory=list)
    # Every subnet that gains the endpoint by them.
    reached: list[Instance] = field(default_factory=list)
    # The module sends regions with the endpoint.
    has_locations: bool = False


class Endpoints:
    def __init__(
        self, context: Context, wanted: Collection[Instance], undecided: Collection[Instance]
    ) -> None:
        self._context = context
        self._wanted = wanted
        # These may gain the endpoint too, but only on the condition that turns their driver on.
        self._undecided = undecided
        self._serves = serving(wanted, *PATHS)

    def add(self, subnets: list[Instance], user: Instance) -> EndpointEdits:
        """`subnets` come from one block, and `user` is what makes them need the endpoint."""
        if any(subnet.wildcard for subnet in subnets):
            raise Refusal("the instances of its block are unknown")
        if is_azapi(subnets[0]):
            return self._in_bodies(subnets, user)
        found = endpoint_list(subnets[0])
        if found and found.site and names(found.site, STORAGE):
            raise Refusal("its endpoints have a switch of their own for it, which is off")
        if not subnets[0].editable and not (found and found.site):
            raise Refusal("this release of the module has no input for endpoints")
        refusal = None
        if found and not self._needs_a_condition(subnets[0], user) and all(map(is_known, subnets)):
            try:
                return self._at_definitions(subnets)
            except Refusal as error:
                refusal = error
        try:
            return self._at_resource(subnets, user) if subnets[0].editable else self._at_call(subnets, user)
        except Refusal as error:
            raise (refusal if refusal and not subnets[0].editable else error) from None

    def _needs_a_condition(self, subnet: Instance, user: Instance) -> bool:
        if is_optional(user, subnet) or may_multiply(subnet, user):
            return True
        undecided = blob_driver(user) is None and subnet in self._undecided and subnet.editable
        return undecided and driver_condition(self._context, user, subnet) is not None

    def _in_bodies(self, subnets: list[Instance], user: Instance) -> EndpointEdits:
        result = EndpointEdits()
        for subnet in subnets:
            added = self._in_body(subnet, user)
            result.edits.append(added.edit)
            result.reached += (each for each in added.reached if each in self._wanted)
            result.has_locations |= added.has_locations
        return result

    def _in_body(self, subnet: Instance, user: Instance) -> Added:
        refusal = None
        if not self._needs_a_condition(subnet, user):
            try:
                return add_to_body(self._context, subnet, self._serves)
            except Refusal as error:
                refusal = error
        name, siblings = subnet["name"].string, self._context.workspace.siblings(subnet)
        namesakes = [sibling for sibling in siblings if sibling["name"].string in (name, None)]
        try:
            condition = self._condition(namesakes, user, by_key=False)
            return add_to_body(self._context, subnet, serving(namesakes, *PATHS), condition)
        except Refusal as error:
            raise refusal or error from None

    def _at_definitions(self, subnets: list[Instance]) -> EndpointEdits:
        result = EndpointEdits()

        def serves(consumer: Consumer) -> bool:
            if consumer.instance in self._wanted:
                result.reached.append(consumer.instance)
            return self._serves(consumer)

        for subnet in subnets:
            found = endpoint_list(subnet)
            assert found is not None
            if any(value.is_open for value in (found.value, *found.value.elements())):
                raise Refusal("callers may pass other endpoints")
            if found.site and names(found.site, GLOBAL):
                raise Refusal("its endpoints have a switch for the global one")
            result.has_locations |= found.name == WITH_LOCATION
            live_in = subnet if self._context.evidence.drifts(subnet) else None
            result.edits += self._context.definitions.extend(
                found.value, [found.item(STORAGE)], serves, live_in=live_in
            )
        confine(self._context, result.reached, tuple(dict.fromkeys(result.edits)))
        return result

    def _at_resource(self, subnets: list[Instance], user: Instance) -> EndpointEdits:
        subnet = subnets[0]
        siblings = list(self._context.workspace.siblings(subnet))
        if len(set(map(uses_blocks, siblings))) > 1:
            raise Refusal(
                "its module is used with azurerm 5 and with an older one, and no form of the code suits both"
            )
        condition = self._condition(siblings, user, by_key=subnet.scope is user.scope)
        found = endpoint_list(subnet)
        if found and found.site and found.site.text != "null":
            edit = merge(found.site, list(siblings), condition)
        elif uses_blocks(subnet):
            edit = _block(subnet, siblings, condition)
        else:
            edit = SetAttribute(subnet.layer_for(ARGUMENT), ARGUMENT, addition(condition, "null"))
        return EndpointEdits([edit], [sibling for sibling in siblings if sibling in self._wanted])

    def _at_call(self, subnets: list[Instance], user: Instance) -> EndpointEdits:
        result = EndpointEdits()
        for key in dict.fromkeys(subnet["name"].string for subnet in subnets):
            subnet = next(subnet for subnet in subnets if subnet["name"].string == key)
            siblings = self._context.workspace.siblings(subnet)
            namesakes = [sibling for sibling in siblings if sibling["name"].string in (key, None)]
            if key is None:
                raise Refusal(f"its name is unknown: {subnet['name'].why_unknown}")
            result.edits.append(
                self._input(subnet, key, namesakes, self._condition(namesakes, user, by_key=False))
            )
            result.reached += [namesake for namesake in namesakes if namesake in self._wanted]
        return result

    def _input(self, subnet: Instance, key: str, namesakes: list[Instance], condition: str | None) -> Edit:
        found, call = endpoint_list(subnet), subnet.owner
        assert found is not None
        holder = self._context.workspace.flow.holder
        candidates = places(found.value, [STORAGE]) if found.name == ARGUMENT else []
        for place in candidates:
            anchor = place.anchor
            if place.document is call.site.document and holder(anchor) is call.declaration:  # type: ignore[arg-type]
                if place.keys and found.value.is_empty:
                    edit = place.set(addition(condition, "[]"))
                elif not place.keys and found.value.literal:
                    edit = merge(found.value.literal, [namesake.owner for namesake in namesakes], condition)
                else:
                    continue
                with suppress(Refusal):
                    self._context.definitions.vet(place, [edit], serving(namesakes, *PATHS))
                    return edit
        site = call.expression(BY_SUBNET_NAME)
        if site is None or site.is_multiline:
            raise Refusal("the input for its endpoints cannot take a condition or a merge")
        by_name = site.text if _is_reference(site.text) else f"({site.text})"
        present = f"try(tolist({by_name}[{quote(key)}]), [])"
        return Surround(site, "merge(", f", {{ {quote(key)} = {guarded(present, condition)} }})")

    def _condition(self, siblings: list[Instance], user: Instance, *, by_key: bool) -> str | None:
        """The simplest condition that holds for the wanted instances of a block, and for no others."""
        optional = is_optional(user, siblings[0])
        driver = driver_condition(self._context, user, siblings[0].owner)
        keys = key_condition([s for s in siblings if s in self._wanted], user) if by_key else None
        by_key_only = may_multiply(siblings[0], user)
        if by_key_only and keys is None:
            raise Refusal("callers choose the instances of its block")
        for condition in _conditions(driver, keys, driver_first=optional or siblings[0] in self._undecided):
            if by_key_only and str(keys) not in (condition or ""):
                continue
            if all(self._suits(sibling, condition, driver) for sibling in siblings):
                if optional and (driver is None or driver not in (condition or "")):
                    raise Refusal(
                        "callers can turn the driver off, and the subnet cannot refer to the value that "
                        "does so"
                    )
                return condition
        other = next((s for s in siblings if s not in self._wanted and not has_storage(s)), siblings[0])
        raise Refusal(f"its block also makes {describe(other)}, which does not need the endpoint")

    def _suits(self, subnet: Instance, condition: str | None, driver: str | None) -> bool:
        holds = _holds(subnet.owner, condition)
        if holds is None and driver and subnet in self._undecided:
            return True
        return holds is True if subnet in self._wanted else holds is False or has_storage(subnet)


def _is_reference(code: str) -> bool:
    return code.replace(".", "_").replace("-", "_").isidentifier()


def _holds(body: ResolvedBlock, condition: str | None) -> bool | None:
    return True if condition is None else body.evaluate_code(condition).boolean


def _conditions(driver: str | None, keys: str | None, *, driver_first: bool) -> Iterator[str | None]:
    with_driver = [driver, keys and f"{driver} && {keys}"] if driver else []
    candidates = [*with_driver, "", keys] if driver_first else ["", keys, *with_driver]
    return (candidate or None for candidate in candidates if candidate is not None)


def _block(subnet: Instance, siblings: list[Instance], condition: str | None) -> Edit:
    if any(not is_known(other) or is_open(other) or has_storage(other) for other in siblings):
        raise Refusal("its endpoint blocks are computed, and may hold the global endpoint")
    service = {"service": quote(STORAGE)}
    if condition is None:
        return InsertBlock(subnet.site, new_block(BLOCK, service))
    return InsertBlock(subnet.site, new_dynamic_block(BLOCK, f"{condition} ? [1] : []", service))
