"""Loads the installed rules, and picks those that the settings select."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from codemod.engine.results import ReportedError, RuleInfo
from codemod.engine.settings import ALL, Settings
from codemod.errors import UsageError, describe_exception, did_you_mean
from codemod.rules.finding import Harm
from codemod.rules.rows.loading import RuleReader
from codemod.rules.rule import Documentation, Option, Plugin, Transform
from codemod.terraform import Knowledge

if TYPE_CHECKING:
    from codemod.rules.upgrades import Hop

ENTRY_POINT_GROUP = "tfmend.transforms"
# Comments and per-path-ignores name `tfmend upgrade` as they name a rule.
UPGRADE = "upgrade"
_RULE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")


class Registry(NamedTuple):
    # By name, in order of name.
    transforms: Mapping[str, Transform]
    knowledge: Knowledge
    # The plug-ins and rules that could not be loaded.
    errors: tuple[ReportedError, ...]
    upgrades: tuple[Callable[[], Sequence["Hop"]], ...] = ()


class Rule(NamedTuple):
    """A transform as the settings configure it."""

    transform: Transform
    options: Mapping[str, str]
    selected_by_name: bool
    # The transform's own, and those that call a registry module in which one of them occurs.
    keywords: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.transform.name

    def applies(self, mentioned: frozenset[str], *, has_plan: bool) -> bool:
        """Whether it can have anything to say of a project."""
        if self.transform.needs_plan and not has_plan:
            return False
        return not self.keywords or not mentioned.isdisjoint(self.keywords)

    @property
    def info(self) -> RuleInfo:
        return RuleInfo(self.name, self.transform.harm, self.transform.doc)


@cache
def installed() -> Registry:
    """The rules of every `tfmend.transforms` entry point. One that fails stops no other."""
    transforms: dict[str, Transform] = {}
    knowledge = Knowledge()
    errors: list[str] = []
    upgrades = []
    # The built-in rules come first, so that no plug-in takes one of their names.
    entries = entry_points(group=ENTRY_POINT_GROUP)
    for entry in sorted(entries, key=lambda entry: (entry.module != "transforms", entry.name, entry.value)):
        title = f'Plug-in "{entry.name}" ({entry.value})'
        try:
            plugin = _as_plugin(entry.load())
            offered = [_as_transform(transform) for transform in plugin.transforms]
            knowledge = knowledge | plugin.knowledge
            upgrades.append(plugin.upgrades)
        except (Exception, SystemExit) as error:
            errors.append(f"{title} could not be loaded: {describe_exception(error)}")
            continue
        for transform in offered:
            if flaw := _flaw(transform, transforms):
                name = getattr(transform, "name", type(transform).__name__)
                errors.append(f'{title}: rule "{name}" was left out, because {flaw}.')
            else:
                transforms[transform.name] = transform
    return Registry(
        dict(sorted(transforms.items())), knowledge, tuple(map(ReportedError, errors)), tuple(upgrades)
    )


def _as_plugin(loaded: object) -> Plugin:
    return loaded if isinstance(loaded, Plugin) else Plugin([_as_transform(loaded)])


def _as_transform(offered: object) -> Transform:
    if isinstance(offered, type) and issubclass(offered, Transform):
        return offered()
    if isinstance(offered, Transform):
        return offered
    raise TypeError(f"expected a Transform or a Plugin of Transforms, not {type(offered).__name__}")


def _flaw(transform: Transform, taken: Collection[str]) -> str | None:
    name = getattr(transform, "name", None)
    if not isinstance(name, str) or not _RULE_NAME.fullmatch(name) or name == ALL:
        return 'it needs a `name` of letters, digits and dashes, other than "all"'
    if name in taken:
        return "another rule has that name"
    if not isinstance(getattr(transform, "doc", None), Documentation):
        return "its `doc` is not a Documentation"
    if not isinstance(transform.harm, Harm):
        return "its `harm` is not a Harm"
    if isinstance(transform.keywords, str) or not all(isinstance(word, str) for word in transform.keywords):
        return "its `keywords` are not a tuple of strings"
    options = transform.options.values() if isinstance(transform.options, Mapping) else [None]
    if not all(isinstance(option, Option) and option.choices for option in options):
        return "its `options` do not map names to Options with choices"
    return None


def available(settings: Settings) -> Registry:
    """Every rule that these settings can name. Raises UsageError for a custom rule that is wrong."""
    registry = installed()
    if not settings.custom_rules:
        return registry
    transforms = dict(registry.transforms)
    for number, table in enumerate(settings.custom_rules, 1):
        name = table.get("name")
        title = f"{settings.source}: custom rule " + (f'"{name}"' if name else f"number {number}")
        transform = RuleReader(title, registry.knowledge).rule(table)
        if flaw := _flaw(transform, transforms):
            raise UsageError(f"{title}: {flaw}.")
        transforms[transform.name] = transform
    return registry._replace(transforms=dict(sorted(transforms.items())))


def find_transform(name: str, registry: Registry, where: str = "") -> Transform:
    """The rule of this name. Raises UsageError."""
    if name in registry.transforms:
        return registry.transforms[name]
    hint = did_you_mean(name, registry.transforms) or " `tfmend rules` lists the rules."
    causes = "".join(f"\n{error.message}" for error in registry.errors)
    raise UsageError(f'Unknown rule "{name}"{where}.{hint}{causes}')


def select_rules(
    settings: Settings, registry: Registry, only: Sequence[Transform] | None
) -> tuple[Rule, ...]:
    """The rules to run: those that the settings select, or just `only`. Raises UsageError."""
    _check_settings(settings, registry)
    if only is not None:
        return tuple(_configure(transform, settings, registry.knowledge) for transform in only)
    everything = not settings.select or ALL in settings.select
    return tuple(
        _configure(transform, settings, registry.knowledge)
        for name, transform in registry.transforms.items()
        if ((everything and not transform.opt_in) or name in settings.select) and name not in settings.ignore
    )


def _configure(transform: Transform, settings: Settings, knowledge: Knowledge) -> Rule:
    defaults = {name: option.choices[0] for name, option in transform.options.items()}
    chosen = settings.rule_options.get(transform.name, {})
    return Rule(
        transform,
        {**defaults, **chosen},
        transform.name in settings.select,
        knowledge.keywords(transform.keywords),
    )


def _check_settings(settings: Settings, registry: Registry) -> None:
    def check_names(names: Iterable[str], where: str) -> None:
        for name in names:
            find_transform(name, registry, f" in {where}")

    check_names((name for name in settings.select if name != ALL), "select")
    check_names(settings.ignore, "ignore")
    for _, names in settings.per_path_ignores:
        check_names(
            (name for name in names if name not in (ALL, UPGRADE)), f"per-path-ignores of {settings.source}"
        )
    for name, chosen in settings.rule_options.items():
        transform = find_transform(name, registry, f" in [rules] of {settings.source}")
        _check_options(transform, chosen, settings)


def _check_options(transform: Transform, chosen: Mapping[str, str], settings: Settings) -> None:
    def fail(problem: str) -> NoReturn:
        raise UsageError(f"{settings.source}: [rules.{transform.name}] {problem}")

    for name, value in chosen.items():
        if name not in transform.options:
            known = (
                f" It has: {', '.join(transform.options)}." if transform.options else " It has no settings."
            )
            fail(f'has no setting "{name}".{did_you_mean(name, transform.options) or known}')
        choices = transform.options[name].choices
        if value not in choices:
            fail(f'{name} must be one of {", ".join(choices)}, not "{value}".{did_you_mean(value, choices)}')
