"""Does what `init` does for modules, with the lab's stand-ins in place of the registry."""

import contextlib
import json
import os
from pathlib import Path

import pygohcl

STAND_INS = Path(__file__).parent.parent / "stand_ins"
_REGISTRY = "registry.opentofu.org"


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def read_files(folder):
    paths = (
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.is_relative_to(folder / ".git")
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def install(root):
    """Write .terraform/modules/modules.json. A module that is neither local nor a stand-in is left out."""
    records = [{"Key": "", "Source": "", "Dir": "."}, *_records(root, root, "", ())]
    write_files(root, {".terraform/modules/modules.json": json.dumps({"Modules": records}).encode()})


def blocks(folder, block_type):
    """A module's blocks of a type that has one label, by label, as HashiCorp's parser reads them."""
    found = {}
    for path in sorted(folder.glob("*.tf")):
        data = path.read_bytes()
        if block_type.encode() in data:
            # OpenTofu will say what is wrong with the file.
            with contextlib.suppress(pygohcl.HCLParseError, pygohcl.HCLInternalError):
                for label, body in (
                    pygohcl.loads(data.decode("utf-8-sig", "replace")).get(block_type, {}).items()
                ):
                    found[label] = found.get(label, {}) | (body if isinstance(body, dict) else {})
    return found


def _records(root, folder, prefix, callers):
    for name, call in blocks(folder, "module").items():
        source = str(call.get("source"))
        if source.startswith(("./", "../")):
            target = Path(os.path.normpath(folder / source))
            record = {"Source": source.rstrip("/"), "Dir": os.path.relpath(target, root)}
        else:
            target = STAND_INS / source.replace("/", "-") / str(call.get("version"))
            record = {"Source": f"{_REGISTRY}/{source}", "Version": call.get("version"), "Dir": str(target)}
        if target.is_dir() and target not in callers:
            yield {"Key": prefix + name} | record
            yield from _records(root, target, f"{prefix}{name}.", (*callers, target))
