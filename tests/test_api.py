"""The public names, their reference, and who may import what."""

import ast
from pathlib import Path

import codemod
import codemod.adopt
import codemod.api
import codemod.rules
import codemod.rules.ids
import codemod.rules.rows.blocks
import codemod.rules.successors
from codemod.testing import compare_with_file
from scripts.api_reference import definition, description, render

REPOSITORY = Path(__file__).parent.parent
# Those of the first release's manual.
RELEASED = """
    Context Documentation Finding Fix Harm IgnoreRule InsertBlock Knowledge Link Model Option Plugin
    Refusal Row Safety SetAttribute Transform conditions ignore left_out serving state_live symptoms
    Document ParseError Site Visitor parse quote render syntax to_hcl walk
"""


def test_the_released_names_are_offered():
    assert set(RELEASED.split()) <= set(codemod.__all__)


def test_the_reference_is_current(update_golden):
    compare_with_file(render().encode(), REPOSITORY / "docs" / "api.md", update=update_golden)


def test_every_public_name_is_described():
    assert [name for name in codemod.__all__ if not description(*definition(codemod.api, name))] == []


def test_every_listed_name_exists():
    assert [name for name in codemod.__all__ if not hasattr(codemod, name)] == []


def test_built_in_rules_import_only_the_api_and_the_helpers():
    packages = (
        codemod,
        codemod.rules,
        codemod.rules.rows.blocks,
        codemod.adopt,
        codemod.rules.ids,
        codemod.rules.successors,
    )
    offered = {package.__name__: getattr(package, "__all__", dir(package)) for package in packages}
    others = [
        f"{path.name}: {node.module}.{alias.name}"
        for path in (REPOSITORY / "transforms").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "codemod"
        for alias in node.names
        if alias.name not in offered.get(node.module, ())
    ]
    assert others == []
