from collections.abc import Iterator
from functools import partial

from codemod import (
    Context,
    Documentation,
    Finding,
    Fix,
    Harm,
    Instance,
    Resource,
    Safety,
    Transform,
    ignore,
    left_out,
)
from codemod.rules import DesiredValue, Fellows, set_values
from transforms.monitor.diagnostics import SETTING, is_retargeted, targets

TYPE = "log_analytics_destination_type"
DEFAULT = "AzureDiagnostics"
# These releases plan the default when the argument is left out.
HAS_DEFAULT = ">= 3.40, < 3.45"
PROBLEM = f"Azure keeps no {TYPE} for this target, so each plan sets it again."


class DiagnosticDestinationType(Transform):
    name = "diagnostic-destination-type"
    harm = Harm.NOISE
    keywords = (SETTING,)
    needs_plan = True
    why_ignored = "Azure does not keep this value for this target."
    doc = Documentation(
        summary="A diagnostic setting asks for a destination type that its target does not keep.",
        cause=f"Some targets, Key Vault for one, drop `{TYPE}`. In azurerm 3.40 to 3.44 a default causes "
        "the drift even when the argument is left out.",
        edit="Unsets the argument, or in those releases ignores it. Only with a plan. Safe for a Key "
        f"Vault, for `{DEFAULT}`, if the plan records that Azure dropped the value, or with `--applied`. "
        "Otherwise someone may be switching to `Dedicated`, and it is unsafe.",
        effect="Nothing to apply.",
        example=f'-  {TYPE} = "Dedicated"',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/6676",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        dropped = {
            resource: [setting for setting in resource.instances if _is_dropped(context, setting)]
            for resource in context.resources(SETTING)
        }
        fellows = Fellows(
            DesiredValue(each, (TYPE,), None, from_plan=True) for own in dropped.values() for each in own
        )
        for resource, own in dropped.items():
            certain = all(_is_certain(context, setting) for setting in own)
            if not own:
                context.skip(resource.block, "no plan shows that Azure drops the destination type")
            elif own[0].provider.newest_is(HAS_DEFAULT):
                yield _ignored(resource, own, certain)
            else:
                outcome = set_values(context, fellows.of(*own), fellows)
                fix = outcome.fix("The fix unsets the argument. Nothing to apply.", expected=certain)
                yield from outcome.findings(resource.block, PROBLEM, fix)


def _is_dropped(context: Context, setting: Instance) -> bool:
    change = context.evidence.drift(setting, (TYPE,))
    if change is None or change.live is not None or not isinstance(change.planned, str):
        return False
    is_asked_for = not setting[TYPE].is_null or setting.provider.newest_is(HAS_DEFAULT)
    return is_asked_for and not is_retargeted(context, setting)


def _is_certain(context: Context, setting: Instance) -> bool:
    change = context.evidence.drift(setting, (TYPE,))
    if change and change.planned == DEFAULT:
        return True
    return targets(context, setting, "Microsoft.KeyVault/vaults")


def _ignored(resource: Resource, settings: list[Instance], certain: bool) -> Finding:
    fix = partial(_ignore_fix, settings, certain)
    return Finding.attempt(resource.block, PROBLEM, fix, "Upgrade to azurerm 3.45, and leave it out")


def _ignore_fix(settings: list[Instance], certain: bool) -> Fix:
    edit = ignore(settings[0], [(TYPE,)])
    effect = f"The fix ignores {TYPE}. From azurerm 3.45 it can be left out instead."
    safety = Safety.UNSAFE if left_out(settings) else Safety.SAFE
    resolves = tuple((setting, (TYPE,)) for setting in settings)
    return Fix((edit,), safety, effect, resolves=resolves, expected=certain)
