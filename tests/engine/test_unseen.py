"""Users of a definition that are no part of its project, or that cannot be followed."""

import pytest

from codemod.testing import run_tfmend
from tests.support.workspaces import block

ROOT = 'provider "azurerm" {\n  features {}\n}\n'
PIN = '"1.29.4"'


def cluster(version="var.k8s", channel="var.channel"):
    return block(
        "resource azurerm_kubernetes_cluster main",
        name='"main"',
        kubernetes_version=version,
        automatic_upgrade_channel=channel,
    )


def call(source, **arguments):
    return block("module m", source=source, **arguments)


VARIABLES = block("variable k8s", default=PIN) + block("variable channel", default='"patch"')
AKS = VARIABLES + cluster()
OUTPUTS = block("output k8s", value="var.k8s") + block("output other", value="1")
SHARED = {"modules/aks/main.tf": AKS + OUTPUTS, "dev/main.tf": ROOT + call('"../modules/aks"')}
MODULE = ["modules/aks/main.tf"]


@pytest.fixture
def fix(tmp_path):
    def fix(files, path=".", rule="kubernetes-version-pin"):
        """The files that a default run changes. What it says is left in `fix.said`."""
        (tmp_path / ".git").mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        options = [path, "--select", rule, "--jobs", "1"]
        checked = run_tfmend(tmp_path, "check", *options)
        fix.said = " ".join((checked.text + checked.stderr).split())
        assert rule in fix.said
        assert "Internal error" not in fix.said
        run_tfmend(tmp_path, "fix", *options)
        return [name for name, text in files.items() if (tmp_path / name).read_text("utf-8") != text]

    return fix


def run_block(condition, *parts):
    return f'run "it" {{\n{"".join(parts)}  assert {{\n    condition = {condition}\n  }}\n}}\n'


ASSERTION = run_block(f"azurerm_kubernetes_cluster.main.kubernetes_version == {PIN}")


@pytest.mark.parametrize("name", ["a.tftest.hcl", "tests/a.tofutest.hcl", "tests/unit/a.tftest.hcl"])
def test_a_test_that_reads_the_value(fix, name):
    assert fix({"aks/main.tf": ROOT + AKS, f"aks/{name}": ASSERTION}, "aks/main.tf") == []
    assert "the test at a.t" in fix.said


def test_a_test_of_another_module_that_runs_this_one(fix):
    test = run_block(f"output.k8s == {PIN}", block("module", source='"../aks"'))
    files = {"aks/main.tf": ROOT + AKS + OUTPUTS, "app/main.tf": ROOT, "app/tests/a.tftest.hcl": test}
    assert fix(files, "aks") == []


def test_a_test_that_reads_something_else(fix):
    test = run_block('azurerm_kubernetes_cluster.main.name == "main"')
    assert fix({"main.tf": ROOT + AKS, "tests/a.tftest.hcl": test}) == ["main.tf"]


def state(config, backend="azurerm", **arguments):
    return block("data terraform_remote_state s", backend=f'"{backend}"', config=config, **arguments)


def reading(code):
    return block("output it", value=code)


STATE = "data.terraform_remote_state.s"
K8S = reading(f"{STATE}.outputs.k8s")
BACKEND = 'terraform {\n  backend "azurerm" {\n    key = "aks.tfstate"\n  }\n}\n'
OURS = state('{ key = "aks.tfstate" }')
ALIAS = block("locals", aks=f"{STATE}.outputs")


@pytest.mark.parametrize(
    ("backend", "reader", "is_read"),
    [
        ("", state('{ path = "../aks/terraform.tfstate" }', "local") + K8S, True),
        ("", state('{ path = "${path.module}/../net/terraform.tfstate" }', "local") + K8S, False),
        (BACKEND, OURS + K8S, True),
        ("", OURS + K8S, True),
        (BACKEND, state('{ key = "net.tfstate" }') + K8S, False),
        (BACKEND, state('{ key = "${var.env}.tfstate" }') + K8S, True),
        (BACKEND, state("var.state", count="1") + reading(f'{STATE}[0].outputs["k8s"]'), True),
        (BACKEND, state("var.state", count="1") + reading(f"{STATE}[*].outputs.k8s"), True),
        (BACKEND, OURS + reading(f"{STATE}.outputs.other"), False),
        (BACKEND, OURS + reading(f'lookup({STATE}.outputs, "other", 0)'), False),
        (BACKEND, OURS + reading(f"{STATE}.outputs[var.name]"), True),
        (BACKEND, OURS + reading(f"jsonencode({STATE}.outputs)"), True),
        (BACKEND, OURS + ALIAS + reading("local.aks.k8s"), True),
        (BACKEND, OURS + ALIAS + reading("local.aks.other"), False),
        (BACKEND, OURS + K8S + "broken = \n", True),
        ("", block("data tfe_outputs s", workspace='"x"') + reading("data.tfe_outputs.s.values.k8s"), True),
    ],
)
def test_an_output_that_another_root_may_read(fix, backend, reader, is_read):
    files = {"aks/main.tf": ROOT + backend + AKS + OUTPUTS, "net/main.tf": ROOT, "app/main.tf": ROOT + reader}
    assert fix(files, "aks") == ([] if is_read else ["aks/main.tf"])
    assert ("app/main.tf:" in fix.said) is is_read


