"""The hops between azurerm's major releases. Only `tfmend upgrade` loads this."""

from codemod.rules import Hop
from transforms.upgrade.changes import CHANGES

HOPS = (
    Hop("azurerm", oldest="4.0.0", tested="4.74.0", steps=(CHANGES[4],)),
    # 5.0 lacks the state migrations of storage containers and shares.
    Hop("azurerm", oldest="5.1.0", tested="5.2.0", steps=(CHANGES[5],)),
)
