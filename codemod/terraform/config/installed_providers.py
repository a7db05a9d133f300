"""The releases of a provider that `init` has locked or installed in a root."""

import os
import re
from pathlib import Path

from codemod.syntax import Block, Document, Site
from codemod.terraform.config.declarations import Layers
from codemod.terraform.config.versions import Versions

_RELEASE = re.compile(r"\d+\.\d+\.\d+", re.ASCII)


def locked_release(lock: Document, provider: str) -> Versions | None:
    for entry in lock.outline:
        if entry.type == "provider" and entry.labels and entry.labels[0].endswith(f"/{provider}"):
            block = lock.item(entry)
            if isinstance(block, Block) and (version := Layers([Site(lock, block)]).constant("version")):
                return Versions.parse(version)
    return None


def installed_releases(folder: Path, provider: str) -> list[Versions]:
    """An upgrade leaves the earlier releases in place, so there may be several."""
    data = folder / (os.environ.get("TF_DATA_DIR") or ".terraform")
    # As laid out from Terraform 0.14, in 0.13, and before.
    patterns = (
        f"providers/*/*/{provider}/*",
        f"plugins/*/*/{provider}/*",
        f"plugins/*/terraform-provider-{provider}_v*",
    )
    found = (_RELEASE.search(path.name) for pattern in patterns for path in data.glob(pattern))
    return [Versions.parse(release[0]) for release in found if release]
