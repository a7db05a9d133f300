"""What rules are made of. These helpers of the built-in rules are unstable: any release may change them."""

from codemod.plan import holds_hidden
from codemod.rules.applied.values import EditStatus
from codemod.rules.block_edits import (
    NOTHING_TO_APPLY,
    BlockEdits,
    by_hand,
    set_values,
    subject_of,
)
from codemod.rules.definitions import Place, Serves, places, trial
from codemod.rules.finding import listed
from codemod.rules.guard import attribute_read, bypass, managed_twin
from codemod.rules.ignores import describe, unignored
from codemod.rules.live_values import DesiredValue, live_value, set_value
from codemod.rules.plain_data import block_code, holds
from codemod.rules.upgrades import Hop, Need, UpgradeContext, UpgradeItem, UpgradeStep
from codemod.rules.value_edits import list_edits
from codemod.terraform import (
    Layers,
    Scope,
    consumers_of_result,
    depends_on,
    is_foreign,
    is_override,
    provider_constraints,
    reads_within,
    source_of,
)
from codemod.terraform.analysis.readers import Kind as UseKind
from codemod.terraform.analysis.readers import readers
from codemod.terraform.config.references import constant_step

__all__ = [
    "NOTHING_TO_APPLY",
    "BlockEdits",
    "DesiredValue",
    "EditStatus",
    "Hop",
    "Layers",
    "Need",
    "Place",
    "Scope",
    "Serves",
    "UpgradeContext",
    "UpgradeItem",
    "UpgradeStep",
    "UseKind",
    "attribute_read",
    "block_code",
    "by_hand",
    "bypass",
    "constant_step",
    "consumers_of_result",
    "depends_on",
    "describe",
    "holds",
    "holds_hidden",
    "is_foreign",
    "is_override",
    "list_edits",
    "listed",
    "live_value",
    "managed_twin",
    "places",
    "provider_constraints",
    "readers",
    "reads_within",
    "set_value",
    "set_values",
    "source_of",
    "subject_of",
    "trial",
    "unignored",
]
