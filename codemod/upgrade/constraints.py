"""Raises a provider's version constraints, in the style in which they are written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from codemod.edit import Edit, Replace
from codemod.rules.upgrades import Hop, Need, UpgradeItem
from codemod.syntax import Block, Document, Expression, Site, Template, quote, walk
from codemod.terraform import Declaration, Module, Scope, Versions
from codemod.terraform.config.versions import Version
from codemod.terraform.eval.requirements import Constraint, provider_constraints, written_constraints
from codemod.terraform.eval.terragrunt import with_generated_files

_CLAUSE = re.compile(
    r"(?P<lead>\s*)(?P<operator>=|!=|>=|<=|>|<|~>|)(?P<gap>\s*v?)"
    r"(?P<number>\d{1,9}(?:\.\d{1,9}){0,2})(?:[-+][\w.+-]+)?(?P<tail>\s*)",
    re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Goal:
    provider: str
    # The oldest release that the code will work with.
    floor: Version
    # What a pin gets. Every constraint must admit it, so that they have a release in common.
    pin: Version

    def is_admitted_by(self, constraint: str) -> bool:
        return bool(Versions.parse(constraint) & Versions(self.pin, self.pin))


def raised(constraint: str, goal: Goal) -> str | None:
    """None if it is no constraint. One that asks for the new major already stays as it is."""
    clauses = [_CLAUSE.fullmatch(clause) for clause in constraint.split(",")]
    matches = [clause for clause in clauses if clause]
    if len(matches) < len(clauses):
        return None
    if Versions.parse(constraint).oldest >= goal.floor:
        return constraint
    text = ",".join(filter(None, (_clause(match, goal) for match in matches))).lstrip()
    if Versions.parse(text).oldest >= goal.floor:
        return text
    first = matches[0]
    lower = f">={first['gap']}{_spell(goal.floor, first['number'])}"
    return f"{lower}, {text}" if text else lower


def _clause(match: re.Match[str], goal: Goal) -> str:
    operator, number = match["operator"], match["number"]
    admitted = Versions.parse(operator + number)
    if operator == "!=":
        return match[0] if Versions.parse(number).oldest >= goal.floor else ""
    if operator in ("<", "<=") and admitted.newest >= goal.pin:
        return match[0]
    if operator == "<":
        version = (goal.pin[0] + 1, 0, 0)
    elif operator in (">", ">="):
        operator, version = ">=", goal.floor
    elif operator == "~>" and number.count(".") < 2:
        # `~> 4.0` cannot name a patch release.
        version = (*goal.floor[:2], 0)
    else:
        version = goal.pin
    return f"{match['lead']}{operator}{match['gap']}{_spell(version, number)}{match['tail']}"


def _spell(version: Version, like: str) -> str:
    """With as many parts as another has, or more if they count."""
    needed = 3 if version[2] else 2 if version[1] else 1
    return ".".join(map(str, version[: max(needed, like.count(".") + 1)]))


@dataclass(frozen=True, slots=True)
class Raise:
    item: UpgradeItem
    # The constraint admits the new major as it is, so it can stay for a root that is held back.
    is_optional: bool = False


def in_module(module: Module, goal: Goal) -> Iterator[Raise]:
    """Overridden ones too, since an override file may not be there for everyone."""
    for number, constraint in enumerate(_of(written_constraints(module), goal)):
        if (text := raised(constraint.text, goal)) not in (None, constraint.text):
            assert text
            yield _raise(
                constraint.block, number, constraint, text, Replace(constraint.site, quote(text)), goal
            )


def in_unit(root: Scope, goal: Goal) -> Iterator[Raise]:
    """Those in the files that Terragrunt generates."""
    generated = with_generated_files(root)
    own = set(root.module.documents)
    units = list(filter(None, map(root.workspace.checked_document, root.config.terragrunt)))
    for number, constraint in enumerate(_of(written_constraints(generated), goal)):
        text = raised(constraint.text, goal)
        if constraint.site.document in own or text == constraint.text:
            continue
        found = next((each for unit in units for each in _sources(root, unit, constraint, text)), None)
        if found and text:
            yield _raise(found[0], number, constraint, text, found[1], goal)
        elif not (text and goal.is_admitted_by(constraint.text)):
            block = next(block for unit in units for block in _generating(root, unit))
            message = (
                f"The constraint on {goal.provider} in {constraint.site.path.name} is computed. "
                f"Raise it by hand, to admit {_spell(goal.pin, '0.0.0')}."
            )
            yield Raise(UpgradeItem(block, "version", message, need=Need.BLOCKER))


def clashes(root: Scope, hop: Hop) -> Iterator[UpgradeItem]:
    """A blocker, if a root's constraints as they now stand leave `init` no release of the new major."""
    _, *called = root.workspace.calls.tree(root.module, root.config.home)
    admitted = Versions.parse(f">= {hop.oldest}")
    found = [
        each for module in (with_generated_files(root), *called) for each in provider_constraints(module)
    ]
    for constraint in (each for each in found if each.provider == hop.provider):
        admitted &= Versions.parse(constraint.text)
        if not admitted:
            texts = dict.fromkeys(f'"{each.text}"' for each in found if each.provider == hop.provider)
            message = (
                f"No release of {hop.provider} {hop.major} would meet all the constraints of this root "
                f"and its modules: {', '.join(texts)}. Change them by hand."
            )
            for block in root.module.declarations()[:1]:
                yield UpgradeItem(block, "constraints", message, need=Need.BLOCKER)
            return


