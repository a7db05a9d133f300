"""What a provider's release would reject in a block as it is written, whether or not it has an instance."""

from collections.abc import Iterator, Sequence
from functools import cache

from codemod.rules.upgrades import Need, UpgradeItem
from codemod.syntax import Attribute, Block, Literal, Site, Template, is_null
from codemod.terraform import Declaration, Module, Versions, Workspace
from codemod.terraform.analysis.attribute_references import written
from codemod.terraform.analysis.validation import OF_ANY_RESOURCE, Validator
from codemod.terraform.config.provider_tables import Table
from codemod.terraform.config.schemas import Blocks, Schema

KINDS = ("resource", "data")


def blocks_of(module: Module, provider: str) -> Iterator[Declaration]:
    prefix = f"{provider}_"
    for kind in KINDS if module.mentions(prefix) else ():
        yield from (block for block in module.declarations(kind) if block.type.startswith(prefix))


def schema(workspace: Workspace, block: Declaration, releases: Versions) -> Blocks:
    table = workspace.knowledge.schema_of(block.schema_type)
    return table.blocks(block.schema_type, releases) if table else {}


def blocker(block: Declaration, subject: str, message: str) -> UpgradeItem:
    return UpgradeItem(block, subject, message, need=Need.BLOCKER)


def flaws(workspace: Workspace, block: Declaration, releases: Versions) -> list[str]:
    """Each as words that can follow the provider's name. None for a type that no release is known to have."""
    blocks = schema(workspace, block, releases)
    if not blocks:
        return [f"has no {block.schema_type}"] if schema(workspace, block, Versions()) else []
    found = [*_body_flaws(block.sites, "", blocks), *_broken_rules(workspace, block, releases)]
    if "ignore_changes" in block.text:
        validator = Validator(workspace.knowledge, block.schema_type, releases)
        unknown = filter(None, map(validator.first_unknown, block.ignored.paths))
        found += (f"has no {name}, which ignore_changes names" for name in unknown)
    return list(dict.fromkeys(found))


def stricter_names(workspace: Workspace, block: Declaration, old: Versions, new: Versions) -> set[str]:
    """Words of which a block of its type must hold one to gain a flaw. An empty one is in any text."""
    knowledge, type_ = workspace.knowledge, block.schema_type
    return _stricter_names(knowledge.schema_of(type_), knowledge.constraints, type_, old, new)


@cache
def _stricter_names(
    schemas: Schema | None, constraints: tuple[Table, ...], type_: str, old: Versions, new: Versions
) -> set[str]:
    before, after = (schemas.blocks(type_, releases) if schemas else {} for releases in (old, new))
    if not (before and after):
        return {""}
    paths = set()
    for where in before.keys() & after.keys():
        for name in before[where].keys() | after[where].keys():
            if before[where].get(name) != (member := after[where].get(name)):
                paths |= {name, where} if member and member.required else {name}
    for table in constraints:
        known, facts = (table.facts(type_, releases) for releases in (old, new))
        paths |= {fact.heading.partition(" ")[2].strip(".") for fact in facts if fact not in known}
    return {path.rpartition(".")[2] for path in paths}


def _body_flaws(layers: Sequence[Site[Block]], where: str, blocks: Blocks) -> Iterator[str]:
    """A nested block in JSON looks like an argument, so only its name is checked."""
    members, prefix = blocks.get(where), f"{where}." if where else ""
    if not members:
        return
    present = set()
    for layer in layers:
        for item in layer.node.body.items:
            name = item.kind if isinstance(item, Block) else item.name
            present.add(name)
            if (member := members.get(name)) is None:
                if where or name not in OF_ANY_RESOURCE:
                    yield f"has no {prefix}{name}"
            elif member.read_only:
                yield f"does not let {prefix}{name} be set"
            elif isinstance(item, Block) and not member.is_block:
                yield f"takes {prefix}{name} as an argument, not as a block"
            elif isinstance(item, Block):
                for content in item.contents:
                    yield from _body_flaws([layer.at(content)], prefix + name, blocks)
            elif member.required and _is_null(layer.at(item)):
                yield f"requires {prefix}{name}"
    for name, member in members.items():
        if member.required and name not in present:
            yield f"requires {prefix}{name}"


def _is_null(site: Site[Attribute] | Site[Block]) -> bool:
    return isinstance(site.node, Attribute) and "null" in site.text and is_null(site.node.value)


def _broken_rules(workspace: Workspace, block: Declaration, releases: Versions) -> Iterator[str]:
    """The rules between arguments that some instance is sure to break."""
    if any(document.is_json for document, _ in block.spans):
        return

    def sites(path: str) -> list[Site[Attribute] | Site[Block]]:
        found = (site for layer in block.sites for site in written(layer, tuple(path.split("."))))
        return [site for site in found if not _is_null(site)]

    def are_set(*paths: str) -> bool:
        found = [sites(path) for path in paths]
        if not all(found):
            return False
        unsure = [path for path, (site, *_) in zip(paths, found, strict=True) if not _is_written_out(site)]
        if not unsure or any("." in path or not block.attribute(path) for path in unsure):
            return not unsure
        return any(
            all(each[path].not_null for path in unsure) for each in workspace.resource(block).instances
        )

    for table in workspace.knowledge.constraints:
        for fact in table.facts(block.schema_type, releases):
            kind, _, subject = fact.heading.partition(" ")
            subject = subject.strip(".")
            for word in fact.words if not subject or sites(subject) else ():
                present = [path for path in word.split(",") if sites(path)]
                own = (subject,) if subject else ()
                if kind == "ConflictsWith" and present and are_set(subject, word):
                    yield f"does not take {' together with '.join(sorted((subject, word)))}"
                elif kind == "ExactlyOneOf" and len(present) > 1 and are_set(*present):
                    yield f"does not take {' together with '.join(sorted(present))}"
                elif kind == "RequiredWith" and not present and are_set(*own):
                    yield f"takes {subject} only together with {word}"
                elif kind.endswith("OneOf") and not present and are_set(*own):
                    yield f"requires one of {word.replace(',', ', ')}"


def _is_written_out(site: Site[Attribute] | Site[Block]) -> bool:
    node = site.node
    return node.type != "dynamic" if isinstance(node, Block) else isinstance(node.value, Literal | Template)
