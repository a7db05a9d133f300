from codemod import AttributeChange, Documentation, Harm, IgnoreRule, Instance, Key, Row, conditions, symptoms
from transforms.web.apps import APPS, LEGACY_APPS, SLOTS

KEY = "WEBSITE_RUN_FROM_PACKAGE"
SETTING = f'app_settings["{KEY}"]'
TYPES = (*APPS, *SLOTS, *LEGACY_APPS, "azurerm_logic_app_standard")
# These releases drop the key from a Linux function app's state unless the code declares it.
NOT_READ_BACK = ">= 3.5, < 3.97"
HIDDEN = "Plans no longer show which package the app runs."


def _is_removed(change: AttributeChange) -> bool:
    return symptoms.removed(change) and change.live not in ("", "0")


def _is_reset(change: AttributeChange) -> bool:
    """The code holds a stand-in, and no package of its own."""
    return change.planned in ("", "1") and change.live not in (None, "", "0", "1")


def _ignores_in_vain(app: Instance) -> bool:
    path = ("app_settings", Key(KEY))
    return path in app.declaration.ignored.paths and app.at(path).is_null


class RunFromPackage(IgnoreRule):
    name = "run-from-package"
    harm = Harm.DISRUPTS
    why_ignored = "Each deployment sets the package."
    doc = Documentation(
        summary=f"A pipeline sets {KEY}, and the next apply takes the app's code away.",
        cause="A deployment writes the setting, which the code lacks, so the plan removes it.",
        edit='With a plan: declares `"1"` if that is the live value, and otherwise ignores the key. A URL is '
        "never copied, as it can hold a token. Where the code declares a stand-in, the ignore is unsafe. "
        "Without a plan, it only reports a Linux function app on azurerm 3.5 to 3.96 that ignores the key "
        "without declaring it: those releases do not read it back, so plans are silent and the ignore "
        "does not keep it.",
        effect="Nothing to apply. Where the key is ignored, plans no longer show which package runs.",
        example=f'   app_settings = {{\n+    {KEY} = "1"\n   }}',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/17081",
    )
    rows = (
        Row(
            types=TYPES,
            needs_plan=True,
            ignore=[SETTING],
            only_unset=True,
            symptom=_is_removed,
            state_live=["1"],
            problem=f"The plan removes {KEY}, which a deployment has set: the app would lose its code.",
            effect=HIDDEN,
        ),
        Row(
            types=TYPES,
            needs_plan=True,
            ignore=[SETTING],
            symptom=_is_reset,
            problem=f"The plan resets {KEY}, which points to a deployed package.",
            effect=HIDDEN,
            doubt="the code declares the setting, and may mean to change it",
        ),
        Row(
            subject="not read back",
            types=["azurerm_linux_function_app", "azurerm_linux_function_app_slot"],
            when=[
                conditions.satisfies(_ignores_in_vain, f"it does not ignore {KEY} without declaring it"),
                conditions.satisfies(
                    lambda app: app.provider.newest_is(NOT_READ_BACK), "its provider reads the key back"
                ),
            ],
            problem=f"Ignoring {KEY} does not keep it: azurerm 3.5 to 3.96 does not read an undeclared key "
            "back, so an update of the app removes it unseen. Declare the key too, or move to 3.97.",
        ),
    )
