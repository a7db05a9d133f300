import pytest

from codemod.syntax import Document
from codemod.terraform.analysis.comparison import Comparison
from codemod.terraform.analysis.equality import Equality
from tests.support.workspaces import workspace_of

CODE = """
variable "on" { type = bool }
variable "cidr" { type = string }
variable "untyped" {}
variable "tags" { type = map(string) }
locals {
  a = { one = { cidr = CIDR }, two = { cidr = CIDR } }
  use = USE
}
"""
UNIFYING = [
    "true ? local.a : {}",
    "false ? local.a : {}",
    "var.on ? local.a : {}",
    "length(tomap(local.a))",
    "tolist(values(local.a))[0].cidr",
    "toset(values(local.a))",
    "distinct(values(local.a))",
    "setunion(values(local.a), [])",
    "coalesce(local.a, {})",
    "keys({ x = tomap(local.a) })",
    "tomap(merge(var.untyped, local.a))",
    "lookup(tomap({ x = local.a.two }), var.cidr, local.a.one) == tomap(local.a.one)",
]


def compared(tmp_path, use, cidr, entry):
    code = CODE.replace("USE", use).replace("CIDR", cidr)
    before = workspace_of(tmp_path, {"main.tf": code})
    [path] = before.project.modules[before.scopes[0].module.folder]
    edited = code.replace("one = { ", f"one = {{ {entry}, ")
    return Comparison(before, before.with_files({path: Document(path, edited.encode())}), [path])


@pytest.mark.parametrize("cidr", ['"10.0.0.0/24"', "var.cidr", "cidrsubnet(var.cidr, 8, 1)"])
@pytest.mark.parametrize("use", UNIFYING)
def test_a_key_of_another_type_fails(tmp_path, use, cidr):
    [failure] = compared(tmp_path, use, cidr, 'endpoints = ["a"]').failures
    assert (failure.name, failure.is_certain) == ("local.use", True)


@pytest.mark.parametrize("use", UNIFYING)
def test_a_key_that_converts_does_not(tmp_path, use):
    comparison = compared(tmp_path, use, "var.cidr", "size = 1")
    assert (comparison.failures, comparison.doubts) == ([], [])


@pytest.mark.parametrize("use", UNIFYING[:4])
def test_a_key_beside_a_value_of_unknown_type_is_in_doubt(tmp_path, use):
    comparison = compared(tmp_path, use, "var.untyped", 'endpoints = ["a"]')
    assert (comparison.failures, comparison.doubts) == ([], ["local.a"])


@pytest.mark.parametrize(
    "use",
    [
        "var.tags[local.k]",
        "lookup(var.tags, local.k, null)",
        'lookup(var.tags, "x", local.k)',
        "try(var.untyped.x, local.k)",
        "coalesce(var.cidr, local.k)",
        "merge(var.tags, { (local.k) = 1 })",
        "merge({ x = local.k }, var.tags)",
        "[for x in var.tags : local.k]",
        "{ for k, x in var.tags : local.k => x... }",
        "[for x in var.tags : x if x == local.k]",
        '[for x in ["p", "q"] : local.k if var.on]',
        "var.on ? local.k : null",
        "var.untyped[*][local.k]",
        "concat(var.untyped, [local.k])",
        "flatten([var.untyped, local.k])",
        "compact([var.cidr, local.k])",
        "element(var.untyped, length(local.k))",
        "values(merge(var.tags, { x = local.k }))",
        "keys(merge(var.tags, { (local.k) = 1 }))",
        "zipmap(var.untyped, [local.k])",
        "one(var.untyped)[local.k]",
        "templatefile(var.cidr, { x = local.k })",
        '"${var.cidr}${local.k}"',
        '{ for x in var.tags : x => { a = var.cidr, bb = "z" }[local.k] }["x"]',
    ],
)
def test_an_unknown_value_differs_when_any_of_its_inputs_does(tmp_path, use):
    def value(folder, k):
        code = CODE.replace("USE", f'{use}\n  k = "{k}"').replace("CIDR", "1")
        (tmp_path / folder).mkdir()
        return workspace_of(tmp_path / folder, {"main.tf": code}).scopes[0].resolve(["local", "use"])[0]

    first, same, other = value("first", "a"), value("same", "a"), value("other", "bb")
    assert not first.known and not first.failed
    assert Equality().same(first, same)
    assert not Equality().same(first, other)
