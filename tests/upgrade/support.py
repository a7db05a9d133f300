"""Small hops over azurerm's real schema, so that the command is tested apart from the rows."""

from codemod import Rename, SetAttribute
from codemod.engine import registry
from codemod.rules import Hop, Need, UpgradeItem

INSTALLED = registry.installed


def renaming(type_, old, new, since=""):
    def step(context):
        for block in context.blocks(type_):
            if site := block.attribute(old):
                yield UpgradeItem(block, old, f"{old} is now {new}.", (Rename(site, new),), since=since)

    return step


def basic_sku(context):
    for block in context.blocks("azurerm_public_ip"):
        if not block.attribute("sku"):
            edits = (SetAttribute(block.site, "sku", '"Basic"'),)
            yield UpgradeItem(block, "sku", "Basic is kept.", edits, Need.NOTE, "0", states_default=True)


def two_steps(context):
    for block in context.blocks("azurerm_app_service_plan"):
        edits = () if block.attribute("tags") else (SetAttribute(block.site, "tags", "{}"),)
        yield UpgradeItem(block, "type", "Apply this.", edits, Need.APPLY_FIRST)


TO_4 = (
    renaming("azurerm_network_interface", "enable_ip_forwarding", "ip_forwarding_enabled"),
    renaming("azurerm_redis_cache", "enable_non_ssl_port", "non_ssl_port_enabled", since="3.50.0"),
    basic_sku,
)
TO_5 = (renaming("azurerm_lb_rule", "enable_floating_ip", "floating_ip_enabled"), two_steps)


def install(monkeypatch, to_4=TO_4, to_5=TO_5):
    hops = Hop("azurerm", "4.0.0", "4.74.0", to_4), Hop("azurerm", "5.1.0", "5.2.0", to_5)
    monkeypatch.setattr(registry, "installed", lambda: INSTALLED()._replace(upgrades=(lambda: hops,)))


def resource(type_, *lines, name="x"):
    return f'resource "azurerm_{type_}" "{name}" {{\n' + "".join(f"  {line}\n" for line in lines) + "}\n"


def root(constraint, *calls):
    text = 'provider "azurerm" {\n  features {}\n}\n'
    text += requiring(constraint) if constraint else ""
    return text + "".join(f'module "{name}" {{\n  source = "../{name}"\n}}\n' for name in calls)


def requiring(constraint):
    return f'terraform {{\n  required_providers {{\n    azurerm = {{ version = "{constraint}" }}\n  }}\n}}\n'


def lock(release):
    return f'provider "registry.terraform.io/hashicorp/azurerm" {{\n  version = "{release}"\n}}\n'


NIC = resource("network_interface", "enable_ip_forwarding = true")
CACHE = resource("redis_cache", "enable_non_ssl_port = true")
ADDRESS = resource("public_ip", 'name = "x"')
RULE = resource("lb_rule", "enable_floating_ip = true")
RETIRED = resource("mysql_server")
PLAN = resource("app_service_plan", 'name = "x"')
