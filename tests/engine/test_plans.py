"""How --plan finds its root."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from codemod.engine import ResolvedChange, load_settings, run
from codemod.plan.reading import parse_plan
from tests.support.toy_rules import Toy, setting


def disk(name):
    return f'resource "demo_disk" "a" {{\n  name = "{name}"\n  size = 1\n}}\n'


def plan_for(name, address="a"):
    change = {"actions": ["update"], "before": {"name": name, "size": 8}, "after": {"name": name, "size": 1}}
    resource = {"address": f"demo_disk.{address}", "mode": "managed", "type": "demo_disk", "name": address}
    return json.dumps(
        {"format_version": "1.2", "planned_values": {}, "resource_changes": [{**resource, "change": change}]}
    )


class Live(Toy):
    name = "live"
    needs_plan = True

    def judge(self, block, context):
        for instance in context.workspace.resource(block).instances:
            if drift := context.evidence.drift(instance, ("size",)):
                finding = setting(block, "size", str(drift.live))
                yield replace(finding, fix=replace(finding.fix, resolves=((instance, ("size",)),)))


@pytest.fixture
def roots(repo):
    repo.install(Live())
    repo.write({"dev/main.tf": disk("dev"), "prod/main.tf": disk("prod"), "plan.json": plan_for("prod")})
    return repo


def paths(report):
    assert report["errors"] == []
    return [finding["path"] for finding in report["findings"]]


@pytest.mark.parametrize("argument", ["plan.json", "prod=plan.json", "-", "prod=-"])
def test_a_plan_counts_only_for_the_root_that_it_fits_best(roots, argument):
    assert paths(roots.report("--plan", argument, stdin=plan_for("prod").encode())) == ["prod/main.tf"]


def test_several_plans_and_a_name_with_an_equals_sign(roots):
    roots.write({"env=dev.json": plan_for("dev")})
    assert paths(roots.report("--plan", "plan.json", "--plan", "env=dev.json")) == [
        "dev/main.tf",
        "prod/main.tf",
    ]


def test_look_alike_roots_must_be_told_apart(roots):
    roots.write({"dev/main.tf": disk("prod")})
    result = roots.run("diff", "--plan", "plan.json")
    assert (result.exit_code, result.stdout) == (2, b"")
    assert "fits several root modules equally well (dev, prod)" in result.stderr
    assert paths(roots.report("--plan", "dev=plan.json")) == ["dev/main.tf"]


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("other.json", "other.json matches no root"),
        ("prod=other.json", "does not match prod"),
        ("missing.json", "cannot read the plan"),
        ("nowhere=plan.json", "is not a folder"),
        ("dev/main.tf", "found no Terraform"),
        ("-", "empty"),
    ],
)
def test_a_plan_that_cannot_be_used_is_an_error(roots, argument, message):
    roots.write({"other.json": plan_for("prod", "b")})
    result = roots.run("check", "--plan", argument)
    assert result.exit_code == 2 and message in result.stderr


def test_a_plan_without_changes_is_no_error(roots):
    roots.write({"empty.txt": "No changes. Your infrastructure matches the configuration.\n"})
    assert roots.run("check", "--plan", "empty.txt").exit_code == 0


def test_a_rule_that_needs_a_plan_says_so_when_it_is_named(roots):
    assert "live needs --plan" in roots.run("check", "--select", "live").stderr


def test_the_outcome_says_what_matched_and_what_is_resolved(roots):
    plan = parse_plan(plan_for("prod").encode(), "p")
    outcome = run([roots.root], load_settings([roots.root]), plans=[(None, plan)])
    assert outcome.plan_roots == {"p": (Path(roots.root, "prod").resolve(),)}
    assert outcome.findings[0].fix.resolves == (ResolvedChange("p", "demo_disk.a", ("size",)),)
