"""Turns the matches of one block into a fix."""

from collections.abc import Sequence

from codemod.plan import Action
from codemod.rules.context import Context
from codemod.rules.finding import Fix, Refusal, Safety
from codemod.rules.ignores import describe, ignore
from codemod.rules.live_values import state_live
from codemod.rules.rows.conditions import leaves_out
from codemod.rules.rows.rows import Match
from codemod.syntax import AttributePath, Key
from codemod.terraform import Instance, Versions

# Before it, Terraform passed over an ignored key that the configuration lacks.
IGNORES_ABSENT_KEYS = ">= 0.14"


def stating(context: Context, matches: Sequence[Match]) -> Fix | None:
    """The fix that writes the live values, if a plan gives one for every match and each has a place."""
    if any(match.doubt or not match.symptoms for match in matches):
        return None
    # What is live now need not suit the resource that takes its place, as in another region.
    planned = (context.evidence.change(match.instance) for match in matches)
    if any(change and change.action is Action.REPLACE for change in planned):
        return None
    shown = [(match, change) for match in matches for change in match.symptoms]
    if not all(change.live in match.row.state_live for match, change in shown):
        return None
    try:
        edits = [edit for match, change in shown for edit in state_live(context, match.instance, change)]
    except Refusal:
        return None
    resolves = tuple((match.instance, change.path) for match, change in shown)
    effect = "Nothing to apply: the code states the live value."
    expected = all(match.row.expected for match in matches)
    fix = Fix(tuple(dict.fromkeys(edits)), Safety.SAFE, effect, resolves=resolves, expected=expected)
    return fix if edits else None


def ignoring(
    matches: Sequence[Match], others: Sequence[Match], paths: Sequence[AttributePath], effect: str
) -> Fix:
    """`others` are the block's instances that no row fits. Raises Refusal."""
    first = matches[0]
    edit = ignore(first.instance, paths, first.row.why_ignored)
    for match in (*matches, *others):
        _require_support(match.instance, first.row.versions if not match.symptoms else "", paths)
    doubts = [match.doubt for match in matches]
    doubts += [
        f"the block also serves {describe(other.instance)}, where {other.verdict.reason}"
        for other in others
        if not _is_unaffected(first, other.instance, paths)
    ]
    doubt = next(filter(None, doubts), "")
    resolves = tuple((match.instance, path) for match in matches for path in paths)
    expected = all(match.row.expected for match in matches)
    safety, effect = (Safety.UNSAFE, f"{effect} Unsafe, because {doubt}.") if doubt else (Safety.SAFE, effect)
    return Fix((edit,), safety, effect, resolves=resolves, expected=expected)


def _is_unaffected(match: Match, other: Instance, paths: Sequence[AttributePath]) -> bool:
    """A plan that is silent about an instance does not withdraw a fix that hides none of its code."""
    row = match.row
    if row.harmless:
        return True
    return row.needs_plan and row.only_unset and all(leaves_out(other, path).holds for path in paths)


def _require_support(instance: Instance, versions: str, paths: Sequence[AttributePath]) -> None:
    if versions and instance.provider.newest < Versions.parse(versions).oldest:
        raise Refusal(f"the block also serves {describe(instance)}, whose provider is too old for that")
    absent_key = any(isinstance(path[-1], Key) and instance.at(path).is_null for path in paths)
    if absent_key and not instance.scope.terraform_versions.newest_is(IGNORES_ABSENT_KEYS):
        raise Refusal("required_version rules out Terraform 0.14, the first to ignore a key that is not set")
