import pytest

from codemod.engine import Finding, ReportedError
from codemod.report import View, printable
from codemod.report.text import render_error
from codemod.terraform import Step
from tests.support.toy_rules import ODD, RISKY, SMALL, Toy

REPORT = """\
speed: 1 finding, can replace a resource

  main.tf:7:1: demo_disk.risky
    7 | resource "demo_disk" "risky" {
    tier is wrong.
    Unsafe fix (held back) in main.tf
    Effect: tier becomes "fast".

grow: 1 finding, noise in every plan

  main.tf:4:1: demo_disk.a
    4 | resource "demo_disk" "a" {
    size is wrong.
         size  (main.tf:5)
    Safe fix in main.tf
    Effect: size becomes 2.

odd: 1 finding, a matter of policy

  main.tf:1:1: demo_disk.odd
    1 | resource "demo_disk" "odd" {
    It is odd. Even it out by hand.
    No automatic fix.
"""


def test_findings_are_grouped_by_rule_with_the_harmful_first(repo):
    repo.write({"main.tf": ODD + SMALL + RISKY})
    assert repo.run("check").text == REPORT
    assert repo.run("fix").text == REPORT.replace("Safe fix", "Safe fix (written)")


def test_statistics(repo):
    repo.write({"a/main.tf": ODD + SMALL + RISKY, "b/main.tf": SMALL})
    assert repo.run("check", "--statistics").text == (
        "findings   safe  unsafe  no fix  harm      rule\n"
        "       1      0       1       0  replaces  speed\n"
        "       2      2       0       0  noise     grow\n"
        "       1      0       0       1  policy    odd\n"
    )
    assert [row["safe"] for row in repo.report("--statistics")["statistics"]] == [0, 2, 0]


def test_text_from_a_file_drives_neither_a_terminal_nor_a_pipeline(repo):
    hostile = "\x1b[2J\x9b\r\u202e ##vso[task.complete] [bold]"
    repo.install(
        Toy("echo", lambda block, _: [Finding(block, hostile + "\n::error::x", chain=(Step(hostile, None),))])
    )
    repo.write({"main.tf": SMALL.replace("{", "{ # " + hostile), "bad/main.tf": f"demo_disk = = # {hostile}"})
    result = repo.run("check")
    shown = result.text + result.stderr
    assert shown.count("\\x1b[2J\\x9b\\x0d\\u202e") == shown.count("[bold]") == 4
    assert not any(part in shown for part in ("\x1b", "\x9b", "\r", "\u202e", "##vso[", "::error"))


def test_bytes_that_are_not_utf8_are_shown_as_escapes():
    assert printable(b"caf\xe9\t\xc3\xa9".decode("utf-8", "surrogateescape")) == "caf\\xe9\té"


@pytest.mark.parametrize(
    "text",
    [
        'resource "demo_disk" "a" { admin_password = "hunter2" }\n',
        'resource "demo_disk" "a" { # https://x.example/c?sv=1&sig=hunter2\n}\n',
        '# demo_disk\nssh_key = "hunter2\n',
        '# demo_disk\nclient_secret = "x" hunter2\n',
        '# demo_disk\nclient_secret "hunter2"\n',
    ],
)
def test_a_line_that_may_hold_a_credential_is_not_echoed(repo, text):
    repo.install(Toy("any", lambda block, _: [Finding(block, "Found.")]))
    repo.write({"main.tf": text})
    result = repo.run("check")
    assert "main.tf:" in result.text + result.stderr
    assert "hunter2" not in result.text + result.stderr


def test_a_long_line_is_cut_around_the_error(tmp_path):
    error = ReportedError("Wrong.", tmp_path / "a.tf", 1, 5001, "x" * 5000 + "!" + "y" * 5000)
    _, source, caret = render_error(error, View(tmp_path)).splitlines()
    assert len(source) < 200 and source[caret.index("^")] == "!"


def test_exactly_the_characters_that_drive_a_terminal_are_escaped():
    controls = {*range(0x20), *range(0x7F, 0xA0)} - {ord("\t")}
    marks = {*range(0x2028, 0x202F), *range(0x2066, 0x206A)}
    escaped = {code for code in range(0x10000) if printable(chr(code)) != chr(code)}
    assert escaped == controls | marks | set(range(0xD800, 0xE000))
