"""Rules, `adopt` and the safety checks see through the modules that Terraform has installed."""

import json
import os
import subprocess

import pytest

from codemod.syntax import Document
from codemod.terraform.config.sources import Source, meets, without_credentials
from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all
from tests.lab.harness.modules import read_files
from tests.support.module_libraries import HUB, call, installed, publish, report, write

GIT = "git::https://git.example.invalid/lib.git?ref=v1.0.0"
MANIFEST = ".terraform/modules/modules.json"
CLUSTER = """\
variable "release" { type = string }
resource "azurerm_kubernetes_cluster" "this" {
  name                      = "main"
  kubernetes_version        = var.release
  automatic_upgrade_channel = "patch"
}
"""
PINNED = call(GIT, "aks", release='"1.29.4"')
OWN_PIN = CLUSTER.replace("var.release", '"1.29.4"')
PIN = ("--select", "kubernetes-version-pin")


def plan(address, name="capacity", live=3, wanted=1):
    kind, label = address.split(".")[-2:]
    return (
        f'  # {address} will be updated in-place\n  ~ resource "{kind}" "{label}" {{\n'
        f"      ~ {name} = {live} -> {wanted}\n    }}\n\nPlan: 0 to add, 1 to change, 0 to destroy.\n"
    )


HUB_PLAN = plan("module.hub.azurerm_eventhub_namespace.this")


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.delenv("TF_DATA_DIR", raising=False)
    (tmp_path / "estate" / ".git").mkdir(parents=True)
    return tmp_path / "estate"


def adopt(root, text=HUB_PLAN, *arguments):
    return run_tfmend(root, "adopt", "--write", "--plan", "-", *arguments, stdin=text.encode())


def reasons(found):
    return [each["reason"] for each in found["coverage"]["unseen"]]


def addresses(found):
    return [each["address"] for each in found["findings"]]


@pytest.mark.parametrize("data_dir", [None, "../state"])
def test_an_edit_lands_on_the_users_input_through_any_depth(root, tmp_path, tofu, monkeypatch, data_dir):
    inner = publish(tmp_path / "inner", {"hub/main.tf": HUB})
    passing = 'variable "units" { type = string }\n'
    outer = {
        "bus/main.tf": passing + call("../parts", "parts", units="var.units"),
        "parts/main.tf": passing + call(inner.format("//hub"), capacity="var.units"),
    }
    source = publish(tmp_path / "outer", outer).format("//bus")
    own = call("./platform", "platform", units='"1"')
    write(root, {"main.tf": own, "platform/main.tf": passing + call(source, "bus", units="var.units")})
    assert report(root)["coverage"]["read"] == 1
    if data_dir:
        monkeypatch.setenv("TF_DATA_DIR", data_dir)
    subprocess.run([tofu, "get"], cwd=root, check=True, capture_output=True)
    before = read_files(tmp_path)

    found = report(root)
    assert found["coverage"] == {"module_calls": 2, "read": 2, "unseen": []}
    [finding] = found["findings"]
    assert (finding["path"], finding["address"], finding["fix"]) == ("platform/main.tf", "module.bus", None)
    assert "module.parts.module.hub.azurerm_eventhub_namespace.this in the module's own" in finding["message"]

    adopt(root, plan("module.platform.module.bus.module.parts.module.hub.azurerm_eventhub_namespace.this"))
    changed = {name: data for name, data in read_files(tmp_path).items() if data != before[name]}
    assert list(changed) == ["estate/main.tf"]
    assert changed["estate/main.tf"].decode() in (own.replace('"1"', '"3"'), own.replace('"1"', "3"))


def test_a_default_is_overridden_at_the_call(root):
    write(root, {"main.tf": call(GIT)} | installed("hub", GIT, {"main.tf": HUB}))
    adopt(root)
    assert "capacity = 3" in (root / "main.tf").read_text("utf-8")
    assert (root / ".terraform/modules/hub/main.tf").read_text("utf-8") == HUB


