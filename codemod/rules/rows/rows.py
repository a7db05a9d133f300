"""A row of a table, and what it makes of one instance."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from codemod.plan import AttributeChange
from codemod.rules.context import Context
from codemod.rules.rows.conditions import Condition, Verdict, all_of, leaves_out, path_of, weakest
from codemod.rules.rows.links import Link, linked
from codemod.rules.rows.symptoms import changes_at
from codemod.syntax import AttributePath
from codemod.terraform import Instance

Symptom = Callable[[AttributeChange], bool]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Row:
    """When this holds for a resource, ignore these paths. An instance takes the first row that fits it."""

    # Resource types. `*` and `?` are wildcards.
    types: Sequence[str]
    # As `ignore_changes` spells them, or a function that picks them. With none, the finding has no fix.
    ignore: Sequence[str] | Callable[[Instance], Iterable[AttributePath]] = ()
    # The finding's message, and the fix's effect. `{paths}` stands for what is ignored.
    problem: str
    effect: str = ""
    # For the comment above the paths, where the rule's own words do not fit this row.
    why_ignored: str = ""
    when: Sequence[Condition] = ()
    pointed_to_by: Link | None = None
    # The only instances that are worth a look, where the types alone would take in too many.
    among: Callable[[Context], Iterable[Instance]] | None = None
    # The provider's releases that have the problem. Older ones are taken to reject the paths.
    versions: str = ""
    # Only the paths that the code leaves out.
    only_unset: bool = False
    # Which planned changes of the paths are the problem; by default all.
    symptom: Symptom | None = None
    # A planned change that someone may intend, and that the ignore would swallow. The block is then left.
    intended: Symptom | None = None
    # The symptom is what Azure is known to do given this very code, and no edit of the code can look like it.
    expected: bool = False
    needs_plan: bool = False
    # Ignore just what the plan changes under the paths, such as single keys of a map.
    narrow: bool = False
    # Where the live value is one of these, write it into the code instead, if it has a place there.
    state_live: Sequence[object] = ()
    # What neither the files nor a plan settle. It makes the fix unsafe.
    doubt: str = ""
    # The ignore is right for the block's other instances too, whatever their inputs.
    harmless: bool = False
    # Rows of different subjects are judged apart, and give a finding each.
    subject: str = ""

    def covers(self, resource_type: str) -> bool:
        return any(fnmatchcase(resource_type, pattern) for pattern in self.types)

    def paths(self, instance: Instance) -> list[AttributePath]:
        return list(self.ignore(instance) if callable(self.ignore) else map(path_of, self.ignore))


class Match(NamedTuple):
    row: Row
    instance: Instance
    verdict: Verdict
    paths: Sequence[AttributePath] = ()
    symptoms: Sequence[AttributeChange] = ()
    intended: bool = False

    @property
    def fits(self) -> bool:
        return self.verdict.holds is not False

    @property
    def doubt(self) -> str:
        """Why the ignore may be wrong for this instance, if it may."""
        verdict = self.verdict
        settled = self.symptoms or (verdict.holds and (self.row.harmless or not verdict.is_open))
        return self.row.doubt or ("" if settled else verdict.reason)


class Matcher:
    def __init__(self, context: Context) -> None:
        self._context = context
        # By identity, as a link or a function need not be hashable.
        self._links: dict[int, dict[Instance, Verdict]] = {}
        self._among: dict[int, list[Instance]] = {}

    def among(self, find: Callable[[Context], Iterable[Instance]]) -> list[Instance]:
        if id(find) not in self._among:
            self._among[id(find)] = list(find(self._context))
        return self._among[id(find)]

    def linked(self, link: Link) -> dict[Instance, Verdict]:
        if id(link) not in self._links:
            self._links[id(link)] = linked(self._context, link)
        return self._links[id(link)]

    def first(self, rows: Sequence[Row], instance: Instance) -> Match:
        """The first row that fits or, failing that, why the first one does not."""
        misses = []
        for row in rows:
            if (match := self._match(row, instance)).fits:
                return match
            misses.append(match)
        return misses[0]

    def _match(self, row: Row, instance: Instance) -> Match:
        verdict = all_of(lambda *_: self._pointed_to(row, instance), *row.when)(self._context, instance)
        # Of a registry module's resource, the model gives only what matters to some rule.
        if verdict.holds is False or (instance.modelled and not verdict.holds):
            return Match(row, instance, verdict._replace(holds=False))
        paths = row.paths(instance)
        changes = changes_at(self._context.evidence, instance, paths)
        symptoms = [change for change in changes if row.symptom is None or row.symptom(change)]
        if row.needs_plan and not symptoms:
            return Match(row, instance, Verdict(False, "no plan shows the drift"))
        if row.narrow:
            paths = [change.path for change in symptoms]
        verdicts = [verdict, Verdict(True) if symptoms else _release(row, instance)]
        if row.only_unset and paths:
            omissions = {path: leaves_out(instance, path) for path in paths}
            paths = [path for path in paths if omissions[path].holds]
            verdicts += [omissions[path] for path in paths or omissions]
        if row.ignore and not paths:
            verdicts.append(Verdict(False, "it has nothing to ignore"))
        intended = row.intended is not None and any(map(row.intended, changes))
        return Match(row, instance, weakest(verdicts), paths, symptoms, intended)

    def _pointed_to(self, row: Row, instance: Instance) -> Verdict:
        if row.pointed_to_by is None:
            return Verdict(True)
        unlinked = Verdict(False, f"no {row.pointed_to_by.type} points to it")
        return self.linked(row.pointed_to_by).get(instance, unlinked)


def _release(row: Row, instance: Instance) -> Verdict:
    if not row.versions or instance.provider.newest_is(row.versions):
        return Verdict(True)
    if instance.provider.may_be(row.versions):
        return Verdict(None, "the newest provider that the constraints admit does not have the problem")
    return Verdict(False, f"the provider, {instance.provider}, does not have the problem")
