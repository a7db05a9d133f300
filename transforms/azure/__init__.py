"""What the engine must know of the azurerm provider and of Azure's registry modules, as data."""

from pathlib import Path

from codemod import Knowledge, Model
from transforms.azure.replacing import IN_PLACE, REPLACING
from transforms.azure.spellings import SPELLINGS

KNOWLEDGE = Knowledge(
    spellings=SPELLINGS,
    models=tuple(map(Model, sorted(Path(__file__).with_name("modules").glob("*.hcl")))),
    replacing=REPLACING,
    in_place=IN_PLACE,
    lookups={"azurerm_resource_group": ("name",)},
    named_in_ids=frozenset({"resource_group_name", "virtual_network_name"}),
)
