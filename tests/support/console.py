"""Evaluates the same expressions with `tofu console` and with the evaluator."""

import base64
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from codemod.discovery import discover
from codemod.terraform import Knowledge, Workspace
from codemod.terraform.eval.inference import has_unseen, type_of
from tests.support.programs import require

FIXTURE = Path(__file__).parents[1] / "terraform" / "data" / "console"
ERROR = "an error"
UNKNOWN = "unknown"


def table(name):
    lines = (FIXTURE / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def by_console(expressions, folder):
    """For each expression, its value as JSON or ERROR."""
    printed = _ask(
        "base64encode(jsonencode(local.results))", "try(jsonencode([{}]), null)", expressions, folder
    )
    results = json.loads(base64.b64decode(json.loads(printed.splitlines()[-1])))
    return [ERROR if result is None else _canonical(json.loads(result)[0]) for result in results]


def types_by_console(expressions, folder):
    """For each expression, which must not fail, its type as `type()` writes it, without the spaces."""
    printed = _ask("type(local.results)", "{}", expressions, folder)
    items = printed[printed.index("tuple([\n") :].strip().removeprefix("tuple([").removesuffix("])")
    return [re.sub(r",(?=\)|$)", "", "".join(item.split())) for item in re.split(r"\n    (?=\w)", items)[1:]]


def _ask(question, form, expressions, folder):
    # The console stops at the first error and prints only its last result, so all go into one value.
    attempts = "".join(f"    {form.format(expression)},\n" for expression in expressions)
    _write_module(folder, f"locals {{\n  results = [\n{attempts}  ]\n}}\n")
    finished = subprocess.run(
        [require("tofu"), "console", "-no-color"],
        input=f"{question}\n",
        cwd=folder,
        env={**os.environ, "CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def by_evaluator(expressions, folder, *, blind=False):
    """For each expression, its value as JSON, ERROR or UNKNOWN."""
    return [_outcome(value) for value, _ in _evaluate(expressions, folder, blind)]


def types_by_evaluator(expressions, folder, *, blind=False):
    """As `types_by_console` gives them, or UNKNOWN. A value that is unknown may still have one."""
    types = [
        None if value.failed else type_of(value, budget)
        for value, budget in _evaluate(expressions, folder, blind)
    ]
    return [ERROR if each is None else UNKNOWN if has_unseen(each) else _written(each) for each in types]


def _evaluate(expressions, folder, blind):
    """When blind, it has the types of the variables and not their values."""
    cases = "".join(f"  case_{index} = {expression}\n" for index, expression in enumerate(expressions))
    _write_module(folder, f"locals {{\n{cases}}}\n")
    if blind:
        # Its default would be taken for its value.
        (folder / "terraform.tfvars").write_text("null_allowed = null\n")
    [project] = discover([folder]).projects
    workspace = Workspace(project, Knowledge())
    [scope] = workspace.scopes
    assert scope.module.check(), workspace.errors
    return [(scope.resolve(["local", f"case_{index}"])[0], scope.budget) for index in range(len(expressions))]


def _written(type_):
    if type_.kind == "object":
        fields = "".join(f"{name}:{_written(each.type)}," for name, each in type_.fields.items())
        return f"object({{{''.join(fields.split())}}})"
    if type_.kind == "tuple":
        return f"tuple([{''.join(_written(each) + ',' for each in type_.members)}])"
    return (
        f"{type_.kind}({_written(type_.element)})" if type_.element else type_.kind.replace("any", "dynamic")
    )


def _write_module(folder, text):
    shutil.copytree(FIXTURE, folder, dirs_exist_ok=True)
    (folder / "cases.tf").write_text(text, encoding="utf-8")


def _outcome(value):
    doubts = set()

    def plain(part):
        if not part.known:
            doubts.add(ERROR if part.failed else UNKNOWN)
            return None
        if isinstance(part.data, list):
            # The order of a set of collections is not claimed.
            if part.is_set and len(part.data) > 1 and any(isinstance(i.data, list | dict) for i in part.data):
                doubts.add(UNKNOWN)
            return [plain(item) for item in part.data]
        if isinstance(part.data, dict):
            return {key: plain(item) for key, item in part.data.items()}
        return part.data

    data = plain(value)
    return ERROR if ERROR in doubts else UNKNOWN if doubts else _canonical(data)


def _canonical(data):
    """JSON keeps `true`, `1` and `"1"` apart, and this writes `1.0` as `1`."""

    def number(text):
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.dumps(json.loads(json.dumps(data), parse_float=number), sort_keys=True)
