"""No fix edits a definition that has a user whom the files do not show.

Such a user is a root configuration whose inputs are unknown, and the other checks see what it makes of them.
They cannot see that an unknown input may be none at all, so that a default or a weaker var-file counts.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from codemod.edit import IgnoreChanges, Replacement
from codemod.engine.safety.trial import Objection, Trial
from codemod.syntax import Document, Object, ParseError
from codemod.syntax.document import parses
from codemod.terraform import Declaration, RootConfig, Scope, Workspace
from codemod.terraform.analysis.comparison import DifferenceKind
from codemod.terraform.analysis.equality import Equality
from codemod.terraform.config.declarations import top_level_attribute
from codemod.terraform.config.paths import MODULE_SUFFIXES, source_path
from codemod.terraform.config.references import FILE_FUNCTIONS
from codemod.terraform.eval.variables import is_nullable

# A function or a data source that takes a file's text, up to the end of the path.
FILE_READ = (
    rf"(?:\b(?:{'|'.join(sorted(FILE_FUNCTIONS - {'fileexists', 'fileset'}))}|read_tfvars_file)\(\s*"
    r'|"local_(?:sensitive_)?file"[^{]*\{(?:[^}]|\$\{[^}]*\})*?\bfilename\s*=\s*)"([^"\n]*)"'
)


def objections(trial: Trial) -> Iterator[Objection]:
    workspace = trial.before
    for folder in workspace.project.submodules:
        if any(workspace.project.links.get(path, path).is_relative_to(folder) for path in trial.replacements):
            reason = f"it edits the git submodule {folder.name}, which other repositories may use"
            yield Objection(f"{reason}; to fix that, give it as PATH", is_avoidable=True)
    for edited in trial.replacements:
        yield from _of_text(workspace, edited)
    if any(config.terragrunt for config in workspace.project.configs):
        yield from _of_generated_overrides(trial)
    yield from _of_unread_readers(trial)
    if trial.fix.only_ignores:
        return
    if any(config.terragrunt for config in workspace.project.configs):
        yield from _of_remote_sources(trial)
        yield from _of_shared_inputs(trial)
    for edited, parts in trial.replacements.items():
        for path in workspace.names(edited):
            yield from _of_var_file(workspace, path)
            if workspace.project.is_data(path):
                yield from _of_data_file(workspace, path)
            if path in workspace.project.modules.get(path.parent, ()):
                yield from _of_defaults(workspace, path, parts)
        if edited.parent in workspace.project.modules and any("variable" in part.text for part in parts):
            yield from _of_new_variables(trial, edited.parent)


def _of_remote_sources(trial: Trial) -> Iterator[Objection]:
    readers = (config for path in trial.replacements for config in trial.before.flow.configs_reading(path))
    for config in (each for each in readers if each.remote):
        if trial.before.root_scope(config).unit.source != trial.after.root_scope(config).unit.source:
            yield Objection("it changes the source of the unit too", is_avoidable=True)


def _of_shared_inputs(trial: Trial) -> Iterator[Objection]:
    """Another unit may read them as `dependency.NAME.inputs`, even those that the module does not take."""
    project = trial.before.project
    for config in (
        each for each in project.configs if each.terragrunt and each.home in project.input_readers
    ):
        readers = project.input_readers[config.home]
        before, after = (workspace.root_scope(config).unit for workspace in (trial.before, trial.after))
        own = (name for unit in (before, after) if unit.own_inputs for name in unit.own_inputs.entries)
        for name in dict.fromkeys((*readers, *own)):
            if reader := readers.get(name) or readers.get("*"):
                old, new = before.input(name), after.input(name)
                if not (Equality().same(old, new) if old and new else old is new):
                    yield Objection(f"the input {name} changes, and {reader} may read it", is_avoidable=True)


def _of_text(workspace: Workspace, path: Path) -> Iterator[Objection]:
    """The evaluator follows functions to data files, but not to code or var-files, nor any data source."""
    is_data = workspace.project.is_data(path)
    for module in workspace.mentioning("file"):
        for document in module.documents if module.mentions(f'{path.name}"') else ():
            for read in re.finditer(FILE_READ, document.text):
                if names_file(module.folder, read[1], path) and (not is_data or read[0].startswith('"')):
                    reason = f"{document.path.name} reads the text of {path.name}, which changes"
                    yield Objection(reason, is_avoidable=True)


def names_file(folder: Path, written: str, path: Path) -> bool:
    """Whether the text of a path, in a module of the folder, may lead to a file."""
    written = re.sub(r"^\$\{path\.\w+\}/", "", written)
    if "${" not in written:
        return source_path(folder, written) == str(path)
    ending = written.rpartition("}")[2].rpartition("../")[2]
    return written.endswith(f"/{path.name}") and str(path).endswith(ending)


def _of_unread_readers(trial: Trial) -> Iterator[Objection]:
    """Code that is not evaluated may name what changes, or what is ignored and so gets its live value."""
    workspace = trial.before
    project = workspace.project
    has_tofu = any(path.suffix == ".tofu" for files in project.modules.values() for path in files)
    has_tests = any(_unread_tests(workspace, folder) for folder in project.tests)
    if not (has_tofu or has_tests or any(config.terragrunt for config in project.configs)):
        return
    outputs = {
        f"output.{d.instance.declaration.name}"
        for d in trial.differences
        if d.change is DifferenceKind.OUTPUT
    }
    for scope, names in trial.comparison.changed_names.items() if trial.comparison else ():
        for file, text in _unread_code(trial, scope):
            for name in sorted(names | outputs):
                if re.search(rf"\b{re.escape(name)}(?![\w-])", text):
                    yield Objection(f"{name} changes, and {file} reads it")
    for edit in (each for each in trial.fix.edits if isinstance(each, IgnoreChanges)):
        address = ".".join(edit.target.node.labels)
        ignored = {str(path[0]) for path in edit.paths}
        use = rf"\b{re.escape(address)}(?![\w-])(?:\[[^]]*\])?(?:\.([a-z_]\w*))?"
        for scope in workspace.scopes_of(workspace.module(edit.target.path.parent)):
            for file, text in _unread_code(trial, scope):
                if any(not name or name in ignored for name in re.findall(use, text)):
                    yield Objection(f"{file} may read what {address} ignores")


def _unread_code(trial: Trial, scope: Scope) -> Iterator[tuple[str, str]]:
    yield from ((f"the {file} that Terragrunt adds", text) for file, text in _added_code(scope))
    for test in _unread_tests(trial.before, scope.module.folder):
        yield f"the test {test.path.name}", test.text
    if all(path.suffix == ".tofu" for path in trial.replacements):
        return
    for path in trial.before.project.modules.get(scope.module.folder, ()):
        if path.suffix == ".tofu" and not (hidden := path.with_suffix(".tf")).is_symlink():
            with suppress(OSError, ParseError):
                yield f"the {hidden.name} that Terraform loads for {path.name}", Document.read(hidden).text


def _unread_tests(workspace: Workspace, folder: Path) -> list[Document]:
    tests = filter(None, map(workspace.document, workspace.project.tests.get(folder, ())))
    return [each for each in tests if not parses(each)]


def _added_code(scope: Scope) -> Iterator[tuple[str, str]]:
    """The files that a unit generates into its module, and its own, which are copied there."""
    config = scope.config
    if config.terragrunt and not scope.call:
        yield from ((file, document.text) for file, (document, _) in scope.unit.generated.items())
        for path in sorted(config.home.iterdir()) if config.home != config.root else ():
            if path.name.endswith(MODULE_SUFFIXES) and not path.is_symlink():
                with suppress(OSError, ParseError):
                    yield path.name, Document.read(path).text


def _of_generated_overrides(trial: Trial) -> Iterator[Objection]:
    """The rule has judged the block without them."""
    for block in trial.blocks:
        header = r'[\s"]+'.join(map(re.escape, (block.kind, *block.labels))) + r"(?![\w-])"
        for scope in trial.before.scopes_of(block.module):
            for file, text in _added_code(scope):
                if re.search(header, text):
                    yield Objection(f"the {file} that Terragrunt adds overrides {block.address}")


def _of_data_file(workspace: Workspace, path: Path) -> Iterator[Objection]:
    """What a remote module or a program reads from a path that it is given is not followed."""
    for module in workspace.modules():
        for block in module.declarations():
            if block.kind in ("resource", "data", "module") and _passes_path(workspace, block, path):
                yield Objection(f"{block.address} may read {path.name} too", is_avoidable=True)


def _passes_path(workspace: Workspace, block: Declaration, path: Path) -> bool:
    """To a module that is not the user's, or to a command."""
    if block.kind == "module":
        callee, _ = workspace.calls.callee(block)
        if callee and callee.editable:
            return False
    elif block.type != "external" and "provisioner" not in block.text:
        return False
    for instance in workspace.resource(block).instances:
        for body in (instance, *instance.nested("provisioner")):
            values = (body[name] for name in body.attribute_names() if name != "depends_on")
            for part in (part for value in values for part in value.parts(inputs=False)):
                text = part.string or (part.origin.text if part.origin and not part.known else "")
                if path.name in text and "decode" not in text:
                    return True
    return False


