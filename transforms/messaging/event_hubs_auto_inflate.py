from codemod import Documentation, Harm, IgnoreRule, Row, conditions, symptoms


class EventHubsAutoInflate(IgnoreRule):
    name = "event-hubs-auto-inflate"
    harm = Harm.DISRUPTS
    doc = Documentation(
        summary="Auto-inflate adds throughput units, and the next apply takes them away.",
        cause="Azure raises an Event Hubs namespace's `capacity` under load. Leaving the argument out does "
        "not help, as it then means 1.",
        edit="Ignores `capacity` where `auto_inflate_enabled` is on. A plan that asks for more is left.",
        effect="Azure never deflates, so the units, and their cost, stay until someone lowers them by hand.",
        example="   auto_inflate_enabled = true\n+\n+  lifecycle {\n+    ignore_changes = [capacity]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/6929",
    )
    rows = (
        Row(
            types=["azurerm_eventhub_namespace"],
            when=[conditions.is_on("auto_inflate_enabled")],
            ignore=["capacity"],
            intended=symptoms.raised,
            problem="Auto-inflate raises the capacity under load, and the next apply scales it back down.",
            effect="The capacity will be ignored. Azure never deflates: lower it by hand to save cost.",
        ),
    )
