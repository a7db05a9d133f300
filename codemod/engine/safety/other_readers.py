"""No fix changes a file that is also read as text by code outside its project, or by another program."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from codemod.engine.safety.trial import Objection, Trial
from codemod.engine.safety.unseen import FILE_READ, names_file
from codemod.rules.finding import Safety
from codemod.rules.repository import CODE, READ_AS_TEXT, SCRIPTS, Repository, Text
from codemod.terraform.config.paths import VAR_SUFFIXES

_FILE_NAME = r"[\w./${}-]+\.(?:ya?ml|json|tfvars)"
# A var-file is mostly just passed to Terraform.
_TAKES_APART = r"\b(?:e?grep|awk|sed|cut|jq|yq|source|hcl2json|hcledit|Get-Content|Select-String)\b"
# Files that a tool reads from its folder without being told to, by the file that shows the tool.
_IMPLIED = {"values.yaml": "Chart.yaml"}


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
            readers += _programs(repository, path)
        for reader in readers[:1]:
            yield Objection(f"{reader} may read {path.name} too", is_avoidable=True)


def _programs(repository: Repository, path: Path) -> Iterator[str]:
    if path.name in _IMPLIED and (tool := path.with_name(_IMPLIED[path.name])).exists():
        yield f"the tool of {repository.name(tool)}"
    name = f"/{repository.name(path)}"
    for file, written in repository.once(_named_in_scripts).get(path.suffix, ()):
        # A script may run in any folder, so only the end of the path is compared.
        *_, known = re.split(r"\$\{[^}]*\}|\$\w+|\}|\.\./|(?<![^/])\./", written)
        is_whole = known.startswith("/") or ("$" not in written and "}" not in written)
        ending = f"/{known.lstrip('/')}" if is_whole else known
        # A name that is all computed tells nothing, but for its folder.
        is_vague = not is_whole and known.startswith(".") and path.parent.name not in written.split("/")
        if file.path != path and name.endswith(ending) and not is_vague:
            is_bare = "/" not in written.strip("./")
            if not is_bare or repository.may_serve(file, path.parent):
                yield file.name


def _reads_in_code(repository: Repository) -> dict[str, list[tuple[Text, str]]]:
    """By the name of the file that is read. Discovery has joined the modules that share a data file."""
    reads = defaultdict(list)
    for file in repository.search(CODE, *READ_AS_TEXT):
        for written in re.findall(FILE_READ, file.text):
            reads[written.rpartition("/")[2]].append((file, written))
    return reads


def _named_in_scripts(repository: Repository) -> dict[str, list[tuple[Text, str]]]:
    """By suffix. Comments do not count, nor the filters that start a pipeline."""
    named = defaultdict(list)
    for file in repository.search(SCRIPTS, ".yaml", ".yml", ".json", ".tfvars"):
        text = re.sub(
            r"(?m)^\s*#.*|^\s*paths(?:-ignore)?:.*(?:\n\s*(?:-\s.*|(?:in|ex)clude:.*))*", "", file.text
        )
        for line in re.sub(r"\$\{\{.*?\}\}|\$\(\w+\)", "${x}", text).splitlines():
            for written in (
                word for word in re.findall(r"[\w./${}-]+", line) if re.fullmatch(_FILE_NAME, word)
            ):
                is_var_file = written.endswith(VAR_SUFFIXES) or "-var-file" in line
                if not is_var_file or re.search(_TAKES_APART, line):
                    named["." + written.rpartition(".")[2]].append((file, written))
    return named
