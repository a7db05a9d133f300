"""Small rules about invented resources, to test the engine and the commands apart from any Azure rule."""

from codemod.edit import IgnoreChanges, SetAttribute
from codemod.engine import (
    Documentation,
    Finding,
    Fix,
    Harm,
    Option,
    Registry,
    Safety,
    Transform,
    registry,
)
from codemod.terraform import Knowledge, Step

DOC = Documentation(
    summary="A toy.",
    cause="The cause.",
    edit="The edit.",
    effect="The effect.",
    example="-old\n+new",
    link="https://example.org/toy",
)
SMALL = 'resource "demo_disk" "a" {\n  size = 1\n}\n'
GROWN = 'resource "demo_disk" "a" {\n  size = 2\n}\n'
RISKY = 'resource "demo_disk" "risky" {\n  tier = "slow"\n}\n'
ODD = 'resource "demo_disk" "odd" {\n  odd = true\n}\n'
VM = 'resource "demo_vm" "v" {\n  disk = demo_disk.a.id\n}\n'
BARE = 'resource "demo_disk" "a" {\n  name = "a"\n}\n'


def text_of(block, name):
    site = block.expression(name)
    return site and site.text


def setting(block, name, code, safety=Safety.SAFE, **more):
    fix = Fix((SetAttribute(block.site, name, code),), safety, f"{name} becomes {code}.")
    return Finding(block, f"{name} is wrong.", fix, **more)


class Toy(Transform):
    """A rule whose `judge(block, context)` yields the findings of one block."""

    doc = DOC
    type = "demo_disk"

    def __init__(self, name=None, judge=None):
        self.name = name or self.name
        self.judge = judge or self.judge
        self.keywords = (self.type,)

    def check(self, context):
        for module in context.workspace.modules():
            for block in module.of_type("resource", self.type):
                yield from self.judge(block, context)


class Grow(Toy):
    name = "grow"
    options = {"to": Option("The new size.", ("2", "3"))}  # noqa: RUF012

    def judge(self, block, context):
        if text_of(block, "size") == "1":
            chain = (Step("size", block.expression("size")),)
            yield setting(block, "size", context.options["to"], chain=chain)
        else:
            context.skip(block, "it is not small")


class Speed(Toy):
    name = "speed"
    harm = Harm.REPLACES

    def judge(self, block, context):
        if text_of(block, "tier") == '"slow"':
            yield setting(block, "tier", '"fast"', Safety.SAFE if context.selected_by_name else Safety.UNSAFE)


class Odd(Toy):
    name = "odd"
    harm = Harm.POLICY

    def judge(self, block, context):
        if block.attribute("odd"):
            yield Finding(block, "It is odd. Even it out by hand.")


class Attach(Toy):
    """Its fix has two edits, and so can span two files: the machine's clears the trigger."""

    name = "attach"
    type = "demo_vm"

    def judge(self, block, context):
        if not block.attribute("attached"):
            (disk,) = (d for m in context.workspace.modules() for d in m.of_type("resource", "demo_disk"))
            edits = (SetAttribute(block.site, "attached", "true"), SetAttribute(disk.site, "shared", "true"))
            yield Finding(block, "It is loose.", Fix(edits, Safety.SAFE, "It is attached."))


def ignoring(name):
    def judge(block, context):
        if not block.ignored.covers((name,)):
            yield Finding(
                block, "Drifts.", Fix((IgnoreChanges(block.site, ((name,),)),), Safety.SAFE, "Hidden.")
            )

    return Toy(f"ignore-{name}", judge)


def install(monkeypatch, *transforms):
    """Make these the only installed rules."""
    rules = {rule.name: rule for rule in transforms or (Attach(), Grow(), Odd(), Speed())}
    monkeypatch.setattr(registry, "installed", lambda: Registry(rules, Knowledge(), ()))
