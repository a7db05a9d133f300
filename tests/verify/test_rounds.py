"""`fix --verify=plan` repeats while that helps."""

import json
from dataclasses import replace
from itertools import pairwise

from codemod.engine import Origin, load_settings, run
from codemod.plan.reading import parse_plan
from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all
from codemod.verify.rounds import MOST_ROUNDS
from tests.adopt.support import resource, update
from tests.plan.plans import json_text
from tests.verify.trees import PROVIDER, write


def addresses(*names):
    blocks = (resource(f'resource_group_name = "in-{name}"', f"azurerm_public_ip.{name}") for name in names)
    return {"main.tf": "\n".join([PROVIDER, *blocks])}


def respelt(name):
    sides = ({"resource_group_name": group} for group in (cured(name), f"in-{name}"))
    return update(*sides, f"azurerm_public_ip.{name}")


def cured(name):
    return f"IN-{name.upper()}"


def plan(*changes, when="", **rest):
    return {"command": "plan", "when": when, "changes": changes, **rest}


def fix(project, *options):
    result = run_tfmend(project, "fix", "--verify=plan", "--output-format", "json", *options)
    changes = json.loads(result.text)["planned_changes"]
    fates = {each["address"].partition(".")[2]: each.get("left", each["status"]) for each in changes}
    return result, fates, (project / "main.tf").read_text(encoding="utf-8")


def test_a_change_that_a_cure_brings_to_light_is_cured_too(project, terraform):
    write(project, addresses("a", "b"))
    terraform.answer(plan(when=cured("b")), plan(respelt("b"), when=cured("a")), plan(respelt("a")))

    result, fates, code = fix(project)

    assert (result.exit_code, fates) == (0, {"a": "removed", "b": "removed"})
    assert cured("a") in code and cured("b") in code
    assert ".: 1 to change -> no changes\n" in result.stderr
    assert len(terraform.calls("plan")) == 3


def test_a_cure_that_does_not_help_is_rolled_back(project, terraform):
    write(project, addresses("a", "b"))
    terraform.answer(plan(respelt("b"), when=cured("a")), plan(respelt("a"), respelt("b")))

    result, fates, code = fix(project)

    assert (result.exit_code, fates) == (0, {"a": "removed", "b": "not-understood"})
    assert cured("a") in code and cured("b") not in code
    assert "azurerm_public_ip.b: the next plan still had the change." in result.stderr


def test_harm_in_a_later_round_leaves_the_earlier_ones(project, terraform):
    write(project, addresses("a", "b"))
    harmful = plan(when=cured("b"), actions={"c": ["delete"]})
    terraform.answer(harmful, plan(respelt("b"), when=cured("a")), plan(respelt("a")))

    result, fates, code = fix(project)

    assert (result.exit_code, fates) == (2, {"a": "removed", "b": "not-understood"})
    assert cured("a") in code and cured("b") not in code


def test_a_failure_in_a_later_round_leaves_the_files_as_they_were(project, terraform):
    files = addresses("a", "b")
    write(project, files)
    terraform.answer(plan(when=cured("b"), exit=3), plan(respelt("b"), when=cured("a")), plan(respelt("a")))

    assert run_tfmend(project, "fix", "--verify=plan").exit_code == 2
    assert (project / "main.tf").read_text(encoding="utf-8") == files["main.tf"]


def test_the_rounds_end(project, terraform):
    names = "abcdefg"
    write(project, addresses(*names))
    later = [plan(respelt(then), when=cured(first)) for first, then in pairwise(names)]
    terraform.answer(*reversed(later), plan(respelt("a")))

    result, fates, code = fix(project)

    assert code.count("IN-") == MOST_ROUNDS
    assert fates["f"] == "decide"
    assert f"Stopped after {MOST_ROUNDS} rounds" in result.stderr


def test_an_edit_of_an_earlier_round_is_not_the_authors(tmp_path):
    applied = addresses("a")["main.tf"]
    write(tmp_path, {"main.tf": applied.replace("in-a", "old")})
    commit_all(tmp_path)
    write(tmp_path, {"main.tf": applied})
    settings = replace(load_settings([tmp_path]), applied="HEAD")
    plans = [(None, parse_plan(json_text(respelt("a")).encode(), "plan"))]
    ours = replace(settings, as_left={tmp_path / "main.tf": applied.replace("in-a", "old").encode()})

    origins = [run([tmp_path], each, plans=plans).planned[0].origin for each in (settings, ours)]

    assert origins == [Origin.MEANT, Origin.UNASKED]
