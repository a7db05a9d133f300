import os
import random
import shutil
import subprocess
import sys

import pytest


def test_only_files_that_load_are_listed_and_overrides_come_last(repo):
    loaded = [
        "#d.tf",
        "h.bak.tf",
        "i copy.tf",
        "l.tofu",
        "overrides.tf",
        "q.tf",
        "q.tofu.json",
        "t.tofu.json",
    ]
    loaded += ["x-override.tf", "é.tf", "Z_override.tf", "a_override.tf.json", "override.tofu"]
    skipped = [
        ".a.tf",
        "b.tf~",
        "#c.tf#",
        "f.TF",
        "g.tf.orig",
        "l.tf",
        "t.tf.json",
        "override.tf",
        "dir.tf/x",
    ]
    repo.write(dict.fromkeys(loaded + skipped, ""))
    (project,) = repo.discover().projects
    assert [file.name for file in project.modules[repo.path]] == loaded


def test_caches_are_skipped_but_other_hidden_folders_are_not(repo):
    repo.write(dict.fromkeys([".terraform/m/a.tf", "u/.terragrunt-cache/a.tf", ".git/a.tf", ".ci/a.tf"], ""))
    assert repo.scope() == [".ci/a.tf"]


def test_a_file_is_read_with_its_module(repo):
    repo.write({"a/main.tf": "", "a/other.tf": "", "b/main.tf": ""})
    (project,) = repo.discover("a/main.tf").projects
    assert len(project.modules[repo.path / "a"]) == 2
    assert project.in_scope == {repo.path / "a/main.tf"}


def test_a_fix_for_a_named_file_may_write_its_neighbours(repo):
    repo.write({"a/main.tf": repo.call("./m"), "a/m/main.tf": "", ".gitignore": "override.tf", "x.txt": ""})
    repo.write(dict.fromkeys(["a/net.tf", "a/old.tf", "a/override.tf", "a/terraform.tfvars"], ""))
    repo.link("a/link.tf", "../x.txt")
    (project,) = repo.discover("a/main.tf", exclude=["old.tf"]).projects
    assert sorted(map(repo.name, project.editable)) == ["a/main.tf", "a/net.tf", "a/terraform.tfvars"]
    assert project.calls[repo.path / "a"] == (repo.path / "a/m",)


def test_a_var_file_is_read_with_its_root(repo):
    repo.write({"infra/main.tf": repo.root("a"), "env/prod.tfvars": "a = 1", "env/stray.tfvars": "z = 1"})
    assert repo.projects("env/prod.tfvars") == [["infra"]]
    assert repo.scope("env") == ["env/prod.tfvars"]
    assert "belongs to no root" in repo.discover("env/stray.tfvars").notes[0].cause


def test_overlapping_paths_give_each_project_once(repo):
    repo.write({"a/main.tf": "", "a/b/main.tf": ""})
    assert repo.projects("a/b", "a", "a/main.tf", "a/../a") == [["a"], ["a/b"]]


def test_ignored_files_give_meaning_but_are_not_in_scope(repo):
    repo.write({".gitignore": "override.tf\n*.tfvars\n", "a/main.tf": "", "a/override.tf": ""})
    repo.write({"a/terraform.tfvars": ""})
    assert repo.scope("a") == ["a/main.tf"]
    assert repo.configs("a") == ["a: a/terraform.tfvars"]
    assert len(repo.discover("a").projects[0].modules[repo.path / "a"]) == 2


def test_an_ignored_path_is_read_when_it_is_named(repo):
    repo.write({".gitignore": "build/\nx.tf\n", "build/a/main.tf": "", "build/b/main.tf": "", "x.tf": ""})
    assert repo.scope() == []
    assert repo.scope(".", "build/a", "x.tf") == ["build/a/main.tf", "x.tf"]


def test_info_exclude_is_found_from_a_linked_work_tree(repo):
    repo.write({".git/info/exclude": "a.tf", ".git/worktrees/w/commondir": "../..\n", "a.tf": "", "b.tf": ""})
    repo.write({"w/.git": "gitdir: ../.git/worktrees/w\n", "w/a.tf": "", "w/b.tf": ""})
    assert repo.scope() == ["b.tf", "w/b.tf"]


