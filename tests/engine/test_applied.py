"""--applied, the origin of a planned change, and the fixes that they hold back."""

import json
import shlex

import pytest

from codemod import Finding, Fix, Remove, Safety
from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all, git
from tests.plan.plans import json_entry, json_text
from tests.support.toy_rules import Toy
from tests.support.workspaces import block, resource

RULE = '[[custom-rules]]\nname = "mine"\nresources = ["acme_box"]\nignore = ["size"]\n'
APPLIED, NAMED = ("--applied", "HEAD"), ("--select", "mine")
SIZE = block("variable size", default="1")
UNSET = block("variable unset")


def box(size="1", name="a", **more):
    return resource(name, "acme_box", size=size, **more)


def call(name="m", source="./m", **inputs):
    return block(f"module {name}", source=f'"{source}"', **inputs)


def moved(source, target):
    return f"moved {{\n  from = {source}\n  to = {target}\n}}\n"


def write(repo, files):
    files = {"main.tf": files} if isinstance(files, str) else files
    repo.write({name: text for name, text in files.items() if text is not None})
    for name in (name for name, text in files.items() if text is None):
        (repo.root / name).unlink()


def history(repo, applied, now=None):
    repo.write({"tfmend.toml": RULE})
    write(repo, applied)
    commit_all(repo.root)
    write(repo, now or {})


def is_safe(repo, *options):
    [finding] = [each for each in repo.findings(*options) if each["rule"] == "mine"]
    return finding["fix"]["safety"] == "safe"


def verdict(repo):
    """An edit outranks the rule's name, and only what is known to be the same needs no name."""
    assert not is_safe(repo)
    return "same" if is_safe(repo, *APPLIED) else "undecided" if is_safe(repo, *NAMED) else "edited"


