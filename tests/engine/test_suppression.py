import pytest

from tests.support.toy_rules import BARE, GROWN, RISKY, SMALL, VM

HEAD, TAIL = 'resource "demo_disk" "a" {', "\n  size = 1\n}\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "# tfmend: ignore[grow]\n" + SMALL,
        "\ufeff#tfmend:ignore[odd, grow] it is meant to be small\n" + SMALL,
        "// tfmend: ignore[grow]\n# and a word on the disk\n" + SMALL,
        "/* tfmend: ignore[grow] */\n" + SMALL,
        "/*\n\n  tfmend: ignore[grow]\n*/\n" + SMALL,
        "/* tfmend: ignore[grow] */ " + SMALL,
        "# tfmend: ignore\n" + SMALL,
        HEAD + " # tfmend: ignore[grow]" + TAIL,
        HEAD + "\n  # tfmend: ignore[grow]" + TAIL,
        HEAD + "\n  size = 1 # tfmend: ignore[grow]\n}\n",
        SMALL + "\n# tfmend: ignore-file[grow]",
    ],
)
def test_silences(repo, text, line_end):
    repo.write({"main.tf": text.replace("\n", line_end)})
    result = repo.run("check", "--strict")
    assert (result.exit_code, result.stdout) == (0, b"")
    assert "1 silenced" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "# tfmend: ignore[odd]\n" + SMALL,
        "# tfmend: ignore[grow]\n\n" + SMALL,
        "# tfmend: ignore[grow]\nlocals {}\n" + SMALL,
        "locals {} # tfmend: ignore[grow]\n" + SMALL,
        "# tfmend: ignored once\n" + SMALL,
        SMALL + "# tfmend: ignore[grow]\n",
        'locals {\n  a = "# tfmend: ignore-file[grow]"\n}\n' + SMALL,
        "locals {\n  a = <<E\n# tfmend: ignore-file[grow]\nE\n}\n" + SMALL,
        HEAD + '\n  name = "a" # tfmend: ignore[grow]' + TAIL,
    ],
)
def test_does_not_silence(repo, text):
    repo.write({"main.tf": text})
    assert [finding["rule"] for finding in repo.findings()] == ["grow"]


def test_a_comment_stays_with_its_block_while_other_fixes_move_it(repo):
    repo.write({"main.tf": SMALL + "# tfmend: ignore[speed]\n" + RISKY})
    repo.run("fix", "--unsafe-fixes")
    assert repo.read("main.tf") == GROWN + "# tfmend: ignore[speed]\n" + RISKY


@pytest.mark.parametrize("comment", ["# tfmend: ignore[attach]\n", "# tfmend: ignore-file[attach]\n\n"])
def test_a_comment_on_what_a_fix_would_edit_holds_the_fix_back(repo, comment):
    repo.write({"vm.tf": VM, "disk.tf": comment + BARE})
    (finding,) = repo.report(command="fix")["findings"]
    assert finding["fix"] is None and "the comment at disk.tf:1" in finding["message"]
    assert repo.read("vm.tf") == VM


def test_a_misspelt_rule_is_pointed_out(repo):
    repo.write({"main.tf": "# tfmend: ignore[groww]\n" + SMALL})
    assert (
        'main.tf:1: the comment names an unknown rule "groww". Did you mean "grow"?'
        in repo.run("check").stderr
    )
