"""Clone URLs in the shapes that git accepts, with any credentials dropped."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from codemod.bot.errors import BotError

AZURE_HOST = "dev.azure.com"

# Two letters at least, so that a Windows drive is not a host.
_SCP_LIKE = re.compile(r"(?:[^@/]+@)?(?P<host>[\w.-]{2,}):(?!//|:)(?P<path>[^@]+)")
_HOST = re.compile(r"[a-z0-9_.:-]+")
_SSH_ALIASES = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, slots=True)
class Remote:
    # "https", "http", "ssh" or "file".
    scheme: str
    host: str
    port: int | None
    # Percent-decoded.
    segments: tuple[str, ...]
    folder: Path | None = None

    @property
    def is_web(self) -> bool:
        return self.scheme in _DEFAULT_PORTS

    @property
    def origin(self) -> str:
        """Where the host serves the web. An SSH port says nothing about that."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        if not self.is_web:
            return f"https://{host}"
        return f"{self.scheme}://{host}" + (f":{self.port}" if self.port else "")

    @property
    def url(self) -> str:
        return str(self.folder) if self.folder else self.origin + url_path(*self.segments)

    @property
    def path(self) -> tuple[str, ...]:
        """The segments without `.git`."""
        return (*self.segments[:-1], *(last.removesuffix(".git") for last in self.segments[-1:]))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def at(self, *segments: str) -> "Remote":
        """Another path on the same server."""
        return replace(self, segments=segments)


def url_path(*segments: str) -> str:
    return "".join("/" + quote(segment, safe="") for segment in segments)


def without_credentials(text: str) -> str:
    """A URL as it may be shown, even if it cannot be parsed."""
    return re.sub(r"(?<=://).*@|^[^/]*:[^/]*@|[?#].*", "", text, flags=re.DOTALL)


def is_url(text: str) -> bool:
    return "://" in text or _SCP_LIKE.fullmatch(text) is not None


def local_remote(folder: Path) -> Remote:
    folder = folder.resolve()
    return Remote("file", "", None, folder.parts[1:], folder)


def reported_remote(text: str | None) -> Remote | None:
    """A clone URL from a forge's reply, if it is of any use."""
    with suppress(BotError):
        if text and is_url(text):
            return parse_remote(text)
    return local_remote(Path(text)) if text and Path(text).is_absolute() else None


def parse_remote(text: str) -> Remote:
    scp = _SCP_LIKE.fullmatch(text)
    refusal = BotError(f"{without_credentials(text)} is not an https, http, ssh or file URL.")
    try:
        parts = urlsplit(f"ssh://{scp['host']}/{scp['path']}" if scp else text)
        host, port, user = parts.hostname or "", parts.port, parts.username or ""
    except ValueError:
        raise refusal from None
    scheme = "ssh" if parts.scheme in ("git+ssh", "ssh+git") else parts.scheme
    if scheme == "file":
        return local_remote(Path(url2pathname(parts.path)))
    segments = tuple(unquote(segment) for segment in parts.path.split("/") if segment)
    if scheme not in ("https", "http", "ssh") or not _HOST.fullmatch(host) or {".", ".."} & set(segments):
        raise refusal
    port = None if port == _DEFAULT_PORTS.get(scheme) else port
    return _on_azure_services(host, user, segments) or Remote(
        scheme, _SSH_ALIASES.get(host, host), port, segments
    )


def _on_azure_services(host: str, user: str, segments: tuple[str, ...]) -> Remote | None:
    """Azure DevOps Services has many names for a repository. This gives the current one."""
    if host not in (AZURE_HOST, "ssh." + AZURE_HOST) and not host.endswith(".visualstudio.com"):
        return None
    parts = ["_git" if part == "_ssh" else part for part in segments if part not in ("_full", "_optimized")]
    shared = host.startswith(("ssh.", "vs-ssh."))
    if shared and parts[:1] == ["v3"]:
        parts = [*parts[1:-1], "_git", parts[-1]]
    elif host != AZURE_HOST:
        parts = [user if shared else host.partition(".")[0], *parts[parts[:1] == ["DefaultCollection"] :]]
    if len(parts) == 3 and parts[1] == "_git":
        # The project is left out when it has the repository's name.
        parts.insert(1, parts[2])
    return Remote("https", AZURE_HOST, None, tuple(parts))
