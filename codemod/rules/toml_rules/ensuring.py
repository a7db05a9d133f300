"""A custom rule with `ensure`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from codemod.edit import Edit, SetKey, Surround
from codemod.plan import PlanValue
from codemod.rules.context import Context
from codemod.rules.finding import Finding, Fix, Harm, Refusal, Safety
from codemod.rules.ignores import describe
from codemod.rules.live_values import DesiredValue, set_value
from codemod.rules.plain_data import holds
from codemod.rules.rows.conditions import Verdict, all_of
from codemod.rules.rows.selection import keywords_of, resources_like
from codemod.rules.rule import Transform
from codemod.rules.toml_rules.spec import Spec
from codemod.syntax import AttributePath, Call, Key, Object, format_path, to_hcl
from codemod.terraform import Consumer, Instance


@dataclass(frozen=True, slots=True)
class Goal:
    path: AttributePath
    data: PlanValue
    # The data is an item that the list at the path must hold, and not its whole value.
    is_item: bool

    def __str__(self) -> str:
        code = _on_one_line(to_hcl(self.data))
        return f"{format_path(self.path)} {'holds' if self.is_item else 'is'} {code}"

    def is_met(self, instance: Instance) -> bool:
        value = instance.at(self.path)
        if self.is_item:
            return any(holds(item, self.data) for item in value.elements())
        return holds(value, self.data)

    def is_live(self, context: Context, instance: Instance) -> bool:
        change = context.evidence.drift(instance, self.path)
        return change is not None and self.data in (change.removed_items if self.is_item else [change.live])


class CustomEnsure(Transform):
    harm = Harm.POLICY

    def __init__(self, spec: Spec, goal: Goal) -> None:
        self.name, self.keywords = spec.name, keywords_of(spec.resources)
        self.doc = spec.documentation(f"Ensures that {goal}", "The next apply makes the change.", "")
        self._spec, self._goal = spec, goal

    def check(self, context: Context) -> Iterator[Finding]:
        message = self._spec.message(f"the code does not ensure that {self._goal}")
        for resource in resources_like(context, self._spec.resources):
            verdicts = {
                instance: _applies(context, self._spec, self._goal, instance)
                for instance in resource.instances
            }
            due = [
                each for each in verdicts if verdicts[each].holds is not False and not self._goal.is_met(each)
            ]
            if not due:
                context.skip(resource.block, verdicts[resource.instances[0]].reason or str(self._goal))
                continue
            try:
                yield Finding(resource.block, message, _Mend(context, self._spec, self._goal).fix(due))
            except Refusal as refusal:
                yield Finding(resource.block, f"{message} Change it by hand: {refusal}.")


def _on_one_line(code: str) -> str:
    return " ".join(line.strip() for line in code.split("\n"))


def _applies(context: Context, spec: Spec, goal: Goal, instance: Instance) -> Verdict:
    if not any(fnmatchcase(instance.type, pattern) for pattern in spec.resources) or instance.is_data:
        return Verdict(False, "the rule is not about its type")
    body, rest = instance.locate(goal.path)
    if instance.modelled and not body.has(str(rest[0])):
        return Verdict(False, "no input of the registry module is known to set it")
    if len(rest) > 1 and isinstance(rest[1], int) and body.attribute(str(rest[0])) is None:
        return Verdict(False, f"it has no {rest[0]} block")
    return all_of(lambda *_: spec.takes(context, instance, goal.path), *spec.when)(context, instance)


@dataclass(eq=False, slots=True)
class _Mend:
    """Builds one fix, and keeps track of all that it reaches."""

    context: Context
    spec: Spec
    goal: Goal
    reached: dict[Instance, Verdict] = field(default_factory=dict)

    def fix(self, due: Sequence[Instance]) -> Fix:
        try:
            edits = [edit for instance in due for edit in self._at_definition(instance)]
        except Refusal:
            self.reached.clear()
            if not (edits := self._merged(due[0])):
                raise
        for instance in due:
            self._agrees(instance, self.goal.path)
        live = [instance for instance in self.reached if self.goal.is_live(self.context, instance)]
        changed = (each for each in self.reached if each not in live and not self.goal.is_met(each))
        pending = tuple(each for each in changed if not each.ignores(self.goal.path))
        effect = (
            "The next apply makes the change." if pending else "Nothing to apply: it is live, or ignored."
        )
        if doubt := self._doubt(pending):
            effect += f" Unsafe, because {doubt}."
        resolves = tuple((instance, self.goal.path) for instance in live)
        safety = Safety.UNSAFE if doubt else Safety.SAFE
        return Fix(tuple(dict.fromkeys(edits)), safety, effect, pending, resolves)

    def _agrees(self, instance: Instance, path: AttributePath) -> bool:
        verdict = _applies(self.context, self.spec, self.goal, instance) if path == self.goal.path else None
        if verdict is None or verdict.holds is False:
            return False
        self.reached[instance] = verdict
        return True

    def _serves(self, consumer: Consumer) -> bool:
        return self._agrees(consumer.instance, consumer.path)

    def _at_definition(self, instance: Instance) -> tuple[Edit, ...]:
        goal, value = self.goal, instance.at(self.goal.path)
        if value.is_open and self._is_key:
            raise Refusal("this module's callers may pass another map")
        if goal.is_item:
            body, rest = instance.locate(goal.path)
            if body.block_sites(str(rest[0])) or not (isinstance(value.data, list | None) or not value.known):
                raise Refusal(f"{format_path(goal.path)} is not a list")
            return self.context.definitions.extend(value, [goal.data], self._serves)
        statement = set_value(self.context, DesiredValue(instance, goal.path, goal.data), self._agrees)
        if statement.others:
            raise Refusal(f"the block also serves {describe(statement.others[0])}, which the rule leaves out")
        return statement.edits

    @property
    def _is_key(self) -> bool:
        path = self.goal.path
        return not self.goal.is_item and isinstance(path[-1], Key) and not isinstance(path[-2], Key)

    def _merged(self, instance: Instance) -> list[Edit]:
        """Where a map is computed or shared, the key can still be merged into it in the block itself."""
        body, rest = instance.locate(self.goal.path)
        site = body.expression(str(rest[0]))
        if not self._is_key or len(rest) != 2 or site is None or instance.modelled or body.generator:
            return []
        if not all(self._agrees(each, self.goal.path) for each in self.context.workspace.siblings(instance)):
            return []
        merged = site.node.arguments if isinstance(site.node, Call) and site.node.name == "merge" else ()
        if merged and isinstance(merged[-1], Object):
            return [SetKey(site.at(merged[-1]), (str(rest[1]),), to_hcl(self.goal.data))]
        entry = to_hcl({rest[1]: self.goal.data})
        code = _on_one_line(entry) if entry.count("\n") == 2 else entry
        return [Surround(site, "merge(", f", {code})")]

    def _doubt(self, pending: Sequence[Instance]) -> str:
        if self.spec.safe is False:
            return "the rule says `safe = false`"
        unsettled = (verdict for verdict in self.reached.values() if not verdict.holds or verdict.is_open)
        if verdict := next(unsettled, None):
            return verdict.reason
        knowledge = self.context.workspace.knowledge
        if self.spec.safe is None and any(
            knowledge.may_replace(each.type, self.goal.path) for each in pending
        ):
            return "the change may replace the resource; if it cannot, give the rule `safe = true`"
        return ""
