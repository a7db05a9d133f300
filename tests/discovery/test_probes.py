"""The patterns for the usual layouts must give what the outline gives."""

import random
import re
from itertools import product
from pathlib import Path

import pytest

from codemod.discovery import probes
from codemod.discovery.var_files import var_file_keys
from codemod.syntax import Document
from codemod.terraform.config.references import FILE_FUNCTIONS

HEADERS = ['variable "{}" {{', 'variable "{}" {{', "variable {} {{", '  variable  "{}"{{', 'output "{}" {{']
MEMBERS = [
    "default = 1",
    "default={}",
    "# default = 1",
    "/*\ndefault = 1\n*/",
    'description = <<E\ndefault = 1\nvariable "fake" {\nE',
    'sensitive = "default = 1"',
    "type = object({\n  default = string\n})",
    "nullable = (\n  default == 1\n)",
    'validation {\n    default = 1\n    variable "inner" {\n    }\n  }',
]
ASSIGNMENTS = [
    "{} = 1",
    '{}="x" # y = 1',
    "{} = [1, 2]",
    "{} = {{\n  inner = 1\n\n# z = 1\n}}",
    "{} = {{\ninner = 1\n}}",
    "{} = [\n  {{\n    inner = 1\n  }},\n]",
    "{} = <<E\nfake = 1\nE",
    "  {} = null",
    "// {} = 1",
    "/*\n{} = 1\n*/",
]


def saved(chance, parts):
    text = chance.choice(["", "", "\ufeff"]) + "\n".join(parts) + chance.choice(["", "\n"])
    return text.replace("\n", chance.choice(["\n", "\r\n"])).encode("utf-8")


def test_variables_and_their_defaults():
    chance = random.Random(0)
    for _ in range(500):
        blocks = []
        for name in "abc":
            members = [chance.choice(MEMBERS[:2]), *chance.sample(MEMBERS[2:], 2)]
            body = "".join(f"\n  {member}" for member in chance.sample(members, chance.randrange(3)))
            blocks.append(chance.choice(HEADERS).format(name) + body + "\n}")
        document = Document(Path("x.tf"), saved(chance, blocks))
        document.check()
        declared = {e.labels[0]: document.item(e) for e in document.outline if e.type == "variable"}
        assert probes.variable_names(document) == declared.keys()
        defaulted = {name for name, block in declared.items() if block.body.attribute("default")}
        assert probes.defaulted_variables(document, frozenset("abc")) == defaulted


@pytest.mark.parametrize("broken", ['variable "a" {\n  x = = 1\n}\n', 'variable "a" {\n'])
def test_a_broken_variable_is_not_taken_for_required(broken):
    assert probes.defaulted_variables(Document(Path("x.tf"), broken.encode()), frozenset("ab")) == {"a"}


def test_the_keys_of_var_files():
    chance = random.Random(0)
    for _ in range(500):
        data = saved(chance, [chance.choice(ASSIGNMENTS).format(name) for name in "abc"]) + b"\n"
        document = Document(Path("x.tfvars"), data)
        assert var_file_keys(document.path, data) == {entry.type for entry in document.outline}


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        ('{"a": {"c": 1}, "//": "note", "\\u0062": 1}', {"a", "b"}),
        ('{\n  "a": 1,\n  "b": [', {"a", "b"}),
        ('{"a": ' + "[" * 100_000, {"a"}),
        ("[1]", set()),
    ],
    ids=["valid", "cut short", "too deep", "no object"],
)
def test_the_keys_of_json_var_files(code, keys):
    assert var_file_keys(Path("x.tfvars.json"), code.encode("utf-8")) == keys


def test_the_calls_of_file_functions():
    plain = re.compile(rf"\b(?:{'|'.join(FILE_FUNCTIONS)})\s*[(/#]")
    names = [*FILE_FUNCTIONS, "profile", "files", "templatefileset", "filebase64sha"]
    for parts in product(
        ["", "x", "_", "core::", "${"], names, ["(", " (", "\n(", "/**/(", " = 1", "_x(", ""]
    ):
        text = "".join(parts)
        assert probes.may_read_a_file(text.encode()) == bool(plain.search(text)), text
