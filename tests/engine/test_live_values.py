import pytest

from codemod import AttributeChange, Context, Hidden, Key, Refusal, state_live
from codemod.edit import Transaction
from codemod.plan.model import Approximate
from codemod.rules import block_code
from codemod.rules.evidence import Evidence
from tests.support.workspaces import block, instances, resource, workspace_of

ROOT = 'provider "demo" {}\n'
RULE = 'resource "demo" "it" {\n  rule {\n    port = 1\n  }\n}\n'
DYNAMIC = """
resource "demo" "it" {
  dynamic "rule" {
    for_each = %s
    content {
      port = %s
    }
  }
}
"""


@pytest.fixture
def stated(tmp_path):
    """The text of main.tf once the first instance has the live value."""

    def state(text, path, live, planned=None, **details):
        workspace = workspace_of(tmp_path, {"main.tf": text, "provider.tf": ROOT})
        context = Context(workspace, Evidence(workspace), {})
        transaction = Transaction()
        change = AttributeChange(path, live, planned, **details)
        transaction.apply(state_live(context, instances(workspace)[0], change))
        return next((after.decode() for _, _, after in transaction.changes()), text)

    return state


@pytest.mark.parametrize(
    ("before", "path", "live", "after"),
    [
        ("1", ("size",), 2, "2"),
        ("2", ("size",), 2, "2"),
        ('"a"', ("size",), "${file(x)}", '"$${file(x)}"'),
        ('["a", "b"]', ("size",), ["b", "a"], '["b", "a"]'),
        ('["a", "b"]', ("size",), ["a", "c"], '["a", "c"]'),
        ('["a"]', ("size",), ["c", "a"], '["c", "a"]'),
        ('[lower("A")]', ("size",), ["a", "b"], '[lower("A"), "b"]'),
        ("{ a = 1 }", ("size", Key("b")), 2, "{ a = 1, b = 2 }"),
        ("{ a = 1, b = 2 }", ("size", Key("b")), None, "{ a = 1 }"),
    ],
)
def test_argument(stated, before, path, live, after):
    assert stated(resource(size=before), path, live) == resource(size=after)


def test_missing_argument_is_added_and_a_surplus_one_removed(stated):
    assert stated(resource(name_=1), ("sizes",), 2) == resource(name_=1, sizes=2)
    assert stated(resource(name_=1, sizes=2), ("sizes",), None, 2) == resource(name_=1)


def test_value_is_set_where_it_is_defined(stated):
    use = resource(size="local.size")
    assert stated(block("locals", size=1) + use, ("size",), 2) == block("locals", size=2) + use


def test_partial_list_keeps_the_hidden_items(stated):
    assert '["a", "c"]' in stated(resource(size='["a", "b"]'), ("size",), ["c"], ["b"], partial=True)


def test_blocks_are_added_and_removed(stated):
    assert stated(RULE, ("rule", 1), {"port": 2}).count("rule {") == 2
    assert "rule" not in stated(RULE, ("rule", 0), None, {"port": 1})


@pytest.mark.parametrize(
    ("default", "for_each", "port", "becomes"),
    [
        ("null", "var.rule[*]", "rule.value.port", "default = {\n    port = 2\n  }"),
        ("[]", "var.rule", "rule.value.port", "default = [\n    {\n      port = 2\n    },\n  ]"),
        ("false", "var.rule ? [1] : []", "2", "default = true"),
    ],
)
def test_dynamic_block_is_switched_on(stated, default, for_each, port, becomes):
    text = block("variable rule", default=default) + DYNAMIC % (for_each, port)
    assert becomes in stated(text, ("rule", 0), {"port": 2})


@pytest.mark.parametrize(
    ("text", "path", "live", "reason"),
    [
        (resource(size=1), ("size",), Hidden.SENSITIVE, "sensitive"),
        (resource(size=1), ("size",), Approximate("a\n"), "whitespace"),
        (resource(size="1 + 1"), ("size",), 3, "computed"),
        (resource(size='[lower("A")]'), ("size",), ["b", "a"], "references"),
        (resource(count=2), ("size",), 3, r"also used for demo\.it\[1\]"),
        (resource(count=2, size=1), ("size",), 3, r"also used by size of demo\.it\[1\]"),
        (resource(size=1), ("rule", 0, "port"), 3, "no rule block"),
        (resource(size=1), ("rule", 0), {"a b": 1}, "does not allow"),
        (DYNAMIC % ("[]", "2"), ("rule", 0), {"port": 2}, "no input"),
        (DYNAMIC % ("[1, 2]", "rule.value"), ("rule", 0, "size"), 2, "another value"),
        (
            block("variable on", default="false") + DYNAMIC % ("var.on ? [1] : []", "1 + 2"),
            ("rule", 0),
            {"port": 2},
            "computed",
        ),
    ],
)
def test_refusal(stated, text, path, live, reason):
    with pytest.raises(Refusal, match=reason):
        stated(text, path, live)


def test_a_guessed_position_among_several_blocks_is_refused(stated):
    with pytest.raises(Refusal, match="which rule block"):
        stated(DYNAMIC % ("[1, 2]", "rule.value"), ("rule", 1, "port"), 3, 2, exact_position=False)


def test_block_code_nests_and_aligns():
    code = block_code("rule", {"to": [{"port": 1}], "a": "x", "longer": []})
    assert code == 'rule {\n  a      = "x"\n  longer = []\n\n  to {\n    port = 1\n  }\n}'
