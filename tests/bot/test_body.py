import re
from dataclasses import replace
from pathlib import Path

import pytest

from codemod.bot.body import closing_body, render_body
from codemod.bot.edits import DescribedEdit, EditedPlace, Verb
from codemod.bot.evidence import ChangeLine, PlanEvidence
from codemod.bot.forges import ADAPTERS
from codemod.bot.marker import ScanCoverage, digests, read_marker
from codemod.bot.policy import GroupBy
from codemod.bot.proposal import Proposal
from codemod.bot.scan import scan
from codemod.bot.scan_settings import Location, ScanOptions
from codemod.bot.titles import commit_message, title
from codemod.engine import FileChange, Overrides
from codemod.engine.conventions import Conventions
from codemod.plan import Action
from codemod.plan.reading import read_plan
from codemod.terraform.config.coverage import UnseenModule
from codemod.testing.golden import compare_with_file
from tests.bot.configurations import DISK_DRIFT, ONE_FIX, SERVICE_PLAN, drift_plan, scale_set
from tests.support.markup import assert_inert
from tests.support.outcomes import HOSTILE, finding, hostile_finding, rule

TREE = Path("clone").absolute()
EXAMPLE = Path(__file__).parents[2] / "examples" / "platform"
SECTIONS = ("### What this changes", "### The next plan", "### Why", "### What was checked", "To opt out")


def proposal(fixed, left=(), rules=None, name="disk", **more):
    rules = tuple(rules or [rule()])
    changes = (FileChange(TREE / "vars.tf", b"a = 1\n", b"a = 2\n"),)
    coverage = ScanCoverage(digests(each.name for each in rules))
    edits = tuple(
        EditedPlace(DescribedEdit(Verb.SET, f"a{n % 9}", "1", "2"), f.path, 1, f.address)
        for n, f in enumerate(fixed)
    )
    usual = Proposal(
        TREE, GroupBy.ROOT, name, changes, tuple(fixed), tuple(left), rules, coverage, edits=edits
    )
    return replace(usual, **more)


def body_of(proposed, limit=65_536):
    return render_body(proposed, proposed.marker, limit)


def scanned(folder, files, plan=None, **options):
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    plans = ((None, read_plan(plan)),) if plan else ()
    return scan(ScanOptions(Overrides(jobs=1), plans, **options), Location(folder.resolve())).proposals


def test_a_reviewer_gets_all_that_is_needed(update_golden):
    plans = ((None, read_plan(EXAMPLE / "prod.plan.json")),)
    overrides = Overrides(jobs=1, var_files=(Path("environments/prod.tfvars"),))

    proposals = scan(ScanOptions(overrides, plans), Location(EXAMPLE)).proposals

    texts = (f"# {title(each, Conventions())}\n{body_of(each).partition('-->')[2]}\n" for each in proposals)
    compare_with_file(
        "\n".join(texts).encode(), Path(__file__).parent / "data" / "bodies.md", update=update_golden
    )


def test_no_sentence_is_repeated_for_each_of_sixty_places(tmp_path):
    many = "".join(scale_set(f"set{number}") for number in range(60))

    (proposed,) = scanned(tmp_path, ONE_FIX | {"vmss.tf": many})

    body = body_of(proposed)
    assert all(body.count(f".set{number}`") == 1 for number in range(60))
    sentences = re.split(r"(?<=[.:]) |\n+", body)
    assert [text for text in set(sentences) if sentences.count(text) > 1 and "2.57" not in text] == []
    assert title(proposed, Conventions()) == "Ignore changes to storage_account_type in 60 places"


def test_a_sentence_that_some_places_share_is_said_once():
    fixed = [finding(TREE, address=f"vm.n{n}", message=f"It drifts. Its size is {n % 6}.") for n in range(60)]
    body = body_of(proposal(fixed))
    assert [body.count(text) for text in ("It drifts.", "Its size is 0.", "Its size is 1.")] == [1, 1, 1]


