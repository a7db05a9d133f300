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


def new_harm(before, after):
    """The replacements and destroys of one plan, of resources that another plan keeps."""

    def doomed(plan):
        return {line.partition(":")[0]: line for line in destructive(summarize(plan))}

    known = doomed(before)
    return [line for key, line in doomed(after).items() if key not in known]


def replanned(before, after, addresses):
    """Those of the addresses for which two plans ask different values."""

    def planned(plan, address):
        return [each["change"]["after"] for each in plan["resource_changes"] if each["address"] == address]

    assert all(planned(before, address) for address in addresses), f"the plan lacks one of {addresses}"
    return [address for address in addresses if planned(before, address) != planned(after, address)]


def asked_for(unedited, edited):
    """The planned value at each place that an edit of the code makes the plan change."""
    live, without, planned = _values(edited, "before"), _values(unedited, "after"), _values(edited, "after")
    return {
        place: planned.get(place)
        for place in sorted(live | planned)
        if planned.get(place) not in (live.get(place), without.get(place))
    }


def lost(wishes, plan):
    planned = _values(plan, "after")
    return [f"{place} = {value!r}" for place, value in wishes.items() if planned.get(place) != value]


def _values(plan, side):
    """By address and path. What is empty or unknown is left out."""
    return dict(
        leaf
        for resource in plan.get("resource_changes", [])
        for leaf in _leaves(resource["address"], resource["change"][side])
    )


def _leaves(path, value):
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        # By value, since a fix may add an item to a set or reorder it.
        yield from ((f"{path}[{item!r}]", True) for item in value)
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{path}.{key}", item)
    elif value not in (None, ""):
        yield path, value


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
