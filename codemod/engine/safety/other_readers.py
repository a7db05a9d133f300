"""No fix changes a file that is also read as text by code outside its project, or by another program."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from codemod.engine.safety.trial import Objection, Trial
from codemod.engine.safety.unseen import FILE_READ, names_file
from codemod.rules.finding import Safety
from codemod.rules.repository import CODE, GIT_SOURCES, READ_AS_TEXT, SCRIPTS, Repository, Text, has_word
from codemod.terraform import Declaration, Project
from codemod.terraform.analysis.readers import is_library
from codemod.terraform.config.paths import VAR_SUFFIXES, source_path

_FILE_NAME = r"[\w./${}-]+\.(?:ya?ml|json|tfvars)"
# A var-file is mostly just passed to Terraform.
_TAKES_APART = r"\b(?:e?grep|awk|sed|cut|jq|yq|source|hcl2json|hcledit|Get-Content|Select-String)\b"
# Files that a tool reads from its folder without being told to, by the file that shows the tool.
_IMPLIED = {"values.yaml": "Chart.yaml"}
_NO_COMMAND = r"(?m)^[ \t]*#.*|^[ \t]*paths(?:-ignore)?:.*(?:\n[ \t]*(?:-\s.*|(?:in|ex)clude:.*))*"
_HOOK = r"\bexecute\s*=\s*\[[^]]*|\brun_cmd\(.*"
_RUNS_IN = r"""(?:-chdir=|\bcd\s+)["']?([\w./-]+)"""
_FETCHED = r'\bsource\s*=\s*"[^."][^"\n]*?[^:"]//([^"?\n]+)'
_ASKS_FOR_OUTPUTS = r"\b(?:terraform|tofu|terragrunt)\b.* output\b(.*)"


class _Mention(NamedTuple):
    file: Text
    written: str
    # The folder in which Terraform runs, if it is given the file as a var-file.
    root: str = ""


def objections(trial: Trial) -> Iterator[Objection]:
    if trial.fix.safety is not Safety.SAFE:
        return
    project = trial.before.project
    repository = trial.context.repositories.around(project)
    for path in trial.replacements:
        readers = [
            file.name
            for file, written in repository.once(_reads_in_code).get(path.name, ())
            if file.path.parent not in project.modules and names_file(file.path.parent, written, path)
        ]
        if project.is_data(path) or path.name.endswith(VAR_SUFFIXES):
            readers += _programs(repository, project, path)
        for reader in readers[:1]:
            yield Objection(f"{reader} may read {path.name} too", is_avoidable=True)
        # An edit of a library is right for any caller.
        if path.parent in project.modules and not is_library(trial.before, trial.before.module(path.parent)):
            folder = repository.name(path.parent)
            if caller := repository.once(_fetching).get(folder):
                reason = f"{caller} may call {folder} by a git source, with inputs that are not followed"
                yield Objection(reason, is_avoidable=True)


def _programs(repository: Repository, project: Project, path: Path) -> Iterator[str]:
    if path.name in _IMPLIED and (tool := path.with_name(_IMPLIED[path.name])).exists():
        yield f"the tool of {repository.name(tool)}"
    name = f"/{repository.name(path)}"
    for mention in repository.once(_named_in_scripts).get(path.suffix, ()):
        file, written, root = mention
        # A script may run in any folder, so only the end of the path is compared.
        *_, known = re.split(r"\$\{[^}]*\}|\$\w+|\}|\.\./|(?<![^/])\./", written)
        is_whole = known.startswith("/") or ("$" not in written and "}" not in written)
        ending = f"/{known.lstrip('/')}" if is_whole else known
        # A name that is all computed tells nothing, but for its folder.
        is_vague = not is_whole and known.startswith(".") and path.parent.name not in written.split("/")
        if file.path != path and name.endswith(ending) and not is_vague:
            is_bare = "/" not in written.strip("./")
            is_read = not root or _is_another_root(mention, path, repository, project)
            if is_read and (not is_bare or repository.may_serve(file, path.parent)):
                yield file.name


def _reads_in_code(repository: Repository) -> dict[str, list[tuple[Text, str]]]:
    """By the name of the file that is read. Discovery has joined the modules that share a data file."""
    reads = defaultdict(list)
    for file in repository.search(CODE, *READ_AS_TEXT):
        for written in re.findall(FILE_READ, file.text):
            reads[written.rpartition("/")[2]].append((file, written))
    return reads


def _named_in_scripts(repository: Repository) -> dict[str, list[_Mention]]:
    """By suffix. Comments do not count, nor the filters that start a pipeline."""
    named = defaultdict(list)
    for file in repository.search((*SCRIPTS, ".hcl"), ".yaml", ".yml", ".json", ".tfvars"):
        text = re.sub(_NO_COMMAND, "", file.text)
        # Terragrunt's own functions are followed, and its hooks are not.
        text = "\n".join(re.findall(_HOOK, text)) if file.path.suffix == ".hcl" else text
        for line in re.sub(r"\$\{\{.*?\}\}|\$\(\w+\)", "${x}", text).replace("\\\n", " ").splitlines():
            for written in filter(re.compile(_FILE_NAME).fullmatch, re.findall(r"[\w./${}-]+", line)):
                suffix, root = "." + written.rpartition(".")[2], re.search(_RUNS_IN, line)
                is_var_file = written.endswith(VAR_SUFFIXES) or "-var-file" in line
                if not is_var_file or re.search(_TAKES_APART, line):
                    named[suffix].append(_Mention(file, written))
                elif root and "/" in written:
                    named[suffix].append(_Mention(file, written, root[1]))
    return named


def _is_another_root(mention: _Mention, path: Path, repository: Repository, project: Project) -> bool:
    """Whether the script passes this very var-file to a root module outside the project."""
    folders = {Path(source_path(start, mention.root)) for start in (repository.top, mention.file.path.parent)}
    roots = [each for each in folders if each.is_dir()]
    own = (Path(source_path(each, mention.written)) for each in roots)
    is_ours = any(each.home in roots for each in project.configs)
    return bool(roots) and not is_ours and not any(each != path and each.exists() for each in own)


def _fetching(repository: Repository) -> dict[str, str]:
    """The folders that git sources name, each with a file that has such a source."""
    files = repository.search(CODE, *GIT_SOURCES)
    return {folder.strip("/"): file.name for file in files for folder in re.findall(_FETCHED, file.text)}


def script_reading(trial: Trial, output: Declaration) -> str | None:
    """One that asks Terraform for a root module's outputs, and names this one."""
    project = trial.before.project
    homes = [config.home for config in project.configs if config.root == output.module.folder]
    if not homes or trial.fix.safety is not Safety.SAFE:
        return None
    repository = trial.context.repositories.around(project)
    for file in repository.search(SCRIPTS, " output"):
        asking = re.findall(_ASKS_FOR_OUTPUTS, file.text)
        is_named = any(has_word(line, output.name) for line in asking) or (
            any("-json" in line for line in asking) and f".{output.name}." in file.text
        )
        if is_named and any(repository.may_serve(file, home) for home in homes):
            return file.name
    return None
