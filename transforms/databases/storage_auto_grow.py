from codemod import (
    AttributeChange,
    AttributePath,
    Documentation,
    Harm,
    IgnoreRule,
    Instance,
    Row,
    conditions,
    symptoms,
)

REPLACES = (
    "Storage grows by itself. The plan then asks for the smaller size, which replaces the server or fails."
)
HIDDEN = (
    "Deliberate changes of {paths} will be ignored too, and a rebuilt server starts at the size in the code."
)
TIER = ("storage_tier",)


def _size_and_tier(server: Instance) -> list[AttributePath]:
    """The provider fails the plan if the tier is too low for the size that the disk has grown to."""
    tier = server["storage_tier"]
    return [("storage_mb",)] if tier.is_null and not tier.is_open else [("storage_mb",), TIER]


def _asks_for_more(change: AttributeChange) -> bool:
    if change.path != TIER:
        return symptoms.raised(change)
    live, planned = (str(tier).removeprefix("P") for tier in (change.live, change.planned))
    return live.isdecimal() and planned.isdecimal() and int(planned) > int(live)


class StorageAutoGrow(IgnoreRule):
    name = "storage-auto-grow"
    harm = Harm.REPLACES
    why_ignored = "Auto-grow enlarges the disk, and it cannot shrink."
    doc = Documentation(
        summary="A flexible server's storage grows by itself, and the plan replaces it.",
        cause="With auto-grow on, as is MySQL's default, Azure enlarges the disk. Storage cannot shrink, so "
        "the size in the code forces a replacement, or on older providers an error.",
        edit="Ignores the size, and a PostgreSQL `storage_tier` if there is one: a tier that is too low for "
        "the grown disk would fail the plan. A size that is left out is computed, and needs no fix. A plan "
        "that asks for more storage is left.",
        effect="Deliberate resizes plan nothing, and a rebuilt server starts at the size in the code.",
        example="   auto_grow_enabled = true\n+\n+  lifecycle {\n+    ignore_changes = [storage_mb]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/29463",
        versions="all; the server is replaced from azurerm 3.95 (MySQL) and 4.27 (PostgreSQL)",
    )
    rows = (
        Row(
            types=["azurerm_postgresql_flexible_server"],
            when=[conditions.is_on("auto_grow_enabled"), conditions.is_set("storage_mb")],
            ignore=_size_and_tier,
            intended=_asks_for_more,
            problem=REPLACES,
            effect=HIDDEN,
        ),
        Row(
            types=["azurerm_mysql_flexible_server"],
            when=[
                conditions.is_set("storage[0].size_gb"),
                conditions.is_on("storage[0].auto_grow_enabled", default=True),
            ],
            ignore=["storage[0].size_gb"],
            intended=symptoms.raised,
            problem=REPLACES,
            effect=HIDDEN,
        ),
    )