READS = SIZE + box("var.size")
CHILD = {"m/main.tf": READS, "main.tf": call(size="2")}
DISK = resource("d", "acme_disk", name='"d"') + resource("e", "acme_disk")
KEYED = box("each.value", for_each="{ x = 1 }")
VERSIONS = {
    "nothing": ("same", box(), None),
    "literal": ("edited", box(), box("2")),
    "added": ("edited", resource("a", "acme_box"), box()),
    "another argument": ("same", box(), box(colour='"red"')),
    "moved into a variable": ("same", box(), READS),
    "quoted": ("same", box(), box('"1"')),
    "line ends": ("same", box("<<E\nx\nE"), (box("<<E\nx\nE") + "# note\n").replace("\n", "\r\n")),
    "default": ("edited", READS, READS.replace("1", "2")),
    "new var-file": ("edited", READS, {"a.auto.tfvars": "size = 2"}),
    "deleted var-file": ("edited", {"main.tf": READS, "a.auto.tfvars": "size = 2"}, {"a.auto.tfvars": None}),
    "one of two root configurations": (
        "edited",
        {"main.tf": READS, "dev.tfvars": "size = 2", "prod.tfvars": "size = 3"},
        {"prod.tfvars": "size = 4"},
    ),
    "new override": ("edited", box(), {"override.tf": box("2")}),
    "deleted override": ("edited", {"main.tf": box(), "override.tf": box("2")}, {"override.tf": None}),
    "renamed file": ("same", box(), {"main.tf": None, "box.tf": box()}),
    "module input": ("edited", CHILD, call(size="3")),
    "renamed module folder": (
        "same",
        CHILD,
        {"m/main.tf": None, "n/main.tf": READS, "main.tf": call(source="./n", size="2")},
    ),
    "renamed root": ("undecided", {"a/main.tf": box()}, {"a/main.tf": None, "b/main.tf": box("2")}),
    "moved": ("same", box(), box(name="b") + moved("acme_box.a", "acme_box.b")),
    "moved twice and edited": (
        "edited",
        box(),
        box("2", "c") + moved("acme_box.a", "acme_box.b") + moved("acme_box.b", "acme_box.c"),
    ),
    "moved to a key and edited": ("edited", box("2"), KEYED + moved("acme_box.a", 'acme_box.a["x"]')),
    "moved call and edited": ("edited", CHILD, call("n", size="3") + moved("module.m", "module.n")),
    "moved into a module and edited": (
        "edited",
        box(),
        CHILD | {"main.tf": call(size="2") + moved("acme_box.a", "module.m.acme_box.a")},
    ),
    "counted and edited": ("edited", box(), box("2", count="1")),
    "renamed without moved": ("undecided", box(), box("2", "b")),
    "new key": ("same", KEYED, KEYED.replace("x = 1", "x = 1, y = 2")),
    "unset variable": ("undecided", UNSET + box("var.unset"), None),
    "another unset variable": (
        "edited",
        UNSET + block("variable other") + box("var.unset"),
        UNSET + block("variable other") + box("var.other"),
    ),
    "formula on an unset variable": ("edited", UNSET + box("var.unset + 1"), UNSET + box("var.unset * 1")),
    "data source": ("undecided", block("data acme_disk d") + box("data.acme_disk.d.size"), None),
    "file": ("undecided", DISK + box('templatefile("t", { id = acme_disk.d.id })'), None),
    "computed": ("same", DISK + box("max(acme_disk.d.size, 1)"), DISK + box("max( acme_disk.d.size,1 )")),
    "unknown keys": (
        "same",
        DISK + box("each.key", for_each="toset([acme_disk.d.id, acme_disk.e.id])"),
        DISK + box("each.key", for_each="toset([ acme_disk.d.id, acme_disk.e.id ])"),
    ),
    "missing module": (
        "undecided",
        call() + box("module.m.size"),
        call() + box("module.m.size") + "# note\n",
    ),
    "input of what computes it": (
        "edited",
        resource("d", "terraform_data", input="1") + box("terraform_data.d.output"),
        resource("d", "terraform_data", input="2") + box("terraform_data.d.output"),
    ),
    "input of what gives only its id": (
        "same",
        resource("d", "terraform_data", input="1") + box("terraform_data.d.id"),
        resource("d", "terraform_data", input="2") + box("terraform_data.d.id"),
    ),
    "moved out of a module that is not read": (
        "undecided",
        call(source="acme/box/any"),
        box() + moved("module.m.acme_box.a", "acme_box.a"),
    ),
    "taken out of ignore_changes": (
        "edited",
        box().replace("}", "lifecycle {\nignore_changes = [size]\n}\n}"),
        box(),
    ),
    "ignored override": (
        "undecided",
        {"main.tf": box(), ".gitignore": "override.tf"},
        {"override.tf": resource("a", "acme_box")},
    ),
    "the provider's default": (
        "undecided",
        block("provider acme", default_size="1") + box(),
        block("provider acme", default_size="2") + box(),
    ),
    "another resource": ("edited", DISK + box("acme_disk.d.size"), DISK + box("acme_disk.e.size")),
    "another function": (
        "edited",
        DISK + box("max(acme_disk.d.size, 1)"),
        DISK + box("min(acme_disk.d.size, 1)"),
    ),
    "another formula over a computed list": (
        "edited",
        DISK + box("[for each in acme_disk.d.sizes : each + 1]"),
        DISK + box("[for each in acme_disk.d.sizes : each + 2]"),
    ),
    "another function of a variable": (
        "edited",
        UNSET + box('lookup(var.unset, "a", 1)'),
        UNSET + box('lookup(var.unset, "b", 1)'),
    ),
    "ignored var-file": (
        "undecided",
        {"main.tf": READS, ".gitignore": "*.tfvars"},
        {"a.auto.tfvars": "size = 2"},
    ),
    "ignored var-file that is not read": (
        "same",
        {"main.tf": box() + UNSET, ".gitignore": "*.tfvars"},
        {"a.auto.tfvars": "unset = 2"},
    ),
    "edit beside an ignored var-file": (
        "edited",
        {"main.tf": READS + UNSET, ".gitignore": "*.tfvars"},
        {"main.tf": READS.replace("1", "2") + UNSET, "a.auto.tfvars": "unset = 2"},
    ),
    "git-crypt": (
        "undecided",
        {"main.tf": READS, "a.auto.tfvars": b"\0GITCRYPT\0\xfe\x01"},
        {"a.auto.tfvars": "size = 2"},
    ),
}


@pytest.mark.parametrize("case", VERSIONS)
def test_the_value_is_compared_with_the_revisions(repo, case):
    expected, applied, now = VERSIONS[case]
    history(repo, applied, now)
    assert verdict(repo) == expected


