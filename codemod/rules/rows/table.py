"""The rule that runs a table of rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, partial

from codemod.rules.block_edits import Fellows
from codemod.rules.context import Context
from codemod.rules.finding import Finding
from codemod.rules.rows.actions import IGNORE
from codemod.rules.rows.conditions import Verdict, all_of, weakest
from codemod.rules.rows.links import Link, linked
from codemod.rules.rows.row import Match, Row, RowAction, RowTask, is_pattern, longest_word
from codemod.rules.rule import Transform
from codemod.terraform import Declaration, Instance


class IgnoreRule(Transform):
    """A table of rows, which ignore unless they have another `action`.

    A subclass gives `name`, `doc`, `harm` and `rows`. Unless given, the keywords follow from the rows.
    """

    rows: Sequence[Row]

    def __init__(self) -> None:
        self.needs_plan = all(row.needs_plan for row in self.rows)
        patterns = (
            pattern
            for row in self.rows
            for pattern in ([row.pointed_to_by.type] if row.pointed_to_by else row.types)
        )
        self.keywords = self.keywords or keywords_of(patterns)

    @cached_property
    def _index(self) -> "_RowsByType":
        return _RowsByType([row for row in self.rows if not row.rewrite])

    def check(self, context: Context) -> Iterator[Finding]:
        if rewriting := [row for row in self.rows if row.rewrite]:
            # Late: no built-in rule that runs by default has such rows.
            from codemod.rules.rows.blocks.findings import rewrites

            yield from rewrites(context, rewriting)
        matcher = _Matcher(context, self._index)
        blocks: dict[tuple[str, RowAction], list[tuple[list[Match], list[Match]]]] = defaultdict(list)
        for subject, instance in matcher.one_of_each_block():
            siblings = [matcher.first(subject, each) for each in context.workspace.siblings(instance)]
            judged = [match for match in siblings if match.instance.scope.config.selected]
            fitting = [match for match in judged if match.fits]
            if not fitting:
                context.skip(instance.block, judged[0].verdict.reason)
            elif any(match.intended for match in fitting):
                context.skip(instance.block, "the plan makes a change that someone may have meant")
            else:
                for action in dict.fromkeys(_action(match.row) for match in fitting):
                    own = [match for match in siblings if _is_due(match, action)]
                    others = [match for match in siblings if not _is_due(match, action)]
                    blocks[subject, action].append((own, others))
        for (subject, action), found in blocks.items():
            fellows = Fellows(action.desired([match for own, _ in found for match in own]))
            fellow = partial(matcher.due, subject, action)
            for own, others in found:
                yield from action.findings(RowTask(context, own, others, fellow, fellows))


def keywords_of(patterns: Iterable[str]) -> tuple[str, ...]:
    """None if a pattern of types has no word."""
    words = tuple(dict.fromkeys(map(longest_word, patterns)))
    return words if all(words) else ()


def _action(row: Row) -> RowAction:
    return row.action or IGNORE


def _is_due(match: Match, action: RowAction) -> bool:
    return match.fits and _action(match.row) == action


class _RowsByType:
    """The rows of a table by resource type, so that a block meets only its own."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._place = {row: place for place, row in enumerate(rows)}
        self._named: dict[str, list[Row]] = defaultdict(list)
        self._wild = [row for row in rows if any(map(is_pattern, row.types))]
        self._by_type: dict[str, list[Row]] = {}
        # Those that the files alone can settle.
        self.static = [row for row in rows if not row.needs_plan]
        for row in rows:
            for type_ in row.types:
                self._named[type_].append(row)

    def rows(self, type_: str) -> list[Row]:
        if type_ not in self._by_type:
            found = {*self._named.get(type_, ()), *(row for row in self._wild if row.covers(type_))}
            self._by_type[type_] = sorted(found, key=self._place.__getitem__)
        return self._by_type[type_]


