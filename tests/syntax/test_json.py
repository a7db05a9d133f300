import json
from pathlib import Path

import pytest

from codemod.syntax import Call, Document, Object, ParseError, Site, Variable, static_path


def load(name, content):
    text = content if isinstance(content, str) else json.dumps(content)
    file = Document(Path(name), text.encode())
    return file, [file.item(entry) for entry in file.outline]


def test_variables_are_data_with_true_offsets():
    text = '{\r\n"//": "é",\r\n"a\\u0062": {"k": [-1, 2.5, null, "${x}\\ud83d\\ude00"]}}'
    file, (attribute,) = load("prod.tfvars.json", text)
    assert (file.is_json, file.editable, attribute.name) == (True, True, "ab")
    (item,) = attribute.value.items
    *constants, string = item.value.items
    assert (item.name, [each.value for each in constants], string.literal) == ("k", [-1, 2.5, None], "${x}😀")
    assert (Site(file, string).text, Site(file, string).line) == ('"${x}\\ud83d\\ude00"', 3)


def test_blocks_come_as_objects_or_arrays():
    file, blocks = load(
        "main.tf.json",
        {
            "//": "a comment",
            "resource": [{"t": {"a": {}, "b": [{}]}}, {"u": [{"c": {"//": "${"}}]}],
            "provider": {"azurerm": [{}, {"alias": "x"}]},
            "locals": {"lifecycle": {}},
            "output": None,
        },
    )
    assert not file.editable
    assert [(block.type, *block.labels, len(block.body.attributes)) for block in blocks] == [
        ("resource", "t", "a", 0),
        ("resource", "t", "b", 0),
        ("resource", "u", "c", 0),
        ("provider", "azurerm", 0),
        ("provider", "azurerm", 1),
        ("locals", 1),
    ]


def test_strings_are_templates_with_true_offsets():
    file, (block,) = load("a.tofu.json", {"locals": {"a": {"${k}": ['😀\n\\"${var.m["é"]} $${x}']}}})
    (item,) = block.body.attribute("a").value.items
    before, interpolation, after = item.value.items[0].parts
    assert (item.name, before, after) == (None, '😀\n\\"', " ${x}")
    assert Site(file, interpolation.expression).text == 'var.m[\\"\\u00e9\\"]'
    assert interpolation.expression.key.literal == "é"


def test_only_terraforms_own_names_are_special():
    resource = {
        "type": "SystemAssigned",
        "content": "text",
        "os_disk": {"size": 1},
        "provider": "azurerm.hub",
        "lifecycle": {"ignore_changes": ["os_disk[0].size", "*"]},
        "dynamic": {"rule": {"iterator": "it", "content": {"a": 1}}},
    }
    variable = {"type": "list(string)", "default": "${x}", "validation": [{"condition": "${true}"}]}
    terraform = {"required_providers": {"azurerm": {"version": "3.0"}}, "backend": {"azurerm": {}}}
    content = {"resource": {"t": {"n": resource}}, "variable": {"v": variable}, "terraform": terraform}
    resource, variable, terraform = (block.body for block in load("a.tf.json", content)[1])

    assert [resource.attribute(name).value.literal for name in ("type", "content")] == [
        "SystemAssigned",
        "text",
    ]
    assert isinstance(resource.attribute("os_disk").value, Object)
    assert static_path(resource.attribute("provider").value) == ("azurerm", "hub")
    lifecycle, dynamic = resource.blocks()
    ignored = lifecycle.body.attribute("ignore_changes").value.items
    assert [static_path(item) for item in ignored] == [("os_disk", 0, "size"), None]
    assert isinstance(dynamic.body.attribute("iterator").value, Variable)
    assert (dynamic.labels, len(dynamic.body.blocks("content"))) == (("rule",), 1)
    assert isinstance(variable.attribute("type").value, Call)
    assert variable.attribute("default").value.literal == "${x}"
    assert len(variable.blocks("validation")) == 1
    assert [(each.type, *each.labels) for each in terraform.blocks()] == [
        ("required_providers",),
        ("backend", "azurerm"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "column", "words"),
    [
        ("a.tfvars.json", "", 1, "expected a JSON value, found the end of the file"),
        ("a.tfvars.json", "[]", 1, "expected a JSON object"),
        ("a.tfvars.json", '{"a": 1,}', 9, "expected a key in double quotes"),
        ("a.tfvars.json", '{"a": 01}', 8, 'expected "," or "}"'),
        ("a.tfvars.json", '{"a": NaN}', 7, "expected a JSON value"),
        ("a.tfvars.json", '{"a": "\\x"}', 8, "valid JSON escape"),
        ("a.tfvars.json", '{"a": 1, "a": 2}', 10, "set twice"),
        ("a.tfvars.json", "{} {}", 4, "expected the end of the file"),
        ("a.tfvars.json", "{ // c\n}", 3, "JSON has no comments"),
        ("a.tfvars.json", "{\u201ca\u201d: 1}", 2, "curly quote"),
        ("a.tf.json", "\ufeff{}", 1, "byte order mark"),
        ("a.tf.json", "<<<<<<< HEAD\n{}", 1, "merge-conflict"),
        ("a.tf.json", '{"resource": {"t": 1}}', 20, "expected a JSON object"),
        ("a.tf.json", '{"locals": {"a": "${b"}}', 18, 'in this string, this "${" is never closed'),
        ("a.tf.json", '{"locals": {"a": "${b;}"}}', 18, "in this string, a semicolon"),
    ],
)
def test_errors(name, text, column, words):
    with pytest.raises(ParseError) as caught:
        load(name, text)
    assert (caught.value.path, caught.value.line, caught.value.column) == (Path(name), 1, column)
    assert words in caught.value.message