def unit(source, inputs="{}"):
    return block("terraform", source=source) + f"inputs = {inputs}\n"


@pytest.mark.parametrize(
    ("path", "output", "is_read"),
    [
        ('"../aks"', "k8s", True),
        ('get_env("X")', "k8s", True),
        ('"../aks"', "id", False),
        ('"."', "k8s", False),
    ],
)
def test_an_output_that_a_terragrunt_unit_may_read(fix, path, output, is_read):
    reader = unit('"git::https://example.invalid/app"', f"{{ v = dependency.aks.outputs.{output} }}")
    files = {
        "modules/aks/main.tf": AKS + OUTPUTS,
        "live/aks/terragrunt.hcl": unit('"../../modules/aks"', f"{{ k8s = {PIN} }}"),
        "live/app/terragrunt.hcl": reader + block("dependency aks", config_path=path),
    }
    assert fix(files) == ([] if is_read else ["live/aks/terragrunt.hcl"])


BROKEN = "channel = null\nbuild = #{BuildId}#\n"


def test_a_var_file_that_does_not_parse_may_use_a_default(fix):
    assert fix({"main.tf": ROOT + AKS, "dev.tfvars": 'channel = "patch"\n', "prod.tfvars": BROKEN}) == []
    assert "prod.tfvars, which cannot be read" in fix.said


def test_it_may_use_a_var_file_beneath_it(fix):
    assert fix({"main.tf": ROOT + AKS, "terraform.tfvars": f"k8s = {PIN}\n", "prod.tfvars": BROKEN}) == []


def test_it_uses_no_other_environments_file_and_no_other_root(fix):
    files = {
        "a/main.tf": ROOT + block("variable k8s") + block("variable channel") + cluster(),
        "a/dev.tfvars": f'k8s = {PIN}\nchannel = "patch"\n',
        "a/prod.tfvars": BROKEN,
        "b/main.tf": ROOT + AKS,
    }
    assert fix(files) == ["a/dev.tfvars", "b/main.tf"]


def test_it_cannot_matter_to_literals(fix):
    assert fix({"main.tf": ROOT + VARIABLES + cluster(PIN, '"patch"'), "prod.tfvars": BROKEN}) == ["main.tf"]


BASES = block("locals", base='"../modules"') + block("variable base", default='"../modules"')
DECIDED = ['"${local.base}/aks"', '"${var.base}/aks"', 'format("%s/%s", local.base, lower("AKS"))']


@pytest.mark.parametrize("source", DECIDED)
@pytest.mark.parametrize(("channel", "changed"), [("null", []), ('"patch"', MODULE)])
def test_a_source_that_the_files_decide_is_followed(fix, source, channel, changed):
    assert fix(SHARED | {"prod/main.tf": ROOT + BASES + call(source, channel=channel)}) == changed
    assert "not followed" not in fix.said


def test_the_fix_goes_to_the_caller_with_a_computed_source(fix):
    files = {"modules/aks/main.tf": AKS, "prod/main.tf": ROOT + BASES + call(DECIDED[0], k8s=PIN)}
    assert fix(files) == ["prod/main.tf"]


