"""Files as Windows and editors save them get the edit that clean ones get, or a message with the cause."""

import shutil

import pytest

from codemod.testing import run_tfmend
from tests.plan.plans import DATA
from tests.support.faults import cluster, tree, write

# Each file has a say in the result: without the settings, the namespace would be fixed too.
CLEAN = {
    "main.tf": "# Größe\n"
    + cluster("var.cluster", "  default_node_pool {\n    orchestrator_version = local.pool\n  }\n")
    + 'variable "cluster" {}\nlocals {\n  pool = "1.25.6"\n}\n'
    + 'resource "azurerm_eventhub_namespace" "main" {\n  auto_inflate_enabled = true\n}\n',
    "terraform.tfvars": '# Größe\ncluster = "1.25.6"\n',
    "tfmend.toml": '# Größe\nignore = ["event-hubs-auto-inflate"]\n',
}
READABLE = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "tabs": lambda text: text.replace(" = ", "\t=\t").encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
}
OTHER = {
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "ansi": lambda text: text.encode("cp1252"),
    "curly quotes": lambda text: text.replace('"', "\N{RIGHT DOUBLE QUOTATION MARK}").encode(),
    "no-break space": lambda text: text.replace(" = ", " =\N{NO-BREAK SPACE}").encode(),
    "merge conflict": lambda text: f"<<<<<<< HEAD\n{text}=======\n>>>>>>> other\n".encode(),
}
CODE = ("main.tf", "terraform.tfvars")
SAME_EDIT = [
    *((name, form) for name in CLEAN for form in READABLE),
    *((name, "ansi") for name in CODE),
    ("tfmend.toml", "utf-16"),
]
CAUSES = [
    *((name, "utf-16", "UTF-16") for name in CODE),
    *((name, "curly quotes", "curly") for name in CODE),
    *((name, "no-break space", "no-break space") for name in CODE),
    *((name, "merge conflict", "conflict") for name in CODE),
    ("tfmend.toml", "ansi", "line 1 is not valid UTF-8"),
    ("tfmend.toml", "curly quotes", "not valid TOML"),
]


def saved_as(folder, name, form):
    write(folder, CLEAN | {name: (READABLE | OTHER)[form](CLEAN[name])})
    return tree(folder)


@pytest.mark.parametrize(("name", "form"), SAME_EDIT)
def test_the_edit_is_the_same_and_the_form_is_kept(tmp_path, name, form):
    before = saved_as(tmp_path, name, form)
    result = run_tfmend(tmp_path, "fix")
    assert result.exit_code == 0, result.stderr
    assert tree(tmp_path) == {file: data.replace(b'"1.25.6"', b'"1.25"') for file, data in before.items()}


@pytest.mark.parametrize(("name", "form", "cause"), CAUSES)
def test_the_cause_is_named_and_nothing_is_written(tmp_path, name, form, cause):
    before = saved_as(tmp_path, name, form)
    result = run_tfmend(tmp_path, "fix")
    assert (result.exit_code, tree(tmp_path)) == (2, before)
    assert any(name in line and cause in line for line in result.stderr.splitlines()), result.stderr


@pytest.mark.parametrize("name", ["plan.txt", "plan.color.txt", "show.json"])
@pytest.mark.parametrize("form", [*(form for form in READABLE if form != "tabs"), "utf-16"])
def test_a_plan_gives_the_same_patch(tmp_path, name, form):
    case = DATA / "dashboard-2.20.0"
    shutil.copytree(case / "config", tmp_path, dirs_exist_ok=True)
    write(tmp_path, {name: (READABLE | OTHER)[form]((case / name).read_text("utf-8"))})
    assert run_tfmend(tmp_path, "diff", "--plan", name).stdout == (case / "diff.patch").read_bytes()
