"""Picks the Linux or the Windows successor of an app, and turns its runtime into an `application_stack`."""

import re
from dataclasses import replace

from codemod import Edit, InsertBlock, Instance, Refusal, new_block, quote, syntax
from codemod.rules.rows.blocks import WrittenBlock
from codemod.rules.successors import Arguments, TypeRow

_RUNTIMES = {
    "DOTNETCORE": "dotnet_version",
    "NODE": "node_version",
    "PHP": "php_version",
    "PYTHON": "python_version",
}
_JAVA = re.compile(r"(?P<server>TOMCAT|JAVA|JBOSSEAP)\|(?P<release>[\d.]+)-(?:java|jre)(?P<java>\d+)")
_WINDOWS = {"dotnet_framework_version": "dotnet_version", "php_version": "php_version"}


def by_system(app: WrittenBlock, row: TypeRow) -> tuple[str, Arguments, list[Edit]]:
    systems = {_is_linux(each) for each in app.instances}
    if len(systems) != 1 or None in systems or app.is_open:
        raise Refusal("the files do not tell whether its plan runs Linux or Windows")
    is_linux = True in systems
    moved = ("linux_fx_version",) if is_linux else tuple(_WINDOWS)
    edits: list[Edit] = []
    for config in app.nested("site_config"):
        if stack := _linux_stack(config) if is_linux else _windows_stack(config):
            edits.append(InsertBlock(config.site, new_block("application_stack", stack)))
    arguments = replace(row.arguments, drop=(*row.arguments.drop, *(f"site_config.{name}" for name in moved)))
    return next(each for each in row.successors if ("linux" in each) == is_linux), arguments, edits


def _is_linux(app: Instance) -> bool | None:
    plan = app["app_service_plan_id"].target("azurerm_service_plan", "azurerm_app_service_plan")
    if plan is None or plan.is_data:
        config = app.first("site_config")
        return True if config and config["linux_fx_version"].string else None
    if plan.type == "azurerm_app_service_plan":
        return plan["reserved"].truth
    return plan["os_type"].string == "Linux" if plan["os_type"].string else None


def _windows_stack(config: WrittenBlock) -> dict[str, str]:
    return {new: site.text for old, new in _WINDOWS.items() if (site := config.expression(old))}


def _linux_stack(config: WrittenBlock) -> dict[str, str]:
    if (site := config.expression("linux_fx_version")) is None:
        return {}
    literal = site.node.literal or "" if isinstance(site.node, syntax.Template) else ""
    runtime, _, version = site.text[1:-1].partition("|") if site.text.startswith('"') else ("", "", "")
    if java := _JAVA.fullmatch(literal):
        names = {"java_server": "server", "java_server_version": "release", "java_version": "java"}
        return {name: quote(java[group]) for name, group in names.items()}
    if runtime in _RUNTIMES:
        return {_RUNTIMES[runtime]: f'"{version}"'}
    registry, slash, image = version.partition("/")
    if (
        runtime == "DOCKER"
        and slash
        and registry.count("{") == registry.count("}")
        and re.search(r"[.:$]", registry)
    ):
        return {"docker_image_name": f'"{image}"', "docker_registry_url": f'"https://{registry}"'}
    if runtime == "DOCKER" and literal:
        return {"docker_image_name": f'"{version}"', "docker_registry_url": '"https://index.docker.io"'}
    raise Refusal("tfmend cannot turn its linux_fx_version into an application_stack")
