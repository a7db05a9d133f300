"""The table of docs/lab.md. `python -m tests.lab.table` rewrites it from the scenarios."""

import re
from collections import Counter
from pathlib import Path

from tests.lab.harness.scenario import all_scenarios
from tests.support.programs import AZURERM_VERSIONS
from transforms import plugin

PAGE = Path(__file__).parents[2] / "docs" / "lab.md"
BUILT_IN = {rule.name for rule in plugin.transforms}


def _row_of(scenario):
    """The rules come first, then what is no built-in rule."""
    if scenario.rule in BUILT_IN:
        return 0, f"`{scenario.rule}`"
    if scenario.rule == "adopt":
        return 1, "The command `tfmend adopt`"
    return 2, "A custom rule in `tfmend.toml`"


def with_current_table(page):
    counts = Counter(
        (_row_of(scenario), version) for scenario in all_scenarios() for version in scenario.versions
    )
    rows = [["Rule", *AZURERM_VERSIONS], ["---"] * (1 + len(AZURERM_VERSIONS))]
    for row in sorted({row for row, _ in counts}):
        _, label = row
        rows.append([label, *(str(counts[row, version] or "-") for version in AZURERM_VERSIONS)])
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    updated, found = re.subn(r"^\| Rule \|.*\n(\|.*\n)*", table, page, flags=re.MULTILINE)
    assert found == 1, f"{PAGE} must have one table that starts with '| Rule |'"
    return updated


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
