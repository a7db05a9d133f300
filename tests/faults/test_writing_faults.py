"""Faults while the real command writes a fix of several files."""

import os
import shutil
import signal
import subprocess

import pytest

from codemod.testing import run_tfmend
from codemod.testing.oracles import git_apply
from tests.support.faults import cluster, command, posix, run_capped, tree, write

pytestmark = posix

SUBNET = """resource "azurerm_subnet" "{0}" {{
  name                 = "{0}"
  virtual_network_name = "{0}"
}}
"""
# The location must be on disk before either endpoint is, or the next plan replaces the cluster.
CASCADE = {
    "aks.tf": """resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  resource_group_name                 = azurerm_resource_group.main.name
  vnet_subnet_id                      = azurerm_subnet.nodes.id
  pod_subnet_id                       = azurerm_subnet.pods.id
  storage_profile_enabled             = true
  storage_profile_blob_driver_enabled = true

  depends_on = [azurerm_subnet.nodes, azurerm_subnet.pods]
}
""",
    "nodes.tf": SUBNET.format("nodes"),
    "pods.tf": SUBNET.format("pods"),
}
CASCADE_IN_TWO_FILES = {"aks.tf": CASCADE["aks.tf"] + CASCADE["nodes.tf"], "pods.tf": CASCADE["pods.tf"]}
VERSIONS = {
    "main.tf": cluster("var.cluster", "  default_node_pool {\n    orchestrator_version = local.pool\n  }\n"),
    "locals.tf": 'locals {\n  pool = "1.25.6"\n}\n',
    "variables.tf": 'variable "cluster" {\n  default = "1.25.5"\n}\n',
    "dev.tfvars": 'cluster = "1.25.6"\n',
    "prod.tfvars": 'cluster = "1.25.7"\n',
}
AUTOSCALER = {
    "main.tf": cluster("null", "  workload_autoscaler_profile {\n    keda_enabled = false\n  }\n"),
    "variables.tf": 'variable "other" {}\n',
}

AFTER_A_FILE = """
import os
from codemod.edit import writer
commit, done = writer._commit, []
def commit_and_act(job):
    commit(job)
    done.append(job)
    if len(done) == {count}:
        {action}
writer._commit = commit_and_act
"""


def after_file(count, action):
    return AFTER_A_FILE.format(count=count, action=action)


def location_guards_the_endpoints(files):
    has_endpoint = any(b"Microsoft.Storage" in text for text in files.values())
    return not has_endpoint or b"azurerm_resource_group.main.location" in files["aks.tf"]


def no_pool_is_ahead(files):
    clusters = (files[name] for name in ("dev.tfvars", "prod.tfvars"))
    return b'"1.25"' not in files["locals.tf"] or all(b'"1.25"' in text for text in clusters)


def variable_is_declared(files):
    return b"var.keda_enabled" not in files["main.tf"] or b'"keda_enabled"' in files["variables.tf"]


@pytest.mark.parametrize(
    ("files", "rules", "is_harmless"),
    [
        (CASCADE, "subnet-service-endpoints", location_guards_the_endpoints),
        (CASCADE, "subnet-service-endpoints,aks-module-location", location_guards_the_endpoints),
        (CASCADE_IN_TWO_FILES, "subnet-service-endpoints", location_guards_the_endpoints),
        (VERSIONS, "kubernetes-version-pin", no_pool_is_ahead),
        (AUTOSCALER, "workload-autoscaler-profile", variable_is_declared),
    ],
    ids=["cascade", "cascade with both rules", "cascade in two files", "versions", "autoscaler"],
)
def test_after_a_kill_nothing_is_harmful_and_the_next_run_finishes(tmp_path, files, rules, is_harmless):
    write(tmp_path / "whole", files)
    run_tfmend(tmp_path / "whole", "fix", "--select", rules)
    expected = tree(tmp_path / "whole")
    changed = [name for name in files if expected[name] != files[name].encode()]
    assert len(changed) > 1
    for count in range(1, len(changed)):
        folder = tmp_path / str(count)
        write(folder, files)
        killed = run_capped(
            folder, "fix", "--select", rules, setup=after_file(count, "os.kill(os.getpid(), 9)")
        )
        assert killed.returncode == -signal.SIGKILL
        left = tree(folder)
        assert all(left[name] in (files[name].encode(), expected[name]) for name in files)
        assert is_harmless(left)
        assert run_tfmend(folder, "fix", "--select", rules).exit_code == 0
        assert tree(folder) == expected


