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
    is_override,
    operand,
    to_hcl,
)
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
) -> tuple[str, Edit]:
    """A name that is free, and the edit that declares it."""
    module = cluster.scope.module
    own = f"{cluster.declaration.name.replace('-', '_')}_{argument}"
    names = [argument, own] if len(module.of_type("resource", CLUSTER)) == 1 else [own]
    # A value left over in a var-file would start to count.
    runs = [run for run in context.workspace.project.runs if run.root == module.folder]
    files = [context.workspace.document(path) for run in runs for path in (*run.var_files, *run.terragrunt)]
    for name in names:
        if not module.declaration("variable", name) and not any(file and name in file.text for file in files):
            description = f"Whether {_FEATURES[argument]} is on. Null if it never was, false if it once was."
            block = (
                f'variable "{name}" {{\n  description = "{description}"\n  type        = bool\n'
                f"  default     = {to_hcl(default)}\n}}"
            )
            return name, InsertBlock(_variables_file(module, cluster.site.document), block)
    raise Refusal(f"the variable name {own} is taken")


def _variables_file(module: Module, fallback: Document) -> Document:
    files = [
        document for document in module.documents if document.editable and not is_override(document.path)
    ]
    counts = {file: sum(entry.type == "variable" for entry in file.outline) for file in files}
    named = [file for file in files if file.path.stem == "variables"]
    return next(iter(named), max(counts, key=counts.__getitem__) if any(counts.values()) else fallback)


def dynamic_block(variables: dict[str, str]) -> str:
    width = max(map(len, variables))
    arguments = "".join(f"    {argument:<{width}} = var.{name}\n" for argument, name in variables.items())
    switch = for_each(f"var.{name}" for name in variables.values())
    return f'dynamic "{PROFILE}" {{\n  for_each = {switch}\n  content {{\n{arguments}  }}\n}}'
