"""The variables and the null-aware `dynamic` block that switch a workload autoscaler profile."""

from collections.abc import Iterable

from codemod import (
    Context,
    Document,
    Edit,
    InsertBlock,
    Instance,
    Module,
    Refusal,
    new_block,
    new_dynamic_block,
    operand,
    quote,
    to_hcl,
)
from codemod.rules import is_override
from transforms.kubernetes.clusters import CLUSTER

PROFILE = "workload_autoscaler_profile"
KEDA = "keda_enabled"
VPA = "vertical_pod_autoscaler_enabled"
_FEATURES = {KEDA: "KEDA", VPA: "the vertical pod autoscaler"}


def for_each(expressions: Iterable[str]) -> str:
    tests = (f"{operand(expression)} != null" for expression in dict.fromkeys(expressions))
    return f"{' || '.join(tests)} ? [1] : []"


def new_variable(
    context: Context, cluster: Instance, argument: str, default: bool | None
) -> tuple[str, list[Edit]]:
    """A name that is free, and the edit that declares it, unless an interrupted run has done that."""
    module = cluster.scope.module
    own = f"{cluster.declaration.name.replace('-', '_')}_{argument}"
    names = [argument, own] if len(module.of_type("resource", CLUSTER)) == 1 else [own]
    # A value left over in a var-file would start to count.
    configs = [config for config in context.workspace.project.configs if config.root == module.folder]
    files = [context.workspace.document(path) for config in configs for path in config.input_files]
    description = f"Whether {_FEATURES[argument]} is on. Null if it never was, false if it once was."
    for name in names:
        arguments = {"description": quote(description), "type": "bool", "default": to_hcl(default)}
        block = new_block(f'variable "{name}"', arguments)
        declared = module.declaration("variable", name)
        if declared and declared.text.split() == block.split() and not module.holders(f"var.{name}"):
            return name, []
        is_taken = declared or name in context.workspace.project.names_set_elsewhere.get(module.folder, ())
        if not is_taken and not any(file and name in file.text for file in files):
            return name, [InsertBlock(_variables_file(module, cluster.site.document), block)]
    raise Refusal(f"the variable name {own} is taken")


def declarations(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """The edits that `new_variable` gave. A value or a reference must never be on disk without them."""
    return tuple(edit for edit in edits if isinstance(edit, InsertBlock) and edit.code.startswith("variable"))


def _variables_file(module: Module, fallback: Document) -> Document:
    # Terraform does not load a .tofu file.
    suffixes = (".tf", fallback.path.suffix)
    files = [file for file in module.documents if file.path.suffix in suffixes and not is_override(file.path)]
    counts = {file: sum(entry.type == "variable" for entry in file.outline) for file in files}
    named = [file for file in files if file.path.stem == "variables"]
    return next(iter(named), max(counts, key=counts.__getitem__) if any(counts.values()) else fallback)


def dynamic_block(variables: dict[str, str]) -> str:
    arguments = {argument: f"var.{name}" for argument, name in variables.items()}
    return new_dynamic_block(PROFILE, for_each(arguments.values()), arguments)
