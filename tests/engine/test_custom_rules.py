import pytest

from codemod.engine import pool
from codemod.testing import run_tfmend

HEAD = '[[custom-rules]]\nname = "mine"\nresources = ["acme_*"]\n'
IGNORE = HEAD + 'ignore = ["size"]\n'
BOX = 'resource "acme_box" "main" {\n  size = 1\n}\n'


def test_it_is_listed_and_explained(repo):
    repo.write(
        {"tfmend.toml": IGNORE + 'summary = "Sizes drift."\nwhen = { path = "size", one-of = [1, 2] }'}
    )

    assert "Sizes drift." in repo.run("rules").text
    assert "Ignores size on acme_*, where size is 1 or 2." in repo.run("explain", "mine").text


def test_it_runs_by_default_and_can_be_left_out(repo):
    repo.write({"tfmend.toml": IGNORE, "main.tf": BOX})

    assert [finding["rule"] for finding in repo.findings()] == ["mine"]
    assert repo.findings("--ignore", "mine") == []
    assert 'Did you mean "mine"?' in repo.run("check", "--select", "mien").stderr


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_give_the_same_findings(repo, monkeypatch):
    monkeypatch.setattr(pool, "BYTES_PER_WORKER", 1)
    repo.write({"tfmend.toml": IGNORE} | {f"m{number}/main.tf": BOX for number in range(4)})

    findings = repo.findings("--select", "mine", "--jobs", "2")

    assert len(findings) == 4
    assert findings == repo.findings("--select", "mine", "--jobs", "1")


@pytest.mark.parametrize(
    ("extra", "size", "tier"),
    [
        ("", "1", "safe"),
        ("safe = false", "1", "unsafe"),
        ('when = { path = "size", equals = 1 }', '"1"', "safe"),
        ('when = { path = "size", equals = 1 }', "2", None),
        ('when = { path = "size", equals = 1 }', "data.acme_size.main.value", "unsafe"),
        ('when = { path = "size", not-equals = 1 }', "2", "safe"),
        ('when = { path = "size", not-equals = 1 }', "1", None),
        ('when = { path = "size", one-of = [1, 2] }', "data.acme_size.main.big ? 2 : 1", "safe"),
        ('when = { path = "size", set = false }', "1", None),
        ('when = { path = "colour", set = false }', "1", "safe"),
    ],
)
def test_conditions_and_tiers(repo, extra, size, tier):
    repo.write({"tfmend.toml": IGNORE + extra, "main.tf": BOX.replace("1", size)})

    assert [finding["fix"]["safety"] for finding in repo.findings("--select", "mine")] == (
        [tier] if tier else []
    )


@pytest.mark.parametrize(
    ("ensure", "written"),
    [
        ('path = "size", value = 2.5', "size = 2.5"),
        ('path = "labels", value = { "a b" = true }', '"a b" = true'),
        ('path = "zones", item = 3', "zones = [1, 3]"),
        ("""path = 'labels["x"]', value = "${var.y}" """, '"$${var.y}"'),
    ],
)
def test_values_are_written_as_data(repo, ensure, written):
    rule = HEAD.replace("*", "box") + f"ensure = {{ {ensure} }}\nsafe = true"
    repo.write({"tfmend.toml": rule, "main.tf": BOX.replace("}", "\n  zones = [1]\n}")})

    assert repo.run("fix").exit_code == 0
    assert written in repo.read("main.tf")
    assert repo.findings() == []


@pytest.mark.parametrize(
    "ensure", ['path = "disk", item = "a"', 'path = "disk", value = 1', 'path = "size", item = 1']
)
def test_a_value_of_another_shape_is_not_overwritten(repo, ensure):
    rule = HEAD + f"ensure = {{ {ensure} }}\nsafe = true"
    repo.write({"tfmend.toml": rule, "main.tf": BOX.replace("}", "  disk {}\n}")})

    assert [finding["fix"] for finding in repo.findings()] == [None]


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        (HEAD + 'ignores = ["a"]', 'unknown key "ignores". Did you mean "ignore"?'),
        (HEAD, "needs either ignore or ensure"),
        (IGNORE + 'ensure = { path = "a", value = 1 }', "needs either ignore or ensure"),
        (HEAD + 'ignore = "a"', "ignore must be a list"),
        (HEAD + "ignore = []", "ignore must be a list"),
        (HEAD + 'ignore = ["a]\\n}\\nresource x y {"]', "is not a path"),
        (HEAD + 'ignore = ["a[var.x]"]', "is not a path"),
        (HEAD + 'ignore = ["all"]', "does not start with an argument"),
        (
            HEAD + 'ignore = ["disk.size"]',
            'Did you mean disk[0].size, in a block, or disk["size"], in a map?',
        ),
        (
            HEAD + 'ensure = { path = "provisioner[0].command", value = "x" }',
            "does not start with an argument",
        ),
        (HEAD + 'ensure = { path = "count", value = 0 }', "does not start with an argument"),
        (HEAD + 'ensure = { path = "a", vaule = 1 }', 'in ensure. Did you mean "value"?'),
        (HEAD + 'ensure = { path = "a" }', "either value or item"),
        (HEAD + 'ensure = { path = "a[0]", value = 1 }', "must end in an argument"),
        (HEAD + "ensure = { value = 1 }", "ensure.path must be a string"),
        (HEAD + 'ensure = { path = "a", value = [2024-01-01] }', "Put it in quotes"),
        (HEAD + 'ensure = { path = "a", value = nan }', "Put it in quotes"),
        (HEAD + 'ensure = "a"', "ensure must be a table"),
        (IGNORE + 'when = "a == 1"', "when must be a table"),
        (IGNORE + 'when = { path = "a", equal = 1 }', 'Did you mean "equals"?'),
        (IGNORE + 'when = { path = "a" }', "exactly one of"),
        (IGNORE + 'when = { path = "a", one-of = 1 }', "when.one-of must be a list"),
        (IGNORE + 'when = { path = "a", set = "yes" }', "when.set must be true or false"),
        (IGNORE + 'safe = "true"', "safe must be true or false"),
        (IGNORE.replace("acme_*", "acme box"), "is not a resource type"),
        (IGNORE + IGNORE, "another rule has that name"),
    ],
)
def test_a_bad_rule_is_named(repo, rule, error):
    repo.write({"tfmend.toml": rule, "main.tf": BOX})

    result = repo.run("fix")

    assert result.exit_code == 2
    assert 'tfmend.toml: custom rule "mine": ' in result.stderr
    assert error in result.stderr
    assert repo.read("main.tf") == BOX


def test_a_rule_without_a_name_is_counted(repo):
    repo.write({"tfmend.toml": IGNORE + IGNORE.replace('name = "mine"\n', ""), "main.tf": BOX})

    assert "custom rule number 2: it needs a `name`" in repo.run("check").stderr


@pytest.mark.parametrize(
    ("action", "error"),
    [
        ('ignore = ["connection_string[0].value"]', "connection_string is a set on azurerm_linux_web_app"),
        ("""ignore = ['site_config["always_on"]']""", "so write site_config[0].always_on"),
        ('ensure = { path = "default_hostname", value = "a" }', "default_hostname is read-only"),
        ('ensure = { path = "identity", value = { type = "a" } }', "identity is a block"),
    ],
)
def test_a_path_that_the_provider_would_reject_is_an_error(tmp_path, action, error):
    rule = HEAD.replace("acme_*", "azurerm_linux_web_app") + action
    (tmp_path / "tfmend.toml").write_text(rule, encoding="utf-8")

    assert error in run_tfmend(tmp_path, "rules").stderr
