import json
import subprocess
from importlib.metadata import version

import pytest

from codemod.engine import runner
from codemod.testing import run_tfmend
from tests.support.toy_rules import GROWN, ODD, RISKY, SMALL

PATCH = """\
--- a/main.tf
+++ b/main.tf
@@ -1,3 +1,3 @@
 resource "demo_disk" "a" {
-  size = 1
+  size = 2
 }
"""


@pytest.mark.parametrize(
    ("text", "options", "exit_codes"),
    [
        (GROWN, [], [0, 0, 0]),
        (GROWN, ["--strict"], [0, 0, 0]),
        (SMALL, [], [1, 1, 0]),
        (SMALL, ["--strict"], [1, 1, 0]),
        (RISKY, [], [0, 0, 0]),
        (RISKY, ["--strict"], [1, 1, 1]),
        (RISKY, ["--unsafe-fixes"], [1, 1, 0]),
        (ODD, [], [0, 0, 0]),
        (ODD, ["--strict"], [1, 1, 1]),
        (SMALL + "}", [], [2, 2, 2]),
    ],
)
def test_exit_codes_of_check_diff_and_fix(repo, text, options, exit_codes):
    repo.write({"main.tf": text})
    assert [repo.run(command, *options).exit_code for command in ("check", "diff", "fix")] == exit_codes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "--nonsense"], "No such option"),
        (["chek"], "No such command"),
        (["check", "--terraform", "tofu"], "needs --fetch-modules"),
        (["fix", "--jobs", "0"], "--jobs"),
        (["fix", "--select", ""], "needs the name of a rule"),
        (["fix", "--select", "gro"], 'Did you mean "grow"?'),
        (["fix", "--output-format", "jsn"], 'Did you mean "json"?'),
        (["fix", "--output-file", "."], "is a folder"),
        (["fix", "--var-file", "no.tfvars"], "no such file"),
        (["fix", "--azurerm-version", "new"], "must be a version"),
        (["fix", "--interactive", "--plan", "-"], "must be in a file"),
        (["fix", "missing"], "missing: cannot be read"),
        (["fix", "x" * 300], "cannot be read"),
        (["fix", "empty"], "No Terraform file was found in empty"),
        (["fix", "empty/notes.txt"], "neither a folder nor a Terraform file"),
        (["check", "--output-file", "main.tf/report"], "--output-file"),
        (["explain", "groww"], 'Did you mean "grow"?'),
        (["rules", "--output-format", "xml"], "text, json, markdown"),
    ],
)
def test_wrong_usage(repo, arguments, message):
    repo.write({"main.tf": SMALL, "empty/notes.txt": ""})
    result = repo.run(*arguments)
    assert (result.exit_code, repo.read("main.tf")) == (2, SMALL)
    assert message in result.stderr


def test_an_excluded_file_from_a_hook_is_passed_over(repo):
    repo.write({"main.tf": SMALL, "tfmend.toml": 'exclude = ["main.tf"]'})
    result = repo.run("fix", "main.tf")
    assert (result.exit_code, repo.read("main.tf")) == (0, SMALL)
    assert "main.tf is excluded" in result.stderr


def test_diff_prints_only_the_patch_and_writes_nothing(repo):
    repo.write({"main.tf": SMALL})
    assert (repo.run("diff").text, repo.read("main.tf")) == (PATCH, SMALL)
    result = repo.run("diff", "--statistics", "--output-file", "out/fix.patch")
    assert (result.stdout, repo.read("out/fix.patch")) == (b"", PATCH)
    assert "findings   safe" in result.stderr


def test_a_patch_keeps_every_byte_and_applies_in_a_subfolder(repo):
    text = b"# caf\xe9 \x1b[31m\r\n" + SMALL.replace("\n", "\r\n").encode().rstrip()
    repo.write({"sub/é b/main file.tf": text})
    subprocess.run(["git", "init", "-q"], cwd=repo.root, check=True)
    patch = run_tfmend(repo.root / "sub", "diff").stdout
    subprocess.run(
        ["git", "-c", "core.autocrlf=false", "apply"], input=patch, cwd=repo.root / "sub", check=True
    )
    assert (repo.root / "sub/é b/main file.tf").read_bytes() == text.replace(b"= 1", b"= 2")


def test_a_patch_for_another_folder_says_where_it_applies(repo):
    repo.write({"main.tf": SMALL, "docs/index.md": ""})
    result = run_tfmend(repo.root / "docs", "diff", "..")
    assert result.text == PATCH and "Apply the patch in the folder .." in result.stderr