@pytest.mark.parametrize("source", [GIT, "./.terraform/modules/hub"])
def test_a_literal_in_the_module_is_never_edited(root, source):
    write(
        root, {"main.tf": call(source)} | installed("hub", GIT, {"main.tf": HUB.replace("var.capacity", "1")})
    )
    before = read_files(root)
    assert "Refused (1)" in adopt(root).stderr
    assert run_tfmend(root, "fix", "--unsafe-fixes").exit_code == 0
    assert read_files(root) == before


WAITING = """\
resource "azurerm_resource_group" "main" {}
data "azurerm_resource_group" "other" {
  name       = "other"
  depends_on = [azurerm_resource_group.main]
}
resource "azurerm_user_assigned_identity" "main" {
  location = data.azurerm_resource_group.other.location
}
"""


@pytest.mark.parametrize(
    ("rule", "module", "words"),
    [
        ("kubernetes-version-pin", CLUSTER.replace("var.release", '"1.29.4"'), "main.tf:4 of the installed"),
        ("deferred-data-source", WAITING, "the depends_on of data.azurerm_resource_group.other"),
        (
            "volatile-timestamps",
            'resource "azurerm_resource_group" "main" {\n  tags = { Created = timestamp() }\n}\n',
            "azurerm_resource_group.main in the module's own source has to ignore",
        ),
    ],
    ids=["literal", "depends_on", "clock"],
)
def test_where_no_input_reaches_the_finding_says_what_to_change_inside(root, rule, module, words):
    write(root, {"main.tf": call(GIT)} | installed("hub", GIT, {"main.tf": module}))
    [finding] = report(root, "--select", rule)["findings"]
    assert (finding["path"], finding["address"], finding["fix"]) == ("main.tf", "module.hub", None)
    assert words in finding["message"]


def test_a_rule_overrides_a_default_of_the_module_at_the_call(root):
    module = CLUSTER.replace("type = string", 'default = "1.29.4"')
    write(root, {"main.tf": call(GIT)} | installed("hub", GIT, {"main.tf": module}))
    run_tfmend(root, "fix", *PIN)
    assert 'release = "1.29"' in (root / "main.tf").read_text("utf-8")


def test_a_path_into_another_calls_copy_is_read_while_that_is_current(root):
    own = call("./.terraform/modules/lib/hub", capacity=1)
    write(root, {"main.tf": call(GIT, "lib") + own} | installed("lib", GIT, {"hub/main.tf": HUB}))
    assert addresses(report(root)) == ["module.hub"]
    write(root, {"main.tf": call(GIT.replace("v1", "v2"), "lib") + own})
    assert (addresses(found := report(root)), len(reasons(found))) == ([], 2)


def test_one_call_gives_other_code_in_two_roots(root):
    source = "acme/hub/azurerm"
    write(root, {"shared/main.tf": call(source, version='"~> 1.0"')})
    shared = [{"Key": "shared", "Source": "../shared", "Dir": "../shared"}]
    for name, version, text in (("a", "1.0.0", HUB), ("b", "1.1.0", HUB.replace("true", "false"))):
        write(root / name, installed("shared.hub", source, {"main.tf": text}, version, shared))
    write(root, {f"{name}/main.tf": call("../shared", "shared") for name in "abc"})
    found = report(root)
    assert (addresses(found), reasons(found)) == (["module.hub"], ["it is not installed (for ../c)"])
    write(root / "a", {".terraform/modules/shared.hub/main.tf": HUB.replace("true", "false")})
    assert addresses(report(root)) == []


def test_a_shared_input_is_not_edited_for_a_root_that_has_no_copy(root):
    write(root, {"shared/main.tf": PINNED} | {f"{n}/main.tf": call("../shared", "shared") for n in "ab"})
    shared = [{"Key": "shared", "Source": "../shared", "Dir": "../shared"}]
    write(root / "a", installed("shared.aks", GIT, {"main.tf": CLUSTER}, others=shared))
    assert [each["fix"] for each in report(root, *PIN)["findings"]] == [None]
    write(root / "b", installed("shared.aks", GIT, {"main.tf": CLUSTER}, others=shared))
    assert [each["fix"]["safety"] for each in report(root, *PIN)["findings"]] == ["safe"]


