import os.path
import shutil
from importlib import metadata

import pytest

from codemod.engine.entry_points import EntryPoint, entry_points

GROUP = "tfmend.transforms"


def install(site, folder, entries):
    (site / folder).mkdir(parents=True)
    (site / folder / "METADATA").write_text(f"Name: {folder.partition('-')[0]}\nVersion: 1\n", "utf-8")
    (site / folder / "entry_points.txt").write_text(entries, "utf-8")


@pytest.mark.parametrize("zipped", [False, True])
def test_it_finds_what_the_standard_library_finds(tmp_path, monkeypatch, zipped):
    first, second = tmp_path / "first", tmp_path / "second"
    install(first, "My.Rules-2.dist-info", f"[other]\nx = y\n\n[{GROUP}]\n# old = a:b\nnew=a.b:c.d [extra]\n")
    install(second, "my_rules-1.dist-info", f"[{GROUP}]\nhidden = a:b\n")
    install(second, "legacy.egg-info", f"[{GROUP}]\r\nlegacy = old\r\n[more]\r\nx = y\r\n")
    monkeypatch.syspath_prepend(shutil.make_archive(second, "zip", second) if zipped else second)
    monkeypatch.syspath_prepend(first)

    found = entry_points(GROUP)

    assert sorted(found) == sorted((entry.name, entry.value) for entry in metadata.entry_points(group=GROUP))
    assert {entry.name for entry in found} == {"azure", "new", "legacy"}


@pytest.mark.parametrize(
    ("value", "loaded"), [("os.path", os.path), ("os : path.join [extra]", os.path.join)]
)
def test_a_value_names_a_module_or_something_in_it(value, loaded):
    assert EntryPoint("demo", value).load() is loaded
