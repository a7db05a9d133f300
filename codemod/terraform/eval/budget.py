"""A bound on evaluation, so that a configuration that explodes is refused and not waited for."""

from codemod.terraform.config.types import Type

BASE_STEPS = 1_000_000
STEPS_PER_BYTE = 10
# To carry an element into another list, with its origin.
STEPS_PER_ELEMENT = 3
MAX_DEPTH = 400
MAX_MODULE_DEPTH = 50
# Python frames for one level of MAX_DEPTH, with room to spare.
FRAMES_PER_LEVEL = 30
LIMIT_PASSED = "is past the evaluation limit"


class EvaluationLimit(Exception):
    pass


class Budget:
    """The steps for one root configuration. They grow with the files, so only an explosion uses them up."""

    __slots__ = ("_granted", "depth", "doubts", "left", "owner", "types")

    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.left = BASE_STEPS
        self.depth = 0
        self._granted: set[object] = set()
        # The types that have been worked out, by the identity of the data, which is kept with each.
        self.types: dict[int, tuple[object, Type]] = {}
        # The unifications that may fail, as a type in them is unseen: of what, and what was taken to agree.
        self.doubts: set[tuple[str, frozenset[Type]]] = set()

    def grant(self, source: object, size: int) -> None:
        if source not in self._granted:
            self._granted.add(source)
            self.left += size * STEPS_PER_BYTE

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise EvaluationLimit(
                f"{self.owner} {LIMIT_PASSED}: a count, a for_each or a chain of locals grows "
                "too large to follow"
            )
