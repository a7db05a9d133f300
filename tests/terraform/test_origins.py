import pytest

from codemod.terraform import EvaluationLimit
from tests.support.workspaces import block, instances, resource, workspace_of

USE = resource(x="var.v")
VARIABLE = block("variable v", default='"default"')


def origin(value):
    return value.literal and (value.literal.path.name, value.literal.text)


@pytest.mark.parametrize(
    "names",
    [
        [],
        ["terraform.tfvars"],
        ["terraform.tfvars", "terraform.tfvars.json"],
        ["terraform.tfvars.json", "b.auto.tfvars"],
        ["B.auto.tfvars", "a.auto.tfvars.json"],
    ],
)
def test_the_strongest_var_file_defines_the_value(tmp_path, names):
    files = {name: f'{{"v": "{name}"}}' if name.endswith("json") else f'v = "{name}"' for name in names}
    [it] = instances(workspace_of(tmp_path, {"main.tf": VARIABLE + USE, **files}))
    assert origin(it["x"]) == ((names[-1], f'"{names[-1]}"') if names else ("main.tf", '"default"'))


@pytest.mark.parametrize(
    "code",
    [
        "local.map.key",
        'lookup(local.map, "key", "other")',
        'try(local.map.missing, local.map["key"])',
        'coalesce(null, "", local.map.key)',
        'merge({ key = "other" }, local.map, { more = 1 }).key',
        'concat(["other"], values(local.map))[1]',
        "element(flatten([[local.map.key]]), 3)",
        "one([local.map][*].key)",
        'one(toset([for key, item in local.map : item if key == "key"]))',
        '{ for k, v in { key = local.map.key, other = uuid() } : k => v if v != "" }.key',
        '1 < 2 ? "${local.map.key}" : "other"',
        "resource.other.source.name",
    ],
)
def test_a_value_that_is_passed_on_keeps_its_origin(tmp_path, code):
    files = {
        "locals.tf": block("locals", map='{ key = "here" }'),
        "main.tf": resource(x=code) + resource("source", "other", name="local.map.key"),
    }
    [it] = instances(workspace_of(tmp_path, files))
    assert origin(it["x"]) == ("locals.tf", '"here"')


def test_a_computed_value_has_no_literal(tmp_path):
    [it] = instances(workspace_of(tmp_path, {"main.tf": VARIABLE + resource(x='format("%s-1", var.v)')}))
    assert (it["x"].data, it["x"].literal, it["x"].origin.text) == (
        "default-1",
        None,
        'format("%s-1", var.v)',
    )


def test_overrides_apply_in_order_and_tofu_files_hide_their_twins(tmp_path):
    files = {
        "main.tf": resource(x='"hidden"'),
        "main.tofu": VARIABLE + resource(x="var.v", y='"base"'),
        "a_override.tf": block("variable v", default='"first"') + resource(y='"first"'),
        "override.tf": block("variable v", default='"last"'),
    }
    [it] = instances(workspace_of(tmp_path, files))
    assert [origin(it[name]) for name in "xy"] == [("override.tf", '"last"'), ("a_override.tf", '"first"')]


def test_null_takes_the_default_only_where_the_variable_is_not_nullable(tmp_path):
    child = (
        VARIABLE + block("variable w", default='"default"', nullable="false") + resource(x="var.v", y="var.w")
    )
    files = {"main.tf": block("module m", source='"./m"', v="null", w="null"), "m/main.tf": child}
    [it] = instances(workspace_of(tmp_path, files))
    assert (it["x"].data, it["y"].data) == (None, "default")


def test_the_chain_names_each_hop_with_its_place(tmp_path):
    files = {
        "main.tf": block("module net", source='"./net"')
        + block("module app", source='"./app"', v='module.net.ids["a"]'),
        "net/main.tf": resource("this", "subnet", for_each='toset(["a", "b"])')
        + block("output ids", value="{ for key, subnet in subnet.this : key => subnet.id }"),
        "app/main.tf": block("variable v") + USE,
    }
    [it] = instances(workspace_of(tmp_path, files))
    hops = [(step.label, step.site.path.parent.name, step.site.line) for step in it.chain("x")]
    assert hops == [
        ("x", "app", 4),
        ("var.v", "app", 4),
        ('module.net.ids["a"]', tmp_path.name, 6),
        ('subnet.this["a"]', "net", 1),
    ]
    assert it["x"].target("subnet").address == 'module.net.subnet.this["a"]'


