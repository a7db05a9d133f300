"""Changes the inputs, the source and the version of a module call."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from codemod.edit import Remove, SetAttribute
from codemod.plan import PlanValue
from codemod.rules.finding import Refusal
from codemod.rules.ignores import lies_in
from codemod.rules.live_values import DesiredValue, set_value
from codemod.rules.plain_data import holds
from codemod.rules.rows.blocks.conversions import Conversion
from codemod.rules.rows.blocks.nulls import constant
from codemod.rules.rows.blocks.renaming import rename_argument
from codemod.rules.rows.blocks.task import BlockAction, BlockTask, Draft, Names
from codemod.syntax import AttributePath, format_path, to_hcl
from codemod.terraform import Value

# Terraform reads these without evaluating them.
CONSTANTS = ("source", "version")


@dataclass(frozen=True, slots=True)
class SetInput(BlockAction):
    path: AttributePath
    data: PlanValue = field(hash=False)

    @property
    def members(self) -> Sequence[Names]:
        return [(format_path(self.path),)]

    def __str__(self) -> str:
        return f"The call does not set {format_path(self.path)} to {' '.join(to_hcl(self.data).split())}."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        call, name = task.block, str(self.path[0])
        instances = task.context.workspace.resource(call).instances
        if name == "version" and not _is_from_a_registry(call.constant("source") or ""):
            raise Refusal("only a module from a registry takes a version")
        if name in CONSTANTS or not instances:
            self._in_the_call(task, draft)
            return
        for instance in instances:
            if instance.scope.config.selected and not holds(instance.at(self.path), self.data):
                desired = DesiredValue(instance, self.path, self.data)
                draft.edits += set_value(task.context, desired, lambda other, _: lies_in(other, call)).edits

    def _in_the_call(self, task: BlockTask, draft: Draft) -> None:
        name, code = str(self.path[0]), to_hcl(self.data)
        site = task.block.expression(name)
        value = constant(site.node) if site else Value(None)
        if (site and site.text == code) or (value and holds(value, self.data)):
            return
        if value is None or len(self.path) > 1:
            raise Refusal(f"{name} is not written out in the call")
        draft.edits.append(SetAttribute(task.block.layer_for(name), name, code))


def _is_from_a_registry(source: str) -> bool:
    address = source.partition("//")[0]
    is_git_host = address.startswith(("github.com/", "bitbucket.org/"))
    return not (
        address.startswith((".", "/")) or ":" in address.partition("/")[2] or "::" in source or is_git_host
    ) and address.count("/") in (2, 3)


@dataclass(frozen=True, slots=True)
class RenameInput(BlockAction):
    """An output of the same name is another thing, so no reader follows."""

    old: str
    # Without one, the input is removed.
    new: str = ""
    conversion: Conversion | None = None

    @property
    def members(self) -> Sequence[Names]:
        return [(self.old,)]

    def __str__(self) -> str:
        return f"The input {self.old} " + (f"becomes {self.new}." if self.new else "is gone.")

    def draft(self, task: BlockTask, draft: Draft) -> None:
        for layer in task.written(()):
            if (attribute := layer.attribute(self.old)) and self.new:
                rename_argument(draft, layer, attribute, self.new, self.conversion)
            elif attribute:
                draft.edits.append(Remove(attribute))
