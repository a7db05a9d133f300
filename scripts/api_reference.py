"""Renders docs/api.md from the signatures, docstrings and comments of the public names."""

import ast
import inspect
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from types import ModuleType

import codemod.api

INTRODUCTION = """\
# Python API

<!-- Generated from the code by `make golden`. Do not edit. -->

Import these names from `codemod`. [Writing a rule](writing-rules.md) shows how they fit together.
The names keep working from release to release, and so do the members that the manual uses. Other members,
and the helpers in `codemod.rules`, may change in any release.
"""
SECTIONS = {
    "rules": "Rules and findings",
    "edit": "Edits",
    "terraform": "Modules, blocks and values",
    "plan": "Plans",
    "syntax": "Syntax",
}


@cache
def _source(module: ModuleType) -> tuple[list[str], ast.Module]:
    text = inspect.getsource(module)
    return text.splitlines(), ast.parse(text)


def _name(node: ast.stmt) -> str:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    return node.name if isinstance(node, ast.ClassDef | ast.FunctionDef) else ""


def definition(module: ModuleType, name: str) -> tuple[ModuleType, ast.stmt | None]:
    """Follows the imports to where a name is defined. A module has no statement."""
    if isinstance(value := getattr(module, name), ModuleType):
        return value, None
    for node in _source(module)[1].body:
        if _name(node) == name:
            return module, node
        if isinstance(node, ast.ImportFrom) and any(alias.name in (name, "*") for alias in node.names):
            return definition(sys.modules[node.module or ""], name)
    raise LookupError(f"{module.__name__} does not define {name}")


def description(module: ModuleType, node: ast.stmt | None) -> str:
    """Its docstring or, for a field or an alias, the comment above it."""
    if node is None:
        return inspect.getdoc(module) or ""
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        return ast.get_docstring(node) or ""
    above = (line.strip() for line in reversed(_source(module)[0][: node.lineno - 1]))
    comments = [line[1:].strip() for line in takewhile(lambda line: line.startswith("#"), above)]
    return " ".join(reversed(comments))


def _signature(node: ast.stmt) -> str:
    if not isinstance(node, ast.FunctionDef):
        return ast.unparse(node).removesuffix(" = auto()")
    result = ast.unparse(node.returns) if node.returns else "None"
    if any(ast.unparse(decorator).endswith("property") for decorator in node.decorator_list):
        return f"{node.name}: {result}"
    parameters = ast.unparse(node.args).removeprefix("self").removeprefix("cls").removeprefix(", ")
    return f"{node.name}({parameters}) -> {result}"


def _members(module: ModuleType, body: Iterable[ast.stmt]) -> Iterator[str]:
    for member in body:
        name = _name(member)
        if name and (not name.startswith("_") or name == "__getitem__"):
            text = " ".join(description(module, member).split())
            yield f"- `{_signature(member)}`" + (f": {text}" if text else "")


def _inherited(module: ModuleType, node: ast.ClassDef) -> Iterator[str]:
    for base in node.bases:
        if isinstance(base, ast.Name) and getattr(module, base.id, object).__module__.startswith("codemod"):
            home, parent = definition(module, base.id)
            if base.id in codemod.__all__:
                yield f"- All that [`{base.id}`](#{base.id.lower()}) has."
            elif isinstance(parent, ast.ClassDef):
                own = set(map(_name, node.body))
                yield from _members(home, (each for each in parent.body if _name(each) not in own))


def _entry(name: str, module: ModuleType, node: ast.stmt | None) -> Iterator[str]:
    yield f"### {name}"
    if node and not isinstance(node, ast.ClassDef):
        yield f"`{_signature(node)}`"
    yield description(module, node)
    if isinstance(node, ast.ClassDef):
        yield "\n".join((*_members(module, node.body), *_inherited(module, node)))
    elif node is None and name != "syntax":
        functions = (each for each in _source(module)[1].body if isinstance(each, ast.FunctionDef))
        yield "\n".join(_members(module, functions))


def render() -> str:
    found = {name: definition(codemod.api, name) for name in sorted(codemod.__all__, key=str.lower)}
    paragraphs = []
    for package, title in SECTIONS.items():
        paragraphs.append(f"## {title}")
        for name, (module, node) in found.items():
            if module.__name__.split(".")[1] == package:
                paragraphs += _entry(name, module, node)
    return INTRODUCTION + "\n" + "\n\n".join(filter(None, paragraphs)) + "\n"
