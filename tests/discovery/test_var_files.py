from pathlib import Path

import pytest

from codemod.discovery.var_files import var_file_keys


def test_files_that_load_by_themselves_come_in_terraforms_order(repo):
    names = [
        "terraform.tfvars",
        "terraform.tfvars.json",
        ".x.auto.tfvars",
        "Z.auto.tfvars.json",
        "a.auto.tfvars",
    ]
    repo.write({"main.tf": "", **dict.fromkeys(names, "")})
    assert repo.configs() == [" ".join([".:", *names])]


def test_each_other_file_is_a_config_on_top_of_those(repo):
    repo.write({"main.tf": repo.root("a"), "x.auto.tfvars": "a = 1", "dev.tfvars": ""})
    repo.write({"env/prod/terraform.tfvars.json": '{"a": 2}'})
    assert repo.configs() == [
        ".: x.auto.tfvars",
        ".: x.auto.tfvars dev.tfvars",
        ".: x.auto.tfvars env/prod/terraform.tfvars.json",
    ]
    labels = [config.label for config in repo.discover().projects[0].configs]
    assert labels == ["", "dev.tfvars", "env/prod/terraform.tfvars.json"]


@pytest.mark.parametrize(
    ("files", "has_plain_config"),
    [
        ({"v.tf": 'variable "a" {}'}, False),
        ({"v.tf": 'variable "a" {\n  type = object({\n    default = bool\n  })\n}'}, False),
        ({"v.tf.json": '{"variable": {"a": {}}}'}, False),
        ({"v.tf": 'variable "a" { default = null }\nvariable "secret" {}'}, True),
        ({"v.tf": 'variable "a" {}', "override.tf": 'variable "a" { default = 1 }'}, True),
        ({"v.tf": 'variable "a" {}', "terraform.tfvars": "a = 1"}, True),
    ],
)
def test_the_plain_config_is_left_out_when_it_needs_the_other_files(repo, files, has_plain_config):
    repo.write({**files, "prod.tfvars": "a = 2"})
    assert len(repo.configs()) == 1 + has_plain_config


def test_backend_settings_and_examples_are_never_configs(repo):
    repo.write({"main.tf": repo.root("resource_group_name a"), "prod.example.tfvars": "a = 1"})
    repo.write({"sample.tfvars": "a = 1", "env/backend.tfvars": "resource_group_name = 1"})
    repo.write({"env/dev.tfvars": repo.values("resource_group_name container_name key")})
    repo.write({"env/backend-app.tfvars": "a = 1"})
    assert repo.configs() == [".:", ".: env/backend-app.tfvars"]


def test_a_nearby_file_needs_most_of_its_keys_declared(repo):
    repo.write({"infra/main.tf": repo.root(required="a b")})
    repo.write({"env/prod.tfvars": repo.values("a b x"), "env/other.tfvars": repo.values("a x")})
    repo.write({"env/dev.tfvars": ""})
    assert repo.configs() == ["infra: env/dev.tfvars", "infra: env/prod.tfvars"]


def test_names_decide_between_roots_that_fit(repo):
    for name in ("aks", "aks-mis"):
        repo.write({f"components/{name}/main.tf": repo.root(required="a"), f"envs/{name}/x.tfvars": "a = 1"})
    assert repo.configs() == [
        "components/aks-mis: envs/aks-mis/x.tfvars",
        "components/aks: envs/aks/x.tfvars",
    ]


def test_ties_share_a_file_and_a_lesser_fit_may_use_it(repo):
    repo.write({"p/main.tf": repo.root(required="a b c"), "q/main.tf": repo.root(required="a b c")})
    repo.write({"r/main.tf": repo.root("a b"), "prod.tfvars": repo.values("a b c")})
    assert repo.configs() == ["p: prod.tfvars", "q: prod.tfvars", "r:", "r: prod.tfvars [unselected]"]
    assert repo.projects("p") == [["p", "q", "r"]]


def test_a_file_goes_to_the_nearest_root_and_never_to_a_called_module(repo):
    repo.write(
        {"x/infra/main.tf": repo.root(required="a b") + repo.call("../m"), "y/main.tf": repo.root("a b c")}
    )
    repo.write({"x/m/main.tf": repo.root("a b c"), "x/env/prod.tfvars": repo.values("a b c")})
    assert repo.configs() == ["x/infra: x/env/prod.tfvars", "y:"]


def test_a_file_never_goes_to_another_repository(repo):
    repo.write({"a/.git/HEAD": "", "a/prod.tfvars": "a = 1", "b/main.tf": repo.root("a")})
    assert repo.configs() == ["b:"]


def test_a_file_read_through_a_symlink_is_no_further_config(repo):
    repo.write({"a/main.tf": repo.root("a"), "values.tfvars": "a = 1"})
    repo.link("a/values.auto.tfvars", "../values.tfvars")
    assert repo.configs() == ["a: a/values.auto.tfvars"]


def test_a_broken_file_still_finds_its_root(repo):
    repo.write({"infra/main.tf": repo.root(required="a b"), "env/prod.tfvars": "a = 1\nb = [\n"})
    assert repo.configs() == ["infra: env/prod.tfvars"]


