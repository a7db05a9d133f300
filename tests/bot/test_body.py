from pathlib import Path

import pytest

from codemod.bot.body import closing_body, render_body
from codemod.bot.forges import ADAPTERS
from codemod.bot.marker import Coverage, digests, read_marker
from codemod.bot.policy import GroupBy
from codemod.bot.proposal import Proposal
from codemod.engine import FileChange, Safety
from tests.support.markup import assert_inert
from tests.support.outcomes import HOSTILE, finding, fix, hostile_finding, rule

TREE = Path("clone").absolute()
SECTIONS = (
    "**Cause:**",
    "**Effect:**",
    "What was verified",
    "What needs a human",
    "How to opt out",
)


def proposal(fixed, left=(), rules=None, name="disk", checks=()):
    rules = tuple(rules or [rule()])
    changes = (FileChange(TREE / "vars.tf", b"a = 1\n", b"a = 2\n"),)
    coverage = Coverage(digests(each.name for each in rules))
    return Proposal(TREE, GroupBy.ROOT, name, changes, tuple(fixed), tuple(left), rules, coverage, checks)


def body_of(proposed, limit=65_536):
    return render_body(proposed, proposed.marker, limit)


def test_a_reviewer_gets_all_that_is_needed():
    fixed = finding(TREE, fix=fix(TREE, safety=Safety.UNSAFE, leaves_change=True))
    left = finding(TREE, address="vm.other", line=9, message="Ask its owner.", fix=None)
    proposed = proposal([fixed], [left], checks=(("prod", "1 to replace -> no changes"),))

    marker, text = body_of(proposed).split("\n\n", 1)

    assert marker == str(proposed.marker)
    assert text + "\n" == (Path(__file__).parent / "data" / "body.md").read_text("utf-8")


def test_what_all_places_share_is_said_once():
    fixed = [finding(TREE, address=f"vm.{name}") for name in "abc"]
    assert body_of(proposal(fixed)).count("It drifts.") == 1
    assert body_of(proposal([*fixed, finding(TREE, message="It moves.")])).count("It drifts.") == 3


@pytest.mark.parametrize("limit", sorted({forge.body_limit for forge in ADAPTERS.values()}))
@pytest.mark.parametrize("rule_count", [1, 35])
def test_it_fits_each_forge_open_and_closed(limit, rule_count):
    rules = [rule(f"rule-{n}", cause="Azure swaps it. " * 30) for n in range(rule_count)]
    fixed = [finding(TREE, rule=rules[n % rule_count].name, address=f"vm.{'😀' * 40}{n}") for n in range(400)]
    proposed = proposal(fixed, [finding(TREE, fix=None, message="Long. " * 400)] * 50, rules)

    body = body_of(proposed, limit)
    closed = closing_body(body, proposed.marker, limit)

    assert len(closed.encode("utf-16-le")) <= 2 * limit
    assert read_marker(body).fix == proposed.marker.fix
    assert read_marker(closed).obsolete
    assert all(section in body and section in closed for section in SECTIONS)
    assert ("more in the diff" in body) == (body.count("😀" * 40) < 400)


def test_text_from_the_repository_stays_text():
    hostile = hostile_finding(TREE)
    rules = [rule(summary=HOSTILE, cause=HOSTILE, effect=HOSTILE, link=HOSTILE)]
    proposed = proposal([hostile], [hostile], rules, HOSTILE, checks=((HOSTILE, HOSTILE),))

    for limit in (65_536, 4_000):
        assert_inert(body_of(proposed, limit))
    assert not set("@#![]`<\n") & set(proposed.title)
