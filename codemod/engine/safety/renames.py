"""A renamed argument whose readers are renamed with it is no change. A name that is left behind is one."""

from collections.abc import Iterator

from codemod.edit import Edit, Rename, RenameIgnored, RenameStep
from codemod.engine.safety.trial import Objection, Trial
from codemod.syntax import Attribute, AttributePath, Block, Node, Site, format_path, path_names
from codemod.terraform.analysis.attribute_references import ReferenceIndex, References, ignores, written

_KINDS = ("resource", "data", "ephemeral")


def objections(trial: Trial) -> Iterator[Objection]:
    edits = set(map(_key, trial.fix.edits))
    for old, new in _renamed(trial):
        name = f"{format_path(old.path)} of {old.blocks[0].address}"
        # Edits of other kinds may have dealt with the rest.
        left = [] if _needed(old, new) <= edits else list(_left_behind(trial, old))
        for site in left[:1]:
            yield Objection(f"{site.place} would still have the old name of {name}")
        for site in old.undecided[:1]:
            yield Objection(f"{site.place} may use {name} in a way that cannot be renamed")
        for site in list(_uses_of_new_name(old, new))[:1]:
            yield Objection(f"{site.place} has {new} already")


def only_renames(trial: Trial) -> bool:
    """Whether the fix gives attributes another name in every place, and does nothing else."""
    needed = {key for old, new in _renamed(trial) for key in _needed(old, new)}
    return needed <= set(map(_key, trial.fix.edits)) and all(
        _key(edit) in needed or _does_nothing(edit) for edit in trial.fix.edits
    )


def _renamed(trial: Trial) -> dict[tuple[References, str], None]:
    """Each attribute that gets a new name somewhere."""
    context = trial.context
    found: list[tuple[References, str]] = []
    for edit in trial.fix.edits:
        if isinstance(edit, RenameStep):
            found += (
                (each, edit.name) for each in context.references_holding(edit.target) if _is_step(each, edit)
            )
        elif isinstance(edit, Rename | RenameIgnored):
            block = trial.before.flow.holder(edit.target)
            if block is None or block.kind not in _KINDS:
                continue
            if isinstance(edit, RenameIgnored):
                if ignores(edit.target, edit.old) and path_names(edit.old)[:-1] == path_names(edit.new)[:-1]:
                    found.append((context.references(block, edit.old), str(edit.new[-1])))
            elif path := next(filter(None, (_path_to(edit.target, layer) for layer in block.sites)), None):
                found.append((context.references(block, path), edit.name))
    return dict.fromkeys(found)


def _is_step(references: References, edit: RenameStep) -> bool:
    return edit.old in ("", references.path[-1])


def _path_to(target: Site[Node], block: Site[Block]) -> AttributePath:
    """Empty if the target is no argument or nested block of the block."""
    for item in block.node.body.items if block.path == target.path else ():
        if block.at(item) == target:
            return (item.name,) if isinstance(item, Attribute) else (item.kind,)
        if isinstance(item, Block) and (rest := _path_to(target, block.at(item))):
            return rest if block.node.type == "dynamic" else (item.kind, 0, *rest)
    return ()


def _key(edit: Edit) -> object:
    if isinstance(edit, RenameIgnored):
        return edit.target, path_names(edit.old), path_names(edit.new)
    return (edit.target, edit.name) if isinstance(edit, Rename | RenameStep) else None


def _needed(old: References, new: str) -> set[object]:
    path = path_names(old.path)
    return {
        *((site, new) for site in (*old.written, *old.found)),
        *((site, path, (*path[:-1], new)) for site in old.ignored_in),
    }


def _does_nothing(edit: Edit) -> bool:
    return isinstance(edit, RenameIgnored) and not ignores(edit.target, edit.old)


def _left_behind(trial: Trial, old: References) -> Iterator[Site[Node]]:
    after = trial.after
    twins = (after.module(block.module.folder).declaration(block.kind, *block.labels) for block in old.blocks)
    blocks = [block for block in twins if block]
    index = ReferenceIndex(after, blocks, old.path)
    for references in dict.fromkeys(map(index.of, blocks)):
        yield from (*references.found, *references.shared, *references.written, *references.ignored_in)


def _uses_of_new_name(old: References, new: str) -> Iterator[Site[Node]]:
    """With both names in use, an override or an ignore would come to apply to another value."""
    path = (*old.path[:-1], new)
    for block in old.blocks:
        sets_old = any(any(written(layer, old.path)) for layer in block.sites)
        ignores_old = any(ignores(layer, old.path) for layer in block.sites)
        for layer in block.sites:
            if sets_old or ignores_old:
                yield from written(layer, path)
            if sets_old and not ignores_old and ignores(layer, path):
                yield layer