@pytest.mark.parametrize(
    ("files", "configs"),
    [
        ({"dev/aks": "a", "dev/net": "b"}, ["dev/aks dev/net"]),
        ({"dev/east": "a", "dev/west": "a", "dev/net": "b"}, ["dev/net dev/east", "dev/net dev/west"]),
        ({"env/blue": "a", "env/green": "b"}, ["env/blue", "env/green"]),
        ({"x/dev": "a", "x/prod": "b"}, ["x/dev", "x/prod"]),
        ({"dev": "a", "dev.secrets": "b", "prod": "a"}, ["dev.secrets dev", "prod"]),
        ({"common": "a b", "dev": "a", "prod": "a"}, ["common dev", "common prod"]),
        ({"global": "c", "e/shared": "b", "e/dev/x": "a"}, ["global e/shared e/dev/x"]),
        ({"e/common/x": "b", "e/dev/x": "a"}, ["e/common/x e/dev/x"]),
        ({"e/shared": "a", "e/dev": "a"}, ["e/shared", "e/shared e/dev"]),
        ({"common": "a"}, ["common"]),
    ],
)
def test_files_that_are_passed_together(repo, files, configs):
    repo.write({"main.tf": repo.root(required="a b c")})
    repo.write({f"{name}.tfvars": repo.values(keys) for name, keys in files.items()})
    assert sorted(config.removeprefix(".: ").replace(".tfvars", "") for config in repo.configs()) == configs


@pytest.mark.parametrize(
    "code",
    [
        'a = "x" # c = 1\n\n// c = 1\nb = [\n  { c = 1 },\n]',
        "a = {\r\n  c = 1\r\n}\r\nb = []\r\n",
        "a = {\nc = 1\n}\nb = 1",
        "  a = 1\n  b = 2",
        "a = <<E\nc = 1\nE\nb = 1",
        "a = 1\n/*\nc = 1\n*/\nb = 1",
        "a = [{\nc = 1\n}]\nb = 1",
        "\ufeffa = 1\nb = 1",
    ],
)
def test_only_top_level_keys_count(code):
    assert var_file_keys(Path("x.tfvars"), code.encode("utf-8")) == {"a", "b"}


def test_var_file_option_selects_one_config_and_keeps_the_others(repo):
    repo.write({"a/main.tf": repo.root(required="a b"), "a/dev.tfvars": "a = 1", "a/prod.tfvars": "a = 1"})
    repo.write({"../extra.vars": "b = 1", "z/main.tf": repo.root("z")})
    assert repo.configs(var_files=[Path("a/prod.tfvars")]) == [
        "a: a/dev.tfvars [unselected]",
        "a: a/prod.tfvars",
        "z:",
    ]
    assert "a: a/prod.tfvars ../extra.vars" in repo.configs(
        var_files=[Path("a/prod.tfvars"), Path("../extra.vars")]
    )
    assert "../extra.vars" not in repo.scope(var_files=[Path("../extra.vars")])


def test_var_file_option_reaches_the_root_that_calls_path(repo):
    repo.write({"main.tf": repo.root(required="a") + repo.call("./m"), "m/main.tf": "", "x.vars": "a = 1"})
    assert repo.configs("m", var_files=[Path("x.vars")]) == [".: x.vars"]


@pytest.mark.parametrize(
    ("code", "cause"), [(None, "cannot be read"), ("a = 1\nb = = 2", "line 2"), ("z = 1", "sets no variable")]
)
def test_an_unusable_var_file_stops_the_discovery(repo, code, cause):
    repo.write({"main.tf": repo.root("a"), **({"x.tfvars": code} if code else {})})
    found = repo.discover(var_files=[Path("x.tfvars")])
    assert [cause in error.cause for error in found.errors] == [True]
    assert found.projects == ()


def test_the_settings_replace_the_guess(repo):
    repo.write({"main.tf": repo.root("a"), "x.tfvars": "a = 1", "y.tfvars": "a = 1", "z.tfvars": "a = 1"})
    settings = {repo.path: [[Path("y.tfvars"), Path("x.tfvars")], []]}
    assert repo.configs(root_var_files=settings) == [".:", ".: y.tfvars x.tfvars"]


def test_wrong_settings_are_errors_where_they_matter(repo):
    repo.write({"a/main.tf": repo.root("a"), "b/main.tf": repo.root("a")})
    settings = {repo.path / "a": [[Path("missing.tfvars")]]}
    assert list(repo.problems(repo.discover("a", root_var_files=settings).errors)) == ["missing.tfvars"]
    assert repo.configs("b", root_var_files=settings) == ["b:"]
    assert list(repo.problems(repo.discover(root_var_files={Path("nowhere"): []}).errors)) == ["nowhere"]


def test_a_root_borrows_no_file_where_many_have_their_own(repo):
    def with_a_file(name):
        return {f"{name}/main.tf": repo.root(required=f"size {name}"), f"{name}/prod.tfvars": "size = 2\n"}

    repo.write({"bare/main.tf": repo.root(required="size")} | with_a_file("a"))
    assert "bare: a/prod.tfvars [unselected]" in repo.configs()
    repo.write(with_a_file("b") | with_a_file("c") | with_a_file("d"))
    assert len(repo.projects()) == 5
