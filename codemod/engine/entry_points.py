"""Finds entry points as `importlib.metadata` does. Importing that takes a tenth of a short run."""

# Every run looks into each installed distribution, which takes twice as long through pathlib.
# ruff: noqa: PTH118, PTH123, PTH208

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import NamedTuple


class EntryPoint(NamedTuple):
    name: str
    # module:attribute [extras]
    value: str

    @property
    def module(self) -> str:
        return self.value.partition("[")[0].partition(":")[0].strip()

    def load(self) -> object:
        attributes = self.value.partition("[")[0].partition(":")[2].replace(".", " ").split()
        return reduce(getattr, attributes, import_module(self.module))


def entry_points(group: str) -> list[EntryPoint]:
    found = [entry for folder in _distributions() for entry in _declared(folder, group)]
    if found and not any(map(os.path.isfile, sys.path)):
        return found
    # Only the standard library can look into archives and frozen applications.
    from importlib import metadata

    return [EntryPoint(entry.name, entry.value) for entry in metadata.entry_points(group=group)]


def _distributions() -> Iterator[str]:
    """The metadata folders. Of two with one name, the first on the path hides the other."""
    seen = set()
    for place in sys.path:
        with suppress(OSError):
            for folder in os.listdir(place or os.curdir):
                if folder.lower().endswith((".dist-info", ".egg-info")):
                    name = re.sub(r"[_.]+", "_", folder.rpartition(".")[0].partition("-")[0]).lower()
                    if name not in seen:
                        seen.add(name)
                        yield os.path.join(place, folder)


def _declared(distribution: str, group: str) -> Iterator[EntryPoint]:
    try:
        with open(os.path.join(distribution, "entry_points.txt"), "rb") as file:
            text = file.read().decode("utf-8", "replace")
    except OSError:
        return
    section = None
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            section = line.strip("[]")
        elif section == group and line and not line.startswith("#"):
            name, _, value = line.partition("=")
            yield EntryPoint(name.strip(), value.strip())
