"""Runs the rows of a rule that rewrite blocks."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from codemod.rules.context import Context
from codemod.rules.finding import Finding, Fix, Safety
from codemod.rules.ignores import describe
from codemod.rules.rows.blocks.task import BlockTask, RowSearch, indexed
from codemod.rules.rows.conditions import all_of, weakest
from codemod.rules.rows.row import Row, is_pattern, longest_word
from codemod.rules.rows.table import released
from codemod.rules.upgrades import Need, UpgradeItem
from codemod.terraform import Declaration

_KINDS = ("data", "module", "provider")


def as_finding(item: UpgradeItem, effect: str, doubt: str = "", *, respells: bool) -> Finding:
    if not item.edits:
        return Finding(item.block, item.message, subject=item.subject)
    safety = Safety.UNSAFE if doubt or item.need is Need.BLOCKER else Safety.SAFE
    effect += f" Unsafe, because {doubt}." if doubt else ""
    fix = Fix(item.edits, safety, effect, respells=respells, passes_in=item.block.kind == "module")
    return Finding(item.block, item.message, fix, subject=item.subject)


def rewrites(context: Context, rows: Sequence[Row]) -> Iterator[Finding]:
    """A block takes the first row of each subject that fits it."""
    search = RowSearch(context)
    taken: set[tuple[Declaration, str]] = set()
    for row in rows:
        assert row.rewrite
        for block in _blocks(context, row) if row.options.items() <= context.options.items() else ():
            doubt = None if (block, row.subject) in taken else _doubt(context, row, block)
            if doubt is None:
                continue
            taken.add((block, row.subject))
            if item := row.rewrite.item(BlockTask(search, row, block)):
                yield as_finding(item, row.effect, doubt or row.doubt, respells=row.rewrite.respells)


def _blocks(context: Context, row: Row) -> list[Declaration]:
    found = []
    for pattern in row.types:
        kind, _, name = pattern.partition(".")
        kind, name = (kind, name) if kind in _KINDS and name else ("resource", pattern)
        for module in context.workspace.mentioning(longest_word(name)):
            blocks = (block for block in module.declarations(kind) if fnmatchcase(block.type, name))
            found += [
                block for block in blocks if _has_source(row, block) and _takes(context, row, block, name)
            ]
    return list(dict.fromkeys(found))


def _has_source(row: Row, block: Declaration) -> bool:
    return not row.sources or any(fnmatchcase(block.constant("source") or "", each) for each in row.sources)


def _takes(context: Context, row: Row, block: Declaration, pattern: str) -> bool:
    """A block that only a pattern matches must be known to have what the edit writes."""
    if row.sources or not is_pattern(pattern) or not row.rewrite:
        return True
    if block.kind == "module":
        name, callee = row.rewrite.members[0][0].partition("[")[0], context.workspace.calls.callee(block)[0]
        return bool(block.attribute(name) or (callee and callee.declaration("variable", name)))
    return all(
        context.workspace.knowledge.member(block.schema_type, indexed(names))
        for names in row.rewrite.successors
    )


def _doubt(context: Context, row: Row, block: Declaration) -> str | None:
    """Why the row may not fit all that an edit of the block reaches. None if it fits nothing."""
    if not row.when and not row.versions:
        return ""
    instances = context.workspace.resource(block).instances
    condition = all_of(*row.when, lambda _, instance: released(row, instance))
    verdicts = {instance: condition(context, instance) for instance in instances}
    if all(verdict.holds is False for each, verdict in verdicts.items() if each.scope.config.selected):
        context.skip(block, weakest(list(verdicts.values())).reason or "it has no instance to test")
        return None
    for instance, verdict in verdicts.items():
        if verdict.holds is False:
            return f"the block is also used for {describe(instance)}, where {verdict.reason}"
    return weakest(list(verdicts.values())).reason
