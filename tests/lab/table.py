"""The table of docs/lab.md. `python -m tests.lab.table` rewrites it from the scenarios."""

import re
from collections import Counter
from pathlib import Path

from tests.lab.harness.scenario import all_scenarios
from tests.support.programs import AZURERM_VERSIONS

PAGE = Path(__file__).parents[2] / "docs" / "lab.md"


def with_current_table(page):
    counts = Counter(
        (scenario.rule, version) for scenario in all_scenarios() for version in scenario.versions
    )
    rows = [["Rule", *AZURERM_VERSIONS], ["---"] * (1 + len(AZURERM_VERSIONS))]
    for rule in sorted({rule for rule, _ in counts}):
        rows.append([f"`{rule}`", *(str(counts[rule, version] or "-") for version in AZURERM_VERSIONS)])
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    updated, found = re.subn(r"^\| Rule \|.*\n(\|.*\n)*", table, page, flags=re.MULTILINE)
    assert found == 1, f"{PAGE} must have one table that starts with '| Rule |'"
    return updated


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
