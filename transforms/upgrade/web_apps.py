"""Picks the Linux or the Windows successor of an app, and turns its runtime into an `application_stack`."""

import re
from collections.abc import Mapping
from dataclasses import replace

from codemod import Edit, IgnoreChanges, InsertBlock, Instance, Refusal, code_of, new_block, quote, syntax
from codemod.rules.rows.blocks import WrittenBlock, constant
from codemod.rules.successors import Arguments, TypeRow

Choice = tuple[str, Arguments, list[Edit]]
# The arguments of a block, or its code.
Stack = Mapping[str, str] | str

_WEB_RUNTIMES = {
    "DOTNETCORE": "dotnet_version",
    "NODE": "node_version",
    "PHP": "php_version",
    "PYTHON": "python_version",
}
_FUNCTION_RUNTIMES = {
    "DOTNET": "dotnet_version",
    "DOTNET-ISOLATED": "dotnet_version",
    "JAVA": "java_version",
    "NODE": "node_version",
    "POWERSHELL": "powershell_core_version",
    "PYTHON": "python_version",
}
_JAVA = re.compile(r"(?P<server>TOMCAT|JAVA|JBOSSEAP)\|(?P<release>[\d.]+)-(?:java|jre)(?P<java>\d+)")
_WINDOWS_WEB = {"dotnet_framework_version": "dotnet_version", "php_version": "php_version"}
_WINDOWS_FUNCTION = {"java_version": "java_version", "dotnet_framework_version": "dotnet_version"}
_LINUX = "linux_fx_version"
_STACK = "site_config.application_stack"
_EVICTION = "site_config.health_check_eviction_time_in_min"
# The new types read these into site_config, so in app_settings they would be planned again and again.
_REGISTRY = (
    "DOCKER_REGISTRY_SERVER_URL",
    "DOCKER_REGISTRY_SERVER_USERNAME",
    "DOCKER_REGISTRY_SERVER_PASSWORD",
)
_FUNCTION_SETTINGS = (
    *_REGISTRY,
    "APPINSIGHTS_INSTRUMENTATIONKEY",
    "APPLICATIONINSIGHTS_CONNECTION_STRING",
    "AzureWebJobsDashboard",
    "AzureWebJobsStorage",
    "FUNCTIONS_EXTENSION_VERSION",
    "WEBSITE_HEALTHCHECK_MAXPINGFAILURES",
)
# Stands for an interpolation while a string is taken apart.
_HOLE = "\0"


def web_app(app: WrittenBlock, row: TypeRow) -> Choice:
    systems = {_runs_linux(each) for each in app.instances}
    if len(systems) != 1 or None in systems or app.is_open:
        raise Refusal("the files do not tell whether its plan runs Linux or Windows")
    is_linux = True in systems
    stacks = [
        (config, _linux_web_stack(config) if is_linux else _given(config, _WINDOWS_WEB))
        for config in app.nested("site_config")
    ]
    return _choice(app, row, is_linux, stacks, (_LINUX,) if is_linux else tuple(_WINDOWS_WEB))


def function_app(app: WrittenBlock, row: TypeRow) -> Choice:
    system = _strings(app, "os_type")
    if len(system) != 1 or None in system:
        raise Refusal("the files do not tell whether its os_type is linux")
    is_linux = system == {"linux"}
    stacks = [
        # The provider takes one runtime, and the framework's version is often set beside another.
        (
            config,
            _linux_function_stack(config)
            if is_linux
            else dict([*_given(config, _WINDOWS_FUNCTION).items()][:1]),
        )
        for config in app.nested("site_config")
    ]
    moved = (_LINUX, "dotnet_framework_version") if is_linux else tuple(_WINDOWS_FUNCTION)
    successor, arguments, edits = _choice(app, row, is_linux, stacks, moved)
    unread = list(arguments.unread)
    if not is_linux or not any(stack for _, stack in stacks):
        # The provider reads it from FUNCTIONS_WORKER_RUNTIME, which app_settings holds.
        unread.append(_STACK)
    elif any(isinstance(stack, str) for _, stack in stacks) and _STACK not in unread:
        unread += (f"{_STACK}.docker.registry_{part}" for part in ("url", "username", "password"))
    if settings := _settings(app):
        reason = "The provider reads these into other arguments, and would plan them again and again."
        edits.append(
            IgnoreChanges(app.site, tuple(("app_settings", syntax.Key(name)) for name in settings), reason)
        )
    return successor, replace(arguments, unread=tuple(dict.fromkeys(unread))), edits


