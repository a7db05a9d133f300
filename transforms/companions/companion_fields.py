from collections.abc import Sequence
from dataclasses import replace

from codemod import Context, Documentation, Harm, IgnoreRule, Instance, Link, Row, conditions, symptoms
from transforms.web.apps import FUNCTION_APPS

CIDR = Link("azurerm_ip_group_cidr", "ip_group_id")
HAS_KEY = conditions.any_of(
    conditions.is_set("key_vault_key_id"), conditions.is_set("managed_hsm_key_id"), otherwise="it has no key"
)


def _row(companion: Link, parents: Sequence[str], field: str, versions: str = "") -> Row:
    return Row(
        types=parents,
        versions=versions,
        pointed_to_by=companion,
        ignore=[field],
        only_unset=True,
        symptom=symptoms.removed,
        # The companion sets the whole field, whatever the parent's block once held.
        expected=True,
        problem=f"{companion.type} sets {field}, which this block leaves out, so its plan removes it.",
        why_ignored=f"Set by {companion.type}.",
        effect=f"{field} is left to {companion.type}, whose plan still shows any change of it.",
    )


def _item_row(companion: Link, parents: Sequence[str], field: str) -> Row:
    """Each companion adds one item, so the parent's list may hold others too."""
    effect = f"{field} is left to {companion.type}. Items that are added in any other way no longer show."
    when = [conditions.is_not_just_deleted(field)]
    return replace(_row(companion, parents, field), when=when, expected=False, effect=effect)


def _has_only_declared_cidrs(context: Context, group: Instance) -> conditions.Verdict:
    declared = {
        item["cidr"].string
        for resource in context.workspace.resources(CIDR.type)
        for item in resource.instances
        if item["ip_group_id"].target() is group
    }
    live = context.evidence.live(group, ("cidrs",))
    holds = isinstance(live, list) and all(isinstance(cidr, str) and cidr in declared for cidr in live)
    return conditions.Verdict(holds, "" if holds else "no plan shows that all of its addresses are declared")


CIDRS = _item_row(CIDR, ["azurerm_ip_group"], "cidrs")


class CompanionFields(IgnoreRule):
    name = "companion-fields"
    harm = Harm.DISRUPTS
    doc = Documentation(
        summary="A separate resource sets a field of its parent, and the parent's plan removes it.",
        cause="Some settings have both an argument and a resource of their own: the customer-managed key of "
        "a storage account, a Service Bus namespace or a SQL server, an IP group's CIDRs, a machine's "
        "gallery applications, and a Stream Analytics job's storage account. The parent reads the setting "
        "back, and finds it missing from its own block.",
        edit="Ignores the field on a parent that leaves it out, where such a resource points to it. For an "
        "IP group that is safe only where a plan shows no address but the declared ones. For a function app "
        "that is registered with a static web app, ignoring `auth_settings_v2` is unsafe.",
        effect="The other resource watches the setting. CIDRs and gallery applications that are added in any "
        "other way no longer show, nor does any change of `auth_settings_v2`.",
        example="+  lifecycle {\n+    ignore_changes = [customer_managed_key]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/16085",
        versions="azurerm 3.0 or later for storage accounts, 3.56 or later for SQL servers, and any release "
        "that has the companion for the others",
    )
    rows = (
        _row(
            Link("azurerm_storage_account_customer_managed_key", "storage_account_id"),
            ["azurerm_storage_account"],
            "customer_managed_key",
            ">= 3.0",
        ),
        _row(
            Link("azurerm_servicebus_namespace_customer_managed_key", "namespace_id"),
            ["azurerm_servicebus_namespace"],
            "customer_managed_key",
        ),
        _row(
            Link("azurerm_mssql_server_transparent_data_encryption", "server_id", [HAS_KEY]),
            ["azurerm_mssql_server"],
            "transparent_data_encryption_key_vault_key_id",
            ">= 3.56",
        ),
        replace(CIDRS, when=[_has_only_declared_cidrs], expected=True),
        replace(
            CIDRS, doubt="the group may hold an address that the code lacks, which would keep its access"
        ),
        _item_row(
            Link("azurerm_virtual_machine_gallery_application_assignment", "virtual_machine_id"),
            ["azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine"],
            "gallery_application",
        ),
        _row(
            Link("azurerm_stream_analytics_job_storage_account", "stream_analytics_job_id"),
            ["azurerm_stream_analytics_job"],
            "job_storage_account",
        ),
        Row(
            types=FUNCTION_APPS,
            pointed_to_by=Link("azurerm_static_web_app_function_app_registration", "function_app_id"),
            ignore=["auth_settings_v2"],
            problem="Registering the app with a static web app changes its authentication, and its plan "
            "changes that back.",
            effect="Every change of auth_settings_v2 will be ignored.",
            why_ignored="The registration with a static web app sets the authentication.",
            doubt="that also hides someone turning authentication off",
        ),
    )
