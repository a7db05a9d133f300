"""Between values and plain Python data."""

from codemod.terraform.eval.budget import MAX_DEPTH, Budget
from codemod.terraform.eval.values import Unknown, Value


class NotPlain(Exception):
    """Some part of the value is unknown."""

    def __init__(self, cause: Unknown) -> None:
        self.cause = cause


def to_plain(value: Value, budget: Budget, depth: int = 0) -> object:
    budget.spend(1)
    data = value.data
    if data is None or isinstance(data, (bool, int, float, str)):
        return data
    if depth > MAX_DEPTH:
        raise NotPlain(Unknown("it contains itself"))
    if isinstance(data, list):
        return [to_plain(item, budget, depth + 1) for item in data]
    if isinstance(data, dict):
        return {key: to_plain(item, budget, depth + 1) for key, item in data.items()}
    raise NotPlain(data if isinstance(data, Unknown) else Unknown("it is a whole resource"))


def from_plain(data: object, budget: Budget) -> Value:
    budget.spend(1 + (len(data) // 64 if isinstance(data, str) else 0))
    if isinstance(data, list):
        return Value([from_plain(item, budget) for item in data])
    if isinstance(data, dict):
        return Value({key: from_plain(item, budget) for key, item in data.items()})
    assert data is None or isinstance(data, (bool, int, float, str))
    return Value(data)


def same(left: object, right: object) -> bool:
    """Terraform's `==`, under which `true` is not `1`."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    return isinstance(left, bool) == isinstance(right, bool) and left == right