def test_a_default_that_a_var_file_overrides_decides_no_source(fix):
    prod = ROOT + block("variable base", default='"../old"') + call(DECIDED[1], channel="null")
    assert fix(SHARED | {"prod/main.tf": prod, "prod/terraform.tfvars": 'base = "../modules"\n'}) == []
    assert "prod/main.tf has a call at line 8 that is not followed" in fix.said


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        (call('"${var.x}/aks"', channel="null"), []),
        (call('"../modules/${var.x}"', channel="null"), []),
        (call("var.x", channel="null"), []),
        (call('"${var.x}/aks"') + "broken = \n", []),
        (call('"${var.x}/network"', channel="null"), MODULE),
        (call("var.x", channel="null", undeclared="1"), MODULE),
        (call('"git::https://example.invalid/aks?ref=${var.x}"', channel="null"), MODULE),
        (call('"${var.x}/aks"', channel="null", k8s='"1.30"'), MODULE),
        (call('"${var.x}/aks"') + reading("module.m.k8s"), []),
    ],
)
def test_an_unknown_source_holds_back_only_what_it_may_use(fix, code, changed):
    assert fix(SHARED | {"prod/main.tf": ROOT + block("variable x") + code}) == changed


@pytest.mark.parametrize("name", ["a.tfcomponent.hcl", "a.tfstack.hcl"])
@pytest.mark.parametrize(
    ("inputs", "changed"), [("{ channel = null }", []), ("var.all", []), ("{ k8s = var.k8s }", MODULE)]
)
def test_a_component_of_a_stack(fix, name, inputs, changed):
    assert fix(SHARED | {name: block("component aks", source='"./modules/aks"', inputs=inputs)}) == changed
    assert (f"{name} has a call at line 2 that is not followed" in fix.said) == (inputs == "var.all")


def test_a_component_is_a_caller_in_each_deployment(fix):
    files = {
        "modules/aks/main.tf": block("variable k8s") + block("variable channel") + cluster(),
        "a.tfcomponent.hcl": block("variable channel", type="string", default='"patch"')
        + block(
            "component aks", source='"./modules/aks"', inputs=f"{{ k8s = {PIN}, channel = var.channel }}"
        ),
        "a.tfdeploy.hcl": block("deployment dev", inputs="{}"),
    }
    assert fix(files) == ["a.tfcomponent.hcl"]
    files["a.tfdeploy.hcl"] += block("deployment prod", inputs="{ channel = null }")
    assert fix(files) == []
    assert "component.aks of ../.. in prod" in fix.said


def test_a_submodule_is_read_and_only_its_caller_is_edited(fix):
    gitmodules = '[submodule "m"]\n\tpath = modules\n[submodule "e"]\n\tpath = empty\n'
    files = SHARED | {".git/HEAD": "", "modules/.git": "", ".gitmodules": gitmodules, "empty/.keep": ""}
    assert fix(files) == []
    assert "it edits the git submodule modules" in fix.said
    assert "empty is a git submodule that is not checked out" in fix.said
    assert fix(files | {"dev/main.tf": ROOT + call('"../modules/aks"', k8s=PIN)}) == ["dev/main.tf"]


def test_a_unit_may_read_the_inputs_of_another(fix):
    other = block("locals", aks='read_terragrunt_config("../aks/terragrunt.hcl")')
    files = {
        "modules/aks/main.tf": AKS,
        "aks/terragrunt.hcl": unit('"../modules/aks"', f"{{ k8s = {PIN} }}"),
        "app/terragrunt.hcl": other + unit('"git::https://example.invalid/app"', "local.aks.inputs"),
    }
    assert fix(files) == []
    assert "may also be read by app/terragrunt.hcl" in fix.said


def test_code_that_terragrunt_generates_may_read_an_input(fix):
    files = {
        "modules/aks/main.tf": AKS,
        "live/terragrunt.hcl": unit('"../modules/aks"', f"{{ k8s = {PIN} }}"),
    }
    assert fix(files) == ["live/terragrunt.hcl"]
    files["live/terragrunt.hcl"] += block("generate x", path='"x.tf"', contents='"locals { x = var.k8s }"')
    assert fix(files) == []


INCLUDE = block("include root", path='find_in_parent_folders("root.hcl")', expose="true")
READ = block("locals", root='read_terragrunt_config(find_in_parent_folders("root.hcl"))')
PARENT = {"root.hcl": block("locals", base='"${get_repo_root()}/modules"')}
MANUAL = "{ channel = null }"


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        (INCLUDE + unit('"${include.root.locals.base}/aks"', MANUAL), []),
        (INCLUDE + unit('"${include.root.locals.base}/aks"'), MODULE),
        (READ + unit('"${local.root.locals.base}//aks"'), MODULE),
        (unit('"${get_env("BASE")}//aks"', MANUAL), []),
        (unit('"${get_env("BASE")}//network"', MANUAL), MODULE),
        (unit('"../modules/aks"', "#{Inputs}#"), []),
        (unit('"../modules/aks"', 'yamldecode(file("inputs.yaml"))'), []),
        (block("include", path='get_env("PARENT")'), []),
    ],
)
def test_a_terragrunt_unit(fix, code, changed):
    assert fix(SHARED | PARENT | {"prod/terragrunt.hcl": code}) == changed


