"""From the command line's repositories and organisations to the list that this shard visits."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from codemod.bot.errors import BotError, explain
from codemod.bot.forges import Forge, Repository
from codemod.bot.git import Git, GitError
from codemod.bot.marker import digest
from codemod.bot.options import Selection
from codemod.bot.remote import Remote, is_url, local_remote, parse_remote, without_credentials
from codemod.bot.results import Visit
from codemod.bot.servers import Server, Servers
from codemod.engine import is_folder


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    forge: Forge
    remote: Remote
    checkout: Path | None = None
    # Already known, if it came from an organisation's list.
    repository: Repository | None = None


@dataclass(frozen=True, slots=True)
class _Source:
    remote: Remote
    checkout: Path | None = None

    @property
    def name(self) -> str:
        return "/".join(self.remote.path[-2:] if self.remote.folder else _without_git(self.remote.path))


def find_targets(
    selection: Selection, environ: Mapping[str, str], connect: Callable[[Server], Forge]
) -> list[Target | Visit]:
    """A repository that cannot be reached is given as its failed visit."""
    sources = list(map(_source, selection.repositories))
    first = next((s.remote for s in sources if isinstance(s, _Source) and not s.remote.folder), None)
    servers = Servers(selection.forge, selection.api_url, first, environ)
    found: dict[str, Target | Visit] = {}
    for source in sources:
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
            for target in _members(forge, organisation, selection.filters):
                found.setdefault(_identity(target.remote), target)
        except Exception as error:
            failures.append(
                Visit(organisation, errors=(f"Its repositories could not be listed: {explain(error)}",))
            )
    # By a digest, so that shards agree even if a repository is created while they start.
    return [
        *failures,
        *(target for key, target in found.items() if int(digest(key), 16) % count == number - 1),
    ]


def _identity(remote: Remote) -> str:
    return "/".join((remote.host, *remote.path)).lower()


def _without_git(path: tuple[str, ...]) -> Iterator[str]:
    return (part for part in path if part != "_git")


def _members(forge: Forge, organisation: str, filters: tuple[str, ...]) -> Iterator[Target]:
    wanted = [pattern for pattern in filters if not pattern.startswith("!")] or ["*"]
    unwanted = [pattern[1:] for pattern in filters if pattern.startswith("!")]
    for repository in sorted(forge.repositories(organisation), key=lambda repository: repository.name):
        names = (repository.name.lower(), repository.name.lower().rpartition("/")[2])
        admitted, barred = (
            any(fnmatchcase(n, p.lower()) for n in names for p in ps) for ps in (wanted, unwanted)
        )
        if admitted and not (barred or repository.archived or repository.fork):
            yield Target(repository.name, forge, parse_remote(repository.clone_url), repository=repository)


def _source(text: str) -> _Source | Visit:
    try:
        if is_folder(text):
            return _checkout(Path(text))
        if is_url(text):
            return _Source(parse_remote(text))
        raise BotError("It is neither a folder nor a clone URL.")
    except BotError as error:
        return Visit(without_credentials(text), errors=(str(error),))


def _checkout(folder: Path) -> _Source:
    git = Git(folder)
    if git.text("rev-parse", "--is-bare-repository") == "true":
        return _Source(local_remote(folder))
    top = Path(git.text("rev-parse", "--show-toplevel")).resolve()
    try:
        origin = git.text("config", "--get", "remote.origin.url")
    except GitError:
        raise BotError('The checkout has no remote named "origin". Pass a clone URL.') from None
    # An `insteadOf` rule may expand a short name. One that swaps a real host for a mirror hides the forge.
    if is_url(origin) and "." not in parse_remote(origin).host:
        origin = git.text("remote", "get-url", "origin")
    return _Source(parse_remote(origin) if is_url(origin) else local_remote(top / origin), top)
