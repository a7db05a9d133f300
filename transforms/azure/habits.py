"""What the providers' schemas, docs and tests tell of how Azure treats an argument."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from codemod import AttributePath, Table, Versions
from codemod.rules import dotted

_FOLDER = Path(__file__).parent
_TABLES = {"azurerm": Table(_FOLDER / "habits.txt"), "azuread": Table(_FOLDER / "azuread_habits.txt")}
_ANY_RELEASE = Versions()


class Habits(NamedTuple):
    # Some release lets Azure choose its value, or the docs say that Azure does.
    is_filled: bool = False
    # The provider's docs advise to ignore it.
    is_advised: bool = False
    # The provider's own tests ignore it.
    is_ignored: bool = False
    # The provider's tests expect the state to lack it after an import.
    is_unimported: bool = False
    # The docs allow it only beside certain other settings.
    is_tied: bool = False
    # The provider refuses 0, so a live 0 stands for no value.
    is_nonzero: bool = False
    # The provider's validation minds the letter case of a word, or of the fixed parts of an id.
    is_exact: bool = False
    # A list of one block at most. Only for azuread, of which there is no schema.
    is_single: bool = False
    # As the docs give them, in lower case.
    defaults: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()
    # The same values, as they are spelled.
    spellings: frozenset[str] = frozenset()
    # The names of the SDK's constants that its validation takes, in lower case.
    constants: frozenset[str] = frozenset()


def habits_of(type_: str, path: AttributePath, versions: Versions = _ANY_RELEASE) -> Habits:
    return _of_type(type_, versions).get(dotted(path), Habits())


@cache
def _of_type(type_: str, versions: Versions) -> dict[str, Habits]:
    table = _TABLES.get(type_.partition("_")[0])
    found: dict[str, dict[str, set[str]]] = {}
    for fact in table.facts(type_, versions) if table else ():
        for word in fact.words:
            path, _, values = word.partition("=")
            found.setdefault(path, {}).setdefault(fact.heading, set()).update(values.split("|"))
    return {
        path: Habits(
            is_filled="computed" in told or "assigned" in told,
            is_advised="advised" in told,
            is_ignored="ignored" in told,
            is_unimported="unimported" in told,
            is_tied="tied" in told,
            is_nonzero="nonzero" in told,
            is_exact="exact" in told,
            is_single="single" in told,
            defaults=frozenset(map(str.lower, told.get("default", ()))),
            values=frozenset(map(str.lower, told.get("values", ()))),
            constants=frozenset(map(str.lower, told.get("constants", ()))),
            spellings=frozenset(told.get("values", ())),
        )
        for path, told in found.items()
    }