def test_the_evidence_holds_no_secret(tmp_path):
    token, quiet = "ghp_" + "a1B2" * 9, "correct-horse"
    variable = f'variable "label" {{\n  default   = "{quiet}"\n  sensitive = true\n}}\n'
    live = {
        "sku_name": "S1",
        "name": "hunter-web",
        "tags": {"db_password": "hunter22", "note": token, "label": quiet, token: "a"},
    }
    coded = {
        "sku_name": "B1",
        "name": "web",
        "tags": {"db_password": "hunter11", "note": "none", "label": "x", token: "b"},
    }
    plan = drift_plan(
        tmp_path / "plan.json", DISK_DRIFT, ("azurerm_service_plan.web", ["update"], live, coded)
    )

    proposals = scanned(tmp_path, ONE_FIX | {"web.tf": SERVICE_PLAN + variable}, plan, adopt=True)

    fix, adoption = (body_of(each) + commit_message(each, Conventions()) for each in proposals)
    assert "hunter" not in fix
    # An adopted value is in the diff as well.
    written = fix + adoption.replace("hunter-web", "")
    assert '`sku_name` would go from `"S1"` (live) to `"B1"`' in written
    assert "`tags" in written
    assert [secret for secret in ("hunter", token, quiet) if secret in written] == []


@pytest.mark.parametrize("limit", sorted({forge.body_limit for forge in ADAPTERS.values()}))
@pytest.mark.parametrize("rule_count", [1, 35])
def test_it_fits_each_forge_open_and_closed(limit, rule_count):
    rules = [rule(f"rule-{n}", cause="Azure swaps it. " * 30) for n in range(rule_count)]
    fixed = [finding(TREE, rule=rules[n % rule_count].name, address=f"vm.{'😀' * 40}{n}") for n in range(250)]
    lines = tuple(
        ChangeLine(each.address, Action.UPDATE, "size", False, f"Cause {each.rule}.") for each in fixed
    )
    proposed = proposal(
        fixed,
        [finding(TREE, fix=None, address=f"vm.left{n}", message=f"Long {n}. " * 400) for n in range(20)],
        rules,
        evidence=tuple(PlanEvidence((TREE,), f"root{n}", True, lines, lines) for n in range(5)),
        unseen=tuple(
            UnseenModule(TREE / "a.tf", n, f"module.m{n}", "a/b/c", "it is remote") for n in range(90)
        ),
        checks=tuple((f"root{n}", f"{n} to change -> no changes") for n in range(90)),
    )

    body = body_of(proposed, limit)
    closed = closing_body(body, proposed.marker, limit)

    assert len(closed.encode("utf-16-le")) <= 2 * limit
    assert read_marker(body).fix == proposed.marker.fix
    assert read_marker(closed).obsolete
    assert all(section in body and section in closed for section in SECTIONS)
    assert "more in the diff" in body or len(set(re.findall("😀(\\d+)", body))) == 250


def test_text_from_the_repository_stays_text():
    hostile = hostile_finding(TREE)
    rules = [rule(summary=HOSTILE, cause=HOSTILE, effect=HOSTILE, link=HOSTILE)]
    line = ChangeLine(HOSTILE, Action.UPDATE, HOSTILE, True, HOSTILE, HOSTILE, HOSTILE)
    edits = (DescribedEdit(verb, HOSTILE, HOSTILE, HOSTILE, (HOSTILE,)) for verb in Verb)
    proposed = proposal(
        [hostile],
        [hostile],
        rules,
        HOSTILE,
        checks=((HOSTILE, HOSTILE),),
        edits=tuple(EditedPlace(edit, hostile.path, 1, HOSTILE, (HOSTILE,)) for edit in edits),
        evidence=(PlanEvidence((TREE,), HOSTILE, True, (line,), (line, line)),),
        unseen=(UnseenModule(hostile.path, 1, HOSTILE, HOSTILE, HOSTILE),),
    )

    for limit in (65_536, 4_000):
        assert_inert(body_of(proposed, limit))
    everything = Conventions(title="{summary} {rule} {root}")
    assert not set("@#![]`<\n") & set(title(proposed, everything))


def test_a_title_does_not_overstate_an_ignored_key():
    edits = (
        EditedPlace(DescribedEdit(Verb.IGNORE, items=('tags["DeployedOn"]',)), TREE / "vars.tf", 1, "a_b.c"),
    )
    proposed = proposal([finding(TREE)], name=".", edits=edits)
    assert title(proposed, Conventions()) == "Ignore changes to tags.DeployedOn in a_b.c"


def test_the_evidence_takes_no_word_of_a_setting_for_a_constant(tmp_path):
    live, coded = ({"env": [{"name": "GREETING", "value": word}]} for word in ("Moonbeam", "Daylight"))
    plan = drift_plan(
        tmp_path / "plan.json", DISK_DRIFT, ("azurerm_service_plan.web", ["update"], live, coded)
    )

    [proposal] = scanned(tmp_path, ONE_FIX | {"web.tf": SERVICE_PLAN}, plan)

    body = body_of(proposal)
    assert "env[0].value" in body
    assert "Moonbeam" not in body and "Daylight" not in body
