"""Passes, self-checks and faults."""

from dataclasses import replace

import pytest

from codemod.edit import FileChange, InsertAfter, InsertBlock, SetAttribute, Transaction
from codemod.engine import Finding, Fix, Safety, load_settings, run
from codemod.terraform import EvaluationLimit
from tests.support.toy_rules import BARE, GROWN, RISKY, SMALL, Grow, Toy, ignoring, setting, text_of


def when(name, old, new, rule):
    return Toy(rule, lambda block, _: [setting(block, name, new)] * (text_of(block, name) == old))


def test_two_rules_that_want_a_lifecycle_block_share_one(repo):
    repo.install(ignoring("a"), ignoring("b"))
    repo.write({"main.tf": BARE})
    assert "Wrote 2 fixes to 1 file" in repo.run("fix").stderr
    assert repo.read("main.tf").count("lifecycle") == 1
    assert "ignore_changes = [a, b]" in repo.read("main.tf")


def test_a_fix_that_another_brings_to_light_is_made_and_placed_in_the_original(repo):
    def pad(block, context):
        if block.name == "first" and not block.attribute("pad"):
            yield setting(block, "pad", "0")

    repo.install(Grow(), Toy("pad", pad), when("size", "2", "9", "then"))
    repo.write({"main.tf": 'resource "demo_disk" "first" {}\n' + SMALL})
    outcome = run([repo.root], load_settings([repo.root]))
    assert [(f.rule, f.line, f.applied) for f in outcome.findings] == [
        ("pad", 1, True),
        ("grow", 2, True),
        ("then", 2, True),
    ]
    assert outcome.findings[2].fix.replacements == ()
    assert b"size = 9" in outcome.changes[0].after


def test_a_fix_that_waits_and_is_made_by_another_counts_as_applied(repo):
    repo.install(Grow(), when("size", "1", "5", "rival"))
    repo.write({"main.tf": SMALL})
    report = repo.report(command="fix")
    assert repo.read("main.tf") == GROWN
    assert (report["errors"], [f["fix"]["status"] for f in report["findings"]]) == ([], ["fixed", "fixed"])


def test_a_fix_that_does_not_clear_its_finding_is_dropped_and_the_rest_is_redone(repo):
    repo.install(Grow(), Toy("endless", lambda block, _: [setting(block, "mark", "true")]))
    repo.write({"main.tf": SMALL})
    assert [repo.run(command).exit_code for command in ("check", "diff")] == [2, 2]
    report = repo.report(command="fix")
    assert repo.read("main.tf") == GROWN
    (error,) = report["errors"]
    assert '"endless"' in error["message"] and (error["path"], error["line"]) == ("main.tf", 1)
    assert {f["rule"]: bool(f["fix"]) for f in report["findings"]} == {"endless": False, "grow": True}


def test_rules_that_undo_each_other_end(repo):
    repo.install(Grow(), when("size", "2", "1", "shrink"))
    repo.write({"main.tf": SMALL})
    result = repo.run("fix")
    assert (result.exit_code, repo.read("main.tf")) == (2, SMALL)
    assert "still finds the problem" in result.stderr


def test_a_rule_that_keeps_adding_work_is_stopped(repo):
    def breed(block, context):
        if not block.module.declaration("resource", "demo_disk", block.name + "x"):
            edit = InsertAfter(block.site, f'resource "demo_disk" "{block.name}x" {{}}')
            yield Finding(block, "Alone.", Fix((edit,), Safety.SAFE, "One more."))

    repo.install(Grow(), Toy("breed", breed))
    repo.write({"main.tf": SMALL})
    result = repo.run("fix")
    assert (result.exit_code, repo.read("main.tf")) == (2, GROWN)
    assert "keeps finding more" in result.stderr


@pytest.mark.parametrize(("options", "exit_code"), [((), 0), (("--unsafe-fixes",), 2)])
def test_an_edit_that_cannot_be_made_is_an_error_only_if_it_was_asked_for(repo, options, exit_code):
    repo.install(Toy("bad", lambda block, _: [setting(block, "size", "1 +", Safety.UNSAFE)]))
    repo.write({"main.tf": SMALL})
    result = repo.run("fix", *options)
    assert (result.exit_code, repo.read("main.tf")) == (exit_code, SMALL)
    assert "the edit cannot be made" in result.text


def test_the_fix_that_spoils_a_file_is_singled_out(repo, monkeypatch):
    changes = Transaction.changes

    def spoiled(transaction):
        return [
            FileChange(c.path, c.before, c.after.replace(b'"fast"', b'"fast')) for c in changes(transaction)
        ]

    monkeypatch.setattr(Transaction, "changes", spoiled)
    repo.write({"main.tf": SMALL + RISKY})
    result = repo.run("fix", "--unsafe-fixes")
    assert (result.exit_code, repo.read("main.tf")) == (2, GROWN + RISKY)
    assert 'rule "speed"' in result.stderr and "does not parse" in result.stderr


def raising(error):
    def judge(block, context):
        yield setting(block, "mark", "true")
        raise error

    return judge


