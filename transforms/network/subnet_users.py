"""The resources that make Azure add the storage endpoint to a subnet, and the subnets that they use."""

from collections.abc import Iterator
from dataclasses import dataclass

from codemod import Body, Context, Instance, Layers, Step, Value, operand, syntax, walk
from transforms.kubernetes.clusters import CLUSTER, Pools

SUBNET = "azurerm_subnet"
POSTGRESQL = "azurerm_postgresql_flexible_server"
DRIVER = "blob_driver_enabled"


@dataclass(frozen=True, slots=True, eq=False)
class Use:
    """An argument that names a subnet."""

    # The cluster or the server.
    user: Instance
    body: Body
    name: str
    # Whether it adds the endpoint. None where the files do not tell.
    adds: bool | None

    @property
    def value(self) -> Value:
        return self.body[self.name]

    @property
    def candidates(self) -> list[Instance]:
        """The subnets that it may name, managed or looked up."""
        return list(
            dict.fromkeys(found for option in self.value.options() if (found := option.target(SUBNET)))
        )

    @property
    def subnet(self) -> Instance | None:
        """The one managed subnet that it may name."""
        managed = [candidate for candidate in self.candidates if not candidate.is_data]
        return managed[0] if len(managed) == 1 else None

    @property
    def is_certain(self) -> bool:
        options = [option for option in self.value.options() if not option.is_null]
        return self.adds is True and len(options) == 1

    def chain(self) -> tuple[Step, ...]:
        instance = self.body.instance
        named = [option for option in self.value.options() if option.target(SUBNET)]
        value = named[0] if len(named) == 1 else self.value
        if instance.modelled:
            return value.chain(self.name, instance.owner.expression(self.name))
        return self.body.chain(self.name, value)


def subnet_uses(context: Context, *, servers: bool) -> Iterator[Use]:
    pools = Pools(context.workspace)
    for resource in context.resources(CLUSTER):
        drivers = {cluster: blob_driver(cluster) for cluster in resource.instances}
        if all(on is False for on in drivers.values()):
            context.skip(resource.block, "the blob driver is off")
        # A plan may show what the files do not: the file driver adds the endpoint too.
        for cluster in (found for found, on in drivers.items() if on is not False or context.evidence.plans):
            for pool in pools.of(cluster):
                for name in ("vnet_subnet_id", "pod_subnet_id"):
                    if pool.attribute(name) and not pool[name].is_null:
                        yield Use(cluster, pool, name, drivers[cluster])
    for resource in context.resources(POSTGRESQL) if servers else ():
        for server in resource.instances:
            if not server["delegated_subnet_id"].is_null:
                yield Use(server, server, "delegated_subnet_id", True)


def blob_driver(cluster: Instance) -> bool | None:
    profile = cluster.first("storage_profile")
    if profile is None or not profile.attribute(DRIVER):
        return False
    on = profile[DRIVER].truth
    return None if on and profile.generator and not _exists(profile) else on


def _exists(profile: Body) -> bool:
    """Whether a dynamic block is there whenever its resource is."""
    for_each = Layers([profile.generator]).expression("for_each") if profile.generator else None
    return for_each is None or profile.instance.evaluate(for_each).known


def switches(user: Instance) -> list[tuple[Value, str, bool]]:
    """What turns the blob driver on: each value, its code, and whether that code is a condition already."""
    profile = user.first("storage_profile") if user.type == CLUSTER else None
    if profile is None:
        return []
    found = []
    if profile.generator and (site := Layers([profile.generator]).expression("for_each")):
        node = site.node
        if isinstance(node, syntax.Conditional) and user.evaluate(site.at(node.when_false)).is_empty:
            found.append((user.evaluate(site.at(node.condition)), site.at(node.condition).text, True))
        else:
            found.append((user.evaluate(site), f"length({site.text}) > 0", True))
    argument = profile.expression(DRIVER)
    if argument and not isinstance(argument.node, syntax.Literal):
        found.append((profile[DRIVER], argument.text, False))
    return found


def is_optional(user: Instance) -> bool:
    """Whether the callers of a library can turn the driver off."""
    return any(value.is_open for value, _, _ in switches(user))


def driver_condition(user: Instance, body: Body) -> str | None:
    """The driver's switch as a condition that can be written in another block, if there is one."""
    scope = body.instance.scope
    tests = []
    for value, own_code, is_condition in switches(user):
        code: str | None = own_code
        if user.scope is not scope:
            hops = (step for step in value.trail if not step.silent and step.site)
            module = scope.module
            code = next((s.label for s in hops if s.site and s.site.document in module.documents), None)
            if code is None and value.boolean and not value.is_open:
                continue
        if code is None or not is_portable(code):
            return None
        siblings = scope.workspace.siblings(body.instance)
        values = [sibling.evaluate_code(code) for sibling in siblings]
        never_null = is_condition or all(found.boolean is not None and not found.is_open for found in values)
        tests.append(operand(code) if never_null else f"{operand(code)} == true")
    return " && ".join(dict.fromkeys(tests)) or None


def is_portable(code: str, roots: tuple[str, ...] = ("var", "local")) -> bool:
    """Whether an expression means the same in any block of its module."""
    nodes = walk(syntax.parse_expression(code)) if "\n" not in code else None
    return nodes is not None and all(
        node.name in roots for node in nodes if isinstance(node, syntax.Variable)
    )