def test_json_has_the_fields_of_the_contract(repo):
    repo.write({"app/main.tf": SMALL + ODD, "bad/main.tf": "# demo_disk\n a = = 1\n"})
    report = repo.report()
    fixable, odd = report["findings"]
    expected = {"rule": "grow", "path": "app/main.tf", "line": 1, "column": 1, "address": "demo_disk.a"}
    assert report["version"] == 1 and expected.items() <= fixable.items()
    assert {"safety": "safe", "effect": "size becomes 2.", "paths": ["app/main.tf"]}.items() <= fixable[
        "fix"
    ].items()
    assert fixable["chain"] == [{"label": "size", "path": "app/main.tf", "line": 2}]
    assert (odd["fix"], odd["message"]) == (None, "It is odd. Even it out by hand.")
    (error,) = report["errors"]
    assert (error["path"], error["line"], error["column"]) == ("bad/main.tf", 2, 6)


def test_json_is_valid_when_no_file_is_found(repo):
    (error,) = repo.report()["errors"]
    assert error["path"] is None and "No Terraform file" in error["message"]


def test_the_summary_says_what_was_read_held_back_and_left(repo):
    repo.write({"main.tf": SMALL + RISKY + ODD})
    assert repo.run("diff").stderr == (
        "Checked 1 file in 1 module with 4 rules: 3 findings.\n"
        "`tfmend fix` with the same options would write 1 fix to 1 file.\n"
        "1 finding without a fix: `tfmend check` says what to do.\n"
        "1 unsafe fix held back. If you accept each effect, run:\n  tfmend fix --unsafe-fixes\n"
    )


def test_verbose_says_why_a_block_was_left(repo):
    repo.write({"main.tf": GROWN})
    assert "1 block looked at and left alone: --verbose says why." in repo.run("check").stderr
    assert "left: main.tf:1: demo_disk.a [grow]: it is not small\n" in repo.run("check", "-v").stderr
    assert repo.report("-v")["skipped"][0]["reason"] == "it is not small"


@pytest.mark.parametrize(
    ("answers", "fixed", "questions"),
    [
        (b"y\nn\ny\n", "ac", 3),
        (b"n\na\n", "bc", 2),
        (b"Yes\r\nq\r\n", "a", 2),
        (b"what\n\n\xff\ny\n", "a", 5),
        (b"", "", 1),
    ],
)
def test_interactive(repo, answers, fixed, questions):
    repo.write({f"{name}/main.tf": SMALL for name in "abc"})
    result = repo.run("fix", "--interactive", stdin=answers)
    assert "".join(name for name in "abc" if repo.read(f"{name}/main.tf") == GROWN) == fixed
    assert (result.exit_code, result.stderr.count("Apply this fix?")) == (0, questions)
    assert "-  size = 1\n+  size = 2\n" in result.stderr
    assert f"{3 - len(fixed)} fix" in result.stderr.splitlines()[-1]


def test_rules_and_explain(repo):
    assert [line.split()[0] for line in repo.run("rules").text.splitlines()] == [
        "speed",
        "attach",
        "grow",
        "odd",
    ]
    listed = json.loads(repo.run("rules", "--output-format", "json").stdout)
    assert listed[2]["options"]["to"]["choices"] == ["2", "3"]
    explanation = repo.run("explain", "grow").text
    page = repo.run("rules", "--output-format", "markdown").text
    for part in (
        "The cause.",
        "The edit.",
        "The effect.",
        "+new",
        "https://example.org/toy",
        "`2` (default), `3`",
    ):
        assert part in explanation and part in page


def test_version_and_help(repo):
    assert repo.run("--version").text == f"tfmend {version('tfmend')}\n"
    assert "--unsafe-fixes" in repo.run("check", "--help").text


def test_a_fault_of_our_own_is_an_error_and_not_a_change(repo, monkeypatch):
    monkeypatch.setattr(runner, "discover", lambda *_, **__: 1 / 0)
    result = repo.run("check")
    assert result.exit_code == 2 and "Internal error: ZeroDivisionError" in result.stderr


@pytest.mark.parametrize(
    ("typed", "advised"),
    [
        ("check", "fix"),
        ("diff ./ -j 2 --strict -v --no-unsafe-fixes", "fix ."),
        ("check --exclude a --exclude=b --ignore grow", "fix --exclude a --exclude b --ignore grow"),
        ("fix -i --azurerm-version 4.1", "fix --azurerm-version 4.1 --interactive"),
    ],
)
def test_the_closing_command_repeats_the_options_that_decide_the_fixes(repo, typed, advised):
    repo.write({"main.tf": RISKY})
    assert f"tfmend {advised} --unsafe-fixes" in repo.run(*typed.split()).stderr
