from codemod import Documentation, Harm, IgnoreRule, Row, conditions, symptoms
from transforms.web.apps import APPS, FLEX_APP, LEGACY_APPS, SLOTS

PREFIX = "hidden-link: /app-insights-"
TAGS = tuple(f'tags["{PREFIX}{name}"]' for name in ("conn-string", "instrumentation-key", "resource-id"))
TAGGED = (*APPS, *SLOTS, *LEGACY_APPS, FLEX_APP, "azurerm_logic_app_standard")
CONNECTIONS = (
    "site_config[0].application_insights_connection_string",
    "site_config[0].application_insights_key",
    'app_settings["APPLICATIONINSIGHTS_CONNECTION_STRING"]',
    'app_settings["APPINSIGHTS_INSTRUMENTATIONKEY"]',
)
PROBLEM = "Azure tags an app that uses Application Insights with hidden links, and every plan removes them."
EFFECT = "Only Azure's hidden-link tags are ignored."


class HiddenLinkTags(IgnoreRule):
    name = "hidden-link-tags"
    harm = Harm.NOISE
    why_ignored = "Azure adds these tags to link the app to Application Insights."
    doc = Documentation(
        summary="Azure adds hidden-link tags to an app that uses Application Insights.",
        cause="The tags tie a web or function app to its Application Insights resource. Terraform removes "
        "them, and they come back.",
        edit="Ignores those three keys, where `site_config` or `app_settings` holds an Insights key or "
        "connection string. Slots and other apps only with a plan that removes the tags. Their values "
        "are never copied, as two of them are credentials.",
        effect="Nothing is hidden but those tags.",
        example="+  lifecycle {\n+    ignore_changes = [\n"
        + "".join(f"+      {tag},\n" for tag in TAGS)
        + "+    ]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/16569",
        versions="all, with Terraform 0.14 or later",
    )
    rows = (
        Row(
            types=APPS,
            when=[
                conditions.any_of(
                    *map(conditions.is_set, CONNECTIONS), otherwise="it does not use Application Insights"
                )
            ],
            ignore=TAGS,
            only_unset=True,
            harmless=True,
            expected=True,
            problem=PROBLEM,
            effect=EFFECT,
        ),
        Row(
            types=TAGGED,
            needs_plan=True,
            ignore=TAGS,
            only_unset=True,
            symptom=symptoms.removed,
            harmless=True,
            expected=True,
            problem=PROBLEM,
            effect=EFFECT,
        ),
    )
