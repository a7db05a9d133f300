"""Which forge holds a repository, and which token may go there.

A run has one main forge: that of `--api-url`, or else of the first repository. Every token is tied to one
host, so a stray line in a list of repositories cannot draw it elsewhere.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from codemod.bot.errors import BotError
from codemod.bot.options import ForgeKind
from codemod.bot.remote import AZURE_HOST, Remote, parse_remote, url_path
from codemod.bot.tokens import OWN_VARIABLE, USUAL_VARIABLES, read_token

_HOMES = {ForgeKind.GITHUB: "github.com", ForgeKind.GITLAB: "gitlab.com", ForgeKind.AZURE: AZURE_HOST}
_PUBLIC_HOSTS = {host: kind for kind, host in _HOMES.items()} | {
    "api.github.com": ForgeKind.GITHUB,
    "codeberg.org": ForgeKind.GITEA,
    "gitea.com": ForgeKind.GITEA,
}
_HOST_WORDS = {
    "github": ForgeKind.GITHUB,
    "ghe": ForgeKind.GITHUB,
    "gitlab": ForgeKind.GITLAB,
    "gitea": ForgeKind.GITEA,
    "forgejo": ForgeKind.GITEA,
}
_API_PATHS = {
    ForgeKind.GITHUB: ("api", "v3"),
    ForgeKind.GITLAB: ("api", "v4"),
    ForgeKind.GITEA: ("api", "v1"),
}
_CHOICES = "|".join(ForgeKind)


@dataclass(frozen=True, slots=True)
class Server:
    kind: ForgeKind
    api: Remote
    # Empty if there is none for this host.
    token: str = field(default="", repr=False)
    # The variable that the token came from, or what to do to give one.
    token_source: str = ""

    def hosts(self, remote: Remote) -> bool:
        return self.api.host in (remote.host, f"api.{remote.host}")

    def may_get_token(self, remote: Remote) -> bool:
        """The remote is on this forge, and the token travels there no less safely than to the API."""
        return self.hosts(remote) and remote.scheme in ("https", self.api.scheme)


class Servers:
    def __init__(
        self, kind: ForgeKind | None, api_url: str | None, first: Remote | None, environ: Mapping[str, str]
    ) -> None:
        self._environ = environ
        self._kind = kind
        self._api = parse_remote(api_url) if api_url else None
        if self._api and not self._api.is_web:
            raise BotError("--api-url must start with https:// or http://.")
        self._ci = _ci_servers(environ)
        self._first = first

    def main(self) -> Server:
        """The forge that `--org` asks, and the only one that gets TFMEND_TOKEN."""
        if self._api:
            kind = self._kind_of(self._api, _kind_by_api_path(self._api))
            api = self._api if self._api.segments or kind is ForgeKind.GITHUB else _api_of(kind, self._api)
            return self._with_token(kind, api, own=True, usual=True)
        remote = self._first or self._default_host()
        kind = self._kind_of(remote, None)
        usual = self._kind is not None or self._is_home(kind, remote)
        return self._with_token(kind, self._default_api(kind, remote), own=True, usual=usual)

    def of(self, remote: Remote) -> Server:
        if self._api:
            server = self.main()
            if remote.folder or server.hosts(remote):
                return server
            raise BotError(f"{remote.host} is not the host of --api-url, so the token is not sent there.")
        if remote.folder:
            raise BotError("Its remote is a folder, which names no forge. Pass --forge and --api-url.")
        assert self._first is not None
        if remote.host == self._first.host:
            return self.main()
        kind = self._known_kind(remote)
        main_kind = self._kind or self._known_kind(self._first) or _guess_kind(self._first)
        if kind is None or kind is main_kind or not self._is_home(kind, remote):
            raise BotError(
                f"This run's token is for {self._first.host}, so it is not sent to {remote.host}. "
                "Give each host a run of its own."
            )
        return self._with_token(kind, self._default_api(kind, remote), own=False, usual=True)

    def _default_host(self) -> Remote:
        kind = self._kind or next(iter(self._ci), None)
        if kind is None:
            raise BotError(f"--org needs --forge {_CHOICES} or --api-url.")
        if kind in self._ci:
            return self._ci[kind]
        if kind not in _HOMES:
            raise BotError(f"--org on {kind} needs --api-url.")
        return Remote("https", _HOMES[kind], None, ())

    def _kind_of(self, remote: Remote, hint: ForgeKind | None) -> ForgeKind:
        public = _PUBLIC_HOSTS.get(remote.host)
        if self._kind and public and public is not self._kind:
            raise BotError(f"{remote.host} is {public}, but --forge is {self._kind}.")
        kind = self._kind or hint or self._known_kind(remote) or _guess_kind(remote)
        if kind is None:
            raise BotError(f"Cannot tell which forge {remote.host} is. Pass --forge {_CHOICES}.")
        return kind

    def _known_kind(self, remote: Remote) -> ForgeKind | None:
        in_ci = (kind for kind, server in self._ci.items() if server.host == remote.host)
        return _PUBLIC_HOSTS.get(remote.host) or next(in_ci, None)

    def _is_home(self, kind: ForgeKind, remote: Remote) -> bool:
        """The forge's usual variable is meant for this host, without the operator saying so."""
        if kind in self._ci:
            return self._ci[kind].host == remote.host
        return _PUBLIC_HOSTS.get(remote.host) is kind

    def _default_api(self, kind: ForgeKind, remote: Remote) -> Remote:
        ci = self._ci.get(kind)
        if ci and ci.host == remote.host and remote.host != AZURE_HOST:
            return _api_of(kind, ci, ci.segments)
        if remote.scheme == "http" and not remote.is_loopback:
            raise BotError(f"The token would go to {remote.host} unencrypted. To allow that, pass --api-url.")
        under = remote.segments[:-2] if kind is ForgeKind.GITEA and remote.is_web else ()
        return _api_of(kind, remote, under)

    def _with_token(self, kind: ForgeKind, api: Remote, *, own: bool, usual: bool) -> Server:
        names = (OWN_VARIABLE,) * own + USUAL_VARIABLES[kind] * usual
        for name in names:
            if token := read_token(self._environ, name):
                return Server(kind, api, token, name)
        advice = f"Set {' or '.join(names)}"
        if not usual:
            advice += f", or pass --forge {kind} to send {USUAL_VARIABLES[kind][0]} there"
        return Server(kind, api, "", advice + ".")