class _Matcher:
    """Holds a table against one project."""

    def __init__(self, context: Context, index: _RowsByType) -> None:
        self._context, self._index = context, index
        # By identity, as a link or a function need not be hashable.
        self._links: dict[int, dict[Instance, Verdict]] = {}
        self._among: dict[int, list[Instance]] = {}

    def one_of_each_block(self) -> list[tuple[str, Instance]]:
        """For each subject. The rarest evidence leads the way, so no block is evaluated only to be left."""
        leads = [
            (row, instance)
            for instance in self._context.evidence.instances()
            for row in self._rows(instance)
            if row.needs_plan
        ]
        for row in filter(self._counts, self._index.static):
            leads += [(row, each) for each in self._leads(row) if row in self._rows(each)]
        blocks: dict[tuple[str, Declaration, Declaration], tuple[str, Instance]] = {}
        for row, each in leads:
            if each.scope.config.selected:
                blocks.setdefault((row.subject, each.block, each.declaration), (row.subject, each))
        return list(blocks.values())

    def first(self, subject: str, instance: Instance) -> Match:
        """The first row that fits or, failing that, why the first one does not."""
        misses = []
        for row in self._rows(instance):
            if row.subject == subject:
                if (match := self._match(row, instance)).fits:
                    return match
                misses.append(match)
        return misses[0]

    def due(self, subject: str, action: RowAction, instance: Instance) -> Match | None:
        if all(row.subject != subject for row in self._rows(instance)):
            return None
        match = self.first(subject, instance)
        return match if _is_due(match, action) and not match.intended else None

    def _rows(self, instance: Instance) -> list[Row]:
        return [] if instance.is_data else list(filter(self._counts, self._index.rows(instance.type)))

    def _counts(self, row: Row) -> bool:
        if row.needs_plan and not self._context.evidence.plans:
            return False
        return not row.options or row.options.items() <= self._context.options.items()

    def _leads(self, row: Row) -> Iterable[Instance]:
        if row.among:
            return self._found_by(row.among)
        if row.pointed_to_by:
            return self._linked(row.pointed_to_by)
        types = dict.fromkeys(found for pattern in row.types for found in self._types(pattern))
        return (resource.instances[0] for resource in self._context.resources(*types))

    def _types(self, pattern: str) -> list[str]:
        if not is_pattern(pattern):
            return [pattern]
        modules = self._context.workspace.seen_modules(longest_word(pattern))
        declared = {block.type for module in modules for block in module.declarations("resource")}
        return sorted(found for found in declared if fnmatchcase(found, pattern))

    def _found_by(self, find: Callable[[Context], Iterable[Instance]]) -> list[Instance]:
        if id(find) not in self._among:
            self._among[id(find)] = list(find(self._context))
        return self._among[id(find)]

    def _linked(self, link: Link) -> dict[Instance, Verdict]:
        if id(link) not in self._links:
            self._links[id(link)] = linked(self._context, link)
        return self._links[id(link)]

    def _match(self, row: Row, instance: Instance) -> Match:
        context, action = self._context, _action(row)
        verdict = all_of(
            lambda *_: action.admits(instance), lambda *_: self._pointed_to(row, instance), *row.when
        )(context, instance)
        if verdict.holds is False:
            return Match(row, instance, verdict)
        paths = action.paths(row, instance)
        changes = action.changes(context, instance, paths)
        symptoms = [change for change in changes if row.symptom is None or row.symptom(change)]
        if row.needs_plan and not symptoms:
            return Match(row, instance, Verdict(False, "no plan shows the drift"))
        current = weakest([verdict, Verdict(True) if symptoms else released(row, instance)])
        intended = row.intended is not None and any(map(row.intended, changes))
        return action.refine(Match(row, instance, current, paths, symptoms, intended), verdict)

    def _pointed_to(self, row: Row, instance: Instance) -> Verdict:
        if row.pointed_to_by is None:
            return Verdict(True)
        unlinked = Verdict(False, f"no {row.pointed_to_by.type} points to it")
        return self._linked(row.pointed_to_by).get(instance, unlinked)


def released(row: Row, instance: Instance) -> Verdict:
    if not row.versions or instance.provider.newest_is(row.versions):
        return Verdict(True)
    if instance.provider.may_be(row.versions):
        return Verdict(None, "the newest provider that the constraints allow does not have the problem")
    return Verdict(False, f"the provider, {instance.provider}, does not have the problem")
