import json
import re
from pathlib import Path

import pytest

from codemod.testing import run_tfmend
from tests.support.demo import DEMO
from transforms import plugin

REPOSITORY = Path(__file__).parent.parent
README = (REPOSITORY / "README.md").read_text("utf-8")
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_patch_is_the_one_that_the_demo_prints():
    [patch] = re.findall(r"(?s)```diff\n(.*?)```", README)
    assert patch in run_tfmend(REPOSITORY, "diff", *DEMO).text.replace("\r\n", "\n")


def test_the_demo_fixes_something_with_each_core_rule():
    report = json.loads(run_tfmend(REPOSITORY, "check", *DEMO, "--output-format", "json").text)
    fixed = {each["rule"] for each in report["findings"] if each["fix"] and each["fix"]["safety"] == "safe"}
    assert len(fixed) == 4


def test_the_number_of_rules_is_current():
    assert f"The {len(plugin.transforms)} rules" in README


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
