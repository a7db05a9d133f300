import pytest

from codemod.engine import Overrides, load_settings
from codemod.errors import UsageError
from tests.support.toy_rules import GROWN, RISKY, SMALL


def rules(repo, *arguments):
    return sorted(finding["rule"] for finding in repo.findings(*arguments))


@pytest.mark.parametrize(
    ("config", "arguments", "expected"),
    [
        ("", [], ["grow", "speed"]),
        ('select = ["grow"]', [], ["grow"]),
        ('select = ["grow"]', ["--select", "speed"], ["speed"]),
        ('select = ["grow"]', ["--select", "all"], ["grow", "speed"]),
        ('ignore = ["grow"]', [], ["speed"]),
        ('ignore = ["grow"]', ["--ignore", "speed"], []),
        ('ignore = ["grow"]', ["--select", "grow"], ["grow"]),
        ("", ["--select", "odd, grow", "--select", "speed", "--ignore", "grow"], ["speed"]),
        ('[per-path-ignores]\n"app/**" = ["grow"]', ["app"], ["speed"]),
        ('[per-path-ignores]\n"app" = ["all"]', [], []),
        ('[per-path-ignores]\n"other" = ["grow"]', [], ["grow", "speed"]),
    ],
)
def test_selection(repo, config, arguments, expected):
    repo.write({"tfmend.toml": config, "app/main.tf": SMALL + RISKY})
    assert rules(repo, *arguments) == expected


@pytest.mark.parametrize(
    ("config", "arguments", "exit_code"),
    [
        ("", [], 0),
        ("", ["--select", "all"], 0),
        ("", ["--select", "speed"], 1),
        ('select = ["speed"]', [], 1),
        ("unsafe-fixes = true", [], 1),
        ("unsafe-fixes = true", ["--no-unsafe-fixes"], 0),
    ],
)
def test_a_rule_knows_that_it_was_named_and_the_tier_can_be_set(repo, config, arguments, exit_code):
    repo.write({"tfmend.toml": config, "main.tf": RISKY})
    assert repo.run("check", *arguments).exit_code == exit_code


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_rule_gets_its_setting_however_the_file_was_saved(repo, encoding):
    repo.write({"tfmend.toml": '# é\r\n[rules.grow]\r\nto = "3"\r\n'.encode(encoding), "main.tf": SMALL})
    repo.run("fix")
    assert repo.read("main.tf") == GROWN.replace("2", "3")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("selct = []", 'unknown key "selct". Did you mean "select"?'),
        ("path = 1", 'Did you mean "per-path-ignores"?'),
        ("unsafe_fixes = true", 'Did you mean "unsafe-fixes"?'),
        ('select = ["groww"]', 'Unknown rule "groww" in select. Did you mean "grow"?'),
        ('ignore = ["zzz"]', "`tfmend rules` lists"),
        ('select = "grow"', "select must be a list of strings"),
        ('unsafe-fixes = "yes"', "true or false"),
        ("azurerm-version = 3.63", "must be a string"),
        ('azurerm-version = "~> 3"', "must be a version"),
        ("[rules.groww]", 'Did you mean "grow"?'),
        ('[rules.grow]\ntoo = "3"', 'no setting "too". Did you mean "to"?'),
        ('[rules.grow]\nto = "4"', "must be one of 2, 3"),
        ("[rules.grow]\nto = 3", "must be a string"),
        ('[rules.odd]\nto = "3"', "It has no settings"),
        ("[rules]\ngrow = true", "written [rules.grow]"),
        ('per-path-ignores = ["a"]', "must be a table"),
        ('[per-path-ignores]\na = ["spede"]', 'Did you mean "speed"?'),
        ('[custom-rules]\nname = "a"', "[[custom-rules]]"),
        ('[var-files]\nnowhere = ["a.tfvars"]', "no such folder"),
        ('[var-files]\n"." = ["a.tfvars"]', '"a.tfvars" is neither'),
        ('[var-files]\n"." = "a.tfvars"', "must be a list"),
        ("\nselect = ?", "line 2"),
        ("<<<<<<< ours\n", "merge-conflict"),
        ("\n# é".encode("latin-1"), "line 2 is not valid UTF-8"),
        ("select = []".encode("utf-16")[:-1], "line 1 is not valid UTF-16"),
        ("a = " + "[" * 50_000, "nested too deeply"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_wrong_file_is_explained_and_nothing_runs(repo, config, message):
    repo.write({"tfmend.toml": config, "main.tf": SMALL})
    result = repo.run("fix")
    assert (result.exit_code, repo.read("main.tf")) == (2, SMALL)
    assert message in result.stderr


def test_the_nearest_file_counts_up_to_the_repository_root(repo):
    repo.write({"../tfmend.toml": "wrong", "a/tfmend.toml": 'ignore = ["grow"]', "a/b/main.tf": SMALL})
    repo.write({"c/main.tf": SMALL, "other.toml": ""})
    assert rules(repo, "a/b") == rules(repo, "a/b/main.tf") == []
    assert rules(repo, "c") == rules(repo, "a/b", "--config", "other.toml") == ["grow"]
    assert "a/tfmend.toml was not read: only a settings file at or above PATH" in repo.run("check").stderr
    assert "do not share one tfmend.toml" in repo.run("check", "a", "c").stderr
    assert "no such file" in repo.run("check", "--config", "missing.toml").stderr


def test_settings_that_are_too_large_or_no_file_are_refused_unread(tmp_path):
    with (tmp_path / "large.toml").open("wb") as file:
        file.truncate(16 * 2**20 + 1)
    with pytest.raises(UsageError, match=r"large\.toml: cannot be read: .*16 MiB"):
        load_settings([tmp_path], Overrides(config=tmp_path / "large.toml"))
    with pytest.raises(UsageError, match="cannot be read"):
        load_settings([tmp_path], Overrides(config=tmp_path))


def test_var_files_versions_and_custom_rules_reach_the_settings(repo):
    config = 'azurerm-version = "3.63.0"\n[var-files]\napp = ["a.tfvars", ["env/b.tfvars", "a.tfvars"]]\n'
    repo.write(
        {"tfmend.toml": config + '[[custom-rules]]\nname = "x"\n', "app/a.tfvars": "", "env/b.tfvars": ""}
    )
    root = repo.root.resolve()
    settings = load_settings([root])
    a, b = root / "app/a.tfvars", root / "env/b.tfvars"
    assert settings.root_var_files == {root / "app": ((a,), (b, a))}
    assert (settings.provider_versions, settings.custom_rules) == ({"azurerm": "3.63.0"}, ({"name": "x"},))
    assert load_settings([root], Overrides(azurerm_version="4.1")).provider_versions == {"azurerm": "4.1"}


def test_a_boundary_keeps_the_file_from_naming_what_lies_outside(repo):
    repo.write({"tfmend.toml": '[var-files]\n"." = ["../a.tfvars"]', "../a.tfvars": ""})
    assert load_settings([repo.root]).root_var_files
    with pytest.raises(UsageError, match="outside the repository"):
        load_settings([repo.root], Overrides(boundary=repo.root))
