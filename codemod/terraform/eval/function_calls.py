"""Calls a function, with the types that it takes and gives, which hold even if the values are unknown."""

from collections.abc import Sequence

from codemod.terraform import functions as library
from codemod.terraform.config.types import ANY, BOOL, NUMBER, STRING, UNSEEN, Type, made
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.conversion import (
    Converter,
    NotPlain,
    from_plain,
    to_collection,
    to_plain,
)
from codemod.terraform.eval.inference import common_type, type_of
from codemod.terraform.eval.passing_functions import PASSING, Arguments, spoiled_result, typed_result
from codemod.terraform.eval.values import Step, Unknown, Value, failure, unknown

_BLIND_TO_ORDER = library.SET_RESULTS | {"alltrue", "anytrue", "contains", "sort", "sum"}
_PASSED_RESULTS = {"can": BOOL, "compact": made("list", STRING), "length": NUMBER}
_REFUSING_SETS = frozenset({"coalescelist", "concat", "element", "index", "slice"})

_STRINGS = made("list", STRING)
_GIVING = {
    STRING: "abspath base64decode base64encode base64gzip base64sha256 base64sha512 basename bcrypt chomp "
    "cidrhost cidrnetmask cidrsubnet dirname file filebase64 filebase64sha256 filemd5 filesha1 filesha256 "
    "format formatdate indent join jsonencode lower md5 pathexpand plantimestamp replace sha1 sha256 sha512 "
    "strrev substr timeadd timestamp title trim trimprefix trimspace trimsuffix upper urlencode uuid uuidv5 "
    "yamlencode",
    NUMBER: "abs ceil floor index log max min parseint pow signum sum timecmp",
    BOOL: "alltrue anytrue contains endswith fileexists startswith strcontains",
    _STRINGS: "cidrsubnets formatlist sort split",
    made("list", NUMBER): "range",
    made("set", STRING): "fileset",
    made("map", _STRINGS): "transpose",
    made("list", UNSEEN): "csvdecode regexall",
}
_RESULTS = {name: type_ for type_, names in _GIVING.items() for name in names.split()}
_ON_SETS = ("setintersection", "setsubtract", "setunion")
# The position from which the arguments are collections, with their kind and their elements.
_TAKING = {
    "alltrue": (0, "list", BOOL),
    "anytrue": (0, "list", BOOL),
    "join": (1, "list", STRING),
    "matchkeys": (0, "list", ANY),
    "sort": (0, "list", STRING),
    "transpose": (0, "map", _STRINGS),
    **dict.fromkeys(_ON_SETS, (0, "set", ANY)),
}


def call(name: str, arguments: Arguments, budget: Budget) -> Value:
    if name in _REFUSING_SETS and any(argument.is_set for argument in arguments):
        return failure(f"{name}() does not take a set", *arguments)
    if name not in PASSING:
        arguments = converted_arguments(name, arguments, budget)
        result = _pure(name, arguments, budget)
        return typed_result(result, result_type(name, arguments, budget))
    function, fewest, most = PASSING[name]
    if not fewest <= len(arguments) <= (most or len(arguments)):
        return failure(f"{name}() has the wrong number of arguments", *arguments)
    if name not in ("try", "can") and any(argument.failed for argument in arguments):
        return spoiled_result(arguments)
    result = function(arguments, budget)
    if isinstance(result.data, (list, dict)):
        budget.spend(len(result.data))
    return typed_result(result, _PASSED_RESULTS[name]) if name in _PASSED_RESULTS else result


def _pure(name: str, arguments: Arguments, budget: Budget) -> Value:
    function = library.by_name().get(name)
    if any(argument.failed for argument in arguments):
        return spoiled_result(arguments)
    if function is None:
        takes_text = _RESULTS.get(name) is STRING and name != "yamlencode"
        if takes_text and any(isinstance(each.data, list | dict) for each in arguments):
            return failure(f"{name}() does not take a collection", *arguments)
        result = unknown(f"{name}() is not followed", *arguments)
        result.trail = (Step(f"{name}()", None, silent=True),)
        return result
    if name == "setproduct" and any(argument.is_set for argument in arguments):
        return unknown("the product of sets is not followed", *arguments)
    if name not in _BLIND_TO_ORDER and any(argument.unordered for argument in arguments):
        return unknown("the order of a set is not followed", *arguments)
    try:
        data = function(*(to_plain(argument, budget) for argument in arguments))
    except NotPlain as error:
        cause = error.cause
        return Value(Unknown(cause.reason, cause.failed, not_null=not cause.failed), inputs=tuple(arguments))
    except (library.FunctionError, TypeError) as error:
        return failure(f"{name}() fails: {type(error).__name__}", *arguments)
    except library.Unsupported:
        return unknown(f"this use of {name}() is not followed", *arguments)
    result = from_plain(data, budget)
    result.inputs = tuple(arguments)
    return result


def converted_arguments(name: str, arguments: Sequence[Value], budget: Budget) -> Sequence[Value]:
    """As the function gets them. One that cannot be converted fails."""
    if name == "chunklist" and arguments:
        return [to_collection(arguments[0], "list", budget), *arguments[1:]]
    if name == "setproduct":
        return [each if each.type else to_collection(each, "list", budget) for each in arguments]
    if name not in _TAKING:
        return arguments
    start, kind, element = _TAKING[name]
    converted = [to_collection(each, kind, budget, element) for each in arguments[start:]]
    if name in _ON_SETS and not any(each.failed for each in converted):
        return _alike(name, converted, budget)
    return [*arguments[:start], *converted]


def _alike(name: str, sets: list[Value], budget: Budget) -> list[Value]:
    # An empty set of no type has no say.
    deciding = [each for each in sets if each.data != [] or type_of(each, budget).element is not ANY]
    if not deciding:
        return sets
    common = common_type(deciding, budget)
    if common is None:
        return [failure(f"the sets of {name}() must have elements of the same type", *sets)]
    return [Converter(budget).unified(each, common) for each in sets]


def result_type(name: str, arguments: Sequence[Value], budget: Budget) -> Type | None:
    """The arguments are the converted ones."""
    if name in _RESULTS or not arguments:
        return _RESULTS.get(name)
    if name in (*_ON_SETS, "matchkeys", "chunklist"):
        first = type_of(arguments[0], budget)
        return made("list", first) if name == "chunklist" else first if first.element else None
    if name == "setproduct":
        kind = "set" if any(each.is_set for each in arguments) else "list"
        return made(kind, made("tuple", *(type_of(each, budget).element or UNSEEN for each in arguments)))
    return None
