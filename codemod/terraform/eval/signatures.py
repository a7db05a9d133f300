"""The types that functions take and give, which hold whether or not the values are known."""

from collections.abc import Sequence

from codemod.terraform.config.types import ANY, BOOL, NUMBER, STRING, UNSEEN, Type, made
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.conversion import Converter, to_collection
from codemod.terraform.eval.inference import common_type, type_of
from codemod.terraform.eval.values import Value, failure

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
