"""Plans as shells, CI systems and pull-request bots pass them on."""

import re

import pytest

from codemod.plan import Hidden, PlanError
from tests.plan.plans import json_entry, json_text, read, resource_text, saved, values

CASCADE = "subnet-cascade-4.74.0"
PREFIXES = {
    "GitHub Actions": "2024-03-01T10:{m:02}:{s:02}.{n:07}Z ",
    "gh run view": "plan\tRun terraform plan\t2024-03-01T10:{m:02}:{s:02}.{n:07}Z ",
    "GitLab": "2024-03-01T10:{m:02}:{s:02}.{n:06}Z 01O ",
    "Jenkins": "[2024-03-01T10:{m:02}:{s:02}.{n:03}Z] ",
    "Jenkins, time only": "10:{m:02}:{s:02}  ",
    "time and a colon": "10:{m:02}:{s:02}: ",
    "Cloud Build": 'Step #4 - "terraform plan": ',
    "BuildKit": "#12 {n}.{s} ",
    "Compose": "terraform-1  | ",
    "old Terragrunt": "[/repo/live/aks] ",
    "new Terragrunt": "10:{m:02}:{s:02}.{n:03} STDOUT [aks] terraform: ",
    "logfmt": "time=2024-03-01T10:{m:02}:{s:02}+01:00 level=stdout prefix=aks tf-path=tofu msg=",
    "quotation": "> ",
    "line numbers": "{n:6}\t",
    "indented": "    ",
}


def prefixed(text, prefix):
    lines = enumerate(text.splitlines())
    return "".join(f"{prefix.format(n=n, m=n // 60, s=n % 60)}{line}".rstrip() + "\n" for n, line in lines)


def atlantis(text):
    moved = re.sub(r"(?m)^( +)([-+~] )", r"\2\1", text)
    return "Ran Plan for dir: `.`\n```diff\n" + re.sub("(?m)^~", "!", moved) + "```\n- Plan: 1 to add\n"


@pytest.mark.parametrize("name", ["plan.txt", "plan.color.txt"])
@pytest.mark.parametrize("prefix", PREFIXES.values(), ids=PREFIXES)
def test_a_prefix_on_each_line(prefix, name):
    assert read("Starting\n" + prefixed(saved(CASCADE, name), prefix)) == read(saved(CASCADE))


