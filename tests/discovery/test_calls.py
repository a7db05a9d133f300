import shutil

import pytest

CALLS = {
    "usual": 'module "m" {\n  count  = 1\n  source = "../m"\n}\n',
    "one line": 'module m { source = "../m" }',
    "crlf and bom": '\ufeffmodule "m" {\r\n  source = "../m/"\r\n}\r\n',
    "windows": 'module "m" {\n  source = "..\\\\m"\n}\n',
    "double slash": 'module "m" {\n  source = "..//m"\n}\n',
    "after a map": 'module "m" {\n  x = {\n    source = "../other"\n  }\n  source = "../m"\n}\n',
    "comments": 'module "m" /* { */ {\n  source /**/ = "../m" # here\n}\n',
    "broken file": 'module "m" {\n  source = "../m"\n  x = [\n# source = "../other"\n',
    "parentheses": 'module "m" {\n  source = ("../m")\n}\n',
    "missing brace": 'module "m" source = "../m"\n}\n',
    "missing quote": 'module "m" {\n  source = "../m\n}\n',
    "hidden by a stray brace": 'locals {\n  x = {\n  module "m" {\n    source = "../m"\n  }\n}\n}\n',
    "utf-16": 'module "m" {\n  source = "../m"\n}\n'.encode("utf-16"),
}
NOT_CALLS = {
    "line comments": '# module "m" {\n#   source = "../m"\n# }\n',
    "block comment": '/*\nmodule "m" {\n  source = "../m"\n}\n*/\n',
    "heredoc": 'locals {\n  x = <<E\nmodule "m" {\n  source = "../m"\n}\nE\n}\n',
    "old source": 'module "m" {\n  # source = "../m"\n  source = "Azure/aks/azurerm"\n}\n',
    "other block": 'module "m" {\n  source = "a/b/c"\n}\nresource "a" "b" {\n  source = "../m"\n}\n',
    "computed": 'module "m" {\n  source = "../m${var.x}"\n}\n',
    "missing": 'module "m" {\n  source = "../missing"\n}\n',
    "nul": 'module "m" {\n  source = "../m\\u0000"\n}\n',
}


@pytest.mark.parametrize("case", CALLS)
def test_calls(repo, case):
    repo.write({"a/main.tf": CALLS[case], "m/main.tf": "", "other/main.tf": ""})
    assert repo.projects() == [["a", "m"], ["other"]]
    assert not repo.discover().errors


@pytest.mark.parametrize("case", NOT_CALLS)
def test_not_calls(repo, case):
    repo.write({"a/main.tf": NOT_CALLS[case], "m/main.tf": ""})
    assert repo.projects() == [["a"], ["m"]]


@pytest.mark.parametrize(
    "code", ['{"module": {"m": {"source": "../m"}}}', '{"module": {"m": {"source": "../m",']
)
def test_calls_in_json(repo, code):
    repo.write({"a/main.tf.json": code, "m/main.tf": ""})
    assert repo.projects() == [["a", "m"]]


@pytest.mark.parametrize(
    ("base", "override", "called"),
    [("../m", "../n", ["n"]), ("../m", "a/b/c", []), ("a/b/c", "../n", ["n"]), ("../m", None, ["m"])],
)
def test_an_override_replaces_the_source(repo, base, override, called):
    overriding = repo.call(override) if override else 'module "m" {\n  x = 1\n}\n'
    repo.write({"a/main.tf": repo.call(base), "a/a_override.tf": overriding, "m/x.tf": "", "n/x.tf": ""})
    assert repo.projects("a") == [["a", *called]]


def test_every_call_on_one_line_of_broken_json_counts(repo):
    code = '{"module": {"m": {"source": "../m"}, "n": {"source": "../n"}'
    repo.write({"a/main.tf.json": code, "m/main.tf": "", "n/main.tf": ""})
    assert repo.projects() == [["a", "m", "n"]]


