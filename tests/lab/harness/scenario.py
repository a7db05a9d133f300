"""The words that a scenario is written in. docs/lab.md explains them."""

import copy
import importlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from tests.lab.azure.store import merge

V2, V3, V4 = "2.20.0", "3.62.1", "4.74.0"

# Scenarios are written for 4.x. These arguments had another name before it.
_OLDER_SPELLINGS = {
    "automatic_upgrade_channel": "automatic_channel_upgrade",
    "auto_scaling_enabled": "enable_auto_scaling",
}


@dataclass(frozen=True)
class Expected:
    """What `tfmend fix` does, and the plan that follows."""

    tier: str | None
    # The changes that the next plan still has, and words of the fix's effect that say so.
    leaves: Sequence[str] = ()
    effect: str = ""
    # One apply then empties the plan.
    settles: bool = True

    def __post_init__(self):
        if self.leaves and not self.effect:
            raise ValueError("A fix that leaves a change must say so: give words of its effect.")


def safe(**next_plan):
    return Expected("safe", **next_plan)


def unsafe(**next_plan):
    return Expected("unsafe", **next_plan)


NO_FIX = Expected(None)
SAFE = safe()
UNSAFE = unsafe()


@dataclass(frozen=True, kw_only=True)
class Scenario:
    name: str
    # A rule's name, or "adopt".
    rule: str
    # More words for the command line.
    options: Sequence[str] = ()
    versions: Sequence[str]
    # The text of main.tf, or files by name.
    config: str | dict[str, str]
    # What Azure holds before the first apply, and what it changes after it.
    given: Sequence[Callable] = ()
    azure: Sequence[Callable] = ()
    # The code after an edit that its author has not applied yet. A dict need hold only the edited files.
    pending: str | dict[str, str] | None = None
    # Prove that default runs do no harm, and not that the drift goes. A pending edit implies it.
    harmless: bool = False
    # There, what each run leaves must also apply.
    applies: bool = False
    # There, the addresses that must be planned as they were: with the same change, or with none.
    spares: Sequence[str] = ()
    # The plan after Azure's change and the pending edit. Only a proof of no harm may leave it open, as None.
    drift: Sequence[str] | None
    # The plan before Azure's change, where that is not empty either.
    drift_at_first: Sequence[str] = ()
    without_plan: Expected = SAFE
    with_plan: Expected = SAFE
    # Run as a real root, as `import` blocks need. It costs several runs of its own.
    alone: bool = False

    def __post_init__(self):
        if self.drift is None and not (self.harmless or self.pending):
            raise ValueError("A scenario that converges must state its drift.")

    def files(self, version):
        return _files(self.config, version)

    def edited_files(self, version):
        return _files(self.pending or {}, version)


def change(resource, values):
    """Azure edits the scenario's resource whose id ends in `resource`, such as "managedClusters/main".

    A key is a path in the body, such as "properties.agentPoolProfiles.0.count". A dict is merged into
    what is there, and None removes it.
    """

    def edit(store, group_id):
        bodies = [store.get(group_id), *store.under(group_id)]
        matches = [body for body in bodies if body and body["id"].lower().endswith(resource.lower())]
        assert len(matches) == 1, f"{resource} must name one of {[body['id'] for body in bodies if body]}"
        for path, value in values.items():
            *steps, last = path.split(".")
            target = matches[0]
            for step in steps:
                target = target[int(step)] if isinstance(target, list) else target.setdefault(step, {})
            merge(target, {last: value})

    return edit


def create(resource, body):
    """Azure gains a resource in the scenario's group, such as "Microsoft.Network/virtualNetworks/main"."""
    return lambda store, group_id: store.put(f"{group_id}/providers/{resource}", copy.deepcopy(body))


def all_scenarios():
    """The SCENARIOS of every file in scenarios/."""
    files = sorted((Path(__file__).parent.parent / "scenarios").glob("*.py"))
    modules = [importlib.import_module(f"tests.lab.scenarios.{file.stem}") for file in files]
    return [scenario for module in modules for scenario in module.SCENARIOS]


def _files(config, version):
    texts = {"main.tf": config} if isinstance(config, str) else config
    return {name: _respelled(dedent(text).lstrip(), version).encode() for name, text in texts.items()}


def _respelled(text, version):
    if version != V4:
        for new, old in _OLDER_SPELLINGS.items():
            text = re.sub(rf"\b{new}\b", old, text)
    return text