@pytest.mark.parametrize("name", ["plan.color.txt", "show.json"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(encoding, line_end, name):
    text = saved(CASCADE, name)
    assert read(text.replace("\n", line_end).encode(encoding)) == read(text)


@pytest.mark.parametrize("escape", ["␛", "←", "^[", "\ufffd", ""])
def test_colour_codes_that_lost_their_escape(escape):
    assert read(saved(CASCADE, "plan.color.txt").replace("\x1b", escape)) == read(saved(CASCADE))


@pytest.mark.parametrize(
    "change",
    [
        atlantis,
        lambda text: prefixed(atlantis(text), "> "),
        lambda text: f"Here it is:\n\n```hcl\n{text}```\n\nAny idea?",
        lambda text: re.sub(r"(?m)^ +", "", text),
        lambda text: text.replace(" must be ", "  must  be  ").replace(" ", "\xa0"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: "Output: " + text[text.index("# module") :],
        lambda text: text + text,
    ],
    ids=[
        "Atlantis",
        "quoted",
        "fence",
        "no indent",
        "no-break",
        "spaced",
        "trailing",
        "words first",
        "twice",
    ],
)
def test_pasted_forms(change):
    assert read(change(saved(CASCADE))) == read(saved(CASCADE))


PAGES = ["cp437", "cp850", "cp1252", "cp866", "cp852"]


def through_powershell(text, page, encoding="utf-16"):
    return text.replace("\n", "\r\n").encode().decode(page).encode(encoding)


@pytest.mark.parametrize("name", ["plan.txt", "plan.color.txt"])
@pytest.mark.parametrize("page", PAGES)
def test_garbled_rules_and_frames_do_no_harm(page, name):
    text = saved(CASCADE, name) + "─" * 70 + "\n╷\n│ Warning: old\n│ ├────\n╵\n"
    assert read(through_powershell(text, page)) == read(text)


@pytest.mark.parametrize("page", PAGES)
def test_an_error_in_a_garbled_frame_is_seen(page):
    with pytest.raises(PlanError, match="this plan failed"):
        read(through_powershell("─" * 70 + "\n╷\n│ Error: no\n╵\n", page))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
@pytest.mark.parametrize("page", PAGES)
def test_a_garbled_value_in_text_is_refused(page, encoding):
    text = resource_text('~ city = "Zürich" -> "Genève"') + "─" * 70 + "\n"
    line = text[: text.index("Zürich")].count("\n") + 1
    with pytest.raises(PlanError, match=f"plan:{line}: PowerShell garbled .*OutputEncoding"):
        read(through_powershell(text, page, encoding))


@pytest.mark.parametrize("page", PAGES)
def test_a_garbled_value_in_json_is_refused(page):
    text = json_text(json_entry({"city": "X"}, {"city": "b"})).replace("X", "Zürich")
    with pytest.raises(PlanError, match="PowerShell garbled"):
        read(through_powershell(text, page))


def test_sound_utf_16_is_left_alone():
    assert values(resource_text('~ city = "Zürich" -> "東京"').encode("utf-16"))[0][1:] == ("Zürich", "東京")


def test_only_the_value_with_bytes_of_another_encoding_is_lost():
    text = resource_text('~ city = "Zürich" -> "Bern"').encode("cp1252")
    assert values(text) == [(("city",), Hidden.UNREADABLE, "Bern")]


def interleaved(first, second):
    logs = (
        prefixed(text, f"10:00:{{s:02}}.1 STDOUT [app{n}] tofu: ") for n, text in enumerate((first, second))
    )
    return "".join(a + b for a, b in zip(*(log.splitlines(keepends=True) for log in logs), strict=True))


def test_interleaved_units_are_kept_apart():
    plan = read(interleaved(resource_text("~ size = 1 -> 2", "a"), resource_text("~ size = 3 -> 4", "b")))
    assert [(r.address.name, [c.live for c in r.changes]) for r in plan.resources] == [("a", [1]), ("b", [3])]


@pytest.mark.parametrize(("join", "line"), [(interleaved, 2), (str.__add__, 6)])
def test_one_address_planned_in_two_ways_is_refused(join, line):
    with pytest.raises(PlanError, match=rf"plan:{line}: azurerm_x.main is planned differently .* on line 1,"):
        read(join(resource_text("~ size = 1 -> 2"), resource_text("~ size = 3 -> 2")))


def test_an_elision_typed_into_a_prefixed_log_counts():
    log = prefixed(resource_text("- rule {\n    - a = 1 -> null\n  }"), "Step #1: ")
    assert values(log.replace("null\n", "null\n[...]\n")) == [(("rule", 0), Hidden.UNREADABLE, None)]


def test_json_within_a_wrappers_output():
    plan = saved(CASCADE, "show.json").strip()
    log = f'{{"tool": "setup"}}\n[command]terraform show -json\n{plan}\n::debug::stdout: {plan[:900]}%0A\n'
    assert read(log) == read(plan) == read(prefixed(plan, PREFIXES["GitHub Actions"]))


def test_one_json_plan_for_each_unit():
    log = "\n".join(json_text(json_entry({"a": 1}, {"a": 2}, f"azurerm_x.{name}")) for name in "ab")
    assert [resource.address.name for resource in read(log).resources] == ["a", "b"]


@pytest.mark.parametrize("prefix", ["", "| ", "12 ", "x: "])
@pytest.mark.parametrize("place", ["resource", "output"])
def test_a_plan_within_a_value_is_only_a_value(place, prefix):
    inner = resource_text("~ size = 1 -> 2", "inner") + json_text(json_entry({"a": 1}, {"a": 2}))
    heredoc = "~ note = <<-EOT\n" + prefixed(inner, "    + " + prefix) + "  EOT"
    if place == "resource":
        text = resource_text(heredoc)
    else:
        text = resource_text("~ a = 1 -> 2") + "Changes to Outputs:\n" + prefixed(heredoc, "  ")
    assert [resource.address.name for resource in read(text).resources] == ["main"]
