"""Which changes the user has agreed to undo, given who asked for them."""

from collections.abc import Sequence

from codemod.adopt.drift import Drift
from codemod.adopt.selection import Selector
from codemod.engine import Origin


def refusals(
    drifts: Sequence[Drift],
    origins: Sequence[Origin],
    only: Sequence[Selector],
    revision: str,
    *,
    only_drift: bool,
) -> list[str | None]:
    """For each change, why it is left in the plan."""
    pairs = list(zip(drifts, origins, strict=True))
    # One that also takes in other changes may be there for their sake.
    naming = [
        selector
        for selector in only
        if not selector.is_module
        and all(origin is Origin.MEANT for drift, origin in pairs if _matches(selector, drift))
    ]

    def refusal(drift: Drift, origin: Origin) -> str | None:
        edited = f"the code has been edited here since {revision}"
        if origin is Origin.MEANT and only_drift:
            return f"{edited}, so it is no drift"
        if origin is Origin.MEANT and not any(_matches(selector, drift) for selector in naming):
            return f"{edited}: to undo that edit, name it with --only ADDRESS:PATH"
        if origin is Origin.UNDECIDED and only_drift:
            return "nothing shows that it is drift: --applied REV, or a JSON plan that records it, may do so"
        return None

    return [refusal(*pair) for pair in pairs]


def _matches(selector: Selector, drift: Drift) -> bool:
    return selector.matches(drift.resource.address, drift.change.path)