@pytest.mark.parametrize(
    "formula",
    [
        "acme_disk.d.list[*].{}",
        "acme_disk.d.list[*].{}[0]",
        '[for each in acme_disk.d.list : each if each != "{}"]',
        "[for each in acme_disk.d.list : each.{}]",
        "{{ for each in acme_disk.d.list : each.{} => each }}",
        'acme_disk.d.id == "{}" ? 1 : 2',
        'concat(acme_disk.d.list, ["{}"])',
        'merge(acme_disk.d.map, {{ key = "{}" }})',
        'lookup(acme_disk.d.map, "key", "{}")',
        'try(acme_disk.d.map.key, "{}")',
        'coalesce(acme_disk.d.id, acme_disk.e.id) == "{}"',
        "jsondecode(acme_disk.d.json).{}",
        "jsonencode({{ {} = acme_disk.d.id }})",
        '"${{acme_disk.d.id}}/{}"',
        '"%{{ for each in acme_disk.d.list }}{}%{{ endfor }}"',
    ],
)
def test_an_edit_of_a_formula_is_seen_though_its_value_is_unknown(repo, formula):
    applied, now = (DISK + block("locals", x=formula.format(word)) + box("local.x") for word in ("p", "q"))
    history(repo, applied, applied + "# note\n")
    assert is_safe(repo, *APPLIED, *NAMED)
    write(repo, now)
    assert not is_safe(repo, *APPLIED, *NAMED)


def test_a_value_that_was_deleted_is_not_ignored(repo):
    history(repo, resource("a", "acme_box"))
    assert is_safe(repo)
    history(repo, box(), resource("a", "acme_box"))
    assert verdict(repo) == "edited"


@pytest.mark.parametrize(("size", "expected"), [("2", "same"), ("3", "edited")])
def test_a_symlink_is_followed_in_the_revision(repo, size, expected):
    repo.link("a/a.auto.tfvars", "../shared/values.txt")
    history(
        repo, {"a/main.tf": READS, "shared/values.txt": "size = 2"}, {"shared/values.txt": f"size = {size}"}
    )
    assert verdict(repo) == expected


def test_a_submodule_is_read_as_the_revision_pins_it(repo):
    write(repo, {"m/main.tf": box()})
    commit_all(repo.root / "m")
    history(repo, call())
    assert verdict(repo) == "same"
    write(repo, {"m/main.tf": box("2")})
    commit_all(repo.root / "m")
    assert verdict(repo) == "edited"


def test_each_repository_has_its_own_revision_and_any_folder_may_be_current(tmp_path):
    (tmp_path / "rules.toml").write_text(RULE, "utf-8")
    for name, size in (("kept", "1"), ("edited", "2")):
        (tmp_path / name / "sub").mkdir(parents=True)
        (tmp_path / name / "sub" / "main.tf").write_text(box(), "utf-8")
        commit_all(tmp_path / name)
        (tmp_path / name / "sub" / "main.tf").write_text(box(size), "utf-8")
    options = ("--config", tmp_path / "rules.toml", "--output-format=json", *APPLIED)
    result = run_tfmend(tmp_path / "kept" / "sub", "check", ".", "../../edited", *options)
    assert [each["fix"]["safety"] for each in json.loads(result.text)["findings"]] == ["unsafe", "safe"]


def test_a_shallow_clone_has_head_and_lacks_the_rest(repo, tmp_path):
    history(repo, box("2"), box())
    commit_all(repo.root)
    git(tmp_path, "clone", "--quiet", "--depth=1", repo.root.as_uri(), "clone")
    assert "ignore_changes" in run_tfmend(tmp_path / "clone", "diff", *APPLIED).text
    result = run_tfmend(tmp_path / "clone", "fix", "--applied", "HEAD~1")
    assert result.exit_code == 2
    assert "--applied HEAD~1 cannot be read" in result.stderr and "shallow clone" in result.stderr


@pytest.mark.parametrize("revision", ["", "nowhere", "--all", "HEAD..HEAD", "HEAD:main.tf"])
def test_what_is_no_commit_is_refused(repo, revision):
    history(repo, box())
    result = repo.run("fix", f"--applied={revision}")
    assert (result.exit_code, result.stderr[:16]) == (2, "error: --applied")
    assert repo.read("main.tf") == box()


def test_outside_git_only_the_option_is_an_error(repo):
    (repo.root / ".git").rmdir()
    repo.write({"tfmend.toml": RULE, "main.tf": box()})
    assert is_safe(repo, *NAMED)
    assert "it is not in a git repository" in repo.run("check", *APPLIED).stderr


def test_a_run_says_so_if_git_cannot_be_asked(repo, monkeypatch):
    history(repo, box())
    monkeypatch.setenv("PATH", str(repo.root))
    assert repo.report()["notes"] == [
        "HEAD cannot be read, so no edit since then is seen: git is not on PATH."
    ]
    assert repo.run("check", *APPLIED).exit_code == 2


