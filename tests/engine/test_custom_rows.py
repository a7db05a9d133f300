"""What `[[custom-rules]]` shares with the built-in tables."""

import re
import tomllib
from pathlib import Path

import pytest

import transforms
from codemod import conditions, load_rule
from codemod.errors import UsageError
from codemod.rules.rows.loading import RuleReader
from codemod.testing import run_tfmend

ROOT = Path(__file__).parents[2]
HEAD = '[[custom-rules]]\nname = "mine"\nresources = ["acme_box"]\n'
ROW = "[[custom-rules.rows]]\n"
IGNORE = HEAD + 'ignore = ["size"]\n'
BOX = 'resource "acme_box" "main" {\n  size = 1\n}\n'
SCALER = 'resource "acme_scaler" "main" {\n  box_id = acme_box.main.id\n  on     = %s\n}\n'
PLAN = """Terraform will perform the following actions:

  # acme_box.main will be updated in-place
  ~ resource "acme_box" "main" {
      - colour = "red" -> null
        id     = "box"
      ~ size   = 3 -> 1
    }

Plan: 0 to add, 1 to change, 0 to destroy.
"""


def tiers(repo, *words):
    return [each["fix"] and each["fix"]["safety"] for each in repo.findings("--select", "mine", *words)]


@pytest.mark.parametrize(
    ("scaler", "expected"), [("", []), (SCALER % "true", ["safe"]), (SCALER % "false", [])]
)
def test_another_resource_decides(repo, scaler, expected):
    link = (
        'pointed-to-by = { resource = "acme_scaler", path = "box_id", when = { path = "on", equals = true } }'
    )
    repo.write({"tfmend.toml": IGNORE + link, "main.tf": BOX + scaler})

    assert tiers(repo) == expected


@pytest.mark.parametrize(
    "action", ['ignore = ["size"]', 'ensure = { path = "size", value = 2 }\nsafe = true']
)
@pytest.mark.parametrize(
    ("version", "expected"), [("1.5.0", ["safe"]), ("2.0.0", []), (">= 1.0", ["unsafe"])]
)
def test_versions_decide(repo, action, version, expected):
    pin = f'terraform {{\n  required_providers {{\n    acme = {{ version = "{version}" }}\n  }}\n}}\n'
    repo.write({"tfmend.toml": f'{HEAD}{action}\nversions = "< 2.0"', "main.tf": pin + BOX})

    assert tiers(repo) == expected


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ('symptom = "lowered"', 1),
        ('symptom = "raised"', 0),
        ('symptom = { any = ["raised", { of = "live", one-of = [3, 4] }] }', 1),
        ('symptom = ["lowered", { not = { of = "planned", equals = 1 } }]', 0),
        ('symptom = { of = "path", like = ["S*"] }', 1),
        ('intended = "lowered"', 0),
    ],
)
def test_a_plan_decides(repo, keys, count):
    repo.write({"tfmend.toml": f"{IGNORE}needs-plan = true\n{keys}", "main.tf": BOX, "plan.txt": PLAN})

    assert tiers(repo) == []
    assert len(tiers(repo, "--plan", "plan.txt")) == count


def test_a_live_value_is_stated(repo):
    rule = HEAD + 'state = { path = "colour" }\nexpected = true'
    repo.write({"tfmend.toml": rule, "main.tf": BOX, "plan.txt": PLAN})

    repo.run("fix", "--select", "mine", "--plan", "plan.txt")

    assert 'colour = "red"' in repo.read("main.tf")


def test_the_first_row_that_fits_wins_even_once_it_is_met(repo):
    rows = (
        f'{ROW}when = {{ path = "size", equals = 1 }}\nensure = {{ path = "colour", value = "red" }}\n'
        f'{ROW}ensure = {{ path = "colour", value = "blue" }}\n'
    )
    large = BOX.replace("main", "large").replace("1", "9")
    repo.write({"tfmend.toml": f"{HEAD}safe = true\n{rows}", "a.tf": BOX, "b.tf": large})

    assert repo.run("fix", "--select", "mine").exit_code == 0
    assert '"red"' in repo.read("a.tf")
    assert '"blue"' in repo.read("b.tf")
    assert tiers(repo) == []


def test_a_definition_that_two_rows_disagree_on_is_left(repo):
    rows = (
        f'{ROW}when = {{ path = "size", equals = 1 }}\nensure = {{ path = "colour", value = "red" }}\n'
        f'{ROW}ensure = {{ path = "colour", value = "blue" }}\n'
    )
    boxes = 'resource "acme_box" "main" {\n  count  = 2\n  size   = count.index\n  colour = "green"\n}\n'
    repo.write({"tfmend.toml": f"{HEAD}safe = true\n{rows}", "main.tf": boxes})

    assert set(tiers(repo)) == {None}


def test_rows_of_different_actions_all_apply(repo):
    rows = (
        f'{ROW}ignore = ["size"]\n'
        f'{ROW}ensure = {{ path = "colour", value = "red" }}\nsafe = true\n'
        f'{ROW}report = true\nproblem = "Boxes are retired."\n'
    )
    repo.write({"tfmend.toml": HEAD + rows, "main.tf": BOX})

    assert sorted(map(str, tiers(repo))) == ["None", "safe", "safe"]


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("rows = []", "rows must be a list"),
        (f'{ROW}{ROW}symptoms = "removed"', 'row 2: unknown key "symptoms". Did you mean "symptom"?'),
        ('symptom = "remove"', 'Did you mean "removed"?'),
        ("symptom = []", "symptom must be a table"),
        ('symptom = { of = "colour", equals = 1 }', "exactly one of like"),
        ('versions = "3.x"', "versions must be a constraint"),
        ('versions = "> 4, < 3"', "versions must be a constraint"),
        ('pointed-to-by = { resource = "acme_*", path = "id" }', "needs one resource type"),
        ('when = { function = "print" }', "tfmend.toml cannot name code"),
        ("when = { any = [] }", "one or more tests"),
        ('when = { path = "size", steady = false }', "can only be true"),
        ("narrow = true", "needs `needs-plan = true`"),
        ('option = { mode = "a" }', "options have no mode"),
        ('harm = "some"', "harm must be one of"),
        ("doc = { example = 1 }", "example must be a string"),
    ],
)
def test_a_bad_key_is_named(repo, keys, error):
    repo.write({"tfmend.toml": IGNORE + keys, "main.tf": BOX})

    result = repo.run("check")

    assert result.exit_code == 2
    assert error in result.stderr


def test_a_plug_in_s_file_names_only_the_functions_that_it_is_given(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(IGNORE.partition("\n")[2] + 'when = { function = "large" }', "utf-8")

    assert load_rule(path, large=conditions.is_set("size")).keywords == ("acme_box",)
    with pytest.raises(UsageError, match=r'mine\.toml: function: "large" was not given'):
        load_rule(path)


@pytest.mark.parametrize("path", sorted(ROOT.glob("transforms/*/*.toml")), ids=lambda path: path.stem)
def test_a_built_in_table_is_loaded_and_agrees_with_the_schemas(path):
    text = path.read_text("utf-8")
    functions = dict.fromkeys(re.findall(r'function = "(\w+)"', text), print)

    rule = RuleReader(path.name, transforms.plugin.knowledge, functions).rule(tomllib.loads(text))

    assert rule.name in [each.name for each in transforms.plugin.transforms]


def test_the_samples_of_the_reference_load(tmp_path):
    samples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/custom-rules.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "tfmend.toml").write_text("\n".join(samples), "utf-8")

    assert "vault-policies" in run_tfmend(tmp_path, "rules").text