def test_many_roots_parse_a_module_once_and_stay_apart(root, monkeypatch):
    text = f"# {root}\n{CLUSTER}"
    for number in range(5):
        write(root / f"r{number}", {"main.tf": PINNED} | installed("aks", GIT, {"main.tf": text}))
    scanned, scan = [], Document._scan
    monkeypatch.setattr(
        Document, "_scan", lambda self, validate: scanned.append(self.text) or scan(self, validate)
    )
    found = report(root, *PIN, "--jobs", "1")
    assert [each["roots"] for each in found["findings"]] == [[f"r{number}"] for number in range(5)]
    assert scanned.count(text) == 1
    monkeypatch.setattr("codemod.engine.pool.BYTES_PER_WORKER", 1)
    assert report(root, *PIN, "--jobs", "2") == found


VALIDATED = CLUSTER.replace(
    "{ type = string }",
    '{\n  validation {\n    condition = length(split(".", var.release)) == 3\n  }\n}',
)
NAMED = CLUSTER + 'resource "azurerm_resource_group" "other" {\n  name = "v${var.release}"\n}\n'
SWITCHED = 'variable "on" { default = false }\n' + NAMED.replace(
    '  name = "v', '  count = var.on ? 1 : 0\n  name = "v'
)
SWITCH = 'variable "on" { default = false }\n' + call(GIT, "aks", release='"1.29.4"', on="var.on")


@pytest.mark.parametrize(
    ("own", "module", "words"),
    [
        (PINNED, CLUSTER, None),
        (PINNED, VALIDATED, "would reject the new value"),
        (PINNED, NAMED, "also used by name of module.aks.azurerm_resource_group.other"),
        (PINNED, SWITCHED, None),
        (SWITCH, SWITCHED, "also used by name of module.aks.azurerm_resource_group.other"),
    ],
    ids=["plain", "validation", "other use", "off in the module", "off by the user's variable"],
)
def test_the_safety_checks_see_inside(root, own, module, words):
    write(root, {"main.tf": own} | installed("aks", GIT, {"main.tf": module}))
    [finding] = report(root, *PIN, command="fix")["findings"]
    assert (root / "main.tf").read_text("utf-8") == (own if words else own.replace("1.29.4", "1.29"))
    assert (words or "") in finding["message"]


def test_a_reader_inside_holds_an_ignore_back(root):
    own = HUB + call(GIT, "reader", hub="azurerm_eventhub_namespace.this")
    reading = 'variable "hub" {}\nresource "azurerm_eventhub" "a" {\n  partition_count = var.hub.%s\n}\n'
    tiers = []
    for attribute in ("capacity", "maximum_throughput_units"):
        write(root, {"main.tf": own} | installed("reader", GIT, {"main.tf": reading % attribute}))
        tiers += [
            each["fix"]["safety"] for each in report(root, "--select=event-hubs-auto-inflate")["findings"]
        ]
    assert tiers == ["unsafe", "safe"]


def test_a_deferred_lookup_inside_is_bypassed_at_the_call(root):
    module = (
        'variable "group" {}\nvariable "location" { default = null }\n'
        'data "azurerm_resource_group" "main" {\n  name = var.group\n}\n'
        'resource "azurerm_user_assigned_identity" "main" {\n'
        "  location = coalesce(var.location, data.azurerm_resource_group.main.location)\n}\n"
    )
    group = "azurerm_resource_group.main"
    own = 'resource "azurerm_resource_group" "main" {\n  name = "a"\n  location = "eastus"\n}\n'
    own += call(GIT, "id", group=f"{group}.name", depends_on=f"[{group}]")
    write(root, {"main.tf": own} | installed("id", GIT, {"main.tf": module}))
    run_tfmend(root, "fix", "--unsafe-fixes", "--select", "deferred-data-source")
    assert f"= {group}.location" in (root / "main.tf").read_text("utf-8")


