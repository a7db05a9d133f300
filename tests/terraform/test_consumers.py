import pytest

from codemod.rules import Place, places
from codemod.terraform import consumers_of_result, deferred_by
from tests.support.workspaces import block, instances, resource, workspace_of

SHARED = block("locals", shared='{ a = "here", b = "elsewhere" }') + resource(x="local.shared.a")
ITERATED = """
resource "other" "o" {
  dynamic "outer" {
    for_each = [local.shared]
    iterator = item
    content {
      dynamic "inner" {
        for_each = [item["value"]]
        content {
          y = lookup(inner, "value").a
          z = inner.value.b
        }
      }
    }
  }
}
"""


def consumers(workspace, place):
    return sorted(f"{c.instance.address}:{c.name}:{c.role}" for c in place.consumers(workspace))


@pytest.mark.parametrize(
    ("more", "others"),
    [
        (resource("o", "other", y="local.shared.b"), []),
        (resource("o", "other", for_each="local.shared", y="each.key"), []),
        (resource("o", "other", y="false ? local.shared.a : 1"), []),
        (resource("o", "other", y="jsonencode(local.shared)"), ["other.o:y:argument"]),
        (resource("o", "other", y='templatefile("t", local.shared)'), ["other.o:y:argument"]),
        (resource("o", "other", y="local.shared[other.p.key]"), ["other.o:y:argument"]),
        (resource("o", "other", y='"v${demo.it.x}"'), ["other.o:y:argument"]),
        (resource("o", "other", for_each="local.shared", y="each.value"), ['other.o["a"]:y:argument']),
        (resource("o", "other", count='local.shared.a == "" ? 1 : 0'), ["other.o[*]:count:repetition"]),
        (resource("o", "other", count="0", y="local.shared.a"), ["other.o[*]:y:argument"]),
        (resource("o", "other", y="-local.shared.a"), ["other.o:y:argument"]),
        (resource("o", "other", y="2-local /* c */ .shared.a"), ["other.o:y:argument"]),
        (resource("o", "other", for_each="local.shared", y='each["value"]'), ['other.o["a"]:y:argument']),
        (resource("o", "other", y="local.shared.b", z="demo.it.x"), ["other.o:z:argument"]),
        (ITERATED, ["other.o:y:argument"]),
        (block("output o", value="[local.shared]"), ["output.o:value:output"]),
        (block("module m", source='"acme/m/any"', y="local.shared"), ["module.m:y:input"]),
    ],
)
def test_lists_what_uses_a_definition_and_nothing_else(tmp_path, more, others):
    workspace = workspace_of(tmp_path, {"main.tf": SHARED + more})
    [it] = instances(workspace)
    assert consumers(workspace, Place(it["x"].literal)) == ["demo.it:x:argument", *others]


def test_follows_a_definition_into_a_module_and_out_again(tmp_path):
    validated = 'variable "v" {\n  validation {\n    condition = var.v.a != ""\n  }\n}\n'
    files = {
        "main.tf": SHARED
        + block("module m", source='"./m"', v="local.shared")
        + resource("o", "other", y="module.m.a", z="module.m.b"),
        "m/main.tf": validated + block("output a", value="var.v.a") + block("output b", value="var.v.b"),
    }
    workspace = workspace_of(tmp_path, files)
    [it] = instances(workspace)
    assert consumers(workspace, Place(it["x"].literal)) == [
        "demo.it:x:argument",
        "module.m.variable.v:condition:condition",
        "other.o:y:argument",
    ]


def test_follows_an_argument_where_its_resource_is_passed_whole(tmp_path):
    files = {
        "main.tf": SHARED
        + block("locals", whole="{ it = demo.it }")
        + block("module m", source='"./m"', v="local.whole")
        + resource("o", "other", x="module.m.it.x", y="module.m.it.y"),
        "m/main.tf": block("variable v")
        + block("output it", value="var.v.it")
        + resource("in", "other", x="var.v.it.x"),
    }
    workspace = workspace_of(tmp_path, files)
    [it] = instances(workspace)
    assert consumers(workspace, Place(it["x"].literal)) == [
        "demo.it:x:argument",
        "module.m.other.in:x:argument",
        "other.o:x:argument",
    ]


