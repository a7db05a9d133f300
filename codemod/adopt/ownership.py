"""Changes whose live value is not the block's to state: it is another resource's, or was never read."""

from codemod.adopt.drift import Drift
from codemod.plan import holds_hidden
from codemod.rules.refusal import Refusal
from codemod.terraform import Instance, Value
from codemod.terraform.config.schemas import dotted


def require_own_value(drift: Drift) -> None:
    """Raises Refusal."""
    instance, change = drift.instance, drift.change
    if owner := second_owner(instance, str(change.path[0])):
        raise Refusal(
            f"{owner.address} also manages {change.path[0]}, and a copy here would compete with it; "
            "--ignore-changes leaves it to that resource"
        )
    if not change.live and change.planned and (unread := _unread(drift)):
        raise Refusal(
            f"the provider does not read {unread} back from Azure, so it may well be set there; "
            "--ignore-changes keeps it in the code"
        )
    if change.live is None and isinstance(change.path[-1], int) and _holds_secret(drift):
        raise Refusal(
            "the block holds a sensitive value, which a provider often cannot read back, so it may well be "
            "set; --ignore-changes keeps it in the code"
        )


def second_owner(instance: Instance, argument: str) -> Instance | None:
    """A resource of the same run that manages the argument too, or may do so."""
    workspace = instance.scope.workspace
    facts = (fact for table in workspace.knowledge.second_owners for fact in table.facts(instance.type))
    for word in dict.fromkeys(word for fact in facts if fact.heading == argument for word in fact.words):
        type_, _, link = word.partition(".")
        for other in (each for resource in workspace.resources(type_) for each in resource.instances):
            if other.scope.config == instance.scope.config and _may_name(other[link], instance, link):
                return other
    return None


def _may_name(link: Value, instance: Instance, argument: str) -> bool:
    attribute, name = argument.rpartition("_")[2], instance["name"].string
    for option in link.options() or [link]:
        if target := option.target(attribute=attribute):
            if target is instance or (target.is_data and _may_be(target["name"].string, name)):
                return True
        elif option.is_null:
            continue
        elif _may_be(option.string and option.string.rpartition("/")[2], name):
            return True
    return False


def _may_be(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one.lower() == other.lower()


def _unread(drift: Drift) -> str | None:
    instance, path = drift.instance, f"{dotted(drift.change.path)}."
    tables = instance.scope.workspace.knowledge.unread
    facts = (fact for table in tables for fact in table.facts(instance.type, instance.provider))
    # Where the root may use many releases, the newest counts.
    newest = {index for table in tables for index in table.near(instance.provider)[-2:]}
    words = (word for fact in facts if newest.intersection(fact.span) for word in fact.words)
    return next((word for word in words if path.startswith(f"{word}.")), None)


def _holds_secret(drift: Drift) -> bool:
    planned = drift.change.planned
    return isinstance(planned, dict) and any(
        holds_hidden(value) and (member := drift.member((*drift.change.path, name))) and member.sensitive
        for name, value in planned.items()
    )
