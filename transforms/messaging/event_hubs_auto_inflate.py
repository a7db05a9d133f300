from codemod import Documentation, Harm, IgnoreRule, Instance, Row, conditions, symptoms


def _can_inflate(namespace: Instance) -> bool:
    units, limit = namespace["capacity"], namespace["maximum_throughput_units"]
    return units.number is None or units.number != limit.number or units.is_open or limit.is_open


class EventHubsAutoInflate(IgnoreRule):
    name = "event-hubs-auto-inflate"
    harm = Harm.DISRUPTS
    why_ignored = "Auto-inflate adds throughput units."
    doc = Documentation(
        summary="Auto-inflate adds throughput units, and the next apply takes them away.",
        cause="Azure raises an Event Hubs namespace's `capacity` under load. Leaving the argument out does "
        "not help, as it then means 1.",
        edit="Ignores `capacity` where `auto_inflate_enabled` is on. A plan that asks for more is left, and "
        "so is a namespace whose maximum is being changed.",
        effect="Azure never deflates, so the units, and their cost, stay until someone lowers them by hand.",
        example="   auto_inflate_enabled = true\n+\n+  lifecycle {\n+    ignore_changes = [capacity]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/6929",
    )
    rows = (
        Row(
            types=["azurerm_eventhub_namespace"],
            when=[
                conditions.is_on("auto_inflate_enabled"),
                conditions.satisfies(_can_inflate, "its capacity is at the maximum already"),
                # Azure rejects a maximum below the live capacity, which the ignore would keep.
                conditions.is_steady("maximum_throughput_units"),
                conditions.is_not_just_deleted("capacity"),
            ],
            ignore=["capacity"],
            # A lower capacity alone may be someone's wish, and does not show that auto-inflate is on.
            symptom=symptoms.from_outside,
            intended=symptoms.raised,
            problem="Auto-inflate raises the capacity under load, and the next apply scales it back down.",
            effect="The capacity will be ignored. Azure never deflates: lower it by hand to save "
            "cost, and before you lower the maximum below it.",
        ),
    )
