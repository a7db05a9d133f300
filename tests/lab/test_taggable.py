import json

import pytest

from codemod import Versions
from tests.lab.harness.mend import provider_file
from tests.lab.harness.modules import write_files
from tests.support.programs import AZURERM_VERSIONS
from transforms.azure import KNOWLEDGE

TAGGABLE = KNOWLEDGE.maps["tags"]


@pytest.mark.parametrize(
    "version", [pytest.param(each, marks=pytest.mark.xdist_group(each)) for each in AZURERM_VERSIONS]
)
def test_the_taggable_types_are_those_of_the_schema(version, lab_for):
    lab = lab_for(version)
    root = lab.scratch("schema")
    write_files(root, provider_file(lab))
    (provider,) = json.loads(lab.tofu(root, "providers", "schema", "-json").stdout)[
        "provider_schemas"
    ].values()
    tags = {
        name: each["block"]["attributes"].get("tags", {})
        for name, each in provider["resource_schemas"].items()
    }

    listed = {name for name in tags if name in TAGGABLE and Versions.parse(TAGGABLE[name]).may_be(version)}

    assert listed == {name for name in tags if tags[name].get("type") == ["map", "string"]}
