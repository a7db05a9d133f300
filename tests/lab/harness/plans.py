"""A plan in a few lines, read without tfmend's own plan reader."""


def summarize(plan):
    """Sorted lines such as "update azurerm_subnet.main: service_endpoints".

    An update names the top-level arguments that differ, and a replacement those that force it.
    """
    lines = (_line(resource) for resource in plan.get("resource_changes", []))
    failed = (check for check in plan.get("checks", []) if check["status"] in ("fail", "error"))
    return sorted([*filter(None, lines), *(f"warn {check['address']['to_display']}" for check in failed)])


def destructive(lines):
    return [line for line in lines if line.startswith(("replace ", "delete "))]


def differences(plan):
    """The values behind the summary, for the message of a scenario that fails."""
    return "\n".join(
        f"  {resource['address']}{difference}"
        for resource in plan.get("resource_changes", [])
        if _line(resource)
        for difference in _differences("", resource["change"]["before"], resource["change"]["after"])
    )


def _differences(path, before, after):
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in after:
            yield from _differences(f"{path}.{key}", before.get(key), after[key])
    elif before != after and (before or after):
        yield f"{path}: {before!r} -> {after!r}"


def _line(resource):
    change, address = resource["change"], resource["address"]
    match change["actions"]:
        case ["no-op"] | ["read"]:
            return None
        case ["update"]:
            before, after = change["before"], change["after"]
            names = {name for name in before | after if before.get(name) != after.get(name)}
            return f"update {address}: {', '.join(sorted(names))}"
        case [action]:
            return f"{action} {address}"
    names = {path[0] for path in change.get("replace_paths", [])}
    return f"replace {address}: {', '.join(sorted(names))}"
