import pytest

from tests.support.workspaces import block, instances, resource, workspace_of

FILES = {
    ".git/HEAD": "",
    "m/main.tf": block("variable it", default='"default"'),
    "live/env.yaml": "size: 3\n",
    "live/env.hcl": block("locals", env="basename(get_terragrunt_dir())", tags='{ a = 1, b = get_env("B") }'),
    "root.hcl": block("locals", steps='split("/", path_relative_to_include())') + "inputs = { it = [0] }\n",
}
UNIT = (
    block("include root", path='find_in_parent_folders("root.hcl")', expose="true")
    + block("locals", env='read_terragrunt_config(find_in_parent_folders("env.hcl"))', m='split("-", "m-x")')
    + block("terraform", source='local.env.locals.env == "live" ? "../../${local.m[0]}" : "git::https://x"')
)


def generate(path, contents):
    return block("generate it", path=f'"{path}"', if_exists='"overwrite"', contents=contents)


@pytest.mark.parametrize(
    ("code", "read", "expected"),
    [
        ("inputs = { it = include.root.locals.steps[1] }", "var.it", "prod"),
        ("inputs = merge({ it = 1 }, { it = local.env.locals.env })", "var.it", "live"),
        ("inputs = { it = local.env.locals.tags }", "var.it.a", 1),
        ("inputs = { it = local.env.locals.tags }", "var.it.b", None),
        ("inputs = { it = try(local.env.generate, 1) }", "var.it", None),
        ('inputs = { it = yamldecode(file(find_in_parent_folders("env.yaml"))).size }', "var.it", 3),
        ('inputs = { it = read_terragrunt_config("none.hcl", { a = 2 }).a }', "var.it", 2),
        ("inputs = { it = [1] }", "length(var.it)", 1),
        ("inputs = { it = 1 }\n" + generate("a.auto.tfvars", '"it = 2"'), "var.it", 2),
        ("inputs = { it = 1 }\n" + generate("a.auto.tfvars", 'get_env("X")'), "var.it", None),
        (generate("a.tf", '"locals { made = \\"${local.m[1]}\\" }"'), "local.made", "x"),
    ],
)
def test_what_a_unit_gives_its_module(tmp_path, code, read, expected):
    files = {**FILES, "m/it.tf": resource(x=read), "live/prod/terragrunt.hcl": UNIT + code + "\n"}
    [it] = instances(workspace_of(tmp_path, files))
    assert (it["x"].data if it["x"].known else None) == expected
    assert it["x"].literal is None or it["x"].literal.path.name == "terragrunt.hcl"