def test_a_nested_repository_has_its_own_rules(repo):
    repo.write({".gitignore": "a.tf", "inner/.git/HEAD": "", "inner/a.tf": ""})
    assert repo.scope() == ["inner/a.tf"]


def test_gitignore_as_windows_saves_it_and_with_malformed_lines(repo):
    repo.write(
        {".gitignore": b"\xef\xbb\xbfa.tf\r\n# \xe9\r\n!\r\n[z-a].tf\r\nb\\\r\n", "a.tf": "", "b.tf": ""}
    )
    assert repo.scope() == ["b.tf"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_gitignore_agrees_with_git(repo):
    patterns = ["a/", "/a", "b", "a/b", "*.tf", "x.tf", "/y.tf", "a/*", "**/b/x.tf", "a/**", "[xz].tf"]
    patterns += ["/*", "*/", "*", "b/*.tf", "**/b", "a/**/y.tf", "a/*/", "?", "x.tf "]
    lines = patterns + [f"!{pattern}" for pattern in patterns]
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/b/"]
    repo.write({folder + name: "" for folder in folders for name in ("x.tf", "y.tf")})
    subprocess.run(["git", "init", "-q"], check=True)
    chance = random.Random(0)
    for _ in range(150):
        rules = {
            f"{folder}.gitignore": "\n".join(chance.sample(lines, chance.randrange(6)))
            for folder in ("", "a/")
        }
        repo.write(rules)
        listing = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "--", "*.tf"]
        assert repo.scope() == sorted(subprocess.check_output(listing, encoding="utf-8").split()), rules


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_patterns_match_names_that_are_not_utf8(repo):
    latin = os.fsdecode(b"gr\xf6sse")
    repo.write({".gitignore": b"old*/\ngr\xf6sse/\n", "main.tf": ""})
    repo.write({f"old{latin}/main.tf": "", f"{latin}/main.tf": ""})
    assert repo.scope() == ["main.tf"]


@pytest.mark.parametrize("size", [(1 << 16) - 1, 1 << 16, (1 << 16) + 1, 1 << 20])
def test_a_file_is_read_to_its_end(repo, size):
    repo.write({"main.tf": "vmss".rjust(size)})
    (project,) = repo.discover(keywords=["vmss"]).projects
    assert (project.size, project.keywords) == (size, {"vmss"})


@pytest.mark.parametrize(
    "pattern", ["old", "old/", "a/old", "./a/old", "/a/old/", "**/old/**", "o*", "{}/a/old"]
)
def test_exclude(repo, pattern):
    repo.write({"a/main.tf": "", "a/old/main.tf": "", "a/old/deep/main.tf": ""})
    assert repo.scope(exclude=[pattern.format(repo.path)]) == ["a/main.tf"]


@pytest.mark.parametrize("pattern", ["old", "../a/old"])
def test_exclude_reaches_outside_the_working_directory(repo, monkeypatch, pattern):
    repo.write({"a/main.tf": "", "a/old/main.tf": "", "here/x": ""})
    monkeypatch.chdir("here")
    assert repo.scope("..", exclude=[pattern]) == ["a/main.tf"]


def test_exclude_holds_for_a_named_file(repo):
    repo.write({"old/main.tf": ""})
    found = repo.discover("old/main.tf", exclude=["old"])
    assert (found.projects, repo.problems(found.notes)) == ((), {"old/main.tf": "is excluded"})


def test_counts_size_and_keywords(repo):
    repo.write(
        {"a/main.tf": repo.call("../m"), "m/main.tf": "# azure/AKS", "b/x.tf": "vmss".encode("utf-16")}
    )
    found = repo.discover(keywords=["Azure/aks", "vmss"])
    assert (len(found.in_scope), found.module_count) == (3, 3)
    assert [project.keywords for project in found.projects] == [{"Azure/aks"}, {"vmss"}]


