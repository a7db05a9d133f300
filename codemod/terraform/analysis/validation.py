"""What Terraform would hold against a block, by the provider's schema or the module's variables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codemod.syntax import AttributePath, Key, format_path, path_names
from codemod.terraform.analysis.equality import new_failure
from codemod.terraform.config.provider_knowledge import Knowledge
from codemod.terraform.config.schemas import dotted
from codemod.terraform.config.versions import Versions
from codemod.terraform.eval.instances import Instance, ResolvedBlock

# Terraform's own, and the plug-in SDK's.
OF_ANY_RESOURCE = frozenset(
    {"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner", "timeouts"}
)
OF_ANY_CALL = frozenset({"count", "depends_on", "for_each", "providers", "source", "version"})


class Flaw(NamedTuple):
    text: str
    # The dotted path, if the flaw is that the schema lacks it.
    unknown: str = ""


class Validator:
    """For one type in one release."""

    def __init__(
        self, knowledge: Knowledge, type_: str, release: Versions, exact: Versions | None = None
    ) -> None:
        """`exact` is the release that `release` stands in for. Constraints are known for more releases."""
        schema = knowledge.schema_of(type_)
        self._blocks = schema.blocks(type_, release) if schema else {}
        self._constraints = [
            fact for table in knowledge.constraints for fact in table.facts(type_, exact or release)
        ]

    def flaws(self, instance: Instance) -> Iterator[Flaw]:
        yield from self._body(instance)
        if not instance.partial:
            yield from self.ignored(instance.declaration.ignored.paths)
        for fact in self._constraints:
            kind, _, subject = fact.heading.partition(" ")
            yield from map(Flaw, _broken(instance, kind, subject.strip("."), fact.words))

    def ignored(self, paths: Iterable[AttributePath]) -> Iterator[Flaw]:
        for path in paths:
            if name := self.first_unknown(path):
                yield Flaw(f"it ignores {format_path(path)}, and the provider has no {name}", name)
            for size in range(1, len(path)):
                block, _, name = dotted(path[:size]).rpartition(".")
                if (member := self._blocks.get(block, {}).get(name)) and member.is_set:
                    yield Flaw(
                        f"it ignores a part of {name}, which is a set and can be named only as a whole"
                    )

    def first_unknown(self, path: AttributePath) -> str | None:
        """The start of a path, up to the first name that the schema lacks."""
        for size, step in enumerate(path):
            members = self._blocks.get(dotted(path[:size]))
            if members is None or path[0] == "timeouts":
                break
            if isinstance(step, str) and step not in members:
                return None if isinstance(step, Key) else dotted(path[: size + 1])
        return None

    def _body(self, body: ResolvedBlock) -> Iterator[Flaw]:
        members, is_partial = self._blocks.get(dotted(body.path), {}), body.instance.partial
        for name in (*body.attribute_names(), *body.block_types()) if members else ():
            path, member = dotted((*body.path, name)), members.get(name)
            if member is None:
                # A model spans the arguments of several releases.
                if not is_partial and (body.path or name not in OF_ANY_RESOURCE):
                    yield Flaw(f"the provider has no argument {path}", path)
            elif member.read_only and not is_partial and _is_set(body, name) is not False:
                yield Flaw(f"{path} is read-only", path)
            elif member.is_block:
                for nested in body.nested(name):
                    yield from self._body(nested)
        for name, member in members.items():
            if member.required and _is_set(body, name) is False and (body.has(name) or not is_partial):
                # Without indexes: the place of a block changes when another one comes or goes.
                yield Flaw(f"the provider requires {format_path((*path_names(body.path), name))}")


def _is_set(body: ResolvedBlock, path: str) -> bool | None:
    """None if the files do not settle it. Only blocks of which there is one at most lie on such a path."""
    name, _, rest = path.partition(".")
    blocks = body.nested(name) if rest or body.block_sites(name) else None
    if blocks:
        inner = _is_set(blocks[0], rest) if rest else True
        return inner if inner is False or any(_is_there(block) for block in blocks) else None
    if body.attribute(name) is None:
        return False
    value = body[name]
    if value.is_null:
        return False
    return True if value.known and not rest else None


def _is_there(block: ResolvedBlock) -> bool:
    return block.certain or block.generator is None


def _broken(instance: Instance, kind: str, subject: str, words: Sequence[str]) -> Iterator[str]:
    """What may be set counts as set."""
    state = _is_set(instance, subject) if subject else True
    if state is False:
        return
    for word in words:
        states = {path: _is_set(instance, path) for path in word.split(",")}
        present = [path for path, each in states.items() if each is not False]
        # A model has only some of the arguments.
        is_lacking = not present and not instance.partial
        if kind == "ConflictsWith" and present:
            yield _clash({subject: state, **states})
        elif kind == "ExactlyOneOf" and len(present) > 1:
            yield _clash({path: states[path] for path in present})
        elif kind == "RequiredWith" and is_lacking:
            yield f"the provider takes {subject} only together with {word}"
        elif kind.endswith("OneOf") and is_lacking:
            yield f"the provider requires one of {', '.join(states)}"


def _clash(states: dict[str, bool | None]) -> str:
    names = sorted(path if state else f"{path} (which may be set)" for path, state in states.items())
    return f"the provider does not take {' together with '.join(names)}"


def input_flaws(call: Instance) -> Iterator[Flaw]:
    child = call.scope.child(call)
    if child is None:
        return
    variables = {variable.name: variable for variable in child.module.declarations("variable")}
    for name in call.attribute_names():
        if name in variables:
            if reason := new_failure(None, child.resolve(("var", name))[0]):
                yield Flaw(f"{name} does not fit the module's variable, as {reason}")
        # A model has only some of the variables.
        elif name not in OF_ANY_CALL and not child.module.partial:
            yield Flaw(f"the module has no variable {name}")
    for name, variable in variables.items():
        if variable.attribute("default") is None and call.attribute(name) is None:
            yield Flaw(f"the module requires {name}")
