"""Checks the `[[custom-rules]]` tables and builds their rules. All that a table gives is data."""

import math
import re
from collections.abc import Collection, Mapping
from itertools import pairwise, product
from typing import Any, NoReturn

from codemod.errors import UsageError, did_you_mean
from codemod.plan import PlanValue
from codemod.rules.rows import conditions
from codemod.rules.rule import Transform
from codemod.rules.toml_rules.ensuring import CustomEnsure, Goal
from codemod.rules.toml_rules.ignoring import CustomIgnore
from codemod.rules.toml_rules.spec import Spec
from codemod.rules.toml_rules.spelling import misspelling, path_flaw, type_flaw
from codemod.syntax import AttributePath, Key, format_path, parse_path, to_hcl
from codemod.terraform import Knowledge

_KEYS = ("name", "summary", "resources", "when", "ignore", "ensure", "safe", "link")
_TESTS = ("equals", "not-equals", "one-of", "set")
_TYPE = re.compile(r"[A-Za-z0-9_*?-]{1,200}")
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


class RuleReader:
    """Reads one table. `title` starts each error, and names the file and the rule."""

    def __init__(self, title: str, knowledge: Knowledge) -> None:
        self._title = title
        self._knowledge = knowledge

    def rule(self, table: Mapping[str, Any]) -> Transform:
        """Raises UsageError."""
        self._check_keys(table, _KEYS, "")
        spec = self._spec(table)
        if ("ignore" in table) == ("ensure" in table):
            self._fail("needs either ignore or ensure, and not both.")
        if "ensure" in table:
            goal = self._goal(table["ensure"])
            self._check_shapes(spec, [goal.path], "ensure")
            return CustomEnsure(spec, goal)
        paths = [self._path(text, "ignore") for text in self._strings(table, "ignore", "'tags[\"Owner\"]'")]
        self._check_shapes(spec, paths, "ignore")
        return CustomIgnore(spec, paths)

    def _check_shapes(self, spec: Spec, paths: Collection[AttributePath], key: str) -> None:
        for path in paths:
            if flaw := path_flaw(self._knowledge, spec.resources, path):
                self._fail(f"{key}: {flaw}")
        for resource_type, path in product(spec.resources, paths):
            member = self._knowledge.member(resource_type, path)
            if key == "ensure" and member and member.is_block:
                self._fail(f"ensure: {path[-1]} is a block on {resource_type}, so name an argument in it.")

    def _fail(self, problem: str) -> NoReturn:
        raise UsageError(f"{self._title}: {problem}")

    def _check_keys(self, table: Mapping[str, Any], known: Collection[str], within: str) -> None:
        for key in table:
            if key not in known:
                hint = did_you_mean(key, known) or f" The keys are {', '.join(known)}."
                self._fail(f'unknown key "{key}"{within}.{hint}')

    def _spec(self, table: Mapping[str, Any]) -> Spec:
        name, summary, link = (self._string(table, key) for key in ("name", "summary", "link"))
        resources = self._strings(table, "resources", '"azurerm_storage_account"')
        for pattern in resources:
            if not _TYPE.fullmatch(pattern):
                self._fail(
                    f'resources: "{pattern}" is not a resource type, or a pattern of one with * and ?.'
                )
            if flaw := type_flaw(self._knowledge, pattern):
                self._fail(f"resources: {flaw}")
        if not isinstance(safe := table.get("safe"), bool | None):
            self._fail("safe must be true or false, without quotes.")
        when = table.get("when", [])
        tests = [self._condition(test, resources) for test in (when if isinstance(when, list) else [when])]
        return Spec(
            name, summary, resources, [test for test, _ in tests], [words for _, words in tests], safe, link
        )

    def _string(self, table: Mapping[str, Any], key: str) -> str:
        if not isinstance(value := table.get(key, ""), str):
            self._fail(f"{key} must be a string.")
        return " ".join(value.split())

    def _strings(self, table: Mapping[str, Any], key: str, example: str) -> list[str]:
        value = table.get(key)
        if not value or not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            self._fail(f"{key} must be a list of one or more strings, such as [{example}].")
        return value

    def _condition(self, table: object, resources: Collection[str]) -> tuple[conditions.Condition, str]:
        if not isinstance(table, dict):
            self._fail(
                'when must be a table, such as { path = "sku", equals = "Premium" }, or a list of them.'
            )
        self._check_keys(table, ("path", *_TESTS), " in when")
        tests = [key for key in table if key != "path"]
        if len(tests) != 1:
            self._fail(f"when needs a path and exactly one of {', '.join(_TESTS)}.")
        steps = self._path(table.get("path"), "when.path")
        if flaw := misspelling(self._knowledge, resources, steps):
            self._fail(f"when.path: {flaw}")
        path, test = format_path(steps), tests[0]
        data = self._data(table[test], f"when.{test}")
        if test == "set":
            if not isinstance(data, bool):
                self._fail("when.set must be true or false, without quotes.")
            return (
                (conditions.is_set(path), f"{path} is set")
                if data
                else (conditions.is_unset(path), f"{path} is not set")
            )
        wanted = data if test == "one-of" else [data]
        if not isinstance(wanted, list) or not wanted:
            self._fail("when.one-of must be a list of one or more values.")
        negated = test == "not-equals"
        words = f"{path} is {'not ' * negated}{' or '.join(map(to_hcl, wanted))}"
        return conditions.equals(path, *wanted, negated=negated), words

    def _goal(self, table: object) -> Goal:
        if not isinstance(table, dict):
            self._fail('ensure must be a table, such as { path = "min_tls_version", value = "TLS1_2" }.')
        self._check_keys(table, ("path", "value", "item"), " in ensure")
        if ("value" in table) == ("item" in table):
            self._fail("ensure needs a path and either value or item, and not both.")
        path, key = self._path(table.get("path"), "ensure.path"), "item" if "item" in table else "value"
        if isinstance(path[-1], int):
            self._fail(
                "ensure.path must end in an argument or a map's key. For a list, name it and give an item."
            )
        return Goal(path, self._data(table[key], f"ensure.{key}"), key == "item")

    def _path(self, text: object, key: str) -> AttributePath:
        if not isinstance(text, str):
            self._fail(f'{key} must be a string, such as "site_config[0].always_on".')
        try:
            path = parse_path(text)
        except ValueError:
            self._fail(f'{key}: {text} is not a path, such as site_config[0].always_on or tags["Owner"].')
        first = path[0]
        if isinstance(first, int | Key) or first in _META_ARGUMENTS:
            self._fail(f"{key}: {text} does not start with an argument of the provider's.")
        if len(path) == 2 and first in self._knowledge.maps and isinstance(path[1], str):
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
