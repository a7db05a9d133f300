"""The least that each resource needs, so that a scenario shows only what matters to it."""

from textwrap import dedent, indent

PLACE = 'location = "eastus"\nresource_group_name = local.group'


def block(header, *parts):
    """A block from pieces of HCL, each of which may be indented as the scenario likes."""
    body = "\n".join(dedent(part).strip() for part in parts if part)
    return f"{header} {{\n{indent(body, '  ')}\n}}\n"


def resource(resource_type, *parts, name="main"):
    """A resource that has a name, a location and the scenario's group."""
    return block(f'resource "azurerm_{resource_type}" "{name}"', f'name = "{name}"', PLACE, *parts)


def cluster(*parts, pool="node_count = 1"):
    return resource(
        "kubernetes_cluster",
        'dns_prefix = "lab"',
        block("default_node_pool", 'name = "default"', 'vm_size = "Standard_DS3_v2"', pool),
        block("identity", 'type = "SystemAssigned"'),
        *parts,
    )


def node_pool(*parts, name="extra"):
    return block(
        f'resource "azurerm_kubernetes_cluster_node_pool" "{name}"',
        f'name = "{name}"',
        "kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id",
        'vm_size = "Standard_DS3_v2"',
        *parts,
    )


def subnet(*parts, name="main"):
    """The network is named after the group because the provider locks networks by name."""
    return block(
        f'resource "azurerm_subnet" "{name}"',
        f'name = "{name}"',
        "resource_group_name = local.group",
        "virtual_network_name = local.group",
        'address_prefixes = ["10.0.0.0/24"]',
        *parts,
    )


def variable(name, *parts):
    return block(f'variable "{name}"', *parts)


CUSTOM_IMAGE = 'source_image_id = "${local.group_id}/providers/Microsoft.Compute/images/base"'
MARKETPLACE_IMAGE = block(
    "source_image_reference", 'publisher = "lab"', 'offer = "lab"', 'sku = "lab"', 'version = "latest"'
)
SUBNET_ID = '"${local.group_id}/providers/Microsoft.Network/virtualNetworks/main/subnets/main"'
LOGIN = 'admin_username = "lab"\nadmin_password = "Made-up-1234"'
NETWORK_INTERFACE = block(
    "network_interface",
    'name = "main"\nprimary = true',
    block("ip_configuration", 'name = "main"', "primary = true", f"subnet_id = {SUBNET_ID}"),
)


def os_disk(*parts):
    return block("os_disk", 'caching = "ReadWrite"', 'storage_account_type = "Standard_LRS"', *parts)


def scale_set(*parts, system="linux", image=CUSTOM_IMAGE, disk=""):
    return resource(
        f"{system}_virtual_machine_scale_set",
        'sku = "Standard_F2s_v2"\ninstances = 1',
        LOGIN,
        "disable_password_authentication = false" if system == "linux" else "",
        image,
        NETWORK_INTERFACE,
        os_disk(disk),
        *parts,
    )
