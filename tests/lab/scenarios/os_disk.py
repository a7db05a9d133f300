from tests.lab.harness.resources import (
    CUSTOM_IMAGE,
    LOGIN,
    MARKETPLACE_IMAGE,
    NETWORK_INTERFACE,
    SUBNET_ID,
    block,
    os_disk,
    resource,
    scale_set,
)
from tests.lab.harness.scenario import NO_FIX, UNSAFE, V2, V3, V4, Scenario, change, safe

RULE = "os-disk-storage-type"
DISK = "properties.virtualMachineProfile.storageProfile.osDisk"
PREMIUM = change("virtualMachineScaleSets/main", {f"{DISK}.managedDisk.storageAccountType": "Premium_LRS"})
SMALLER = change("virtualMachineScaleSets/main", {f"{DISK}.diskSizeGB": 64})

ORCHESTRATED = resource(
    "orchestrated_virtual_machine_scale_set",
    'platform_fault_domain_count = 1\nsku_name = "Standard_F2s_v2"\ninstances = 1',
    CUSTOM_IMAGE,
    block("os_profile", block("linux_configuration", LOGIN, "disable_password_authentication = false")),
    NETWORK_INTERFACE,
    os_disk(),
)
MACHINE = resource(
    "network_interface",
    block(
        "ip_configuration",
        'name = "main"',
        f"subnet_id = {SUBNET_ID}",
        'private_ip_address_allocation = "Dynamic"',
    ),
) + resource(
    "linux_virtual_machine",
    'size = "Standard_F2s_v2"\nnetwork_interface_ids = [azurerm_network_interface.main.id]',
    LOGIN,
    "disable_password_authentication = false",
    CUSTOM_IMAGE,
    os_disk(),
)

SCENARIOS = [
    *(
        Scenario(
            name=f"os-disk-{system}",
            rule=RULE,
            versions=(V2, V3, V4),
            config=scale_set(system=system),
            azure=[PREMIUM],
            drift=[f"replace azurerm_{system}_virtual_machine_scale_set.main: os_disk"],
        )
        for system in ("linux", "windows")
    ),
    Scenario(
        name="os-disk-orchestrated",
        rule=RULE,
        versions=(V3, V4),
        config=ORCHESTRATED,
        azure=[PREMIUM],
        drift=["replace azurerm_orchestrated_virtual_machine_scale_set.main: os_disk"],
    ),
    Scenario(
        name="os-disk-size-on-an-old-provider",
        rule=RULE,
        versions=(V2,),
        config=scale_set(image=MARKETPLACE_IMAGE, disk="disk_size_gb = 100"),
        azure=[PREMIUM, SMALLER],
        drift=["replace azurerm_linux_virtual_machine_scale_set.main: os_disk"],
    ),
    Scenario(
        name="os-disk-marketplace-image",
        rule=RULE,
        versions=(V3, V4),
        config=scale_set(image=MARKETPLACE_IMAGE),
        azure=[PREMIUM],
        drift=["replace azurerm_linux_virtual_machine_scale_set.main: os_disk"],
        without_plan=UNSAFE,
    ),
    Scenario(
        name="os-disk-size-from-the-plan",
        rule=RULE,
        versions=(V4,),
        config=scale_set(disk="disk_size_gb = 100"),
        azure=[PREMIUM, SMALLER],
        drift=["replace azurerm_linux_virtual_machine_scale_set.main: os_disk"],
        without_plan=safe(
            leaves=["update azurerm_linux_virtual_machine_scale_set.main: os_disk"], effect="type"
        ),
    ),
    Scenario(
        name="os-disk-single-machine",
        rule=RULE,
        versions=(V2, V3, V4),
        config=MACHINE,
        azure=[
            change("disks/main-os", {"sku.name": "Premium_LRS"}),
            change(
                "virtualMachines/main",
                {"properties.storageProfile.osDisk.managedDisk.storageAccountType": "Premium_LRS"},
            ),
        ],
        drift=["replace azurerm_linux_virtual_machine.main: os_disk"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="os-disk-upgraded-by-the-author",
        rule=RULE,
        versions=(V4,),
        config=scale_set(),
        pending=scale_set().replace("Standard_LRS", "Premium_LRS"),
        drift=["replace azurerm_linux_virtual_machine_scale_set.main: os_disk"],
    ),
]
