"""The before-and-after check, which a rule gets without asking."""

import pytest

from codemod import Refusal, serving
from codemod.edit import Remove, Replace, SetAttribute
from codemod.engine import Finding, Fix, Overrides, Safety, load_settings, run
from tests.support.toy_rules import Toy, ignoring, setting, text_of
from tests.support.workspaces import block, resource

DISK = resource("a", "demo_disk", name='"a"', size="1")
NAMED = block("variable v", default='"1.2.3"') + resource("a", "demo_disk", version="var.v")


def tier(repo, rule, files):
    repo.install(rule)
    repo.write(files if isinstance(files, dict) else {"main.tf": files})
    outcome = run([repo.root], load_settings([repo.root], Overrides(select=(rule.name,))))
    assert not outcome.errors
    [finding] = outcome.findings
    return finding.fix and finding.fix.safety


def reader(code):
    return resource("v", "demo_vm", value=code)


def local(code):
    return block("locals", x=code)


def removing(block, context):
    if size := block.attribute("size"):
        yield Finding(block, "It is set.", Fix((Remove(size),), Safety.SAFE, "It goes."))


def shortening(block, context):
    """Edits the definition, and looks at none of its other uses."""
    [instance] = context.workspace.resource(block).instances
    if (value := instance["version"]).string == "1.2.3":
        yield Finding(block, "It is long.", Fix((Replace(value.literal, '"1.2"'),), Safety.SAFE, "Shorter."))


READERS = [
    reader("demo_disk.a.size"),
    reader("demo_disk . a . size"),
    reader('demo_disk.a["size"]'),
    reader("resource.demo_disk.a.size"),
    reader('lookup(demo_disk.a, "size", 0)'),
    reader("demo_disk.a[*].size"),
    reader("one(demo_disk.a.*.size)"),
    reader("[for disk in [demo_disk.a] : disk.size]"),
    reader("{ for key, value in demo_disk.a : key => value }"),
    reader("jsonencode(demo_disk.a)"),
    reader('"%{ for disk in [demo_disk.a] }${disk.size}%{ endfor }"'),
    reader("demo_disk.a[var.which]") + block("variable which"),
    reader("try(demo_other.b.tags.x, demo_disk.a.size)") + resource("b", "demo_other"),
    reader("local.x.disk.size") + local("merge({ disk = demo_disk.a }, {})"),
    resource("v", "demo_vm", count="demo_disk.a.size"),
    resource("v", "demo_vm", for_each="{ a = demo_disk.a }", value="each.value.size"),
    resource("v", "demo_vm", for_each="toset([tostring(demo_disk.a.size)])"),
    resource("v", "demo_vm", count="length(distinct([1, demo_disk.a.size]))"),
    block("module far", source='"example/far/away"', disk="demo_disk.a"),
    local('["x", "y"][demo_disk.a.size]'),
    local("slice([1, 2], 0, demo_disk.a.size)"),
    reader("[for key, disk in toset([demo_disk.a]) : key.size]"),
    'resource "demo_vm" "v" {\ncount = demo_disk.a.size\nlifecycle {\nignore_changes = all\n}\n}\n',
]
BYSTANDERS = [
    reader("demo_disk.a.name"),
    reader('lookup(demo_disk.a, "name")'),
    reader("[for disk in [demo_disk.a] : disk.id]"),
    reader("data.demo_disk.a.size") + block("data demo_disk a"),
    reader('"demo_disk.a.size" # demo_disk.a.size'),
    reader("[for demo_disk in [{ a = { size = 1 } }] : demo_disk.a.size]"),
    reader("local.x.other") + local("{ disk = demo_disk.a, other = 1 }"),
    resource("v", "demo_vm", depends_on="[demo_disk.a]"),
    block("output size", value="demo_disk.a.size"),
    local("demo_disk.a.size"),
]
LEAVING = pytest.mark.parametrize(
    "rule", [ignoring("size"), Toy("remove", removing)], ids=["ignore", "remove"]
)
ROOT = 'provider "demo" {}\n'


