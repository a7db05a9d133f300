from pathlib import Path

import pytest

from codemod import syntax
from codemod.syntax import (
    ParseError,
    Visitor,
    comments,
    parse,
    parse_expression,
    render,
    tokens,
    trivia,
    walk,
)


def show(node):
    """An expression with its structure spelled out."""
    match node:
        case syntax.Binary():
            return f"({show(node.left)} {node.operator} {show(node.right)})"
        case syntax.Unary():
            return f"({node.operator}{show(node.operand)})"
        case syntax.Conditional():
            return f"if({show(node.condition)}, {show(node.when_true)}, {show(node.when_false)})"
        case syntax.GetAttr():
            return f"attr({show(node.target)}, {node.name})"
        case syntax.Index():
            return f"index({show(node.target)}, {show(node.key)})"
        case syntax.Splat():
            return f"splat({show(node.target)}, {', '.join(map(show, node.steps))})"
        case syntax.Parenthesized():
            return show(node.expression)
        case syntax.Node():
            return render(node).decode()
    return str(node)


@pytest.mark.parametrize(
    ("code", "structure"),
    [
        ("a || b && c == d < e + f * g", "(a || (b && (c == (d < (e + (f * g))))))"),
        ("a * b + c < d == e && f || g", "((((((a * b) + c) < d) == e) && f) || g)"),
        ("a - b - c % d / e", "((a - b) - ((c % d) / e))"),
        ("(a + b) * c", "((a + b) * c)"),
        ("!a.b == -c[0]", "((!attr(a, b)) == (-index(c, 0)))"),
        ("a || b ? c ? d : e : f ? g : h + i", "if((a || b), if(c, d, e), if(f, g, (h + i)))"),
        ("a.0.b", "attr(index(a, 0), b)"),
        ("a[*].b[0].c[*].d", "splat(a, b, 0, c, None, d)"),
        ("a.*.b.0[1].c", "attr(index(splat(a, b, 0), 1), c)"),
        ("a.*.b[*].for", "splat(splat(a, b), for)"),
    ],
)
def test_structure(code, structure):
    assert show(parse_expression(code)) == structure


@pytest.mark.parametrize(
    ("code", "value"), [("null", None), ("true", True), ("007", 7), ("1.50", 1.5), ("1e3", 1000), ("2.0", 2)]
)
def test_literals(code, value):
    literal = parse_expression(code)
    assert (literal.value, type(literal.value)) == (value, type(value))


def test_calls():
    call = parse_expression("provider :: p::f(a, b...)")
    assert (call.name, [each.name for each in call.arguments]) == ("provider::p::f", ["a", "b"])
    assert call.expands
    assert not parse_expression("f(a,)").expands


def test_object_keys():
    items = parse_expression('{ a = 1, "b/c" : 2\n 1.50 = 3, null = 4, (d) = 5, "${e}" = 6, f.g = 7, }').items
    assert [item.name for item in items] == ["a", "b/c", "1.5", "null", None, None, None]
    assert [item.value.value for item in items] == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("[for v in c : x]", "None v c None x None False"),
        ("[for k, if in c : if]", "k if c None if None False"),
        ("{for k, v in c : y => x... if z}", "k v c y x z True"),
    ],
)
def test_for(code, fields):
    loop = parse_expression(code)
    found = (
        loop.key_name,
        loop.value_name,
        loop.collection,
        loop.key,
        loop.value,
        loop.condition,
        loop.grouped,
    )
    assert " ".join(map(show, found)) == fields


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        ('""', []),
        (r'"a\n\"\\\u00e9\U0001F600 $${b} %%{c} $$${"', ['a\n"\\é😀 ${b} %{c} $${']),
        ('"a ${~ b ~} c"', ["a", "${~ b ~}", "c"]),
        ("<<E\n  a\\n\r\n  E", ["  a\\n\r\n"]),
        ("<<-E\n    a\n\n \n  b\n E", ["  a\n\n \nb\n"]),
        ("<<-E\n  a\n${b}\nE", ["  a\n", "${b}", "\n"]),
        ("<<-E\n  ${a}\n    b\nE", ["", "${a}", "\n  b\n"]),
        ("<<-E\n  ${a~}\n  b\nE", ["", "${a~}", "  b\n"]),
    ],
)
def test_template_parts_are_meanings(code, parts):
    template = parse_expression(code)
    assert [show(part) for part in template.parts] == parts
    assert template.is_heredoc == code.startswith("<<")
    assert template.literal == ("".join(parts) if len(parts) < 2 else None)


def test_directives_nest():
    (loop,) = parse_expression('"%{ for k, v in c }%{ if k }a%{ else }${v}%{ endif }%{ endfor }"').parts
    assert (loop.key_name, loop.value_name, loop.collection.name) == ("k", "v", "c")
    (choice,) = loop.parts
    assert (choice.condition.name, choice.then_parts) == ("k", ("a",))
    assert choice.else_parts[0].expression.name == "v"


@pytest.mark.parametrize("code", ["", "a b", "a\nb = 1", "a)", "a # b\n}"])
def test_parse_expression_takes_exactly_one(code):
    with pytest.raises(ParseError):
        parse_expression(code)


SOURCE = '# é\nresource t "\\u0041" { // one\n  a = [1, /* two */ 2,] # three\n\n  b {}\n  c {}\n}\n'


def test_bodies_and_spans():
    (block,) = parse(SOURCE.encode()).body.items
    assert (block.type, block.labels) == ("resource", ("t", "A"))
    assert [each.type for each in block.body.blocks()] == ["b", "c"]
    assert block.body.blocks("c") == block.body.items[2:]
    assert block.body.attributes == (block.body.attribute("a"),)
    assert block.body.attribute("b") is None
    for node in walk(block):
        assert render(node).decode() == SOURCE[node.start : node.end]


def test_nodes_own_their_punctuation_and_tokens_their_trivia():
    tree = parse(SOURCE.encode())
    (block,) = tree.body.items
    attribute = block.body.attribute("a")
    commas = attribute.value.elements[2:-1:2]
    marks = [block.opener, attribute.equals, attribute.value.opener, *commas, block.closer]
    assert "".join(SOURCE[mark.start : mark.end] for mark in marks) == "{=[,,}"
    assert [(each.kind, each.text) for each in trivia(next(tokens(tree)))] == [
        ("COMMENT", "# é"),
        ("NEWLINE", "\n"),
    ]
    assert [SOURCE[each.start : each.end] for each in comments(SOURCE)] == [
        "# é",
        "// one",
        "/* two */",
        "# three",
    ]
    assert [each.text for each in comments(attribute)] == ["/* two */"]
    assert comments('a = "# b"\nc = <<E\n// d\nE\n') == []


def test_nodes_are_immutable_and_compare_by_identity():
    tree = parse(SOURCE.encode())
    document = syntax.Document(Path("a.tf"), b"b {\n  a = { c = d.e }\n}\n")
    for node in (*walk(tree), *walk(document.item(document.outline[0]))):
        for name in ("start", "children", "value", "anything"):
            with pytest.raises(AttributeError):
                setattr(node, name, 0)
    assert tree != parse(SOURCE.encode())


def test_visitor():
    events = []

    class Recorder(Visitor):
        def visit_Block(self, node):
            events.append(f"<{node.type}")
            return node.type != "skip"

        def leave_Block(self, node):
            events.append(">")

        def visit_Variable(self, node):
            events.append(node.name)

    Recorder().visit(parse(b'a {\n  x = "${p}"\n  skip { y = q }\n  z = r\n}\n'))
    assert events == ["<a", "p", "<skip", ">", "r", ">"]
