"""Runs an upgrade over every project under PATH."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from codemod.engine import Context, Documentation, Harm, Outcome, Settings, Transform, available, run
from codemod.engine.check_pass import first_pass
from codemod.engine.job import Job, Task
from codemod.engine.registry import UPGRADE, Registry
from codemod.errors import UsageError
from codemod.plan import Plan
from codemod.rules.finding import Finding
from codemod.rules.upgrades import Hop
from codemod.upgrade.hops import Journey
from codemod.upgrade.moves import outcome_of

# The provider that `--to` speaks of.
PROVIDER = "azurerm"


def upgrade(
    paths: Sequence[Path],
    settings: Settings,
    *,
    to: int,
    change_types: bool = False,
    command: str = "",
    plans: Sequence[tuple[Path | None, Plan]] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Outcome:
    """Takes each root to the major `to`, or as far as it can go. Writes nothing. Raises UsageError.

    `command` writes this upgrade from the command line, for the checklist to build on.
    """
    check_target(settings, to, "--to")
    check = _Upgrade(to, change_types, command or f"tfmend upgrade --write --to {to}")
    return run(paths, settings, plans=plans, transforms=[_Name()], check=check, progress=progress)


def check_target(settings: Settings, to: int, option: str) -> None:
    """Raises UsageError."""
    majors = [hop.major for hop in _hops(available(settings))]
    if to not in majors:
        known = " or ".join(f"{option} {major}" for major in majors)
        raise UsageError(f"tfmend cannot upgrade to {PROVIDER} {to}." + f" Use {known}." * bool(known))


def _hops(registry: Registry) -> list[Hop]:
    hops = (hop for load in registry.upgrades for hop in load() if hop.provider == PROVIDER)
    return sorted(hops, key=lambda hop: hop.major)


@dataclass(frozen=True, slots=True)
class _Upgrade:
    to: int
    change_types: bool
    command: str

    def __call__(self, job: Job, task: Task) -> Outcome:
        hops = [hop for hop in _hops(job.registry) if hop.major <= self.to]
        journey = Journey(job, first_pass(job, task), hops, self.change_types)
        journey.travel()
        return outcome_of(job, journey, self.command)


class _Name(Transform):
    """What reports and suppression comments call the upgrade. The steps of its hops do the work."""

    name = UPGRADE
    harm = Harm.DISRUPTS
    keywords = (PROVIDER,)
    doc = Documentation(
        summary=f"Takes code to the next major release of {PROVIDER}.",
        cause="A major release removes and renames arguments, and changes defaults.",
        edit="Rewrites what the release rejects, states the old defaults and raises the constraints.",
        effect="The plan should be empty after `terraform init -upgrade`.",
        example="-  enable_auto_scaling  = true\n+  auto_scaling_enabled = true",
    )

    def check(self, context: Context) -> list[Finding]:
        return []
