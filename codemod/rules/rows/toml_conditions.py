"""Reads the parts of a rule's TOML: its tests, symptoms, paths and values. Each error names its key."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Any, NoReturn

from codemod.errors import UsageError, did_you_mean
from codemod.plan import AttributeChange, PlanValue
from codemod.rules.rows import conditions, symptoms
from codemod.rules.rows.conditions import Condition, path_of
from codemod.rules.rows.links import Link
from codemod.rules.rows.schema_checks import misspelling, type_flaw
from codemod.rules.rows.symptoms import SymptomTest
from codemod.syntax import AttributePath, Key, format_path, to_hcl
from codemod.terraform import Knowledge, Versions

TomlTable = Mapping[str, Any]

_COMPARISONS = ("equals", "not-equals", "one-of")
_VALUE_TESTS = (*_COMPARISONS, "set")
# Those that are written `KEY = true`, each with its words.
_FLAG_TESTS: Mapping[str, tuple[Callable[[str], Condition], str]] = {
    "live": (lambda path: conditions.is_live(path_of(path), f"no plan shows {path}"), "is live"),
    "null": (conditions.is_null, "is null"),
    "ignored": (conditions.is_ignored, "is ignored"),
    "steady": (conditions.is_steady, "has no change to apply"),
    "not-just-deleted": (conditions.is_not_just_deleted, "was not just deleted"),
}
_PATH_TESTS = (*_VALUE_TESTS, "may-differ-from", *_FLAG_TESTS)
_OTHER_TESTS = ("any", "all", "provider", "function")
_SYMPTOMS: Mapping[str, SymptomTest] = {
    "removed": symptoms.removed,
    "turned-off": symptoms.turned_off,
    "raised": symptoms.raised,
    "lowered": symptoms.lowered,
    "higher-tier": symptoms.higher_tier,
    "from-outside": symptoms.from_outside,
}
_CHANGE_PART = re.compile(r"path|key|(live|planned)(\.[\w-]+)?")
_CONSTRAINT = re.compile(r"(=|!=|>=|<=|>|<|~>)? ?[0-9]{1,9}(\.[0-9]{1,9}){0,2}")
_TYPE = re.compile(r"((data|module|provider)\.)?[A-Za-z0-9_*?-]{1,200}")
# The words of Terraform's own blocks, each with what a rule can name instead.
_NO_TYPES = {
    **dict.fromkeys(("terraform", "variable", "output", "locals", "check", "import", "moved", "removed"), ""),
    "provider": "provider.NAME",
    "data": "data.TYPE",
    "resource": "the resource's type",
}
# These are Terraform's own. Through some of them, a value would run as a command or load other code.
_META_ARGUMENTS = frozenset(
    (
        "all",
        "connection",
        "count",
        "depends_on",
        "dynamic",
        "for_each",
        "lifecycle",
        "provider",
        "provisioner",
    )
)
_DEEPEST = 20


@dataclass(eq=False, frozen=True, repr=False)
class ConditionReader:
    # It starts each error, and names the file and the rule.
    title: str
    # Types and paths are checked against its schemas.
    knowledge: Knowledge
    # Those that the rule may name. tfmend.toml gets None, as it must never run code.
    functions: Mapping[str, Callable[..., Any]] | None = None
    file_name: str = "tfmend.toml"

    def _link(self, value: object) -> Link:
        example = '{ resource = "azurerm_ip_group_cidr", path = "ip_group_id" }'
        table = self._table(value, "pointed-to-by", ("resource", "path", "function", "when"), example)
        type_ = self._string(table, "resource")
        if not re.fullmatch(r"[\w-]+", type_) or ("path" in table) == ("function" in table):
            self._fail(f"pointed-to-by needs one resource type and a path, such as {example}.")
        if flaw := type_flaw(self.knowledge, type_):
            self._fail(f"pointed-to-by: {flaw}")
        when = [test for test, _ in self._conditions(table.get("when", []), [type_])]
        if "function" in table:
            return Link(type_, self._function(table), when)
        return Link(type_, self._known(table["path"], "pointed-to-by.path", [type_]), when)

    def _conditions(self, value: object, types: Sequence[str], depth: int = 0) -> list[tuple[Condition, str]]:
        """Each with its words."""
        if depth > _DEEPEST:
            self._fail("when is nested too deeply.")
        return [
            self._condition(each, types, depth) for each in (value if isinstance(value, list) else [value])
        ]

    def _condition(self, value: object, types: Sequence[str], depth: int) -> tuple[Condition, str]:
        known = ("path", *_PATH_TESTS, *_OTHER_TESTS, "default", "certain", "otherwise")
        table = self._table(value, "when", known, '{ path = "sku", equals = "Premium" }, or a list of them')
        tests = [key for key in table if key in (*_PATH_TESTS, *_OTHER_TESTS)]
        if len(tests) != 1 or (tests[0] in _OTHER_TESTS and "path" in table):
            self._fail(
                f"when needs a path and exactly one of {', '.join(_PATH_TESTS)}; "
                f"or, without a path, one of {', '.join(_OTHER_TESTS)}."
            )
        test = tests[0]
        if "default" in table and (test not in _COMPARISONS or isinstance(table["default"], list | dict)):
            self._fail("when.default is one value, and goes only with equals, not-equals or one-of.")
        if test in ("any", "all"):
            if not (parts := self._conditions(table[test], types, depth + 1)):
                self._fail(f"when.{test} must be a list of one or more tests.")
            join = conditions.any_of if test == "any" else conditions.all_of
            condition = join(*(part for part, _ in parts))
            words = f"({(' or ' if test == 'any' else ' and ').join(each for _, each in parts)})"
        elif test == "provider":
            versions = self._versions(table, test)
            condition, words = conditions.provider_is(versions), f"the provider is {versions}"
        elif test == "function":
            condition, words = self._function(table), f"{table[test]} holds"
        else:
            condition, words = self._path_test(table, test, types)
        if self._flag(table, "certain"):
            condition = conditions.certainly(condition)
        otherwise = self._string(table, "otherwise")
        return conditions.any_of(condition, otherwise=otherwise) if otherwise else condition, words

    def _path_test(self, table: TomlTable, test: str, types: Sequence[str]) -> tuple[Condition, str]:
        path = self._known(table.get("path"), "when.path", types)
        data = self._data(table[test], f"when.{test}")
        if test in _FLAG_TESTS:
            if data is not True:
                self._fail(f"when.{test} can only be true.")
            make, words = _FLAG_TESTS[test]
            return make(path), f"{path} {words}"
        if test == "may-differ-from":
            other = self._known(data, f"when.{test}", types)
            return conditions.may_differ(path, other), f"{path} may differ from {other}"
        if test == "set":
            if not isinstance(data, bool):
                self._fail("when.set must be true or false, without quotes.")
            make = conditions.is_set if data else conditions.is_unset
            return make(path), f"{path} is {'not ' * (not data)}set"
        wanted, negated = self._wanted(table, test, "when"), test == "not-equals"
        default: Any = self._data(table["default"], "when.default") if "default" in table else None
        words = f"{path} is {'not ' * negated}{' or '.join(map(to_hcl, wanted))}"
        return conditions.equals(path, *wanted, default=default, negated=negated), words

    def _wanted(self, table: TomlTable, test: str, key: str) -> list[PlanValue]:
        data = self._data(table[test], f"{key}.{test}")
        wanted = data if test == "one-of" else [data]
        if not isinstance(wanted, list) or not wanted:
            self._fail(f"{key}.one-of must be a list of one or more values.")
        return wanted

    def _symptom(self, value: object, key: str, depth: int = 0) -> SymptomTest:
        if depth > _DEEPEST:
            self._fail(f"{key} is nested too deeply.")
        if isinstance(value, str):
            if value not in _SYMPTOMS:
                hint = did_you_mean(value, _SYMPTOMS) or f" The symptoms are {', '.join(_SYMPTOMS)}."
                self._fail(f'{key}: unknown symptom "{value}".{hint}')
            return _SYMPTOMS[value]
        if isinstance(value, list) and value:
            parts = [self._symptom(each, key, depth + 1) for each in value]
            return lambda change: all(each(change) for each in parts)
        example = '{ of = "live", equals = "1" }, a name such as "removed", or a list of them'
        table = self._table(value, key, ("any", "not", "of", "like", *_VALUE_TESTS), example)
        if list(table) == ["not"]:
            inner = self._symptom(table["not"], key, depth + 1)
            return lambda change: not inner(change)
        if list(table) == ["any"] and isinstance(table["any"], list) and table["any"]:
            choices = [self._symptom(each, key, depth + 1) for each in table["any"]]
            return lambda change: any(each(change) for each in choices)
        part, tests = self._string(table, "of"), [each for each in table if each != "of"]
        if not _CHANGE_PART.fullmatch(part) or len(tests) != 1 or tests[0] in ("any", "not"):
            self._fail(
                f"{key} needs `not`, a list in `any`, or `of` (live, planned, live.NAME, planned.NAME, "
                f"path or key) and exactly one of like, {', '.join(_VALUE_TESTS)}."
            )
        test = self._value_test(table, tests[0], key)
        return lambda change: test(_part_of(change, part))

    def _value_test(self, table: TomlTable, test: str, key: str) -> Callable[[object], bool]:
        if test == "set":
            is_set = self._flag(table, test)
            return lambda data: (data is not None) == is_set
        if test == "like":
            patterns = [each.lower() for each in self._strings(table, test, '"*policy*"')]
            return lambda data: isinstance(data, str) and any(fnmatchcase(data.lower(), p) for p in patterns)
        wanted = self._wanted(table, test, key)
        return lambda data: (data in wanted) != (test == "not-equals")

    def _fail(self, problem: str) -> NoReturn:
        raise UsageError(f"{self.title}: {problem}")

    def _check_keys(self, table: TomlTable, known: Collection[str], within: str) -> None:
        for key in table:
            if key not in known:
                hint = did_you_mean(key, known) or f" The keys are {', '.join(known)}."
                self._fail(f'unknown key "{key}"{within}.{hint}')

    def _table(self, value: object, key: str, known: Collection[str] | None, example: str) -> TomlTable:
        if not isinstance(value, dict):
            self._fail(f"{key} must be a table, such as {example}.")
        self._check_keys(value, value if known is None else known, f" in {key}")
        return value

    def _flag(self, table: TomlTable, key: str, default: bool = False) -> bool:
        if not isinstance(value := table.get(key, default), bool):
            self._fail(f"{key} must be true or false, without quotes.")
        return value

    def _string(self, table: TomlTable, key: str) -> str:
        if not isinstance(value := table.get(key, ""), str):
            self._fail(f"{key} must be a string.")
        return " ".join(value.split())

    def _strings(self, table: TomlTable, key: str, example: str) -> list[str]:
        value = table.get(key)
        if not value or not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            self._fail(f"{key} must be a list of one or more strings, such as [{example}].")
        return value

    def _types(self, table: TomlTable) -> list[str]:
        patterns = self._strings(table, "resources", '"azurerm_storage_account"')
        patterns = ["module.*" if pattern == "module" else pattern for pattern in patterns]
        for pattern in patterns:
            if (instead := _NO_TYPES.get(pattern)) is not None:
                hint = f"Write {instead}." if instead else f"A rule cannot change a {pattern} block."
                self._fail(f'resources: "{pattern}" is not a resource type. {hint}')
            if not _TYPE.fullmatch(pattern):
                self._fail(
                    f'resources: "{pattern}" is not a resource type, or a pattern of one with * and ?.'
                )
            if flaw := type_flaw(self.knowledge, pattern):
                self._fail(f"resources: {flaw}")
        return patterns

    def _versions(self, table: TomlTable, key: str) -> str:
        text = self._string(table, key)
        is_sound = all(_CONSTRAINT.fullmatch(clause.strip()) for clause in text.split(","))
        if key in table and not (is_sound and Versions.parse(text)):
            self._fail(f'{key} must be a constraint that some release meets, such as ">= 3.5, < 3.97".')
        return text

    def _function(self, table: TomlTable) -> Callable[..., Any]:
        name = self._string(table, "function")
        if self.functions is None:
            self._fail(f"function: {self.file_name} cannot name code. Only a plug-in's file can.")
        if name not in self.functions:
            self._fail(f'function: "{name}" was not given to load_rule.')
        return self.functions[name]

    def _known(self, text: object, key: str, types: Sequence[str]) -> str:
        path = self._path(text, key)
        if flaw := misspelling(self.knowledge, types, path):
            self._fail(f"{key}: {flaw}")
        return format_path(path)

    def _path(self, text: object, key: str) -> AttributePath:
        if not isinstance(text, str):
            self._fail(f'{key} must be a string, such as "site_config[0].always_on".')
        try:
            path = path_of(text)
        except ValueError:
            self._fail(f'{key}: {text} is not a path, such as site_config[0].always_on or tags["Owner"].')
        first = path[0]
        if isinstance(first, int | Key) or first in _META_ARGUMENTS:
            self._fail(f"{key}: {text} does not start with an argument of the provider's.")
        if len(path) == 2 and first in self.knowledge.maps and isinstance(path[1], str):
            return first, Key(path[1])
        for outer, inner in pairwise(path):
            if isinstance(outer, str) and isinstance(inner, str) and not isinstance(inner, Key):
                self._fail(
                    f"{key}: {text} is ambiguous. Did you mean {outer}[0].{inner}, in a block, or "
                    f'{outer}["{inner}"], in a map?'
                )
        return path

    def _data(self, value: object, key: str, depth: int = 0) -> PlanValue:
        if depth > _DEEPEST:
            self._fail(f"{key} is nested too deeply.")
        if isinstance(value, list):
            return [self._data(item, key, depth + 1) for item in value]
        if isinstance(value, dict):
            return {name: self._data(item, key, depth + 1) for name, item in value.items()}
        if not isinstance(value, str | int | float) or (
            isinstance(value, float) and not math.isfinite(value)
        ):
            self._fail(f"{key}: HCL has no value such as {value}. Put it in quotes.")
        return value


def _part_of(change: AttributeChange, part: str) -> object:
    side, _, name = part.partition(".")
    if side == "path":
        return format_path(change.path)
    if side == "key":
        return str(change.path[-1]) if isinstance(change.path[-1], Key) else None
    data = change.live if side == "live" else change.planned
    return (data.get(name) if isinstance(data, dict) else None) if name else data
