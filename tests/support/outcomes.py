"""Results made by hand, for what shows them."""

from dataclasses import replace

from codemod.engine import ChainStep, Documentation, Harm, ReportedFinding, ReportedFix, RuleInfo, Safety

# Each piece would act on some forge or CI system if it were shown as it is.
HOSTILE = (
    "@alice \\@bob @<1234> closes #12 !34 GH-5 &#64;eve\n/close\r/merge\u2028/assign me\n```\n````\n"
    "<img src=x> <!-- [a](https://link.test) www.link.test **b** `` ` |\n"
    "::error::x\n  ::stop-commands::x\n##vso[task.complete]x ##[error]x \x1b[31m 100% ;]:,"
)


def rule(name="disk", **changes):
    doc = Documentation(
        "The disk drifts.", "Azure swaps it.", "Ignore it.", "It is hidden.", "+a", "https://a.test/1"
    )
    return RuleInfo(name, Harm.REPLACES, replace(doc, **changes))


def fix(base, **changes):
    usual = ReportedFix(Safety.SAFE, "Nothing to apply.", (base / "vars.tf",), applied=True)
    return usual._replace(**changes)


def finding(base, **changes):
    chain = (ChainStep("size", base / "main.tf", 4), ChainStep("var.size", base / "vars.tf", 2))
    usual = ReportedFinding(
        "disk",
        Harm.REPLACES,
        base / "main.tf",
        3,
        1,
        3,
        19,
        "",
        "vm.main",
        "It drifts.",
        base,
        (base,),
        chain,
        fix(base),
    )
    return usual._replace(**changes)


def hostile_finding(base):
    path = base / HOSTILE.replace("/", "_")
    chain = (ChainStep(HOSTILE, path, 1),)
    mend = fix(base, effect=HOSTILE, paths=(path,))
    return finding(base, path=path, address=HOSTILE, message=HOSTILE, chain=chain, fix=mend)
