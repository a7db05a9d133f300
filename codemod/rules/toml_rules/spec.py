"""One custom rule as checked data, and the resources that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from codemod.rules.context import Context
from codemod.rules.finding import listed
from codemod.rules.rows.conditions import Condition, Verdict
from codemod.rules.rule import Documentation
from codemod.syntax import AttributePath, Key, format_path
from codemod.terraform import Instance, Knowledge, Versions


@dataclass(frozen=True, slots=True)
class Spec:
    name: str
    summary: str
    resources: Sequence[str]
    when: Sequence[Condition]
    # The conditions in words.
    provisos: Sequence[str]
    # None leaves the tier to the rule.
    safe: bool | None
    link: str

    def documentation(self, edit: str, effect: str, example: str) -> Documentation:
        where = f", where {' and '.join(self.provisos)}" if self.provisos else ""
        edit = f"{edit} on {listed(self.resources)}{where}."
        return Documentation(
            self.summary or edit, "A custom rule in tfmend.toml.", edit, effect, example, self.link, ""
        )

    def message(self, problem: str) -> str:
        return (
            f"{self.summary.rstrip('.')}: {problem}."
            if self.summary
            else f"{problem[0].upper()}{problem[1:]}."
        )

    def takes(self, context: Context, instance: Instance, path: AttributePath) -> Verdict:
        """Whether the provider can be expected to accept a path on this resource.

        A type that is named in full is left to the engine's check of validity, and one that a pattern matches
        must be seen to have the argument. Plug-ins know the types that have some common maps.
        """
        name, provider = str(path[0]), instance.type.partition("_")[0]
        takers = context.workspace.knowledge.maps.get(name, {})
        if any(other.startswith(f"{provider}_") for other in takers):
            is_seen = isinstance(instance[name].data, dict) or (
                instance.type in takers and instance.has(name)
            )
            taken = is_seen or (
                instance.type in takers and instance.provider.newest_is(takers[instance.type])
            )
            return Verdict(taken, "" if taken else f"{instance.type} is not known to take a map of {name}")
        if flaw := shape_flaw(context.workspace.knowledge, instance.type, path, instance.provider):
            return Verdict(False, flaw)
        body, rest = instance.locate(path)
        is_keyed = len(rest) > 1 and isinstance(rest[1], Key)
        if is_keyed and (body.block_sites(str(rest[0])) or isinstance(body[str(rest[0])].data, list)):
            return Verdict(False, f"{rest[0]} is not a map")
        is_seen = not rest or (body.has(str(rest[0])) and all(isinstance(step, Key) for step in rest[1:]))
        if is_seen or instance.type in self.resources:
            return Verdict(True)
        return Verdict(
            False, f"it does not set {format_path(path)}, and its type is matched only by a pattern"
        )


def shape_flaw(
    knowledge: Knowledge, resource_type: str, path: AttributePath, versions: Versions
) -> str | None:
    """Why the provider would reject a path, as far as plug-ins know its schema."""
    for size, name in enumerate(path, 1):
        member = (
            None if isinstance(name, int | Key) else knowledge.member(resource_type, path[:size], versions)
        )
        following = path[size] if size < len(path) else None
        if member and member.read_only and path != ("id",):
            return f"{name} is read-only on {resource_type}"
        if member and member.is_set and following is not None:
            return f"{name} is a set on {resource_type}, so it can be named only as a whole"
        if member and member.is_block and isinstance(following, Key):
            return f"{name} is a block on {resource_type}, so write {name}[0].{following}"
    return None