@pytest.mark.parametrize(
    ("applied", "origin"),
    [(call(GIT, capacity=3), "meant"), (call(GIT.replace("v1", "v0"), capacity=1), "undecided")],
    ids=["another input", "another release"],
)
def test_the_applied_revision_is_read_through_the_copy(tmp_path, applied, origin):
    write(tmp_path, {"main.tf": applied, ".gitignore": ".terraform\n"})
    commit_all(tmp_path)
    write(
        tmp_path,
        {"main.tf": call(GIT, capacity=1), "plan.txt": HUB_PLAN} | installed("hub", GIT, {"a.tf": HUB}),
    )
    found = report(tmp_path, "--plan", "plan.txt", "--applied", "HEAD")
    assert [each["origin"] for each in found["planned_changes"]] == [origin]


def test_a_copy_outranks_a_model_unless_it_is_stale(root):
    source = "Azure/aks/azurerm"
    arguments = {"kubernetes_version": '"1.29.4"', "automatic_channel_upgrade": '"patch"'}
    write(root, {"main.tf": call(source, "aks", version='"6.8.0"', **arguments)})
    files = {"main.tf": 'resource "azurerm_kubernetes_cluster" "main" {\n  name = "a"\n}\n'}
    for version, expected in (("6.8.0", []), ("6.7.0", ["module.aks"])):
        write(root, installed("aks", f"registry.terraform.io/{source}", files, version))
        assert (addresses(found := report(root, *PIN)), reasons(found)) == (expected, [])


@pytest.mark.parametrize("data_dir", ["tfdata", None], ids=["set", "not set"])
def test_a_data_folder_of_another_name_is_not_taken_for_the_users_code(root, monkeypatch, data_dir):
    files = installed("aks", GIT, {"main.tf": CLUSTER, "other/main.tf": OWN_PIN})
    moved = {n.replace(".terraform", "tfdata"): t.replace(".terraform", "tfdata") for n, t in files.items()}
    write(root, {"main.tf": PINNED} | moved)
    if data_dir:
        monkeypatch.setenv("TF_DATA_DIR", data_dir)
    assert addresses(report(root, *PIN)) == (["module.aks"] if data_dir else [])


def test_a_download_folder_of_terragrunts_is_not_taken_for_the_users_code(root):
    copy = {"downloads/a/b/.terragrunt-source-version": "x", "downloads/a/b/app/main.tf": OWN_PIN}
    write(root, copy | {"modules/modules.json": '{"aks": 1}', "modules/aks/main.tf": OWN_PIN})
    assert [each["path"] for each in report(root, *PIN)["findings"]] == ["modules/aks/main.tf"]


@pytest.mark.parametrize("folder", [".terraform", "tfdata"])
def test_installed_code_is_not_written_even_as_path(root, folder):
    files = {
        n.replace(".terraform", folder): t for n, t in installed("aks", GIT, {"main.tf": OWN_PIN}).items()
    }
    write(root, files)
    [finding] = report(root, f"{folder}/modules/aks/main.tf", *PIN, command="fix")["findings"]
    assert "which is installed code" in finding["message"]
    assert (root / folder / "modules/aks/main.tf").read_text("utf-8") == OWN_PIN


def computed(ref):
    return f'locals {{\n  ref = "{ref}"\n}}\n' + call(GIT.replace("v1.0.0", "${local.ref}"))


def test_a_remote_source_that_a_local_decides_is_read(root):
    write(root, {"main.tf": computed("v1.0.0")} | installed("hub", GIT, {"main.tf": HUB}))
    assert addresses(report(root)) == ["module.hub"]
    write(root, {"main.tf": computed("v2.0.0")})
    assert "of another source" in reasons(report(root))[0]