def test_an_ignore_that_an_unseen_caller_may_not_want(fix):
    pool = block(
        "resource azurerm_kubernetes_cluster_node_pool p", auto_scaling_enabled="var.auto", node_count="2"
    )
    files = SHARED | {"modules/aks/main.tf": block("variable auto", default="true") + pool}
    files["tfmend.toml"] = '[rules.aks-node-count]\nstrategy = "ignore"\n'
    prod = {"prod/main.tf": ROOT + block("variable x") + call('"${var.x}/aks"', auto="false")}
    assert fix(files, rule="aks-node-count") == MODULE
    assert fix(files | prod, rule="aks-node-count") == []


PATCH = reading('split(".", var.k8s)[2]')
OWN_FILE = {"aks/main.tf": ROOT + AKS, "aks/prod.tfvars": f"k8s = {PIN}\n"}


@pytest.mark.parametrize(
    ("tools", "is_shared"),
    [
        ({"main.tf": block("variable k8s")}, True),
        ({"main.tf": block("variable k8s"), "terraform.tfvars": f"k8s = {PIN}\n"}, False),
        ({"main.tf": block("variable k8s", default=PIN)}, False),
        ({"main.tf": block("variable k8s", default=PIN), "Makefile": "-var-file=../aks/$(ENV).tfvars"}, True),
        ({"main.tf": block("variable k8s", default=PIN), "go.sh": '-var-file "../aks/prod.tfvars"'}, True),
    ],
)
def test_a_var_file_that_another_root_may_be_run_with(fix, tools, is_shared):
    tools = tools | {"main.tf": ROOT + tools["main.tf"] + PATCH}
    changed = fix(OWN_FILE | {f"tools/{name}": text for name, text in tools.items()}, "aks")
    assert ("aks/prod.tfvars" not in changed) is is_shared


def test_a_var_file_that_a_script_above_passes_to_another_root(fix):
    tools = {"tools/main.tf": ROOT + block("variable k8s", default=PIN) + PATCH}
    script = {"Makefile": "plan:\n\tterraform -chdir=tools plan \\\n\t  -var-file=../aks/prod.tfvars\n"}
    assert "aks/prod.tfvars" not in fix(OWN_FILE | tools | script)


def test_a_var_file_between_the_roots_may_serve_one_that_has_none(fix):
    files = {
        "aks/main.tf": ROOT + block("variable k8s") + block("variable channel") + cluster(),
        "env/prod.tfvars": f'k8s = {PIN}\nchannel = "patch"\n',
    }
    assert fix(files) == ["env/prod.tfvars"]
    assert fix(files | {"tools/main.tf": ROOT + block("variable k8s", default=PIN) + PATCH}) == []


def test_a_var_file_that_a_unit_with_a_remote_source_passes(fix):
    def passing(source):
        extra = block("extra_arguments v", required_var_files='["../common.tfvars"]')
        return f"terraform {{\n  source = {source}\n{extra}}}\n"

    files = {
        "modules/aks/main.tf": block("variable k8s") + cluster(channel='"patch"'),
        "live/common.tfvars": f"k8s = {PIN}\n",
        "live/aks/terragrunt.hcl": passing('"../../modules/aks"'),
    }
    assert fix(files) == ["live/common.tfvars"]
    assert fix(files | {"live/app/terragrunt.hcl": passing('"git::https://example.invalid/app"')}) == []


@pytest.mark.parametrize("variable", [block("variable env"), block("variable env", default="1")])
def test_a_new_variable_takes_no_name_that_a_var_file_nearby_sets(fix, tmp_path, variable):
    profile = "  workload_autoscaler_profile {\n    keda_enabled = false\n  }\n}\n"
    files = {
        "aks/main.tf": ROOT + variable + cluster("null", "null").removesuffix("}\n") + profile,
        "apps/main.tf": ROOT + "".join(block(f"variable {name}") for name in ("env", "keda_enabled", "x")),
        "env/prod.tfvars": "env = 1\nkeda_enabled = true\nx = 1\n",
    }
    assert fix(files, rule="workload-autoscaler-profile") == ["aks/main.tf"]
    assert 'variable "keda_enabled"' not in (tmp_path / "aks/main.tf").read_text("utf-8")
