"""A plan with parts missing yields no guess."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from codemod.plan import Hidden, PlanError
from codemod.plan.credentials import looks_secret, names_secret
from tests.plan.plans import json_values, read, resource_text, saved, text_values, values

UNREADABLE = Hidden.UNREADABLE
SUMMARY = "Plan: 0 to add, 1 to change, 0 to destroy.\n"
SHAPES = resource_text("""
    ~ count  = 120 -> 1500.25
      level  = 1234
    ~ name   = "a \\"b\\"" -> "c" # forces replacement
    ~ labels = {
        - "a" = "b"
      } # forces replacement -> (known after apply)
    ~ script = <<-EOT
          one
        - two
        + three
      EOT
    ~ zones  = [
        - 10,
        - 20,
      ] -> (known after apply)

    ~ pool {
        ~ size = 30 -> 100

        - kubelet {
            - limit = 25 -> null
            - names = [
                - "a",
                - "b",
              ] -> null
          }
      }
""")


def facts(text):
    return [
        (resource.address, change.path, change.live, change.planned)
        for resource in read(text).resources
        for change in resource.changes
        if change.live is not UNREADABLE and change.planned is not UNREADABLE
    ]


@pytest.mark.parametrize(
    "text",
    [SHAPES, saved("dashboard-2.20.0"), saved("subnet-4.74.0", "plan.color.txt")],
    ids=["shapes", "dashboard", "coloured"],
)
def test_no_cut_gives_a_wrong_value(text):
    true, readable = facts(text), 0
    for end in range(text.rindex("}")):
        try:
            found = facts(text[:end])
        except PlanError:
            continue
        assert [fact for fact in found if fact not in true] == [], text[:end]
        assert not read(text[:end]).complete
        readable += bool(found)
    assert readable


def opens_entry(line):
    return line.startswith("      ~")


def test_no_marked_omission_gives_a_wrong_value():
    lines, true = SHAPES.splitlines(keepends=True), facts(SHAPES)
    for start in range(2, len(lines)):
        for end in range(start + 1, len(lines)):
            # An omission from within one entry into another is as misleading to a person.
            if (
                not opens_entry(lines[start])
                and not opens_entry(lines[end])
                and any(map(opens_entry, lines[start:end]))
            ):
                continue
            text = "".join([*lines[:start], "[...]\n", *lines[end:]])
            assert [fact for fact in facts(text) if fact not in true] == [], text


def test_a_number_at_the_very_end_may_have_gone_on():
    text = resource_text("  level = 12\n~ a = 1 -> 20")
    assert values(text[: text.index("20") + 1]) == [(("a",), UNREADABLE, UNREADABLE)]
    assert values(text[: text.index("20") + 3]) == [(("a",), 1, 20)]
    assert read(text[: text.index("12") + 1]).resources[0].live == {"level": UNREADABLE}


@pytest.mark.parametrize("elision", ["[...]", "...", "…", "# ...", "<snip>", "[..CUT..]", "and so on"])
def test_elisions_lose_only_what_they_touch(elision):
    body = f"""
          {elision}
        ~ a = [
            - "x",
              {elision}
          ]
        ~ b {{
              {elision}
            ~ size = 1 -> 2
          }}
        - c {{
            - d = {{
                  {elision}
              }} -> null
          }}
        ~ e = [
            - {{
                - f = 1
                  {elision}
              }},
          ]
    """
    assert text_values(body) == [
        (("a",), UNREADABLE, UNREADABLE),
        (("b", 0, "size"), 1, 2),
        (("c", 0), UNREADABLE, None),
        (("e",), [UNREADABLE], []),
    ]
    assert not read(resource_text(body) + SUMMARY).complete


def test_lines_whose_block_was_left_out_are_not_credited_to_the_resource():
    assert text_values("    ~ size = 1 -> 2\n  }\n~ a = 1 -> 2") == [(("a",), 1, 2)]


def test_a_lost_first_indent_and_a_lost_end():
    text = resource_text("- profile {\n    - on = false -> null\n  }").lstrip().removesuffix("    }\n\n")
    prose = 'I expected no change. My code:\n\nresource "azurerm_x" "main" {\n  pool {\n        on = 1\n'
    for excerpt in (text, text.rstrip(), text.replace("\n  ~", "\n~"), text + prose):
        assert values(excerpt) == [(("profile", 0), {"on": False}, None)]
        assert read(excerpt).resources[0].live == {"profile": [{"on": False}]}


def test_a_wrapped_line_is_unreadable():
    assert text_values('~ a = "one" -> "tw\no"\n~ b = 1 -> 2') == [
        (("a",), UNREADABLE, UNREADABLE),
        (("b",), 1, 2),
    ]


@pytest.mark.parametrize(
    ("ending", "complete"),
    [
        (SUMMARY, True),
        (SUMMARY + SUMMARY, True),
        ("", False),
        (SUMMARY.replace("1 to", "2 to"), False),
        (SUMMARY + "│ Warning: Resource targeting is in effect\n", False),
    ],
)
def test_a_plan_is_complete_if_its_summary_adds_up(ending, complete):
    assert read(resource_text("~ a = 1 -> 2") + ending).complete is complete


def go_quote(text):
    def escape(character):
        if character in '"\\':
            return "\\" + character
        return character if character.isprintable() else f"\\U{ord(character):08x}"

    return '"' + "".join(map(escape, text)) + '"'


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufffd*"), max_size=30))
def test_any_string_survives(text):
    # Hypothesis also draws constants of the modules that are loaded, and "ey" makes the name "key".
    assume(not (names_secret("k" + text) or looks_secret(text)))
    expected = [(("tags", "k" + text), text, None)]
    assert (
        text_values(f"~ tags = {{\n    - {go_quote('k' + text)} = {go_quote(text)} -> null\n  }}") == expected
    )
    assert json_values({"tags": {"k" + text: text}}, {"tags": {}}) == expected