def test_ctrl_c_between_two_files_leaves_the_fix_absent(tmp_path):
    write(tmp_path, CASCADE)
    before = tree(tmp_path)
    setup = "import signal\nsignal.signal(2, signal.default_int_handler)" + after_file(
        1, "os.kill(os.getpid(), 2)"
    )
    result = run_capped(tmp_path, "fix", setup=setup)
    assert (result.returncode, tree(tmp_path)) == (130, before)


def test_a_file_that_is_saved_meanwhile_is_kept_and_the_fix_is_absent(tmp_path):
    write(tmp_path, CASCADE)
    before = tree(tmp_path)
    result = run_capped(tmp_path, "fix", setup=after_file(1, "open('nodes.tf', 'a').write('# saved')"))
    assert (result.returncode, tree(tmp_path)) == (2, before | {"nodes.tf": before["nodes.tf"] + b"# saved"})
    assert "nodes.tf" in result.stderr and "changed since it was read" in result.stderr


def test_no_endpoint_is_written_if_the_location_cannot_be(tmp_path):
    write(tmp_path, CASCADE)
    before = tree(tmp_path)
    (tmp_path / "aks.tf").chmod(0o444)
    result = run_tfmend(tmp_path, "fix")
    assert (result.exit_code, tree(tmp_path)) == (2, before)
    assert "aks.tf" in result.stderr and "read-only" in result.stderr


def test_a_full_disk_changes_nothing(tmp_path):
    namespace = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    # Room for the files, and for some of the temporary ones.
    mount = f"mount -t tmpfs -o size={6 * os.sysconf('SC_PAGE_SIZE')} none disk"
    (tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or subprocess.run([*namespace, mount], cwd=tmp_path).returncode:
        pytest.skip("this system does not allow a mount in a namespace")
    write(tmp_path / "before", CASCADE)
    script = f'{mount} && cp -r before/. disk && cd disk && "$@"; code=$?; cp -r . ../after; exit $code'
    result = subprocess.run(
        [*namespace, script, "sh", *command("fix")], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert (result.returncode, tree(tmp_path / "after")) == (2, tree(tmp_path / "before"))
    assert "No space left on device" in result.stderr


def test_loops_and_pipes_are_named_and_the_rest_is_fixed(tmp_path):
    write(tmp_path, {f"{name}/main.tf": cluster() for name in ("good", "loop", "pipe", "values")})
    (tmp_path / "good" / "up").symlink_to("..")
    (tmp_path / "loop" / "self.tf").symlink_to("self.tf")
    os.mkfifo(tmp_path / "pipe" / "pipe.tf")
    os.mkfifo(tmp_path / "good" / ".gitignore")
    for name in ("terraform.tfvars", ".terraform.lock.hcl", "terragrunt.hcl"):
        os.mkfifo(tmp_path / "values" / name)
    result = run_capped(tmp_path, "fix")
    assert result.returncode == 2
    assert "self.tf" in result.stderr and "pipe.tf" in result.stderr
    texts = [(tmp_path / name / "main.tf").read_text("utf-8") for name in ("good", "loop", "pipe")]
    assert texts == [cluster('"1.25"'), cluster(), cluster()]


def test_odd_names_in_an_ascii_locale(tmp_path):
    names = [
        "a b/main file.tf",
        "größe/数据.tf",
        'q"uo\\te/-x.tf',
        "tab\tnew\nline/[a]*.tf",
        "\udce9/\udcff.tf",
    ]
    for folder in ("fixed", "patched"):
        write(tmp_path / folder, {name: "# é\n" + cluster() for name in names})
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    patch = run_capped(tmp_path / "fixed", "diff", env=environment).stdout
    git_apply(patch.encode("utf-8", "surrogateescape"), tmp_path / "patched")
    assert run_capped(tmp_path / "fixed", "fix", env=environment).returncode == 0
    expected = {name: ("# é\n" + cluster('"1.25"')).encode() for name in names}
    assert tree(tmp_path / "fixed") == tree(tmp_path / "patched") == expected
