"""Plug-ins, found through real entry points."""

import sys

import pytest

from codemod.engine import registry
from codemod.testing import run_tfmend
from tests.support.toy_rules import GROWN, SMALL

PRELUDE = "from codemod.engine import Plugin\nfrom tests.support.toy_rules import Grow, Odd, Toy\n"


@pytest.fixture
def with_plugin(tmp_path, monkeypatch):
    def run_with(code, *arguments):
        metadata = tmp_path / "site" / "demo-1.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Name: demo\nVersion: 1\n", "utf-8")
        entries = "[tfmend.transforms]\na-good = tests.support.toy_rules:Grow\ndemo = demo_plugin:offer\n"
        (metadata / "entry_points.txt").write_text(entries, "utf-8")
        (tmp_path / "site" / "demo_plugin.py").write_text(PRELUDE + code, "utf-8")
        monkeypatch.syspath_prepend(tmp_path / "site")
        (tmp_path / "main.tf").write_text(SMALL, "utf-8", newline="")
        return run_tfmend(tmp_path, *arguments)

    registry.installed.cache_clear()
    yield run_with
    registry.installed.cache_clear()
    sys.modules.pop("demo_plugin", None)


@pytest.mark.parametrize("offer", ["Odd", "Odd()", "Plugin([Odd()])", "Plugin([Odd])"])
def test_an_entry_point_offers_a_class_a_rule_or_a_plugin(with_plugin, offer):
    result = with_plugin(f"offer = {offer}", "rules")
    assert result.exit_code == 0, result.stderr
    assert {"grow", "odd"} <= {line.split()[0] for line in result.text.splitlines()}


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_module", "ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("offer = 3", "not int"),
        ("offer = Grow", "another rule has that name"),
        ("offer = Toy('two words', print)", "needs a `name`"),
        ("offer = Odd(); offer.doc = 'text'", "`doc`"),
        ("offer = Odd(); offer.keywords = 'word'", "`keywords`"),
        ("offer = Odd(); offer.options = ['a']", "`options`"),
    ],
)
def test_a_bad_plugin_is_named_and_the_other_rules_still_run(with_plugin, tmp_path, code, cause):
    result = with_plugin(code, "fix")
    assert (result.exit_code, (tmp_path / "main.tf").read_text("utf-8")) == (2, GROWN)
    assert 'Plug-in "demo"' in result.stderr and cause in result.stderr


def test_asking_for_a_rule_of_a_broken_plugin_shows_why_it_is_missing(with_plugin):
    result = with_plugin("1 / 0", "check", "--select", "odd")
    assert 'Unknown rule "odd"' in result.stderr and "ZeroDivisionError" in result.stderr