def _of_var_file(workspace: Workspace, path: Path) -> Iterator[Objection]:
    if unit := workspace.project.lent_var_files.get(path):
        reason = f"{path.name} is also used by {unit}, which is not followed; set the value in each unit"
        yield Objection(reason, is_avoidable=True)
    if reader := workspace.project.unseen_data_readers.get(path):
        yield Objection(f"{path.name} may also be read by {reader}, which is not followed", is_avoidable=True)
    for config in workspace.flow.configs_reading(path):
        stronger = (
            config.var_files[config.var_files.index(path) + 1 :]
            if path in config.var_files
            else config.var_files
        )
        if doubt := _unreadable(workspace, stronger):
            yield Objection(f"{path.name} is also used with {doubt}", is_avoidable=True)


def _of_defaults(workspace: Workspace, path: Path, parts: Sequence[Replacement]) -> Iterator[Objection]:
    module = workspace.module(path.parent)
    for variable in module.declarations("variable"):
        spans = [entry for document, entry in variable.spans if document.path == path]
        if inside := [part for part in parts for span in spans if span.start < part.start < span.end]:
            for scope in workspace.scopes_of(module):
                if not scope.call and (doubt := _doubt(scope, variable, inside)):
                    reason = f"the default of var.{variable.name} may also be used with {doubt}"
                    yield Objection(reason, is_avoidable=True)


