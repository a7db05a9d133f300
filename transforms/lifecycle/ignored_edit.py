from collections.abc import Iterator

from codemod import (
    AttributePath,
    Context,
    Declaration,
    Documentation,
    Finding,
    Harm,
    Instance,
    Step,
    Transform,
    format_path,
)
from codemod.rules import EditStatus, describe, listed
from transforms.kubernetes.kubernetes_version_pin.pins import version_parts

MOST_NAMED = 3


class IgnoredEdit(Transform):
    name = "ignored-edit"
    harm = Harm.DISRUPTS
    keywords = ("ignore_changes",)
    doc = Documentation(
        summary="An edit of a value under `ignore_changes` is never applied.",
        cause="Terraform uses an ignored value only to create the resource. Later edits of it, made in "
        "the block or in a variable, a module call or a var-file, leave no trace in the plan.",
        edit="None. It reports each ignored value that differs from the `--applied` revision's, or else "
        "from HEAD's. Make the change in Azure too, or take the path out of `ignore_changes` for one apply.",
        effect="Nothing is changed.",
        example="-  size_gb = 20\n+  size_gb = 500\n\n   lifecycle {\n     ignore_changes = [size_gb]\n   }",
        link="https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        if not context.history.has_edits:
            return
        for module in context.workspace.mentioning("ignore_changes"):
            for block in module.declarations("resource"):
                if "ignore_changes" in block.text:
                    yield from _findings(context, block)


def _findings(context: Context, block: Declaration) -> Iterator[Finding]:
    edited: dict[AttributePath, list[Instance]] = {}
    for instance in context.workspace.resource(block).instances:
        for path in _edited_paths(context, instance) if instance.scope.config.selected else ():
            edited.setdefault(path, []).append(instance)
    for path, instances in edited.items():
        shown, first = format_path(path), instances[0]
        names = [describe(instance) for instance in instances[:MOST_NAMED]]
        names += [f"{len(instances) - MOST_NAMED} more"] * (len(instances) > MOST_NAMED)
        where = "" if names == [block.address] else f" for {listed(names)}"
        message = (
            f"{shown} has been edited since {context.history.revision}{where}, but ignore_changes covers it, "
            "so no apply will change an existing resource. Make the change in Azure too, or take it out of "
            "ignore_changes for one apply."
        )
        yield Finding(block, message, chain=_chain(first, path), subject=shown)


def _chain(instance: Instance, path: AttributePath) -> tuple[Step, ...]:
    """Without the value, since passwords are often ignored."""
    value = instance.at(path)
    steps = value.chain(format_path(path), instance.expression(str(path[0])))
    hops = [Step("its value", step.site) if step.site == value.literal else step for step in steps[1:]]
    return (steps[0], *hops) if hops else ()


def _edited_paths(context: Context, instance: Instance) -> list[AttributePath]:
    history, ignored = context.history, instance.declaration.ignored
    if ignored.everything:
        return [(name,) for name in history.edited_members(instance)]
    edited = (path for path in ignored.paths if history.compare(instance, path) is EditStatus.EDITED)
    return [path for path in edited if not _drops_patch_number(context, instance, path)]


def _drops_patch_number(context: Context, instance: Instance, path: AttributePath) -> bool:
    """From "1.31.7" to "1.31" asks nothing of Azure. kubernetes-version-pin makes this edit as it ignores."""
    if path[-1] not in ("kubernetes_version", "orchestrator_version"):
        return False
    applied = context.history.as_applied(instance)
    was = version_parts(applied.at(path).data) if applied else ()
    return len(was) == 3 and was[:2] == version_parts(instance.at(path).data)
