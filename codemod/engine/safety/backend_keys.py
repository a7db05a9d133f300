"""The readers of a root module's state under a key that `init -backend-config` gives it."""

import re
from collections.abc import Iterator

from codemod.engine.safety.trial import Trial
from codemod.rules.repository import BACKEND_FILES, SCRIPT_VARIABLE, SCRIPTS, Repository, Text
from codemod.terraform import Declaration
from codemod.terraform.config.paths import ANY_TEXT, VAR_SUFFIXES

_NAMING = "key|path|prefix"
# The last is how the tasks of Azure Pipelines and their like name it.
_IN_SCRIPT = (
    rf"""(?m)^[ \t]*#.*|(?:(?<![\w-])(?:{_NAMING})[ \t]*=|(?i:backend[\w-]*key)["']?[ \t]*[=:])"""
    r"""[ \t\\"']*([^\s\\"',;]+)"""
)
_IN_FILE = rf'(?m)^[ \t{{]*"?(?:{_NAMING})"?[ \t]*[=:][ \t]*"([^"\n]+)"'
# As a pipeline replaces them in a file.
_PLACEHOLDER = rf"{SCRIPT_VARIABLE}|#\{{[^}}]*\}}#?|\{{\{{[^}}]*\}}\}}|\{{\w*\}}|__\w+__|%\w+%|\$.*"


def reader(trial: Trial, output: Declaration) -> str | None:
    """Where an output is read from a state whose key is not that of the root's code, but may be its own."""
    project, root = trial.before.project, output.module.folder
    reads = [
        read
        for name in (output.name, "*")
        for read in project.state_reads.get(root, {}).get(name, ())
        if read.folder != root
    ]
    if not reads:
        return None
    repository = trial.context.repositories.around(project)
    keys = {key for file, key in repository.once(_keys) if repository.may_serve(file, root)}
    return next((read.place for read in reads if any(_may_match(key, read.state) for key in keys)), None)


def _keys(repository: Repository) -> list[tuple[Text, str]]:
    return [(file, re.sub(_PLACEHOLDER, ANY_TEXT, key)) for file, key in _written_keys(repository) if key]


def _written_keys(repository: Repository) -> Iterator[tuple[Text, str]]:
    for file in repository.search((*SCRIPTS, ".hcl"), "backend"):
        if re.search(r"(?i)backend[_-]?config|backend[\w-]*key", file.text):
            text = re.sub(SCRIPT_VARIABLE, "${x}", file.text)
            yield from ((file, key) for key in re.findall(_IN_SCRIPT, text))
    for file in repository.search((*BACKEND_FILES, *VAR_SUFFIXES, ".hcl"), *_NAMING.split("|")):
        # Terragrunt's files have a `path` in each `include`.
        if not re.search(r"(?m)^\w.*\{\s*$", file.text):
            yield from ((file, key) for key in re.findall(_IN_FILE, file.text))


def _may_match(key: str, state: str) -> bool:
    """Either may have parts that are not known, and a workspace adds its name to the key."""
    if ANY_TEXT not in key and key in state:
        return True
    if ANY_TEXT not in key + state:
        return False
    ours, theirs = key.split(ANY_TEXT), state.partition("env:")[0].split(ANY_TEXT)
    starts = ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])
    return starts and (ours[-1].endswith(theirs[-1]) or theirs[-1].endswith(ours[-1]))