def _api_of(kind: ForgeKind, remote: Remote, under: tuple[str, ...] = ()) -> Remote:
    if kind is ForgeKind.GITHUB and (remote.host == "github.com" or remote.host.endswith(".ghe.com")):
        return Remote("https", f"api.{remote.host}", None, ())
    return parse_remote(remote.origin + url_path(*under, *_API_PATHS.get(kind, ())))


def _kind_by_api_path(api: Remote) -> ForgeKind | None:
    return next((kind for kind, path in _API_PATHS.items() if api.segments[-2:] == path), None)


def _guess_kind(remote: Remote) -> ForgeKind | None:
    if "_git" in remote.segments:
        return ForgeKind.AZURE
    words = remote.host.replace("-", ".").split(".")
    return next((_HOST_WORDS[word] for word in words if word in _HOST_WORDS), None)


def _ci_servers(environ: Mapping[str, str]) -> dict[ForgeKind, Remote]:
    """The forge that runs this job, as its CI system names it."""
    # Gitea's and Forgejo's runners set GitHub's variables.
    on_gitea = environ.get("GITEA_ACTIONS") or environ.get("FORGEJO_ACTIONS")
    variables = {
        ForgeKind.GITEA if on_gitea else ForgeKind.GITHUB: "GITHUB_SERVER_URL",
        ForgeKind.GITLAB: "CI_SERVER_URL",
        ForgeKind.AZURE: "SYSTEM_COLLECTIONURI",
    }
    return {kind: parse_remote(environ[name]) for kind, name in variables.items() if environ.get(name)}
