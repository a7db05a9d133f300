import pytest

from codemod.syntax import Key, format_path, is_identifier, parse_expression, parse_path, static_path, to_hcl
from codemod.syntax.formatting import display_width


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (("os_disk", 0, "x"), "os_disk[0].x"),
        (("tags", "a b"), 'tags["a b"]'),
        (("tags", Key("env")), 'tags["env"]'),
        (("tags", '${"}'), 'tags["$${\\"}"]'),
        ((0, "a"), "[0].a"),
    ],
)
def test_paths_are_written_and_read_back(path, text):
    assert format_path(path) == text
    assert parse_path(text) == path
    assert format_path(parse_path(text)) == text


@pytest.mark.parametrize("text", ["", "a.", "a[b]", "a[*].b", "a + b", '"a"'])
def test_what_is_no_path(text):
    with pytest.raises(ValueError, match="not an attribute path"):
        parse_path(text)


@pytest.mark.parametrize("code", ["d[0].t", "d.0.t", "d[00].t", 'd[0]["t"]', "d /**/ [ 0 ] . t", '"d[0].t"'])
def test_spellings_of_one_ignored_path(code):
    assert static_path(parse_expression(code)) == ("d", 0, "t")


@pytest.mark.parametrize(
    "code",
    ['"d.0.t"', '"*"', '""', '"${x}"', "(d)", "d[*].t", "d.*.t", "d[i]", "f(d)", "a ? b : c", "1", "d[-1]"],
)
def test_items_that_terraform_rejects(code):
    assert static_path(parse_expression(code)) is None


def test_a_quoted_index_is_not_a_number():
    assert static_path(parse_expression('d["0"]')) == ("d", "0")


def test_identifiers():
    assert all(map(is_identifier, ["a", "_", "a-1", "größe"]))
    assert not any(map(is_identifier, ["", "-a", "1a", "a b", "a.b", "a\n"]))


def test_values_are_laid_out_as_fmt_would():
    value = {"a": [1, 1e-7, None], "for": True, "nested": [{"b/c": "${x}\n"}], "longest": {}, "z": 2.0}
    assert to_hcl(value).splitlines() == [
        "{",
        "  a     = [1, 0.0000001, null]",
        '  "for" = true',
        "  nested = [",
        "    {",
        '      "b/c" = "$${x}\\n"',
        "    },",
        "  ]",
        "  longest = {}",
        "  z       = 2",
        "}",
    ]


@pytest.mark.parametrize("value", [float("nan"), float("inf"), "\ud800"])
def test_what_hcl_cannot_hold_is_refused(value):
    with pytest.raises(ValueError, match="cannot be written in HCL"):
        to_hcl(value)


@pytest.mark.parametrize("text", ["名", "e\u0301", "👍🏽", "👩\u200d💻", "🇫🇷", "\u1112\u1161\u11ab", "\r\n"])
def test_width_counts_grapheme_clusters(text):
    assert display_width(text) == 1
