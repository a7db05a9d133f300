"""From the command line's repositories and organisations to the list that this shard visits."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from codemod.bot.errors import BotError, explain
from codemod.bot.forges import Forge, ForgeRepository
from codemod.bot.git_client import Git, GitCommandError
from codemod.bot.marker import digest
from codemod.bot.policy import FleetSelection
from codemod.bot.remote import Remote, is_url, local_remote, parse_remote, without_credentials
from codemod.bot.servers import Server, Servers
from codemod.bot.visits import Visit
from codemod.engine import is_folder


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    forge: Forge
    # What the operator named, or an item of an organisation's list.
    source: Remote | ForgeRepository
    checkout: Path | None = None


@dataclass(frozen=True, slots=True)
class _CloneSource:
    remote: Remote
    checkout: Path | None = None
    # What a bare folder was cloned from.
    upstream: Remote | None = None

    @property
    def name(self) -> str:
        return "/".join(self.remote.path[-2:] if self.remote.folder else _without_git(self.remote.path))


def find_targets(
    selection: FleetSelection, environ: Mapping[str, str], connect: Callable[[Server], Forge]
) -> list[Target | Visit]:
    """A repository that cannot be reached is given as its failed visit."""
    sources = list(map(_source, selection.repositories))
    remotes = (source.upstream or source.remote for source in sources if isinstance(source, _CloneSource))
    first = next((remote for remote in remotes if not remote.folder), None)
    servers = Servers(selection.forge, selection.api_url, first, environ)
    found: dict[str, Target | Visit] = {}
    for source in map(partial(_past_mirror, servers), sources):
        if isinstance(source, Visit):
            found.setdefault(source.name, source)
            continue
        try:
            forge = connect(servers.of(source.remote))
            target: Target | Visit = Target(source.name, forge, source.remote, source.checkout)
        except BotError as error:
            target = Visit(source.name, errors=(str(error),))
        found.setdefault(_identity(source.remote), target)
    number, count = selection.shard
    failures = []
    for organisation in selection.organisations:
        forge = connect(servers.main())
        try:
            for member in _members(forge, organisation, selection.filters):
                found.setdefault(
                    _identity(member.reported or member.home), Target(member.name, forge, member)
                )
        except Exception as error:
            failures.append(
                Visit(organisation, errors=(f"Its repositories could not be listed: {explain(error)}",))
            )
    # By a digest, so that shards agree even if a repository is created while they start.
    return [
        *failures,
        *(target for key, target in found.items() if int(digest(key), 16) % count == number - 1),
    ]


def _past_mirror(servers: Servers, source: _CloneSource | Visit) -> _CloneSource | Visit:
    """A push to a mirror of the forge would not reach the forge, so the mirror stands for its origin."""
    if isinstance(source, _CloneSource) and source.upstream and servers.may_hold(source.upstream):
        return _CloneSource(source.upstream, source.checkout)
    return source


def _identity(remote: Remote) -> str:
    return "/".join((remote.host, *remote.path)).lower()


def _without_git(path: tuple[str, ...]) -> Iterator[str]:
    return (part for part in path if part != "_git")


def _members(forge: Forge, organisation: str, filters: tuple[str, ...]) -> Iterator[ForgeRepository]:
    wanted = [pattern for pattern in filters if not pattern.startswith("!")] or ["*"]
    unwanted = [pattern[1:] for pattern in filters if pattern.startswith("!")]
    for repository in sorted(forge.repositories(organisation), key=lambda repository: repository.name):
        left_out = repository.archived or repository.fork or _is_named(repository, unwanted)
        if _is_named(repository, wanted) and not left_out:
            yield repository


def _is_named(repository: ForgeRepository, patterns: list[str]) -> bool:
    full_name = repository.name.lower()
    names = (full_name, full_name.rpartition("/")[2])
    return any(fnmatchcase(name, pattern.lower()) for name in names for pattern in patterns)


def _source(text: str) -> _CloneSource | Visit:
    try:
        if is_folder(text):
            return _folder(Path(text))
        if is_url(text):
            remote = parse_remote(text)
            return _folder(remote.folder) if remote.folder else _CloneSource(remote)
        raise BotError("It is neither a folder nor a clone URL.")
    except BotError as error:
        return Visit(without_credentials(text), errors=(str(error),))


def _folder(folder: Path, seen: tuple[Path, ...] = ()) -> _CloneSource:
    """A checkout stands for its origin, which may be another folder."""
    if not is_folder(folder):
        raise BotError(f"There is no folder {folder}.")
    git = Git(folder)
    if git.text("rev-parse", "--is-bare-repository") == "true":
        origin = _origin(git)
        return _CloneSource(local_remote(folder), upstream=origin if origin and not origin.folder else None)
    top = Path(git.text("rev-parse", "--show-toplevel")).resolve()
    origin = _origin(Git(top))
    if origin is None or top in seen:
        if not seen:
            raise BotError('The checkout has no remote named "origin". Pass a clone URL.')
        return _CloneSource(local_remote(top))
    return replace(
        _folder(origin.folder, (*seen, top)) if origin.folder else _CloneSource(origin), checkout=top
    )


def _origin(git: Git) -> Remote | None:
    try:
        origin = git.text("config", "--get", "remote.origin.url")
    except GitCommandError:
        return None
    # An `insteadOf` rule may expand a short name. One that swaps a real host for a mirror hides the forge.
    if is_url(origin) and "." not in parse_remote(origin).host:
        origin = git.text("remote", "get-url", "origin")
    return parse_remote(origin) if is_url(origin) else local_remote(git.folder / origin)