@pytest.mark.parametrize(
    ("code", "more", "reason"),
    [
        ("var.v", block("variable v"), "var.v has no value"),
        ("local.a", block("locals", a="local.b", b="local.a"), "refers to itself"),
        ("module.m.out", block("module m", source='"./gone"'), "folder of module.m is missing"),
        ("module.m.out", block("module m", source='"./"'), "calls itself"),
        ("module.m.out", block("module m", source='"acme/m/any"'), "module.m is not installed"),
        ('file("x")', "", "the file of file() does not exist"),
        ("other.o.name", resource("o", "other"), "known only to the provider"),
        ("local.l0", block("locals", **{f"l{n}": f"local.l{n + 1}" for n in range(2000)}), "deep"),
    ],
    ids=["required", "cycle", "missing", "recursive", "remote", "function", "computed", "chain"],
)
def test_an_unknown_value_says_why(tmp_path, code, more, reason):
    [it] = instances(workspace_of(tmp_path, {"main.tf": resource(x=code) + more}))
    assert reason in it["x"].why_unknown


def test_only_the_inputs_of_a_library_are_open(tmp_path):
    text = VARIABLE + resource(x="upper(var.v)", y='"fixed"')
    [library] = instances(workspace_of(tmp_path / "library", {"main.tf": text}))
    [root] = instances(workspace_of(tmp_path / "root", {"main.tf": text + block("provider demo")}))
    assert [library["x"].is_open, library["y"].is_open, root["x"].is_open] == [True, False, False]


def test_a_caller_that_does_not_parse_may_pass_anything(tmp_path):
    call = block("module m", source='"../m"')
    files = {"good/main.tf": call, "bad/main.tf": call + "}", "m/main.tf": VARIABLE + USE}
    workspace = workspace_of(tmp_path, files)
    assert sorted(it["x"].known for it in instances(workspace)) == [False, True]
    assert [path.parent.name for path in workspace.errors] == ["bad"]


def test_terragrunt_inputs_are_weaker_than_tfvars_and_only_literals_are_definitions(tmp_path):
    unit = 'terraform {\n  source = "../m"\n}\nlocals {\n  l = "local"\n}\n'
    unit += 'inputs = {\n  a = "unit"\n  b = "unit"\n  c = local.l\n  d = dependency.x.outputs.y\n}\n'
    module = "".join(block(f"variable {name}", default='""') for name in "abcd")
    module += resource(**{name: f"var.{name}" for name in "abcd"})
    files = {"live/terragrunt.hcl": unit, "m/terraform.tfvars": 'b = "tfvars"', "m/main.tf": module}
    [it] = [found for found in instances(workspace_of(tmp_path, files)) if found.scope.config.unit]
    assert [origin(it[name]) for name in "abc"] == [
        ("terragrunt.hcl", '"unit"'),
        ("terraform.tfvars", '"tfvars"'),
        None,
    ]
    assert (it["c"].data, it["d"].known) == ("local", False)


def test_of_many_configs_each_that_yields_an_instance_is_found(tmp_path):
    root = block("variable env") + block("variable on", default="false") + block("variable n", default="0")
    root += block("module m", source='"./m"', count="var.on ? 1 : 0", n="var.n")
    files = {
        f"e{n}.tfvars": f"env = {n}\n" + "on = true\n" * (n > 8) + "n = 1\n" * (n % 2) for n in range(12)
    }
    files |= {"main.tf": root, "m/main.tf": block("variable n") + resource(count="var.n")}
    labels = {it.scope.config.label for it in instances(workspace_of(tmp_path, files))}
    assert labels == {"e9.tfvars", "e11.tfvars"}


def test_a_count_that_explodes_is_refused(tmp_path):
    with pytest.raises(EvaluationLimit):
        instances(workspace_of(tmp_path, {"main.tf": resource(count="1e9")}))