@LEAVING
@pytest.mark.parametrize("code", READERS)
def test_a_reader_of_what_is_left_to_the_provider_makes_the_fix_unsafe(repo, rule, code):
    assert tier(repo, rule, ROOT + DISK + code) is Safety.UNSAFE


@LEAVING
@pytest.mark.parametrize("code", BYSTANDERS)
def test_a_use_of_anything_else_does_not(repo, rule, code):
    assert tier(repo, rule, ROOT + DISK + code) is Safety.SAFE


@LEAVING
@pytest.mark.parametrize(("attribute", "expected"), [("size", Safety.UNSAFE), ("name", Safety.SAFE)])
def test_readers_are_followed_out_of_one_module_and_into_another(repo, rule, attribute, expected):
    files = {
        "main.tf": ROOT
        + block("module disk", source='"./disk"', for_each='toset(["a"])')
        + block("module vm", source='"./vm"', disks="values(module.disk)[*].whole"),
        "disk/main.tf": DISK + block("output whole", value="demo_disk.a"),
        "vm/main.tf": block("variable disks") + reader(f"var.disks[0].{attribute}"),
    }
    assert tier(repo, rule, files) is expected


def test_a_condition_on_self_is_a_reader(repo):
    condition = 'lifecycle {\n postcondition {\n condition = self.size < 2\n error_message = "x"\n }\n }\n}\n'
    assert tier(repo, ignoring("size"), ROOT + DISK.replace("}\n", condition)) is Safety.UNSAFE


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("", Safety.SAFE),
        (local("upper(var.v)"), Safety.SAFE),
        (reader('split(".", var.v)[0]'), Safety.SAFE),
        (reader("var.v"), Safety.UNSAFE),
        (reader("demo_disk.a.version"), Safety.UNSAFE),
        (reader("try(demo_other.b.tags.x, var.v)") + resource("b", "demo_other"), Safety.UNSAFE),
        (reader('lookup(demo_other.b.tags, "x", var.v)') + resource("b", "demo_other"), Safety.UNSAFE),
        (resource("v", "demo_vm", for_each="toset([var.v])"), Safety.UNSAFE),
        (resource("v", "demo_vm", count="0", value="var.v"), Safety.UNSAFE),
        (local('split(".", var.v)[2]'), None),
        (local('split(".", demo_disk.a["version"])[2]'), None),
    ],
)
def test_whatever_else_an_edit_changes_decides_its_tier(repo, code, expected):
    assert tier(repo, Toy("shorten", shortening), ROOT + NAMED + code) is expected


def test_a_child_output_that_nothing_reads_can_still_fail(repo):
    files = {
        "main.tf": ROOT + NAMED + block("module m", source='"./m"', v="var.v"),
        "m/main.tf": block("variable v") + block("output patch", value='split(".", var.v)[2]'),
    }
    assert tier(repo, Toy("shorten", shortening), files) is None


def test_a_rule_is_asked_for_another_form_when_its_first_would_fail(repo):
    def judge(block, context):
        [instance] = context.workspace.resource(block).instances
        if instance["version"].string == "1.2.3":
            try:
                edit = context.definitions.set(instance["version"], "1.2", serving([instance], ("version",)))
            except Refusal:
                edit = SetAttribute(block.site, "version", '"1.2"')
            yield Finding(block, "It is long.", Fix((edit,), Safety.SAFE, "Shorter."))

    files = {
        "main.tf": ROOT + NAMED + block("module m", source='"./m"', v="var.v"),
        "m/main.tf": block("variable v") + local("[1, 2, 3][length(var.v) > 3 ? 0 : 3]"),
    }
    assert tier(repo, Toy("shorten", judge), files) is Safety.SAFE
    repo.run("fix")
    assert 'default = "1.2.3"' in repo.read("main.tf")
    assert 'version = "1.2"' in repo.read("main.tf")