@pytest.mark.parametrize("names", ["az", "za"])
def test_follows_a_whole_resource_that_travels_beside_the_definition(tmp_path, names):
    direct, beside = names
    files = {
        "main.tf": block("locals", source='"here"')
        + "".join(
            sorted(
                [
                    block("locals", **{direct: "local.source"}),
                    block("locals", **{beside: "{ own = local.source, it = demo.it }"}),
                ]
            )
        )
        + resource(x=f"local.{direct}")
        + block("module m", source='"./m"', v=f"local.{beside}.it"),
        "m/main.tf": block("variable v") + resource("in", "other", x="var.v.x"),
    }
    workspace = workspace_of(tmp_path, files)
    [it] = instances(workspace)
    assert consumers(workspace, Place(it["x"].literal)) == [
        "demo.it:x:argument",
        "module.m.other.in:x:argument",
    ]


@pytest.mark.parametrize("count", [2, 20])
def test_follows_a_whole_resource_into_every_instance_of_a_call(tmp_path, count):
    files = {
        "main.tf": resource(x='"here"') + block("module m", source='"./m"', count=count, v="demo.it"),
        "m/main.tf": block("variable v") + resource("in", "other", x="var.v.x"),
    }
    workspace = workspace_of(tmp_path, files)
    [it] = instances(workspace)
    readers = [f"module.m[{index}].other.in:x:argument" for index in range(count)]
    assert consumers(workspace, Place(it["x"].literal)) == sorted(["demo.it:x:argument", *readers])


def test_an_absent_argument_reaches_every_instance_of_its_block(tmp_path):
    workspace = workspace_of(tmp_path, {"main.tf": resource(count="2")})
    [place] = places(instances(workspace)[0]["x"])
    assert consumers(workspace, place) == ["demo.it[0]:x:argument", "demo.it[1]:x:argument"]


@pytest.mark.parametrize(
    ("type_", "has_room"),
    [
        ("any", True),
        ("map(object({ n = number, key = optional(list(string)) }))", True),
        ("map(object({ n = number, key = optional(string) }))", False),
        ("map(object({ n = number }))", False),
        ("map(map(number))", False),
        ("map(any)", False),
    ],
)
def test_a_key_is_added_only_where_the_type_lets_it_through(tmp_path, type_, has_room):
    files = {
        "main.tf": block("variable v", type=type_) + resource(x="try(var.v.a.key, local.none[0])"),
        "terraform.tfvars": "v = { a = { n = 1 }, b = { n = 2 } }",
    }
    [it] = instances(workspace_of(tmp_path, files))
    found = [(place.anchor.text, place.keys) for place in places(it["x"], ["item"])]
    assert found == [("{ n = 1 }", ("key",))] * has_room


DATA = block("data lookup d")


@pytest.mark.parametrize(
    ("more", "deferred"),
    [
        (DATA, []),
        (block("data lookup d", name="demo.it.name"), ["data.lookup.d"]),
        (block("data lookup d", depends_on="[demo.it]"), ["data.lookup.d"]),
        (block("module m", source='"./m"', v="demo.it.id"), []),
        (block("module m", source='"./m"', depends_on="[demo.it]"), ["module.m.data.lookup.d"]),
        (block("module m", source='"./m"', count="0", depends_on="[demo.it]"), []),
        (block("module r", source='"acme/m/any"', depends_on="[demo.it]"), ["module.r"]),
        (resource("o", "other", y="demo.it.id") + block("data lookup d", depends_on="[other.o]"), []),
        (
            resource("o", "other", y="demo.it.id")
            + block("module m", source='"./m"', depends_on="[other.o]"),
            ["module.m.data.lookup.d"],
        ),
        (
            block("provider other", host="demo.it.host")
            + resource("o", "other_thing")
            + block("module m", source='"./m"', depends_on="[other_thing.o]"),
            ["module.m.data.lookup.d"],
        ),
        (
            block("module m", source='"./m"', v="demo.it.id")
            + block("data lookup d", depends_on="[module.m]"),
            ["data.lookup.d"],
        ),
    ],
)
def test_a_pending_change_defers_the_data_sources_that_wait_for_it(tmp_path, more, deferred):
    files = {"main.tf": resource() + more}
    if '"./m"' in more:
        files["m/main.tf"] = block("variable v", default="null") + DATA
    [it] = instances(workspace_of(tmp_path, files))
    assert [deferral.instance.address for deferral in deferred_by(it)] == deferred


def test_the_arguments_of_a_deferred_data_source_stay_known(tmp_path):
    text = block("data lookup d", name='"n"') + resource(x="data.lookup.d.name", y="data.lookup.d.location")
    [lookup] = workspace_of(tmp_path, {"main.tf": text}).resources("lookup", "data")[0].instances
    assert [consumer.name for consumer in consumers_of_result(lookup)] == ["y"]
