"""Evaluates as much Go as builds a schema: literals, calls, feature flags, assignments and simple loops.

Whatever else it meets is UNKNOWN. An environment variable counts as unset.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from scripts.provider.packages import Declaration, Packages

UNKNOWN: Any = type("Unknown", (), {"__repr__": lambda _: "UNKNOWN"})()
# Fields that hold behaviour. They are kept as Code.
_BEHAVIOUR = re.compile(
    r"\w*Func|(Create|Read|Update|Delete)(Context)?|CustomizeDiff|Importer|Timeouts|StateUpgraders|Set"
)
_CONSTANTS = {"true": True, "false": False, "nil": None}
_DEEPEST = 40


@dataclass(frozen=True)
class Code:
    text: str
    within: Declaration


class Struct(dict[Any, Any]):
    """A struct or a map."""

    package = type_name = ""


@dataclass
class _Function:
    node: Node
    within: Declaration
    names: dict[str, Any] = field(default_factory=dict)


class _Return(Exception):
    pass


class _Continue(Exception):
    pass


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _items(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


class Interpreter:
    def __init__(self, packages: Packages) -> None:
        self.packages = packages
        self._depth = 0

    def struct(self, package: str, type_name: str) -> Struct:
        made = Struct()
        made.package, made.type_name = package, type_name
        return made

    def call_method(self, receiver: Struct, name: str) -> Any:
        return self.call(self.member(receiver, name), [])

    def member(self, owner: Any, name: str) -> Any:
        if not isinstance(owner, Struct):
            return UNKNOWN
        if name in owner:
            return owner[name]
        if method := self.packages.find(owner.package, f"{owner.type_name}.{name}"):
            receiver = _items(method.node.child_by_field_name("receiver"))[0].child_by_field_name("name")
            return _Function(method.node, method, {_text(receiver): owner})
        declared = self.packages.find(owner.package, owner.type_name)
        if declared and (match := re.search(rf"^\t{name} +(\w+)$", declared.text, re.MULTILINE)):
            return False if match[1] == "bool" else self.struct(owner.package, match[1])
        return UNKNOWN

    def global_value(self, package: str, name: str) -> Any:
        declared = self.packages.find(package, name)
        if declared is None or declared.text.startswith("type"):
            return UNKNOWN
        if declared.text.startswith("func"):
            return _Function(declared.node, declared)
        frame = _Frame(self, declared, {})
        frame.declare(declared.node, only=name)
        return frame.names.get(name, UNKNOWN)

    def call(self, function: Any, arguments: list[Any]) -> Any:
        if not isinstance(function, _Function) or self._depth > _DEEPEST:
            return UNKNOWN
        names, rest = dict(function.names), iter(arguments)
        for parameter in _items(function.node.child_by_field_name("parameters")):
            for name in parameter.children_by_field_name("name"):
                is_variadic = parameter.type.startswith("variadic")
                names[_text(name)] = list(rest) if is_variadic else next(rest, UNKNOWN)
        self._depth += 1
        try:
            _Frame(self, function.within, names).run(function.node.child_by_field_name("body"))
        except _Return as returned:
            return returned.args[0]
        finally:
            self._depth -= 1
        return UNKNOWN


@dataclass
class _Frame:
    interpreter: Interpreter
    within: Declaration
    names: dict[str, Any]

    def run(self, node: Node | None) -> None:
        if node is None:
            return
        child = node.child_by_field_name
        match node.type:
            case "block" | "statement_list":
                for statement in _items(node):
                    self.run(statement)
            case "return_statement":
                values = _items(next(iter(_items(node)), None))
                raise _Return(self.value(values[0]) if values else UNKNOWN)
            case "continue_statement":
                raise _Continue
            case "short_var_declaration" | "assignment_statement":
                for target, source in zip(_items(child("left")), _items(child("right")), strict=False):
                    self._assign(target, self.value(source))
            case "var_declaration" | "const_declaration":
                self.declare(node)
            case "expression_statement":
                self.value(_items(node)[0])
            case "if_statement":
                self.run(child("initializer"))
                self.run(child("consequence" if self.value(child("condition")) is True else "alternative"))
            case "for_statement" if (clause := _items(node)[0]).type == "range_clause":
                self._loop(clause, child("body"))

    def declare(self, node: Node, only: str = "") -> None:
        for spec in _items(node):
            if spec.type.endswith("_list"):
                self.declare(spec, only)
                continue
            values = iter(_items(spec.child_by_field_name("value")))
            for name in map(_text, spec.children_by_field_name("name")):
                value, is_list = next(values, None), _text(spec.child_by_field_name("type")).startswith("[]")
                if only in ("", name):
                    self.names[name] = [] if is_list and not value else self.value(value)

    def _loop(self, clause: Node, body: Node | None) -> None:
        over = self.value(clause.child_by_field_name("right"))
        pairs = over.items() if isinstance(over, dict) else enumerate(over) if isinstance(over, list) else ()
        for pair in list(pairs):
            self.names.update(zip(map(_text, _items(clause.child_by_field_name("left"))), pair, strict=False))
            try:
                self.run(body)
            except _Continue:
                continue

    def _assign(self, target: Node, value: Any) -> None:
        if target.type == "identifier":
            self.names[_text(target)] = value
        elif isinstance(owner := self.value(target.child_by_field_name("operand")), dict):
            name = target.child_by_field_name("field")
            owner[_text(name) if name else self.value(target.child_by_field_name("index"))] = value

    def value(self, node: Node | None) -> Any:
        if node is None:
            return UNKNOWN
        child = node.child_by_field_name
        match node.type:
            case "true" | "false" | "nil":
                return _CONSTANTS[node.type]
            case "interpreted_string_literal" | "raw_string_literal":
                return _text(node)[1:-1]
            case "int_literal":
                return int(_text(node)) if _text(node).isdigit() else UNKNOWN
            case "identifier":
                if (name := _text(node)) in self.names:
                    return self.names[name]
                return self.interpreter.global_value(self.within.package, name)
            case "literal_element" | "parenthesized_expression" | "variadic_argument":
                return self.value(_items(node)[0])
            case "type_assertion_expression":
                return self.value(child("operand"))
            case "unary_expression":
                operand, operator = self.value(child("operand")), _text(child("operator"))
                if operator == "!" and isinstance(operand, bool):
                    return not operand
                return operand if operator in "&*" else UNKNOWN
            case "binary_expression":
                return _operate(
                    _text(child("operator")), self.value(child("left")), self.value(child("right"))
                )
            case "composite_literal":
                return self._composite(_text(child("type")), child("body"))
            case "literal_value":
                return self._composite("", node)
            case "func_literal":
                return _Function(node, self.within, self.names)
            case "selector_expression":
                return self._select(child("operand"), _text(child("field")))
            case "index_expression":
                owner = self.value(child("operand"))
                return owner.get(self.value(child("index")), UNKNOWN) if isinstance(owner, dict) else UNKNOWN
            case "call_expression":
                return self._call(child("function"), _items(child("arguments")))
        return UNKNOWN

    def _select(self, operand: Node | None, name: str) -> Any:
        prefix = _text(operand)
        if prefix in self.names or prefix not in self.within.imports:
            return self.interpreter.member(self.value(operand), name)
        if prefix in ("pluginsdk", "schema") and name.startswith(("Type", "SchemaConfigMode")):
            return name
        return self.interpreter.global_value(self.within.imports[prefix], name)

    def _composite(self, type_name: str, body: Node | None) -> Any:
        if type_name.startswith("["):
            return [self.value(item) for item in _items(body)]
        prefix, _, name = type_name.rpartition(".")
        made = self.interpreter.struct(self.within.imports.get(prefix, self.within.package), name)
        for key, item in (_items(each) for each in _items(body) if each.type == "keyed_element"):
            if type_name.startswith("map["):
                made[self.value(key)] = self.value(item)
            elif _BEHAVIOUR.fullmatch(_text(key)):
                made[_text(key)] = Code(_text(item), self.within)
            else:
                made[_text(key)] = self.value(item)
        return made

    def _arguments(self, nodes: list[Node]) -> Iterator[Any]:
        for node in nodes:
            value = self.value(node)
            yield from value if node.type == "variadic_argument" and isinstance(value, list) else [value]

    def _call(self, function: Node | None, nodes: list[Node]) -> Any:
        match _text(function), list(self._arguments(nodes)):
            case "make", _:
                return [] if _text(nodes[0]).startswith("[") else Struct()
            case "append", [list(items), *more]:
                return [*items, *more]
            case "len", [list(sized) | dict(sized) | str(sized)]:
                return len(sized)
            case "delete", [dict(entries), str(key)]:
                return entries.pop(key, None)
            case "maps.Copy", [dict(entries), dict(others)]:
                return entries.update(others)
            case "string", [text]:
                return text
            case "os.Getenv", _:
                return ""
            case "strings.EqualFold", [str(left), str(right)]:
                return left.lower() == right.lower()
            case "fmt.Sprintf", [str(form), *parts] if all(isinstance(part, str) for part in parts):
                return form % tuple(parts) if form.count("%") == form.count("%s") == len(parts) else UNKNOWN
            case _, arguments:
                return self.interpreter.call(self.value(function), arguments)


def _operate(operator: str, left: Any, right: Any) -> Any:
    if operator == "&&" and (left is False or right is False):
        return False
    if operator == "||" and (left is True or right is True):
        return True
    if left is UNKNOWN or right is UNKNOWN:
        return UNKNOWN
    match operator:
        case "==" | "!=":
            return (left == right) == (operator == "==")
        case "&&" | "||":
            return right
        case "+" if isinstance(left, str) and isinstance(right, str):
            return left + right
        case ">" if isinstance(left, int) and isinstance(right, int):
            return left > right
    return UNKNOWN