def _doubt(scope: Scope, variable: Declaration, parts: Sequence[Replacement]) -> str | None:
    """What may or may not give a root's variable its value, and what would decide that."""
    config, workspace = scope.config, scope.workspace
    if scope.resolve(("var", variable.name))[0].known:
        return None
    if doubt := _unreadable(workspace, config.input_files):
        return doubt
    if config.unseen_inputs or config.stack:
        is_overridden = config.may_set is not None and is_nullable(variable) and _in_default(variable, parts)
        return None if is_overridden else _unfollowed(config)
    for document in filter(None, map(workspace.checked_document, config.terragrunt)):
        if (inputs := top_level_attribute(document, "inputs")) and not isinstance(inputs.node.value, Object):
            return (
                f"the unit {config.label or '.'}, whose inputs are computed; set {variable.name} in each unit"
            )
    return None


def _in_default(variable: Declaration, parts: Sequence[Replacement]) -> bool:
    """The defaults in its type also apply to a value that is passed."""
    default = variable.attribute("default")
    return default is not None and all(default.node.start <= part.start < default.node.end for part in parts)


def _unfollowed(config: RootConfig) -> str:
    why = f", as {config.doubt}" if config.doubt else ""
    return f"{config.label or 'this unit'}, whose inputs are not known{why}; set the value in each caller"


def _unreadable(workspace: Workspace, files: Sequence[Path]) -> str | None:
    broken = next((file for file in files if workspace.checked_document(file) is None), None)
    return f"{broken.name}, which cannot be read; correct that file first" if broken else None


def _of_new_variables(trial: Trial, folder: Path) -> Iterator[Objection]:
    workspace = trial.before
    for variable in trial.after.module(folder).declarations("variable"):
        is_new = not workspace.module(folder).declaration("variable", variable.name)
        if is_new and (setter := _setter(trial, folder, variable.name)):
            yield Objection(f"{setter} already sets {variable.name}; choose another name")


def _setter(trial: Trial, folder: Path, name: str) -> str | None:
    from codemod.rules.overrides import setter_of

    project = trial.before.project
    if name in project.names_set_elsewhere.get(folder, ()):
        return "a var-file or a unit nearby"
    repository = trial.context.repositories.around(project)
    setters = (setter_of(repository, config, name) for config in project.configs if config.root == folder)
    return next(filter(None, setters), None)