def app_to_read(app: WrittenBlock, row: TypeRow) -> Choice:
    """Neither data source checks the app's system, and they differ only in site_config."""
    uses = app.context.references(app.declaration, "site_config")
    if uses.found or uses.shared:
        raise Refusal("its site_config is read, which differs between Linux and Windows")
    return row.successors[0], row.arguments, []


def _choice(
    app: WrittenBlock,
    row: TypeRow,
    is_linux: bool,
    stacks: list[tuple[WrittenBlock, Stack]],
    moved: tuple[str, ...],
) -> Choice:
    """`moved` has the arguments of site_config that the stack stands for."""
    arguments, ignored = row.arguments, app.declaration.ignored
    compute, unread = dict(arguments.compute), list(arguments.unread)
    # A pipeline that deploys the image has to go on doing so.
    if any(("site_config", 0, name) in ignored.paths for name in moved):
        unread.append(_STACK)
    if app.has("site_config.health_check_path"):
        # The new types take the one only with the other.
        compute[_EVICTION] = "site_config__health_check_path == null ? null : 10"
        unread.append(_EVICTION)
    actions = _default_actions(app)
    default = {**arguments.default, **actions}
    # One that follows the rules must take effect, or rules that come later would shut nobody out.
    ignore = [path for path in arguments.ignore if "?" not in actions.get(path, "")]
    drop = (*arguments.drop, *(f"site_config.{name}" for name in moved))
    edits: list[Edit] = [
        InsertBlock(config.site, new_block("application_stack", stack)) for config, stack in stacks if stack
    ]
    successor = next(each for each in row.successors if ("linux" in each) == is_linux)
    return (
        successor,
        replace(arguments, drop=drop, compute=compute, default=default, ignore=ignore, unread=unread),
        edits,
    )


def _default_actions(app: WrittenBlock) -> dict[str, str]:
    """An old app with any rule denied all other traffic. A new one would allow it."""
    actions = {}
    for config in app.nested("site_config"):
        for name in ("ip_restriction", "scm_ip_restriction"):
            rules = config.nested(name)
            counts = [f"length({code_of(each.for_each)})" for each in rules if each.for_each]
            if len(counts) < len(rules):
                actions[f"site_config.{name}_default_action"] = '"Deny"'
            elif counts:
                actions[f"site_config.{name}_default_action"] = f'{" + ".join(counts)} > 0 ? "Deny" : "Allow"'
    return actions


def _runs_linux(app: Instance) -> bool | None:
    plan = app["app_service_plan_id"].target("azurerm_service_plan", "azurerm_app_service_plan")
    if plan is None or plan.is_data:
        config = app.first("site_config")
        return True if config and config[_LINUX].string else None
    if plan.type == "azurerm_app_service_plan":
        return plan["reserved"].truth
    return plan["os_type"].string == "Linux" if plan["os_type"].string else None


def _strings(block: WrittenBlock, name: str) -> set[str | None]:
    """All that an argument may be: "" where it is not set, and None for what the files do not tell."""
    if (site := block.expression(name)) is None:
        return {""}
    literal = constant(site.node)
    values = [literal] if literal else [] if block.is_open else block.values(site)
    return {"" if value.is_null else value.string for value in values} or {None}


def _settings(app: WrittenBlock) -> list[str]:
    """Those of the provider's own that app_settings may hold, and that are not ignored yet."""
    site, ignored = app.expression("app_settings"), app.declaration.ignored
    if site is None:
        return []
    is_written_out = isinstance(site.node, syntax.Object)
    return [
        name
        for name in _FUNCTION_SETTINGS
        if (name in site.text if is_written_out else app.context.workspace.mentioning(name))
        and not ignored.covers(("app_settings", name))
    ]


