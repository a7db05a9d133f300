"""Which forge holds a repository, and which token may go there.

A run has one main forge: that of `--api-url`, or else of the first repository. Every token is tied to one
host, so a stray line in a list of repositories cannot draw it elsewhere.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from codemod.bot.errors import BotError
from codemod.bot.policy import ForgeKind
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
    # `--api-url`, if it does not end in the forge's usual path.
    typed: Remote | None = None

    @property
    def api_urls(self) -> list[str]:
        """Where to look for the API. Only GitHub's is often found without its usual path."""
        urls = [remote.url for remote in (self.api, self.typed) if remote]
        return urls[::-1] if self.kind is ForgeKind.GITHUB else urls

    @property
    def web(self) -> Remote:
        """Where the repositories are served."""
        host = self.api.host.removeprefix("api.") if self.kind is ForgeKind.GITHUB else self.api.host
        return replace(self.api, host=host, segments=_above_api(self.kind, self.api))

    def clone_remote(self, given: Remote | None, reported: Remote | None, home: Remote) -> Remote:
        """What to clone, of the operator's URL, the forge's own, and the repository's place on `web`.

        The token goes with it. A host other than the API's must be named by both the operator and the forge.
        """
        if given and given.folder:
            return given
        if reported and reported.folder and self.api.is_loopback and not given:
            return reported
        agreed = given.host if given and reported and given.host == reported.host else None
        # SSH is never used, and its host is often an alias.
        is_alias = given and not given.is_web and given.host not in _PUBLIC_HOSTS
        if given and not (agreed or is_alias or _share_a_host(self.api, given)):
            raise _not_the_forges(given)
        # The forge's URL is right even after a rename, but its origin may be one that only it can reach.
        if given and reported and (given.origin == reported.origin or given.path == reported.path):
            given = given.at(*reported.segments)
        for remote in filter(None, (given, reported)):
            is_trusted = remote.host == agreed or _share_a_host(self.api, remote)
            if is_trusted and remote.scheme in ("https", self.api.scheme):
                return remote
        return home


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
            # A clone URL on the same host may say more than the API's URL does.
            telling = self._first if self._first and self._first.host == self._api.host else self._api
            kind = self._kind_of(telling, _kind_by_api_path(self._api))
            api = _api_of(kind, self._api, _above_api(kind, self._api))
            in_doubt = kind in _API_PATHS and api != self._api and api.origin == self._api.origin
            typed = self._api if in_doubt else None
            return replace(self._with_token(kind, api, own=True, usual=True), typed=typed)
        remote = self._first or self._default_host()
        kind = self._kind_of(remote, None)
        usual = self._kind is not None or self._is_home(kind, remote)
        return self._with_token(kind, self._default_api(kind, remote), own=True, usual=usual)

    def of(self, remote: Remote) -> Server:
        if self._api:
            server = self.main()
            if _PUBLIC_HOSTS.get(remote.host, server.kind) is not server.kind:
                raise _not_the_forges(remote)
            return server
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

    def may_hold(self, remote: Remote) -> bool:
        """False if `--api-url` names another host."""
        return self._api is None or _share_a_host(self._api, remote)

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
        kind = self._kind or public or hint or self._known_kind(remote) or _guess_kind(remote)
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


def _share_a_host(api: Remote, remote: Remote) -> bool:
    same_machine = remote.is_loopback and api.is_loopback and remote.port == api.port
    return same_machine or api.host in (remote.host, f"api.{remote.host}")


def _not_the_forges(remote: Remote) -> BotError:
    return BotError(f"{remote.host} is not the host of --api-url, so the token is not sent there.")


def _api_of(kind: ForgeKind, remote: Remote, under: tuple[str, ...] = ()) -> Remote:
    if kind is ForgeKind.GITHUB and f".{remote.host}".endswith((".ghe.com", ".github.com")):
        return Remote("https", f"api.{remote.host.removeprefix('api.')}", None, ())
    return parse_remote(remote.origin + url_path(*under, *_API_PATHS.get(kind, ())))


def _above_api(kind: ForgeKind, api: Remote) -> tuple[str, ...]:
    """The path that the forge is served under."""
    start = _API_PATHS.get(kind, ("_apis",))[0]
    return api.segments[: api.segments.index(start)] if start in api.segments else api.segments


def _kind_by_api_path(api: Remote) -> ForgeKind | None:
    if "_apis" in api.segments:
        return ForgeKind.AZURE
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
