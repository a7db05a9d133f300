"""Builds a rule from TOML: one of `[[custom-rules]]`, or a plug-in's file."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from codemod.errors import UsageError
from codemod.rules.finding import Harm, listed
from codemod.rules.rows.actions import EnsureValue, StateLive
from codemod.rules.rows.conditions import Condition
from codemod.rules.rows.row import Row
from codemod.rules.rows.schema_checks import path_flaw, takes
from codemod.rules.rows.table import IgnoreRule, keywords_of
from codemod.rules.rows.toml_conditions import ConditionReader, TomlTable
from codemod.rules.rule import Documentation, Option
from codemod.syntax import AttributePath, format_path
from codemod.terraform import Knowledge

_RULE_KEYS = ("name", "summary", "link", "harm", "keywords", "doc", "options", "rows")
_DOC_KEYS = ("cause", "edit", "effect", "example", "versions")
_IGNORE_KEYS = ("only-unset", "narrow", "state-live", "harmless", "why-ignored")
# The actions on a block as it is written, and the keys that need an instance and so cannot go with them.
_REWRITES = ("rename", "remove", "add-block")
_INSTANCE_KEYS = ("pointed-to-by", "symptom", "intended", "needs-plan", "expected", *_IGNORE_KEYS)
_ROW_KEYS = (
    *_REWRITES,
    *(
        "source",
        "resources",
        "when",
        "pointed-to-by",
        "versions",
        "option",
        "symptom",
        "intended",
        "needs-plan",
    ),
    *("problem", "effect", "safe", "doubt", "expected", "subject", *_IGNORE_KEYS),
)


def load_rule(path: Path, **functions: Callable[..., Any]) -> IgnoreRule:
    """The rule in a TOML file, for a `Plugin`. Its rows can call `functions` by name."""
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    return RuleReader(str(path), Knowledge(), functions, path.name).rule(table)


def built_in_rule(path: Path, **functions: Callable[..., Any]) -> IgnoreRule:
    """As `load_rule`, for a file that has a whole `doc` and is known to be right. Its rows are read late."""
    reader = RuleReader(str(path), Knowledge(), functions, path.name)
    table = tomllib.loads(path.read_text("utf-8"))
    if missing := [key for key in ("edit", "effect", "example") if key not in table.get("doc", {})]:
        raise UsageError(f"{path}: a built-in rule needs {', '.join(missing)} under [doc].")
    return _LateRule(reader, table)


class _LateRule(IgnoreRule):
    """Most runs need the rows of few rules."""

    def __init__(self, reader: "RuleReader", table: TomlTable) -> None:
        self._reader, self._table = reader, table
        vars(self).update(reader.description(table, ()))
        rows = [part for row in table.get("rows", [{}]) for part in reader.by_type({**table, **row})]
        self.needs_plan = all(row.get("needs-plan") or "state" in row for row in rows)
        types = (
            [link["resource"]] if (link := row.get("pointed-to-by")) else row["resources"] for row in rows
        )
        self.keywords = self.keywords or keywords_of(chain.from_iterable(types))

    @cached_property
    def rows(self) -> Sequence[Row]:  # type: ignore[override]
        return self._reader.rule(self._table).rows


class _TomlRule(IgnoreRule):
    def __init__(self, **fields: Any) -> None:
        vars(self).update(fields)
        super().__init__()


class _ActionText(NamedTuple):
    """An action as it was read, with the words for a rule that has none of its own."""

    # Those of the row that it sets.
    fields: Mapping[str, Any]
    paths: Sequence[AttributePath]
    problem: str
    edit: str
    effect: str
    example: str = ""
    # What tells it from the other rows of a rule.
    subject: str = ""


class RuleReader(ConditionReader):
    def rule(self, table: TomlTable) -> IgnoreRule:
        """Raises UsageError."""
        self._check_keys(table, (*_RULE_KEYS, *_ROW_KEYS, *_ACTIONS), "")
        _, summary, _ = (self._string(table, key) for key in ("name", "summary", "link"))
        options = self._options(table)
        shared = {key: value for key, value in table.items() if key not in _RULE_KEYS}
        own, is_short = table.get("rows", [{}]), "rows" not in table
        if not own or not isinstance(own, list) or not all(isinstance(each, dict) for each in own):
            self._fail("rows must be a list of one or more tables.")
        found: list[tuple[Row, _ActionText]] = []
        for number, each in enumerate(own, 1):
            reader = self if is_short else replace(self, title=f"{self.title}, row {number}")
            reader._check_keys(each, (*_ROW_KEYS, *_ACTIONS), "")
            for part in reader.by_type(shared | each):
                if reader._is_rewrite(part):
                    found += reader._rewrite_rows(part, summary, options)
                else:
                    found += reader._rows(part, summary, options, is_short=is_short)
        return _TomlRule(
            **self.description(table, [text for _, text in found]), rows=[row for row, _ in found]
        )

    def description(self, table: TomlTable, texts: Sequence[_ActionText]) -> dict[str, Any]:
        """All of a rule but its rows. `texts` stand in for what its `doc` lacks."""
        name = self._string(table, "name")
        harm = self._string(table, "harm") or Harm.POLICY
        if harm not in list(Harm):
            self._fail(f"harm must be one of {', '.join(Harm)}.")
        keywords = self._strings(table, "keywords", '"azurerm_subnet"') if "keywords" in table else ()
        return {
            "name": name,
            "harm": Harm(harm),
            "keywords": tuple(keywords),
            "options": self._options(table),
            "why_ignored": self._string(table, "summary") or f"By the rule {name} in {self.file_name}.",
            "doc": self._documentation(table, texts),
        }

    def _documentation(self, table: TomlTable, texts: Sequence[_ActionText]) -> Documentation:
        doc = self._table(table.get("doc", {}), "doc", _DOC_KEYS, '{ cause = "A policy adds it." }')
        cause, edit, effect, _, versions = (self._string(doc, key) for key in _DOC_KEYS)
        edit = edit or " ".join(dict.fromkeys(text.edit for text in texts))
        return Documentation(
            self._string(table, "summary") or edit,
            cause or f"A custom rule in {self.file_name}.",
            edit,
            effect or " ".join(dict.fromkeys(text.effect for text in texts)),
            (doc["example"] if "example" in doc else texts[0].example).rstrip("\n"),
            self._string(table, "link"),
            versions or ("all" if doc else ""),
        )

    def _options(self, table: TomlTable) -> dict[str, Option]:
        options = {}
        example = '{ description = "What to do.", choices = ["declare", "ignore"] }'
        for name, each in self._table(table.get("options", {}), "options", None, "[options.NAME]").items():
            option = self._table(each, f"options.{name}", ("description", "choices"), example)
            choices = self._strings(option, "choices", '"declare", "ignore"')
            options[name] = Option(self._string(option, "description"), tuple(choices))
        return options

    def by_type(self, table: TomlTable) -> Iterator[TomlTable]:
        """An `ignore` that gives each type its own paths makes a row for each, as a list in `ensure` does."""
        paths, goals = table.get("ignore"), table.get("ensure")
        if goals and isinstance(goals, list):
            subject = self._string(table, "subject")
            for number, goal in enumerate(goals, 1):
                yield {**table, "ensure": goal, "subject": f"{subject} {number}".strip()}
            return
        if not paths or not isinstance(paths, dict):
            yield table
            return
        for type_ in self._types(table) if "resources" in table else paths:
            if type_ not in paths:
                self._fail(f"ignore has no paths for {type_}.")
            yield {**table, "resources": [type_], "ignore": paths[type_]}

    def _rows(
        self, table: TomlTable, summary: str, options: Mapping[str, Option], *, is_short: bool
    ) -> Iterator[tuple[Row, _ActionText]]:
        types = self._types(table)
        tests = self._conditions(table.get("when", []), types)
        action = self._action(table, types)
        where = f", where {' and '.join(words for _, words in tests)}" if tests else ""
        action = action._replace(edit=f"{action.edit} on {listed(types)}{where}.")
        link = self._link(table["pointed-to-by"]) if "pointed-to-by" in table else None
        problem, effect, why_ignored, doubt, subject = (
            self._string(table, key).replace("{pointer}", link.type if link else "{pointer}")
            for key in ("problem", "effect", "why-ignored", "doubt", "subject")
        )
        usual = f"{summary.rstrip('.')}: {action.problem}." if summary else f"T{action.problem[1:]}."
        is_safe = self._flag(table, "safe", default=True)
        row = Row(
            types=types,
            pointed_to_by=link,
            versions=self._versions(table, "versions"),
            options=self._chosen(table, options),
            symptom=self._symptom(table["symptom"], "symptom") if "symptom" in table else None,
            intended=self._symptom(table["intended"], "intended") if "intended" in table else None,
            needs_plan=self._flag(table, "needs-plan"),
            problem=problem or usual,
            why_ignored=why_ignored,
            expected=self._flag(table, "expected"),
            doubt=doubt or ("" if is_safe else "the rule says `safe = false`"),
        )
        row = replace(row, **action.fields)
        groups = {subject or ("" if is_short else action.subject): action.paths}
        # A rule without `rows` judges each argument apart: a resource may take some and lack others.
        if is_short and row.ignore and not subject:
            groups = {str(a[0]): [b for b in action.paths if b[0] == a[0]] for a in action.paths}
        for name, paths in groups.items():
            # A plan that changes a path shows that the resource takes it.
            is_shown = row.needs_plan and (len(paths) == 1 or row.narrow)
            taken = [] if is_shown else [partial(takes, path=path, patterns=types) for path in paths]
            when: list[Condition] = [*taken, *(test for test, _ in tests)]
            ignore = list(map(format_path, paths)) if row.ignore else ()
            yield replace(row, subject=name, when=when, ignore=ignore, effect=effect or row.effect), action

    def _is_rewrite(self, table: TomlTable) -> bool:
        types = self._types(table)
        is_call = any(each.startswith("module.") for each in types)
        if "source" in table and not is_call:
            self._fail('source picks module calls, so it needs resources = ["module"].')
        if is_call or any(key in table for key in _REWRITES):
            return True
        if other := next((each for each in types if "." in each), None):
            self._fail(
                f'resources: "{other}" is not a resource type, so its actions are {", ".join(_REWRITES)}.'
            )
        return False

    def _rewrite_rows(
        self, table: TomlTable, summary: str, options: Mapping[str, Option]
    ) -> Iterator[tuple[Row, _ActionText]]:
        # Late: few rules have such rows.
        from codemod.rules.rows.blocks.custom import RewriteReader

        types, key = self._types(table), self._action_key(table)
        reader = RewriteReader(self.title, self.knowledge, self.functions, self.file_name)
        actions = list(reader.rewrites(table, key, types))
        if stray := [each for each in _INSTANCE_KEYS if each in table]:
            self._fail(f"{stray[0]} does not go with {key} on {types[0]}.")
        if "versions" in table and types[0].startswith("module."):
            self._fail("versions are those of a provider, so they do not go with a module call.")
        tests = self._conditions(table.get("when", []), types)
        where = f", where {' and '.join(words for _, words in tests)}" if tests else ""
        problem, effect, doubt, subject = (
            self._string(table, each) for each in ("problem", "effect", "doubt", "subject")
        )
        source = {"source": [table["source"]]} if isinstance(table.get("source"), str) else table
        for action in actions:
            name = ".".join(action.members[0])
            if not self._flag(table, "safe", default=key == "rename"):
                unvouched = "the change may replace a resource; if it cannot, give the rule `safe = true`"
                doubt = doubt or ("the rule says `safe = false`" if "safe" in table else unvouched)
            usual = (
                "Nothing to apply." if key == "rename" else "The next apply makes any change that follows."
            )
            found = f"The code sets {name}." if key == "remove" else str(action)
            row = Row(
                types=types,
                sources=self._strings(source, "source", '"Azure/aks/*"') if "source" in table else (),
                when=[test for test, _ in tests],
                versions=self._versions(table, "versions"),
                options=self._chosen(table, options),
                rewrite=action,
                problem=problem.replace("{paths}", name) or f"{summary.rstrip('.')}. {found}".lstrip(". "),
                effect=effect.replace("{paths}", name) or usual,
                doubt=doubt,
                subject=f"{subject} {key} {name}".strip(),
            )
            verb = {"rename": "Renames", "remove": "Removes", "add-block": "Adds", "ensure": "Sets"}[key]
            yield row, _ActionText({}, [], "", f"{verb} {name} on {listed(types)}{where}.", usual)

    def _action_key(self, table: TomlTable) -> str:
        known = (*_ACTIONS, *_REWRITES)
        keys = [key for key in known if key in table]
        if len(keys) != 1:
            self._fail(f"needs either {' or '.join(known)}, and only one of them.")
        return keys[0]

    def _chosen(self, table: TomlTable, options: Mapping[str, Option]) -> TomlTable:
        chosen = self._table(table.get("option", {}), "option", None, '{ strategy = "ignore" }')
        for name, choice in chosen.items():
            if name not in options or choice not in options[name].choices:
                self._fail(f"option: the rule's options have no {name} with the choice {choice}.")
        return chosen

    def _action(self, table: TomlTable, types: Sequence[str]) -> _ActionText:
        key = self._action_key(table)
        if key != "ignore" and (stray := [each for each in _IGNORE_KEYS if each in table]):
            self._fail(f"{stray[0]} goes only with ignore.")
        return _ACTIONS[key](self, table, types)

    def _check_shapes(self, types: Sequence[str], paths: Sequence[AttributePath], key: str) -> None:
        for path in paths:
            if flaw := path_flaw(self.knowledge, types, path):
                self._fail(f"{key}: {flaw}")

    def _ignore(self, table: TomlTable, types: Sequence[str]) -> _ActionText:
        paths = [self._path(text, "ignore") for text in self._strings(table, "ignore", "'tags[\"Owner\"]'")]
        self._check_shapes(types, paths, "ignore")
        codes = list(map(format_path, paths))
        if not isinstance(live := self._data(table.get("state-live", []), "state-live"), list):
            self._fail("state-live must be a list of values.")
        if self._flag(table, "narrow") and not self._flag(table, "needs-plan"):
            self._fail("narrow takes its paths from a plan, so it needs `needs-plan = true`.")
        flags = {
            key.replace("-", "_"): self._flag(table, key) for key in ("only-unset", "narrow", "harmless")
        }
        return _ActionText(
            {"ignore": codes, "state_live": live, "effect": "Changes of {paths} will be ignored.", **flags},
            paths,
            "the block does not ignore {paths}",
            f"Ignores {listed(codes)}",
            "A plan no longer shows changes of those paths, whoever makes them.",
            f"+  lifecycle {{\n+    ignore_changes = [{', '.join(codes)}]\n+  }}",
        )

    def _ensure(self, table: TomlTable, types: Sequence[str]) -> _ActionText:
        example = '{ path = "min_tls_version", value = "TLS1_2" }'
        own = self._table(table["ensure"], "ensure", ("path", "value", "item"), example)
        if ("value" in own) == ("item" in own):
            self._fail("ensure needs a path and either value or item, and not both.")
        path, key = self._path(own.get("path"), "ensure.path"), "item" if "item" in own else "value"
        if isinstance(path[-1], int):
            self._fail(
                "ensure.path must end in an argument or a map's key. For a list, name it and give an item."
            )
        goal = EnsureValue(
            path, self._data(own[key], f"ensure.{key}"), key == "item", self._flag(table, "safe")
        )
        self._check_shapes(types, [path], "ensure")
        for type_ in types:
            if (member := self.knowledge.member(type_, path)) and member.is_block:
                self._fail(f"ensure: {path[-1]} is a block on {type_}, so name an argument in it.")
        return _ActionText(
            {"action": goal},
            [path],
            f"the code does not ensure that {goal}",
            f"Ensures that {goal}",
            "The next apply makes the change.",
            # A list can hold many items, but an argument has one value: there the first row wins.
            subject=str(goal) if goal.is_item else format_path(path),
        )

    def _state(self, table: TomlTable, types: Sequence[str]) -> _ActionText:
        example = '{ path = "oidc_issuer_enabled" }'
        own = self._table(table["state"], "state", ("path", "arguments", "optional"), example)
        path = self._path(own.get("path"), "state.path")
        self._check_shapes(types, [path], "state")
        is_whole_block = isinstance(path[-1], int)
        members = (self.knowledge.member(type_, path) for type_ in types)
        if not is_whole_block and any(member and member.is_block for member in members):
            self._fail(f"state: {path[-1]} is a block, so write {format_path(path)}[0].")
        arguments = self._strings(own, "arguments", '"name"') if "arguments" in own else ()
        name = format_path(path[:-1] if is_whole_block else path)
        return _ActionText(
            {"action": StateLive(path, tuple(arguments), self._flag(own, "optional")), "needs_plan": True},
            [path],
            f"the plan takes away {name}, which is live",
            f"Writes the live value of {name}",
            "Nothing to apply.",
            subject=name,
        )

    def _report(self, table: TomlTable, types: Sequence[str]) -> _ActionText:
        if table["report"] is not True or not self._string(table, "problem"):
            self._fail("report must be true, and needs a problem that says what to do.")
        if "symptom" in table or self._flag(table, "needs-plan"):
            self._fail("report has no paths whose changes a plan could show. Use a `live` test in when.")
        return _ActionText({}, [], "", "Reports a problem", "There is no fix.", subject=table["problem"])


_ACTIONS: Mapping[str, Callable[[RuleReader, TomlTable, Sequence[str]], _ActionText]] = {
    "ignore": RuleReader._ignore,
    "ensure": RuleReader._ensure,
    "state": RuleReader._state,
    "report": RuleReader._report,
}
