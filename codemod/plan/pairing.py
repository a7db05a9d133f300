"""Which live block is which planned block, in a list or a set of them."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from codemod.plan.model import Hidden
from codemod.plan.raw import Raw, ShownDict, fingerprint

# Likeness compares every block with every other, so it is only tried on a few.
_MOST_COMPARISONS = 2500


def pair_blocks(live: list[Raw], planned: list[Raw], *, alone: bool) -> dict[int, int]:
    """Map live indexes to planned ones. What is left out is removed or added.

    `alone` says that each side is known to have just one block.
    """
    old = {index: block for index, block in enumerate(live) if isinstance(block, dict)}
    new = {index: block for index, block in enumerate(planned) if isinstance(block, dict)}
    if alone and old and new and not _named_apart(live[0], planned[0]):
        return {0: 0}
    pairs = _pair_by(_shown_together, old, new)
    pairs |= _pair_by(fingerprint, old, new)
    pairs |= _pair_by(_name, old, new)
    if len(old) * len(new) <= _MOST_COMPARISONS:
        pairs |= _pair_alike(old, new, alone=alone)
    return pairs


def _pair_by(identity: Callable[[Raw], Hashable], old: dict[int, Raw], new: dict[int, Raw]) -> dict[int, int]:
    """Pair blocks of equal identity in order, and take them out of `old` and `new`."""
    if not old or not new:
        return {}
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, block in new.items():
        waiting[identity(block)].append(index)
    pairs = {}
    for index, block in list(old.items()):
        if (key := identity(block)) is not None and waiting[key]:
            pairs[index] = waiting[key].popleft()
            del old[index], new[pairs[index]]
    return pairs


def _shown_together(block: Raw) -> int | None:
    if not isinstance(block, ShownDict):
        return None
    return id(block if block.twin is None else block.twin)


def _name(block: Raw) -> str | None:
    name = block.get("name")
    return name if name and isinstance(name, str) else None


def _named_apart(old: Raw, new: Raw) -> bool:
    return len({_name(old), _name(new), None}) == 3


def _pair_alike(old: dict[int, Raw], new: dict[int, Raw], *, alone: bool) -> dict[int, int]:
    """Pair blocks that resemble each other more than either resembles any other."""
    scores = {(i, j): _likeness(old[i], new[j]) for i in old for j in new}
    pairs = {}
    for (i, j), score in scores.items():
        # Among several named blocks, another name is another block unless nothing else differs.
        needed = 1.0 if _named_apart(old[i], new[j]) and not alone else 0.5
        if score < needed:
            continue
        rivals = [scores[i, k] for k in new if k != j] + [scores[k, j] for k in old if k != i]
        if all(score > rival for rival in rivals):
            pairs[i] = j
    return pairs


def _likeness(old: Raw, new: Raw) -> float:
    """The share of arguments that agree, of those that are set and known."""
    agreements = [
        fingerprint(old.get(name)) == fingerprint(new.get(name))
        for name in (old.keys() | new.keys()) - {"name"}
        if (old.get(name) or new.get(name)) and new.get(name) is not Hidden.UNKNOWN
    ]
    return sum(agreements) / len(agreements) if agreements else 0.0
