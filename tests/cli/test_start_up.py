"""Most of a run on a small module is imports, so it loads only what it uses."""

import subprocess
import sys

import pytest

import transforms
from benchmarks.bench import write_tree
from benchmarks.corpus import SMALL_MODULE
from codemod.errors import UsageError
from codemod.rules.rows.loading import _LateRule, built_in_rule

LATE_RULES = [rule for rule in transforms.plugin.transforms if isinstance(rule, _LateRule)]
PROGRAM = "import sys; from codemod.cli import main; main(); print(); print(*sys.modules)"
# Each with all that is inside it.
UNUSED = """
    codemod.adopt codemod.bot codemod.upgrade codemod.verify codemod.testing transforms.upgrade
    codemod.cli.adopt codemod.cli.pr codemod.cli.rules codemod.cli.upgrade
    codemod.plan.redaction codemod.plan.reading codemod.plan.json_plan codemod.plan.text_plan
    codemod.engine.plans.account codemod.engine.plans.diagnosis codemod.engine.plans.planned
    codemod.report.json_report codemod.report.markdown codemod.report.sarif
    codemod.rules.ids codemod.rules.successors
    concurrent multiprocessing logging httpx markdown_it pathspec regex rich yaml
"""


@pytest.mark.parametrize("command", ["check", "fix"])
def test_a_plain_run_loads_nothing_that_it_has_no_use_for(tmp_path, command):
    folder = write_tree(tmp_path, SMALL_MODULE)
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, command], cwd=folder, capture_output=True, text=True
    )
    assert "Checked 2 files" in done.stderr and "error" not in done.stderr
    loaded = done.stdout.splitlines()[-1].split()
    assert f"codemod.cli.{command}" in loaded
    assert [name for name in UNUSED.split() if name in loaded] == []


@pytest.mark.parametrize("rule", LATE_RULES, ids=lambda rule: rule.name)
def test_a_rule_whose_rows_are_read_late_is_described_as_its_rows_have_it(rule):
    whole = rule._reader.rule(rule._table)
    for name in ("name", "harm", "doc", "options", "why_ignored", "keywords", "needs_plan"):
        assert getattr(rule, name) == getattr(whole, name)


def test_a_built_in_rule_is_told_what_its_doc_lacks(tmp_path):
    path = tmp_path / "rule.toml"
    path.write_text('name = "a"\nresources = ["t"]\nignore = ["b"]\ndoc.edit = "Ignores b."\n')
    with pytest.raises(UsageError, match=r"rule\.toml: a built-in rule needs effect, example under"):
        built_in_rule(path)
