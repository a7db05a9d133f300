import pytest

from tests.support.module_libraries import installed
from tests.support.workspaces import block, instances, resource, workspace_of


def scope_of(tmp_path, code):
    [scope] = workspace_of(tmp_path, {"main.tf": code}).scopes
    return scope


def switched(enabled):
    return f"""
variable "unset" {{}}
resource "x_y" "a" {{
  name = "a"
  lifecycle {{ enabled = {enabled} }}
}}
locals {{
  name = try(x_y.a.name, "off")
}}
"""


@pytest.mark.parametrize(
    ("enabled", "certain", "names"),
    [("true", [True], ["a"]), ('"false"', [], ["off"]), ("var.unset", [False], ["a", "off"])],
)
def test_enabled_decides_whether_a_block_exists(tmp_path, enabled, certain, names):
    scope = scope_of(tmp_path, switched(enabled))
    instances = scope.instances(scope.module.declaration("resource", "x_y", "a"))
    assert [(each.address, each.certain) for each in instances] == [("x_y.a", each) for each in certain]
    assert [each.data for each in scope.resolve(["local", "name"])[0].options()] == names


def test_self_is_the_instance(tmp_path):
    scope = scope_of(
        tmp_path,
        """
resource "x_y" "a" {
  count = 2
  name  = "a${count.index}"
  lifecycle {
    postcondition { condition = self.name == "a1" }
  }
  provisioner "remote-exec" {
    connection { host = self.address }
  }
}
""",
    )
    both = scope.instances(scope.module.declaration("resource", "x_y", "a"))
    assert [each.first("lifecycle").first("postcondition")["condition"].data for each in both] == [
        False,
        True,
    ]
    assert both[1].first("provisioner").first("connection")["host"].target(attribute="address") is both[1]


def test_the_owner_is_the_nearest_editable_call(tmp_path):
    files = {
        "main.tf": block("module own", source='"./own"'),
        "own/main.tf": block("module outer", source='"acme/outer/demo"'),
    }
    package = {"main.tf": block("module inner", source='"./inner"'), "inner/main.tf": resource()}
    own = {"Key": "own", "Source": "./own", "Dir": "own"}
    workspace = workspace_of(
        tmp_path, files | installed("own.outer", "acme/outer/demo", package, others=[own])
    )
    [instance] = instances(workspace)
    assert (instance.editable, instance.partial, instance.modelled) == (False, False, True)
    assert instance.owner.address == "module.own.module.outer"
    assert instance.label == "module.outer.module.inner.demo.it"
    assert instance["absent"].is_null
