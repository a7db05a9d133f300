"""Checks the types and paths of a custom rule against every release that the schemas know.

A name that is like none of theirs may be that of a later release, so only a near miss is an error.
"""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from codemod.rules.toml_rules.spec import shape_flaw
from codemod.syntax import AttributePath
from codemod.terraform import Knowledge, Versions
from codemod.terraform.analysis.validation import Validator
from codemod.terraform.config.provider_tables import EVERY_RELEASE


def type_flaw(knowledge: Knowledge, pattern: str) -> str | None:
    if _is_pattern(pattern) or any(schema.facts(pattern) for schema in knowledge.schemas):
        return None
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
            if _is_pattern(pattern)
            else [pattern]
        )
        # It may match the types of other providers.
        if not types or _is_pattern(pattern.partition("_")[0]):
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


def _is_pattern(text: str) -> bool:
    return "*" in text or "?" in text


def _nearest(word: str, known: Iterable[str], likeness: float) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), sorted(known), 1, likeness)), None)