def test_calls_name_real_folders_and_include_the_caller_itself(repo):
    calls = repo.call("./", "a") + repo.call("./link", "b") + repo.call("./link/../n", "c")
    repo.write({"a/main.tf": calls, "a/n/main.tf": "", "m/main.tf": "", "n/main.tf": ""})
    repo.link("a/link", "../m")
    (project,) = repo.discover("a").projects
    assert list(map(repo.name, project.calls[repo.path / "a"])) == ["a", "m", "a/n"]


def test_callers_are_sought_outside_path_and_in_excluded_folders(repo):
    repo.write(
        {"a/main.tf": repo.call("../m"), "old/main.tf": repo.call("../m"), "m/main.tf": "", "z/z.tf": ""}
    )
    assert repo.projects("m", exclude=["old"]) == [["a", "m", "old"]]
    assert repo.scope("m") == ["m/main.tf"]


def test_without_git_callers_are_sought_up_to_the_working_directory(repo, monkeypatch):
    shutil.rmtree(".git")
    repo.write({"a/main.tf": repo.call("../m"), "m/main.tf": ""})
    assert repo.projects("m") == [["a", "m"]]
    monkeypatch.chdir("a")
    assert repo.projects("../m") == [["m"]]


def test_called_modules_are_included_wherever_they_lie(repo):
    repo.write({"main.tf": repo.call("../far") + repo.call("./vendor", "v"), ".gitignore": "vendor"})
    repo.write({"../far/main.tf": repo.call("./deep"), "../far/deep/main.tf": "", "vendor/main.tf": ""})
    assert repo.projects() == [["../far", "../far/deep", ".", "vendor"]]
    assert repo.scope() == ["main.tf"]


MARKS = {
    "x.tf": 'terraform {\n  backend "azurerm" {}\n}\n',
    "cloud.tf": "terraform {\n  cloud {}\n}\n",
    "x.tf.json": '{"terraform": {"backend": {"local": {}}}}',
    ".terraform.lock.hcl": "",
    "terraform.tfvars": "",
    "env/dev.tfvars": "a = 1",
}


@pytest.mark.parametrize("mark", MARKS)
def test_marks_make_a_called_module_a_root_and_an_uncalled_one_no_library(repo, mark):
    for folder in ("called", "uncalled"):
        repo.write({f"{folder}/main.tf": 'variable "a" {}', f"{folder}/{mark}": MARKS[mark]})
    repo.write({"a/main.tf": repo.PROVIDER + repo.call("../called")})
    configs = repo.configs()
    assert [config.split(":")[0] for config in configs] == ["a", "called", "uncalled"]
    assert "[library]" not in "".join(configs)


def test_what_only_looks_like_a_mark(repo):
    code = 'terraform {\n  # backend "azurerm" {}\n}\n/*\nprovider "azurerm" {}\n*/\n'
    repo.write({"main.tf": code + 'resource "a" "b" {\n  provider = c\n  backend "x" {}\n}\n'})
    assert repo.configs() == [".: [library]"]


def test_a_module_used_only_by_examples_and_tests_is_a_library(repo):
    repo.write({"main.tf": 'variable "a" {}', "tests/t.tfvars": "a = 1"})
    repo.write({"examples/x/main.tf": repo.PROVIDER + repo.call("../..")})
    assert repo.configs() == [".: [library]", ".: tests/t.tfvars", "examples/x:"]


def test_a_module_within_an_example_is_no_library(repo):
    repo.write({"examples/x/main.tf": repo.PROVIDER + repo.call("./m"), "examples/x/m/main.tf": ""})
    assert repo.configs() == ["examples/x:"]


def test_a_cycle_gets_one_config(repo):
    repo.write(
        {"a/x.tf": "", "b/x.tf": repo.call("../c"), "c/x.tf": repo.call("../b") + repo.call("../a", "a")}
    )
    repo.write({"self/x.tf": repo.call("./")})
    assert repo.configs() == ["b: [library]", "self: [library]"]


def test_a_long_chain_needs_no_recursion(repo):
    repo.write({f"m{number}/x.tf": repo.call(f"../m{number + 1}") for number in range(1200)})
    assert repo.configs() == ["m0: [library]"]