def _of(constraints: Iterable[Constraint], goal: Goal) -> Iterator[Constraint]:
    return (each for each in constraints if each.provider == goal.provider)


def _raise(block: Declaration, number: int, old: Constraint, text: str, edit: Edit, goal: Goal) -> Raise:
    message = f'The constraint on {goal.provider} goes from "{old.text}" to "{text}".'
    subject = f"version {number + 1}" if number else "version"
    return Raise(UpgradeItem(block, subject, message, (edit,)), goal.is_admitted_by(old.text))


def _generating(root: Scope, unit: Document) -> Iterator[Declaration]:
    return (Declaration(root.module, unit, entry) for entry in unit.outline if entry.type == "generate")


def _sources(
    root: Scope, unit: Document, constraint: Constraint, text: str | None
) -> Iterator[tuple[Declaration, Edit]]:
    """The edit of the template, or of the local in it, that a generated constraint comes from."""
    if text is None:
        return
    generated = constraint.site.document
    quoted = re.compile(rf'(?<="){re.escape(constraint.text)}(?=\\?")')
    position = len(quoted.findall(generated.text, 0, constraint.site.node.start))
    for block in _generating(root, unit):
        item = unit.item(block.spans[0][1])
        for node in walk(item):
            site = Site(unit, node)
            if not isinstance(node, Template) or constraint.provider not in site.text:
                continue
            template = Site(unit, node).text.replace("\r\n", "\n")
            spans = [match.span() for match in quoted.finditer(template)]
            if generated.path.name not in Site(unit, item).text:
                continue
            if len(spans) == len(quoted.findall(generated.text)):
                start, end = spans[position]
                yield block, Replace(Site(unit, node), template[:start] + text + template[end:])
            elif local := _sole_local(unit, template, constraint.text):
                yield block, Replace(local, quote(text))


def _sole_local(unit: Document, template: str, text: str) -> Site[Expression] | None:
    """The local that gives a template this text, unless something else uses it too."""
    blocks = (unit.item(entry) for entry in unit.outline if entry.type == "locals")
    found = [
        Site[Expression](unit, local.value)
        for block in blocks
        if isinstance(block, Block)
        for local in block.body.attributes
        if isinstance(local.value, Template)
        and local.value.literal == text
        and f"${{local.{local.name}}}" in template
        and len(re.findall(rf"\blocal\.{local.name}(?![\w-])", unit.text)) == 1
    ]
    return found[0] if len(found) == 1 else None