def test_a_new_release_in_a_local_is_not_taken_for_the_applied_one(root):
    origins = []
    for applied in ("v1.0.0", "v0.9.0"):
        write(root, {"main.tf": computed(applied), ".gitignore": ".terraform\n", "plan.txt": HUB_PLAN})
        commit_all(root)
        write(root, {"main.tf": computed("v1.0.0")} | installed("hub", GIT, {"main.tf": HUB}))
        [change] = report(root, "--plan", "plan.txt", "--applied", "HEAD")["planned_changes"]
        origins.append(change["origin"])
    assert origins[0] != origins[1] == "undecided"


def test_the_components_of_a_stack_count_as_calls(root):
    blocks = (f'component "{n}" {{\n  source = "{s}"\n}}\n' for n, s in (("own", "./hub"), ("far", GIT)))
    write(root, {"all.tfcomponent.hcl": "".join(blocks), "hub/main.tf": HUB})
    coverage = report(root)["coverage"]
    assert (coverage["module_calls"], coverage["read"]) == (2, 1)
    assert [(each["address"], each["source"]) for each in coverage["unseen"]] == [("component.far", GIT)]


def test_terragrunts_cache_is_read(root):
    write(
        root,
        {
            "modules/app/main.tf": call(GIT),
            "live/terragrunt.hcl": 'terraform {\n  source = "../modules//app"\n}\n',
        },
    )
    write(root / "live/.terragrunt-cache/a/b/app", installed("hub", GIT, {"main.tf": HUB}))
    assert (addresses(found := report(root)), reasons(found)) == (["module.hub"], [])


def record(**fields):
    return json.dumps({"Modules": [{"Key": "hub", "Source": GIT, "Dir": ".terraform/modules/hub"} | fields]})


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({MANIFEST: ""}, "is not valid JSON at line 1"),
        ({MANIFEST: "[" * 100_000}, "is not a list of modules"),
        ({MANIFEST: b"\xff\x00\x01"}, "is not"),
        ({MANIFEST: '{"Modules": [1]}'}, "is not a list of modules"),
        ({MANIFEST: record(Dir=None)}, "is not a list of modules"),
        ({MANIFEST: record(Dir="../outside")}, "outside the folder of installed modules"),
        ({MANIFEST: record(Dir=".terraform/modules/gone")}, "is missing"),
        ({MANIFEST: record(Dir="a\0b")}, "is missing"),
        ({MANIFEST: record(Source="git::https://me:hunter2@example.invalid/a.git")}, "of another source"),
        ({".terraform/modules/hub/broken.tf": "a = = 1\n"}, "line 1 of its broken.tf does not parse"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_trusted_is_not_read_and_fails_nothing(root, files, words):
    write(
        root,
        {"main.tf": call(GIT), "../outside/main.tf": HUB} | installed("hub", GIT, {"main.tf": HUB}) | files,
    )
    done = run_tfmend(root, "check", "--strict", "--verbose")
    assert (done.exit_code, done.text) == (0, "")
    assert words in done.stderr
    assert "Read 0 of 1 module call;" in done.stderr
    assert "hunter2" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="uses symlinks")
@pytest.mark.parametrize("name", ["hub", "hub/main.tf"])
def test_a_link_out_of_the_installed_modules_is_not_followed(root, name):
    write(root, {"main.tf": call(GIT), MANIFEST: record(), "../outside/hub/main.tf": HUB})
    link = root / ".terraform/modules" / name
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(root.parent / "outside" / name)
    found = report(root)
    assert (addresses(found), "outside" in reasons(found)[0]) == ([], True)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (call("./", "again"), "it calls module.again: it calls itself"),
        (call(GIT, "x"), "it calls module.x: it is not installed"),
    ],
    ids=["cycle", "gap"],
)
def test_a_call_inside_that_is_not_read_is_named_and_costs_nothing_else(root, text, reason):
    write(root, {"main.tf": call(GIT)} | installed("hub", GIT, {"main.tf": HUB + text}))
    assert (addresses(found := report(root)), reasons(found)) == (["module.hub"], [reason])