def test_of_two_fixes_that_fail_only_together_one_is_made(repo):
    def grow(block, context):
        return [setting(block, "size", "2")] * (text_of(block, "size") == "1")

    repo.install(Toy("grow", grow))
    both = local("[0, 0, 0, 0][demo_disk.a.size + demo_disk.b.size]")
    repo.write({"main.tf": ROOT + DISK + DISK.replace('"a"', '"b"') + both})
    result = repo.run("fix")
    assert repo.read("main.tf").count("size = 2") == 1
    assert b"local.x" in result.stdout


def test_among_many_fixes_just_the_harmful_one_is_held_back(repo):
    repo.install(Toy("remove", removing))
    disks = "".join(resource(f"d{number}", "demo_disk", size="1") for number in range(70))
    repo.write({"main.tf": ROOT + disks + reader("demo_disk.d41.size")})
    findings = run([repo.root], load_settings([repo.root], Overrides(select=("remove",)))).findings
    assert [each.address for each in findings if not each.applied] == ["demo_disk.d41"]
    assert len(findings) == 70


def test_a_change_of_an_unknown_element_of_a_set_may_destroy_its_instance(repo):
    keyed = resource("v", "demo_vm", for_each='toset(["${var.prefix}-${var.v}"])') + block("variable prefix")
    assert tier(repo, Toy("shorten", shortening), ROOT + NAMED + keyed) is Safety.UNSAFE


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('split(".", "${var.prefix}${var.v}")[2]', Safety.UNSAFE),
        ('var.prefix["${var.prefix}${var.v}"]', Safety.UNSAFE),
        ('regex("[.]3$", "${var.prefix}${var.v}")', Safety.UNSAFE),
        ('templatefile("t", { v = var.v })', Safety.UNSAFE),
        ('[for v in [{ "1.2.3" = "a", "1.2" = ["b"] }[var.v]] : base64gzip(v)]', None),
        ("yamlencode({ v = var.v })", Safety.SAFE),
        ("provider::demo::parse(var.v)", Safety.UNSAFE),
        ('try(split(".", "${var.prefix}${var.v}")[2], "0")', Safety.SAFE),
        ('"${split(".", var.prefix)[2]}${var.v}"', Safety.SAFE),
    ],
)
def test_an_unread_local_may_fail_on_a_changed_value_that_is_unknown(repo, code, expected):
    assert (
        tier(repo, Toy("shorten", shortening), ROOT + NAMED + block("variable prefix") + local(code))
        is expected
    )


@pytest.mark.parametrize(
    ("respells", "more", "safety"),
    [
        (True, "", Safety.SAFE),
        (False, reader("demo_disk.a.size"), Safety.UNSAFE),
        (True, reader("demo_disk.a.size"), Safety.UNSAFE),
    ],
)
def test_a_fix_that_respells_its_block_still_answers_for_what_reads_it(repo, respells, more, safety):
    def respelling(block, context):
        if size := block.attribute("size"):
            edits = (Remove(size), SetAttribute(block.site, "megabytes", "1024"))
            yield Finding(block, "It is old.", Fix(edits, Safety.SAFE, "The same.", respells=respells))

    assert tier(repo, Toy("respell", respelling), DISK + more) is safety


@pytest.mark.parametrize(("respells", "safety"), [(True, Safety.SAFE), (False, Safety.UNSAFE)])
def test_dropping_an_argument_that_has_no_effect_hides_no_edit(repo, respells, safety):
    def dropping(block, context):
        if size := block.attribute("size"):
            yield Finding(
                block, "It is idle.", Fix((Remove(size),), Safety.SAFE, "It goes.", respells=respells)
            )

    repo.install(Toy("drop", dropping))
    repo.write({"main.tf": DISK})
    assert [finding["fix"]["safety"] for finding in repo.findings()] == [safety]
