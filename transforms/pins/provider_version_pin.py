import re
from collections.abc import Iterator

from codemod import (
    Context,
    Declaration,
    Documentation,
    Finding,
    Fix,
    Harm,
    Module,
    Option,
    Replace,
    Safety,
    Site,
    Transform,
    quote,
    syntax,
)
from codemod.rules import provider_constraints, source_of, unsafe

AZURERM = "azurerm"
_PIN = r"\s*=?\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?\s*"
_REGISTRY_SOURCE = r"(?:[\w.:-]+/)?[\w-]+/[\w-]+/\w+(?://.*)?"


class ProviderVersionPin(Transform):
    name = "provider-version-pin"
    harm = Harm.POLICY
    keywords = ("version", "required_providers")
    options = {  # noqa: RUF012
        "level": Option(
            "The part of the version that may move. 0.x releases stay at patch.", ("patch", "minor")
        )
    }
    doc = Documentation(
        summary="An exact pin keeps a provider or a registry module from getting its drift fixes.",
        cause="Many perpetual diffs are fixed in patch releases, which an exact pin never picks up.",
        edit=(
            'Turns `3.63.0` or `= 3.63.0` into `~> 3.63.0`, or `~> 3.63` with `level = "minor"`. Pinning '
            "is a policy, so by default it reports only azurerm's own pin, with an unsafe fix. Named in "
            "`--select`, the rule relaxes the pins of all providers and registry modules, as safe fixes. "
            "Ranges, pre-releases, git refs, lock files and `required_version` are left alone."
        ),
        effect="Nothing changes until an `init` picks a newer release.",
        example='-      version = "3.63.0"\n+      version = "~> 3.63.0"',
        link="https://developer.hashicorp.com/terraform/language/expressions/version-constraints",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        for module in context.workspace.modules():
            if context.selected_by_name:
                yield from _providers(context, module)
                yield from _modules(context, module)
            elif module.mentions(AZURERM):
                yield from _providers(context, module)


def _providers(context: Context, module: Module) -> Iterator[Finding]:
    picks = (
        "The fix turns the pin into a range. A lock file keeps the present release until `init -upgrade`; "
        "without one, a fresh `init`"
    )
    for constraint in provider_constraints(module):
        if context.selected_by_name or constraint.provider == AZURERM:
            what = f"provider {constraint.provider}"
            yield from _relaxed(context, constraint.block, what, constraint.text, constraint.site, picks)


def _modules(context: Context, module: Module) -> Iterator[Finding]:
    for call in module.declarations("module"):
        if re.fullmatch(_REGISTRY_SOURCE, source := source_of(call)):
            site, text = call.expression("version"), call.constant("version")
            if site and text:
                picks = "The fix turns the pin into a range. Modules are not locked: a fresh `init`"
                yield from _relaxed(context, call, f"module {source}", text, site, picks)


def _relaxed(
    context: Context, block: Declaration, what: str, text: str, site: Site[syntax.Expression], picks: str
) -> Iterator[Finding]:
    exact = re.fullmatch(_PIN, text, re.ASCII)
    if exact is None:
        return
    major, minor, patch = exact.groups("0")
    # Before 1.0 a minor release may break anything.
    by_minor = context.options["level"] == "minor" and int(major) > 0
    relaxed = f"~> {major}.{minor}" if by_minor else f"~> {major}.{minor}.{patch}"
    series = f"{major}.x" if by_minor else f"{major}.{minor}.x"
    fix = Fix((Replace(site, quote(relaxed)),), Safety.SAFE, f"{picks} takes the newest {series} release.")
    if not context.selected_by_name:
        fix = unsafe(fix, "exact pins may be your policy")
    yield Finding(
        block,
        f"The {what} is pinned to exactly {major}.{minor}.{patch}, so it gets no fixes from later releases.",
        fix,
        subject=what,
    )