@pytest.mark.parametrize(
    ("judge", "cause"),
    [
        (raising(KeyError("x")), "KeyError: 'x' (at test_loop.py:"),
        (raising(SystemExit(0)), "SystemExit"),
        (raising(RecursionError()), "RecursionError"),
        (lambda block, _: ["text"], "must yield Findings"),
        (lambda block, _: [Finding(block, "m", Fix((), Safety.SAFE, "e"))], "at least one edit"),
        (lambda block, _: [Finding(block, "m", Fix(("text",), Safety.SAFE, "e"))], "at least one edit"),
    ],
)
def test_a_rule_that_fails_is_named_and_stops_no_other(repo, judge, cause):
    repo.install(Toy("broken", judge), Grow())
    repo.write({"main.tf": SMALL})
    result = repo.run("fix")
    assert (result.exit_code, repo.read("main.tf")) == (2, GROWN)
    assert 'Rule "broken" raised' in result.stderr and cause in result.stderr


def test_a_fix_is_dropped_if_its_rule_fails_on_the_result(repo):
    def judge(block, context):
        assert text_of(block, "size") == "1"
        yield setting(block, "size", "2")

    repo.install(Toy("brittle", judge))
    repo.write({"main.tf": SMALL})
    assert (repo.run("fix").exit_code, repo.read("main.tf")) == (2, SMALL)


def test_an_exhausted_budget_is_reported_once_and_blames_no_rule(repo):
    repo.install(*(Toy(name, raising(EvaluationLimit("too large"))) for name in "ab"))
    repo.write({"main.tf": SMALL})
    assert [error["message"] for error in repo.report()["errors"]] == ["too large."]


def test_a_rule_is_not_run_where_its_keywords_are_absent(repo):
    rule = Toy("broken", raising(KeyError()))
    rule.keywords = ("absent_word",)
    repo.install(rule, Grow())
    repo.write({"main.tf": SMALL})
    assert repo.run("fix").exit_code == 0


def test_the_same_finding_from_several_runs_is_one_with_all_their_edits(repo):
    def judge(block, context):
        for run_ in context.workspace.project.configs:
            for document in map(context.workspace.document, run_.var_files):
                if "1" in document.text:
                    yield Finding(
                        block, "Small.", Fix((SetAttribute(document, "n", "2"),), Safety.SAFE, "Grows.")
                    )

    repo.install(Toy("each", judge))
    repo.write({"main.tf": 'variable "n" {}\n' + BARE, "dev.tfvars": "n = 1\n", "prod.tfvars": "n = 1\n"})
    (finding,) = repo.report(command="fix")["findings"]
    assert finding["fix"]["paths"] == ["dev.tfvars", "prod.tfvars"]
    assert repo.read("dev.tfvars") == repo.read("prod.tfvars") == "n = 2\n"


def test_findings_that_would_share_a_key_are_told_apart_through_the_passes(repo):
    def judge(block, context):
        if text_of(block, "size") == "1":
            yield setting(block, "size", "2")
        yield setting(block, "tier", "3", Safety.UNSAFE)

    repo.install(Toy("two", judge))
    repo.write({"main.tf": SMALL})
    outcome = run([repo.root], load_settings([repo.root]))
    assert (outcome.errors, [(f.subject, f.applied) for f in outcome.findings]) == (
        (),
        [("", True), ("#2", False)],
    )


def test_a_new_file_is_seen_by_the_next_pass(repo):
    def judge(block, context):
        if not block.module.declaration("variable", "n"):
            edit = InsertBlock(block.module.folder / "variables.tf", 'variable "n" {}')
            yield Finding(block, "No variable.", Fix((edit,), Safety.SAFE, "Adds it."))

    repo.install(Toy("declare", judge))
    repo.write({"main.tf": SMALL})
    assert "--- /dev/null" in repo.run("diff").text
    assert (repo.run("fix").exit_code, repo.read("variables.tf")) == (0, 'variable "n" {}\n')


def test_run_writes_nothing_and_takes_keys_and_its_own_transforms(repo):
    repo.write({"a/main.tf": SMALL, "b/main.tf": SMALL + RISKY})
    settings = replace(load_settings([repo.root]), unsafe_fixes=True)
    chosen = run([repo.root], settings).findings[1]
    outcome = run([repo.root], settings, accept=[chosen.key])
    assert [finding.key for finding in outcome.applied] == [chosen.key]
    assert [change.after.decode() for change in outcome.changes] == [GROWN + RISKY]
    assert repo.read("b/main.tf") == SMALL + RISKY
    assert {f.rule for f in run([repo.root], settings, transforms=[ignoring("x")]).findings} == {"ignore-x"}


def test_a_finding_carries_its_roots_and_its_own_replacements(repo):
    call = 'module "m" {\n  source = "../disk"\n}\n'
    repo.write({"dev/main.tf": call, "prod/main.tf": call, "disk/main.tf": "# é\n" + SMALL})
    (finding,) = run([repo.root], load_settings([repo.root])).findings
    assert (finding.module.name, [root.name for root in finding.roots]) == ("disk", ["dev", "prod"])
    assert (finding.line, finding.column, finding.end_line, finding.end_column) == (2, 1, 2, 27)
    (part,) = finding.fix.replacements
    text = repo.read("disk/main.tf")
    assert (part.line, text[: part.start] + part.text + text[part.end :]) == (3, "# é\n" + GROWN)