def plan(repo, live, planned, stored=None, address="acme_box.a"):
    document = json.loads(json_text(json_entry(live, planned, address)))
    if stored:
        document["resource_drift"] = [json_entry(stored, live, address)]
    repo.write({"plan.json": json.dumps(document)})
    return "--plan", "plan.json"


@pytest.mark.parametrize(
    ("applied", "stored", "options", "origin"),
    [
        ("1", None, (), "undecided"),
        ("1", None, NAMED, "undecided"),
        ("1", None, APPLIED, "unasked"),
        ("1", 1, (), "outside"),
        ("1", 1, APPLIED, "outside"),
        # It drifted, and the code has been edited as well.
        ("1", 5, (), "undecided"),
        ("5", 1, (), "meant"),
        ("5", None, APPLIED, "meant"),
    ],
)
def test_the_origin_decides_the_tier(repo, applied, stored, options, origin):
    history(repo, box(applied), box())
    options = (*options, *plan(repo, {"size": 9}, {"size": 1}, stored and {"size": stored}))
    assert [each["origin"] for each in repo.report(*options)["planned_changes"]] == [origin]
    assert is_safe(repo, *options) == (origin in ("outside", "unasked"))


@pytest.mark.parametrize(
    ("name", "live", "planned", "origin"),
    [
        ("path", "/Groups/A", "/groups/a", "undecided"),
        ("policy", '{"b": 1, "a": 2}', '{"a":2,"b":1}', "unasked"),
        ("policy", '{"a": 1}', '{"a": true}', "undecided"),
    ],
)
def test_nobody_asks_for_what_means_the_same(repo, name, live, planned, origin):
    history(repo, box(**{name: json.dumps(planned)}))
    report = repo.report(*plan(repo, {name: live}, {name: planned}))
    assert [each["origin"] for each in report["planned_changes"]] == [origin]


def test_blocks_are_told_apart_by_name(repo):
    def code(*rules):
        blocks = "".join(f'  rule {{\n    name = "{n}"\n    port = {p}\n  }}\n' for n, p in rules)
        return f'resource "acme_wall" "a" {{\n{blocks}}}\n'

    def rules(*ports):
        return {"rule": [{"name": name, "port": port} for name, port in zip("ab", ports, strict=True)]}

    history(repo, code(("b", 2), ("a", 1)), code(("b", 2), ("a", 5)))
    report = repo.report(*APPLIED, *plan(repo, rules(1, 7), rules(5, 2), address="acme_wall.a"))
    origins = {each["attribute"]: each["origin"] for each in report["planned_changes"]}
    assert origins == {"rule[0].port": "meant", "rule[1].port": "unasked"}


@pytest.mark.parametrize(("now", "expected"), [("1", "same"), ("2", "edited")])
def test_to_unset_a_value_is_like_ignoring_it(repo, now, expected):
    def removing(block, context):
        if size := block.attribute("size"):
            yield Finding(block, "It is set.", Fix((Remove(size),), Safety.SAFE, "It goes."))

    repo.install(Toy("mine", removing))
    history(repo, {"main.tf": resource("a", "demo_disk", size="1"), "tfmend.toml": ""})
    write(repo, resource("a", "demo_disk", size=now))
    assert verdict(repo) == expected


def test_a_fix_does_not_overwrite_an_edit(repo):
    history(repo, box("3"))
    repo.write(
        {
            "tfmend.toml": RULE.replace(
                'ignore = ["size"]', 'ensure = { path = "size", value = 5 }\nsafe = true'
            )
        }
    )
    assert is_safe(repo)
    write(repo, box("4"))
    assert not is_safe(repo, *NAMED)


@pytest.mark.parametrize(
    ("now", "ending"),
    [(box(), "--applied HEAD"), (box("var.unset"), "--select mine"), (box("2"), "--unsafe-fixes")],
)
def test_the_last_line_is_the_command_that_applies_the_fix(repo, now, ending):
    name = "it's $HOME/main.tf"
    history(repo, {name: UNSET + (box() if ending == "--unsafe-fixes" else now)}, {name: UNSET + now})
    result = repo.run("diff", "it's $HOME", "--exclude", "*.old.tf", "--output-file", "out.patch")
    command = shlex.split(result.stderr.splitlines()[-1])
    assert command == ["tfmend", "fix", "it's $HOME", "--exclude", "*.old.tf", *ending.split()]
    assert "held back" not in repo.run(*command[1:]).stderr
    assert "ignore_changes" in repo.read(name)
