"""What the rules for diagnostic settings share."""

from codemod import Context, Instance

SETTING = "azurerm_monitor_diagnostic_setting"


def is_retargeted(context: Context, setting: Instance) -> bool:
    """What Azure returns for the old target says nothing of the new one."""
    return context.evidence.drift(setting, ("target_resource_id",)) is not None


def targets(context: Context, setting: Instance, azure_type: str) -> bool:
    """Plan text hides the target's id, but the setting's own id starts with it."""
    ids = (context.evidence.live(setting, (name,)) for name in ("target_resource_id", "id"))
    return any(
        isinstance(found, str) and f"/providers/{azure_type.lower()}/" in found.lower() for found in ids
    )