def test_bad_paths_are_errors_and_the_rest_is_discoveryed(repo):
    repo.write({"main.tf": "", "README.md": ""})
    found = repo.discover("missing", "README.md", ".")
    assert set(repo.problems(found.errors)) == {"missing", "README.md"}
    assert len(found.projects) == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_unreadable_files_are_errors_and_stay_in_their_module(repo):
    repo.write({"a/main.tf": "", "a/huge.tf": "", "b/main.tf": ""})
    os.truncate("a/huge.tf", 17 << 20)
    for name in ("a/pipe.tf", "a/.gitignore", "b/pipe.tf"):
        os.mkfifo(name)
    repo.link("a/dangling.tf", "nowhere")
    repo.link("a/loop.tf", "loop.tf")
    repo.link("a/.#lock.tf", "nowhere")
    found = repo.discover("a")
    errors = repo.problems(found.errors)
    assert set(errors) == {"a/dangling.tf", "a/huge.tf", "a/loop.tf", "a/pipe.tf"}
    assert "does not exist" in errors["a/dangling.tf"]
    assert "16 MiB" in errors["a/huge.tf"]
    assert "not a regular file" in errors["a/pipe.tf"]
    assert len(found.projects[0].modules[repo.path / "a"]) == 5


def test_an_unreadable_folder_is_an_error_under_path_and_a_note_elsewhere(repo, monkeypatch):
    repo.write({"a/main.tf": "", "a/locked/main.tf": "", "locked/open/main.tf": ""})
    scandir = os.scandir

    def refuse(path):
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        found = repo.discover("a")
        assert repo.scope("locked/open") == ["locked/open/main.tf"]
    assert repo.problems(found.errors) == {"a/locked": "cannot be listed: Permission denied"}
    assert list(repo.problems(found.notes)) == ["locked"]


def test_linked_folders_are_keyed_by_their_real_path(repo):
    repo.write({"a/main.tf": repo.call("./alias"), "m/main.tf": repo.call("../n"), "n/main.tf": ""})
    repo.link("a/alias", "../m")
    repo.link("a/up", "..")
    repo.link("a/loop", "loop")
    assert repo.projects() == [["a", "m", "n"]]
    assert repo.scope("a") == ["a/main.tf"]
    assert list(repo.problems(repo.discover("a").notes)) == ["a/alias"]
    assert repo.scope("a/alias") == ["m/main.tf"]


def test_a_linked_file_joins_its_readers_and_is_in_scope_only_with_its_target(repo):
    repo.write({"a/main.tf": "", "b/main.tf": "", "shared/v.tf": ""})
    repo.link("a/v.tf", "../shared/v.tf")
    repo.link("b/v.tf", "../shared/v.tf")
    assert repo.projects("a") == [["a", "b", "shared"]]
    assert repo.discover("a").projects[0].links[repo.path / "a/v.tf"] == repo.path / "shared/v.tf"
    assert repo.scope("a") == ["a/main.tf"]
    assert repo.scope("a/v.tf") == ["a/v.tf", "shared/v.tf"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
def test_odd_names(repo):
    names = [os.fsdecode(b"\xff/\xfe.tf"), "new\nline/[a].tf", "名 前/*.tf"]
    repo.write({**dict.fromkeys(names, ""), ".gitignore": "*.tfstate"})
    assert repo.scope(exclude=["x*"]) == sorted(names)


def test_nothing_is_followed_out_of_the_boundary(repo):
    repo.write({"in/main.tf": repo.call("../out"), "out/main.tf": repo.call("../in"), ".gitignore": "*.tf"})
    repo.write({"in/u/terragrunt.hcl": 'terraform { source = "../../out" }'})
    repo.link("in/link.tf", "../out/main.tf")
    found = repo.discover("in", boundary=repo.path / "in")
    assert repo.projects("in", boundary=repo.path / "in") == [["in"]]
    assert "outside the repository" in repo.problems(found.errors)["in/link.tf"]
