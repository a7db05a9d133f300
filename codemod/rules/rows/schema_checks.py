"""Checks the types and paths of a row against the provider's schemas.

A name that is like none of theirs may be that of a later release, so only a near miss is an error.
"""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase

from codemod.rules.context import Context
from codemod.rules.rows.conditions import Verdict
from codemod.rules.rows.row import is_pattern
from codemod.syntax import AttributePath, Key, format_path
from codemod.terraform import Instance, Knowledge, Versions
from codemod.terraform.analysis.validation import Validator
from codemod.terraform.config.provider_tables import EVERY_RELEASE
from codemod.terraform.config.types import PRIMITIVES


def takes(context: Context, instance: Instance, path: AttributePath, patterns: Collection[str]) -> Verdict:
    """Whether the provider can be expected to accept a path on this resource.

    A type that is named in full is left to the engine's check of validity, and one that a pattern matches
    must be seen to have the argument. Plug-ins know the types that have some common maps.
    """
    name, provider = str(path[0]), instance.type.partition("_")[0]
    takers = context.workspace.knowledge.maps.get(name, {})
    if any(other.startswith(f"{provider}_") for other in takers):
        is_seen = isinstance(instance[name].data, dict) or (instance.type in takers and instance.has(name))
        taken = is_seen or (instance.type in takers and instance.provider.newest_is(takers[instance.type]))
        return Verdict(taken, "" if taken else f"{instance.type} is not known to take a map of {name}")
    if flaw := shape_flaw(context.workspace.knowledge, instance.type, path, instance.provider):
        return Verdict(False, flaw)
    body, rest = instance.locate(path)
    is_keyed = len(rest) > 1 and isinstance(rest[1], Key)
    if is_keyed and (body.block_sites(str(rest[0])) or isinstance(body[str(rest[0])].data, list)):
        return Verdict(False, f"{rest[0]} is not a map")
    is_seen = not rest or (body.has(str(rest[0])) and all(isinstance(step, Key) for step in rest[1:]))
    if is_seen or instance.type in patterns:
        return Verdict(True)
    return Verdict(False, f"it does not set {format_path(path)}, and its type is matched only by a pattern")


def shape_flaw(
    knowledge: Knowledge, resource_type: str, path: AttributePath, versions: Versions
) -> str | None:
    """Why the provider would reject a path, as far as plug-ins know its schema."""
    for size, name in enumerate(path, 1):
        member = (
            None if isinstance(name, int | Key) else knowledge.member(resource_type, path[:size], versions)
        )
        following = path[size] if size < len(path) else None
        if member and member.read_only and path != ("id",):
            return f"{name} is read-only on {resource_type}"
        if member and member.is_set and following is not None:
            return f"{name} is a set on {resource_type}, so it can be named only as a whole"
        if member and member.type and member.type.kind in PRIMITIVES and following is not None:
            return f"{name} is a single value on {resource_type}, so it has no parts"
        if member and member.is_block and isinstance(following, Key):
            return f"{name} is a block on {resource_type}, so write {name}[0].{following}"
    return None


def type_flaw(knowledge: Knowledge, pattern: str) -> str | None:
    if not knowledge.schemas or is_pattern(pattern) or pattern.startswith(("module.", "provider.")):
        return None
    if any(schema.facts(pattern) for schema in knowledge.schemas):
        return None
    if pattern.startswith("data."):
        sources = [each for schema in knowledge.schemas for each in schema.types if "." in each]
        near = _nearest(
            pattern, (each for each in sources if each.partition("_")[0] == pattern.partition("_")[0]), 0.9
        )
        return near and f'"{pattern}" is not a data source. Did you mean "{near}"?'
    if any(schema.facts(f"data.{pattern}") for schema in knowledge.schemas):
        return f'"{pattern}" is only a data source.'
    types, (provider, _, name) = _types(knowledge), pattern.partition("_")
    providers = {each.partition("_")[0] for each in types}
    # Providers have like names and like types: azurerm and azuread, or azurestack.
    meant = provider if provider in providers else _nearest(provider, providers, 0.8)
    names = [each.partition("_")[2] for each in types if each.startswith(f"{meant}_")]
    near = _nearest(name, names, 0.8 if meant == provider else 1)
    return near and f'"{pattern}" is not a resource type. Did you mean "{meant}_{near}"?'


def path_flaw(knowledge: Knowledge, patterns: Collection[str], path: AttributePath) -> str | None:
    for type_ in patterns:
        if schema := knowledge.schema_of(type_):
            releases = [Versions.parse(release) for release in schema.releases]
            flaws = (
                shape_flaw(knowledge, type_, path, release)
                for release in reversed(releases)
                if schema.member(type_, path[:1], release)
            )
            if (flaw := next(flaws, None)) and all(flaws):
                return f"{flaw}."
    return misspelling(knowledge, patterns, path)


def misspelling(knowledge: Knowledge, patterns: Collection[str], path: AttributePath) -> str | None:
    """None if one of the types has the path, or may have it."""
    # For each name that a type lacks, what stands in its place.
    others: dict[str, set[str]] = {}
    for pattern in patterns:
        types = (
            [each for each in _types(knowledge) if fnmatchcase(each, pattern)]
            if is_pattern(pattern)
            else [pattern]
        )
        # It may match the types of other providers.
        if not types or is_pattern(pattern.partition("_")[0]):
            return None
        for type_ in types:
            schema = knowledge.schema_of(type_)
            if schema is None and type_ != pattern:
                continue
            unknown = Validator(knowledge, type_, EVERY_RELEASE).first_unknown(path)
            if schema is None or unknown is None:
                return None
            others.setdefault(unknown, set()).update(schema.blocks(type_)[unknown.rpartition(".")[0]])
    deepest = max(others, key=len, default="")
    near = _nearest(deepest.rpartition(".")[2], others.get(deepest, ()), 0.75)
    return near and f'{deepest} is not an argument of {" or ".join(patterns)}. Did you mean "{near}"?'


def _types(knowledge: Knowledge) -> list[str]:
    return [each for schema in knowledge.schemas for each in schema.types if "." not in each]


def _nearest(word: str, known: Iterable[str], likeness: float) -> str | None:
    return next(iter(get_close_matches(word.lower(), sorted(known), 1, likeness)), None)
