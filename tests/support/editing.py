"""Short ways to name a node, to apply edits, and to ask `tofu fmt` about the results."""

import os
import subprocess
from pathlib import Path

from codemod.edit import Transaction
from codemod.syntax import Body, Document, Site, walk
from tests.support.programs import require


def document(text, name="main.tf"):
    return Document(Path(name), text if isinstance(text, bytes) else text.encode())


def at(source, start, kind=None):
    """The first node whose text is `start`, or else the first whose text begins with it."""
    nodes = [node for entry in source.outline for node in walk(source.item(entry))]
    sites = [
        Site(source, node) for node in nodes if isinstance(node, kind or object) and type(node) is not Body
    ]
    exact = [site for site in sites if site.text == start]
    return (exact or [site for site in sites if site.text.startswith(start)])[0]


def edited(source, *edits):
    """The text of a document after each edit has been applied as a fix of its own."""
    transaction = Transaction()
    for edit in edits:
        transaction.apply([edit])
    data = next((change.after for change in transaction.changes() if change.path == source.path), source.data)
    return data.decode("utf-8", "surrogateescape")


def formatted(folder, texts):
    """Each text as `tofu fmt` writes it, in one call."""
    folder.mkdir()
    paths = [folder / f"{number}.tf" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode("utf-8", "surrogateescape"))
    environment = os.environ | {"CHECKPOINT_DISABLE": "1"}
    subprocess.run([require("tofu"), "fmt", "-list=false"], cwd=folder, env=environment, check=True)
    return [path.read_bytes().decode("utf-8", "surrogateescape") for path in paths]
