"""Finds the copy of a remote source that Terragrunt has downloaded for a unit.

It lies in DOWNLOAD_DIR/hash(the unit's folder)/hash(the source, up to its `//` or its query), and
`.terragrunt-source-version` there holds the hash of the query.
"""

import base64
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from codemod.discovery.manifests import UnreadModule
from codemod.discovery.tree import SOURCE_VERSION_FILE
from codemod.syntax import Document, ParseError
from codemod.terraform.config.paths import as_file_name, real_path
from codemod.terraform.config.sources import Source

_DEFAULT = ".terragrunt-cache"


def find_copy(unit: Path, source: str, download_dir: str, admits: Callable[[Path], bool]) -> Path:
    """The folder of the whole package. `download_dir` is the unit's own setting. Raises UnreadModule."""
    address, _, query = source.partition("?")
    names = [_hash(spelling) for spelling in _spellings(address)]
    version = _hash(urlencode(sorted(parse_qsl(query, keep_blank_values=True), key=lambda pair: pair[0])))
    reason = "it is not in Terragrunt's cache"
    for home in _homes(unit, download_dir):
        for copy in filter(admits, (real_path(home) / name for name in names)):
            # Terragrunt writes this file last, so a download that was cut short has none.
            with suppress(OSError, ParseError):
                if Document.read(copy / SOURCE_VERSION_FILE).data.strip() == version.encode():
                    return copy
                reason = "the copy in Terragrunt's cache is of another version"
    raise UnreadModule(reason)


def _homes(unit: Path, download_dir: str) -> Iterator[Path]:
    given = os.environ.get("TG_DOWNLOAD_DIR") or os.environ.get("TERRAGRUNT_DOWNLOAD")
    own = _hash(unit.as_posix())
    for folder in filter(None, (given, as_file_name(download_dir))):
        if "\0" not in folder:
            yield unit / folder / own
    yield unit / _DEFAULT / own
    # Terragrunt may have known the folder by another path, as in a container.
    yield from sorted(unit.glob(f"{_DEFAULT}/*/"))


def _spellings(address: str) -> set[str]:
    """Terragrunt spells a shorthand out first."""
    scheme, separator, rest = address.rpartition("://")
    package = scheme + separator + rest.partition("//")[0]
    short = re.sub(r"^https?://(?=(github\.com|gitlab\.com|bitbucket\.org)/)", "", package)
    spellings = {package, Source.parse(short).package}
    if short.startswith("gitlab.com/"):
        spellings.add(f"git::https://{short.removesuffix('.git')}.git")
    return spellings


def _hash(text: str) -> str:
    digest = hashlib.sha1(text.encode("utf-8", "replace"), usedforsecurity=False).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")