def test_a_module_that_explodes_is_set_aside(root, monkeypatch):
    monkeypatch.setattr("codemod.terraform.eval.budget.BASE_STEPS", 2_000)
    exploding = HUB.replace("  name  ", "  count = 100000\n  name  ")
    write(root, {"main.tf": HUB + call(GIT)} | installed("hub", GIT, {"main.tf": exploding}))
    found = report(root)
    assert (found["errors"], addresses(found)) == ([], ["azurerm_eventhub_namespace.this"])
    assert "too large" in reasons(found)[0]


def test_unseen_calls_are_reported_and_fail_a_strict_run_only_on_request(root):
    secret = "git::https://me:hunter2@example.invalid/a.git//x?sshkey=abc&ref=v1"
    own = "# A comment\n" + call(secret) + call("./here", "here") + call("./gone", "gone")
    write(root, {"main.tf": own, "here/main.tf": 'module "any" { source = var.source }\n'})
    coverage = report(root)["coverage"]
    assert (coverage["module_calls"], coverage["read"]) == (4, 1)
    assert [(each["path"], each["line"], each["source"], each["reason"]) for each in coverage["unseen"]] == [
        ("here/main.tf", 1, "", "its source is computed"),
        ("main.tf", 2, "git::https://***@example.invalid/a.git//x?ref=v1", "it is not installed"),
        ("main.tf", 8, "./gone", "its folder is missing, or has no Terraform file"),
    ]
    done = run_tfmend(root, "check", "--strict")
    assert done.exit_code == 0
    assert (
        "Read 1 of 4 module calls; run `terraform get` or pass --fetch-modules for the rest." in done.stderr
    )
    write(root, {"tfmend.toml": "strict-modules = true\n"})
    assert [run_tfmend(root, "check", *flags).exit_code for flags in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("written", "recorded"),
    [
        ("Azure/aks/azurerm//v4", "registry.opentofu.org/Azure/aks/azurerm//v4"),
        ("github.com/a/b//c/?ref=v1", "git::https://github.com/a/b.git//c?ref=v1"),
        ("github.com/a/b/c", "git::https://github.com/a/b.git//c"),
        ("git@host.example:a/b.git?ref=x/y&depth=1", "git::ssh://git@host.example/a/b.git?depth=1&ref=x%2Fy"),
    ],
)
def test_a_source_equals_terraforms_spelling_of_it(written, recorded):
    assert Source.parse(written) == Source.parse(recorded)
    assert Source.parse(written) != Source.parse(recorded.replace("a/b", "a/z").replace("v4", "v5"))


@pytest.mark.parametrize(
    ("release", "constraint", "expected"),
    [
        ("1.2.3", "", True),
        ("1.2.3", "~> 1.1", True),
        ("1.2.3", "~> 1.1.0", False),
        ("1.2.3", ">= 1, != 1.2.3", False),
        ("1.2.3-rc1", "1.2.3", False),
        ("1.2.3-rc1", "= 1.2.3-rc1", True),
        ("", "1.2.3", False),
    ],
)
def test_a_release_meets_a_constraint(release, constraint, expected):
    assert meets(release, constraint) is expected


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("git::https://hunter2@h/a.git?ref=mod@1", "git::https://***@h/a.git?ref=mod@1"),
        ("git::https://me:hun/te@r?2@h/a.git", "git::https://***@h/a.git"),
        ("https://h/a.zip?sv=1&sig=hunter2", "https://h/a.zip"),
        ("git::ssh://git@h/a.git?ref=mod@1", "git::ssh://git@h/a.git?ref=mod@1"),
        ("git@h:a/b.git", "git@h:a/b.git"),
    ],
)
def test_credentials_are_taken_out_of_a_source(source, shown):
    assert without_credentials(source) == shown