def _given(config: WrittenBlock, names: Mapping[str, str]) -> dict[str, str]:
    return {new: code_of(site) for old, new in names.items() if (site := config.expression(old))}


def _runtime(config: WrittenBlock) -> tuple[str, str]:
    """The two parts of linux_fx_version. The second is as it would stand in a string."""
    if (site := config.expression(_LINUX)) is None:
        return "", ""
    if written := re.fullmatch(
        r'"([\w-]+)\|(.+)"', site.text if isinstance(site.node, syntax.Template) else ""
    ):
        return written[1].upper(), written[2]
    runtimes = {text and text.partition("|")[0].upper() for text in _strings(config, _LINUX)}
    if len(runtimes) != 1 or (runtime := runtimes.pop()) is None:
        raise Refusal(f"the files do not tell which runtime its {_LINUX} names")
    return runtime, f'${{split("|", {code_of(site)})[1]}}'


def _code(text: str) -> str:
    """Of a string with this text between its quotes."""
    node = syntax.parse_expression(f'"{text}"\n')
    is_one = isinstance(node, syntax.Template) and [type(part) for part in node.parts] == [
        syntax.Interpolation
    ]
    return text[2:-1] if is_one else f'"{text}"'


def _image(text: str) -> tuple[str, str, str]:
    """The registry, the name and the tag, each as it would stand in a string. Raises Refusal."""
    code = f'"{text}"\n'
    node, holes = syntax.parse_expression(code), []
    for part in reversed(node.parts if isinstance(node, syntax.Template) else ()):
        if isinstance(part, syntax.Interpolation):
            holes.append(code[part.start : part.end])
            code = code[: part.start] + _HOLE + code[part.end :]
    found = re.fullmatch(r'"(?:([^/]*[.:\0][^/]*)/)?([^:@%]+)(?::([^:/%]+))?"\n', code)
    # An interpolation may hold the registry or the tag too.
    if not found or (holes and not found[1]):
        raise Refusal(f"tfmend cannot take the image in its {_LINUX} apart")
    registry, name, tag = (re.sub(_HOLE, lambda _: holes.pop(), each or "") for each in found.groups())
    return registry or "index.docker.io", name, tag


def _linux_web_stack(config: WrittenBlock) -> Stack:
    runtime, version = _runtime(config)
    if java := _JAVA.fullmatch(f"{runtime}|{version}"):
        names = {"java_server": "server", "java_server_version": "release", "java_version": "java"}
        return {name: quote(java[group]) for name, group in names.items()}
    if runtime in _WEB_RUNTIMES:
        return {_WEB_RUNTIMES[runtime]: _code(version)}
    if runtime == "DOCKER":
        registry, name, tag = _image(version)
        image = f"{name}:{tag}" if tag else name
        return {"docker_image_name": _code(image), "docker_registry_url": f'"https://{registry}"'}
    return _no_stack(runtime)


def _linux_function_stack(config: WrittenBlock) -> Stack:
    runtime, version = _runtime(config)
    if runtime in _FUNCTION_RUNTIMES:
        isolated = {"use_dotnet_isolated_runtime": "true"} if runtime == "DOTNET-ISOLATED" else {}
        return {_FUNCTION_RUNTIMES[runtime]: _code(version), **isolated}
    if runtime == "DOCKER":
        registry, name, tag = _image(version)
        if not tag and "${" in name:
            raise Refusal(f"tfmend cannot tell the tag of the image in its {_LINUX}")
        image = {"registry_url": f"https://{registry}", "image_name": name, "image_tag": tag or "latest"}
        return new_block("docker", {argument: _code(text) for argument, text in image.items()})
    return _no_stack(runtime)


def _no_stack(runtime: str) -> Stack:
    if runtime:
        raise Refusal(f"tfmend cannot turn its {_LINUX} into an application_stack")
    return {}
