"""What the `source` and the `version` of a module that is not local say."""

import posixpath
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from codemod.terraform.config.versions import Versions

_REGISTRY = r"(?!github\.com/|bitbucket\.org/)(?:([\w.-]+\.[\w-]+(?::\d+)?)/)?([\w-]+/[\w-]+/[\w-]+)"
_PUBLIC_REGISTRIES = (None, "registry.terraform.io", "registry.opentofu.org")
_SHORTHAND = r"(?:git::)?((?:github\.com|bitbucket\.org)/[^/]+/[^/]+?)(?:\.git)?(?:/(.*))?"
_SCP = r"(?:git::)?([\w.-]+@[\w.-]+):/?(.*)"
_RELEASE = r"v?(\d+(?:\.\d+){1,2}(?:-[\w.-]+)?)(?:\+[\w.-]+)?"


@dataclass(frozen=True, slots=True)
class Source:
    """Spelt as Terraform records it, so that two ways to write one source are equal."""

    # What is downloaded as a whole.
    package: str
    # The module's folder in it.
    folder: str
    # The package as it is to be asked for. A server may mind its case, or a signature its query.
    address: str = field(compare=False)

    @staticmethod
    def parse(text: str) -> "Source":
        address, _, query = text.partition("?")
        scheme, separator, rest = address.rpartition("://")
        package, _, folder = rest.partition("//")
        package = written = scheme + separator + package
        if registry := re.fullmatch(_REGISTRY, package.lower()):
            package = registry[2] if registry[1] in _PUBLIC_REGISTRIES else registry[0]
        elif short := re.fullmatch(_SHORTHAND, package):
            package, folder = f"git::https://{short[1]}.git", posixpath.join(short[2] or "", folder)
        elif scp := re.fullmatch(_SCP, package):
            package = f"git::ssh://{scp[1]}/{scp[2]}"
        written = written if registry else package
        if query:
            written += f"?{query}"
            package += "?" + urlencode(sorted(parse_qsl(query, keep_blank_values=True)), safe="/")
        return Source(package, posixpath.normpath(folder.strip("/")), written)

    @property
    def ref(self) -> str:
        return dict(parse_qsl(self.package.partition("?")[2])).get("ref", "")


def exact_release(text: str) -> str:
    """The one release that a constraint or a tag names, or nothing."""
    found = re.fullmatch(rf"\s*=?\s*{_RELEASE}\s*", text)
    return found[1] if found else ""


def meets(release: str, constraint: str) -> bool:
    """As in Terraform, a pre-release meets only a constraint that names it."""
    exact = exact_release(release)
    if not exact or not constraint.strip():
        return not constraint.strip()
    if "-" in exact or "-" in exact_release(constraint):
        return exact == exact_release(constraint)
    version = Versions.parse(exact)
    excluded = (Versions.parse(each) for each in re.findall(r"!=([^,]*)", constraint))
    return version.must_be(constraint) and version not in excluded


def without_credentials(source: str) -> str:
    """Only `ref` and `depth` are kept of a query, which may hold a key or a signature."""
    source = re.sub(
        r"^((?>(?:\w+::)?)(?>(?:\w+://)?))(?!git@[^@?]*(?:\?|$))(?:(?!\?ref=).)*@",
        r"\1***@",
        source,
        flags=re.S,
    )
    address, _, query = source.partition("?")
    kept = "&".join(each for each in query.split("&") if each.startswith(("ref=", "depth=")))
    return f"{address}?{kept}" if kept else address
