"""Puts a fix through every check, and gives it the tier that it has earned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from codemod.edit import Replacement
from codemod.engine.finding import Finding, Safety
from codemod.engine.kit.context import Context
from codemod.engine.safety import impact, intent, secrets, unseen, validity
from codemod.engine.safety.trial import Objection, Trial, Weight

CHECKS = (validity, secrets, impact, unseen, intent)


def objections_to(
    context: Context, finding: Finding, replacements: Mapping[Path, Sequence[Replacement]]
) -> list[Objection]:
    """The weightiest first. It stops at a fatal one."""
    assert finding.fix
    trial = Trial(context, finding, finding.fix, replacements)
    found = []
    for objection in (objection for check in CHECKS for objection in check.objections(trial)):
        if objection.weight is Weight.FATAL:
            return [objection]
        found.append(objection)
    return sorted(dict.fromkeys(found), key=lambda objection: objection.weight is Weight.UNCONFIRMED)


def demoted(finding: Finding, objection: Objection) -> Finding:
    assert finding.fix
    opening = "Unsafe" if finding.fix.safety is Safety.SAFE else "Also unsafe"
    effect = f"{finding.fix.effect} {opening}, because {objection.reason}."
    return replace(finding, fix=replace(finding.fix, safety=Safety.UNSAFE, effect=effect))
