"""What the real command writes when links, permissions and PATH stand in its way."""

import pytest

from codemod.testing import run_tfmend
from tests.support.faults import cluster, posix, run_capped, tree, write

pytestmark = posix

FIXED = cluster('"1.25"').encode()
MODULE = cluster("var.cluster") + 'variable "cluster" {}\n'
VALUE = 'cluster = "1.25.6"\n'
# Root passes over the permissions, unless it gives up the capabilities for that.
WITHOUT_PRIVILEGES = """
import ctypes, os
if os.geteuid() == 0:
    header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, none) == 0
"""


def test_a_file_that_is_reached_in_four_ways_is_edited_once_and_its_links_stay(tmp_path):
    write(tmp_path, {"real/main.tf": cluster()})
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "main.tf").symlink_to("../real/main.tf")
    (tmp_path / "alias").symlink_to("real")
    result = run_tfmend(tmp_path, "fix", ".", "real", "alias/main.tf")
    assert (result.exit_code, (tmp_path / "real" / "main.tf").read_bytes()) == (0, FIXED)
    assert (tmp_path / "linked" / "main.tf").is_symlink() and (tmp_path / "alias").is_symlink()
    assert "to 1 file." in result.stderr


@pytest.mark.parametrize(
    ("files", "link"),
    [
        ({"in/main.tf": MODULE, "main.tf": f'module "m" {{\nsource = "./in"\n{VALUE}}}\n'}, None),
        ({"in/main.tf": 'module "m" { source = "../out" }\n', "out/main.tf": cluster()}, None),
        ({"in/main.tf": MODULE, "out/values": VALUE}, ("in/terraform.tfvars", "../out/values")),
        ({"in/empty.tf": "", "out/main.tf": cluster()}, ("in/main.tf", "../out/main.tf")),
        ({"in/empty.tf": "", "out/main.tf": cluster()}, ("in/folder", "../out")),
    ],
    ids=["caller", "callee", "linked var-file", "linked file", "linked folder"],
)
def test_nothing_outside_path_is_written(tmp_path, files, link):
    write(tmp_path, files)
    if link:
        (tmp_path / link[0]).symlink_to(link[1])
    before = tree(tmp_path)
    assert (run_tfmend(tmp_path, "fix", "in").exit_code, tree(tmp_path)) == (0, before)
    assert run_tfmend(tmp_path, "fix").exit_code == 0 and tree(tmp_path) != before


@pytest.mark.parametrize(
    ("name", "mode"),
    [("bad", 0o000), ("bad", 0o444), ("bad", 0o555), ("bad/main.tf", 0o000)],
    ids=["closed folder", "folder that cannot be entered", "read-only folder", "closed file"],
)
def test_what_is_not_permitted_is_named_and_the_rest_is_fixed(tmp_path, name, mode):
    write(tmp_path, {"bad/main.tf": cluster(), "good/main.tf": cluster()})
    (tmp_path / name).chmod(mode)
    try:
        result = run_capped(tmp_path, "fix", setup=WITHOUT_PRIVILEGES)
    finally:
        (tmp_path / name).chmod(0o700)
    assert result.returncode == 2
    assert any("bad" in line and "Permission denied" in line for line in result.stderr.splitlines())
    assert tree(tmp_path) == {"bad/main.tf": cluster().encode(), "good/main.tf": FIXED}
