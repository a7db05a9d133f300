"""The hops between azurerm's major releases. Only `tfmend upgrade` loads this."""

from pathlib import Path

from codemod.rules import Hop
from codemod.rules.ids.step import NamesToIds
from transforms.upgrade.changes import CHANGES

_HERE = Path(__file__).parent
IDS = {major: NamesToIds(_HERE / f"ids/to_{major}.toml", _HERE / "ids/lookups.toml") for major in (4, 5)}

HOPS = (
    Hop("azurerm", oldest="4.0.0", tested="4.74.0", steps=(IDS[4], CHANGES[4]), survey=CHANGES[4].items),
    # 5.0 lacks the state migrations of storage containers and shares.
    Hop("azurerm", oldest="5.1.0", tested="5.2.0", steps=(IDS[5], CHANGES[5]), survey=CHANGES[5].items),
)
