"""Reads the rows of a rule that rename, remove, add a block or change a module call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codemod.rules.rows.blocks.calls import CONSTANTS, RenameInput, SetInput
from codemod.rules.rows.blocks.loading import ActionReader
from codemod.rules.rows.blocks.removal import RemoveMember
from codemod.rules.rows.blocks.renaming import RenameMember
from codemod.rules.rows.blocks.task import BlockAction, indexed
from codemod.rules.rows.row import is_pattern
from codemod.rules.rows.schema_checks import misspelling
from codemod.rules.rows.toml_conditions import TomlTable
from codemod.syntax import Key

_ON_A_CALL = ("ensure", "rename", "remove")


@dataclass(frozen=True)
class RewriteReader(ActionReader):
    def rewrites(self, table: TomlTable, key: str, types: Sequence[str]) -> Iterator[BlockAction]:
        calls = [each for each in types if each.startswith("module.")]
        if calls and len(calls) < len(types):
            self._fail("resources: module calls need a row of their own.")
        if calls and key not in _ON_A_CALL:
            self._fail(f"a module call cannot have {key}. Its actions are {', '.join(_ON_A_CALL)}.")
        if key == "ensure":
            goal = self._set_input(table[key])
            if goal.path[0] in CONSTANTS and "source" not in table and any(map(is_pattern, types)):
                self._fail(f"ensure: say whose {goal.path[0]} it is, with source or with module.NAME.")
            yield goal
            return
        for action in self.actions(key, table[key]):
            yield self._of_a_call(action, key) if calls else self._checked(action, key, types)

    def _checked(self, action: BlockAction, key: str, types: Sequence[str]) -> BlockAction:
        for names in (*action.members, *action.successors):
            if flaw := misspelling(self.knowledge, types, indexed(names)):
                self._fail(f"{key}: {flaw}")
        for type_ in types if key == "add-block" else ():
            if (member := self.knowledge.member(type_, indexed(action.members[0]))) and not member.is_block:
                self._fail(
                    f"add-block: {'.'.join(action.members[0])} is not a block on {type_}, so use ensure."
                )
        return action

    def _of_a_call(self, action: BlockAction, key: str) -> BlockAction:
        names = [*action.members, *action.successors]
        if any(len(each) > 1 or each[0] in (*CONSTANTS, "providers") for each in names):
            self._fail(f"{key}: on a module call, name a whole input.")
        if isinstance(action, RenameMember):
            return RenameInput(action.path[0], action.new, action.conversion)
        assert isinstance(action, RemoveMember)
        return RenameInput(action.path[0])

    def _set_input(self, value: object) -> SetInput:
        own = self._table(value, "ensure", ("path", "value"), '{ path = "version", value = "2.0.0" }')
        path = self._path(own.get("path"), "ensure.path")
        if (
            "value" not in own
            or path[0] == "providers"
            or not all(isinstance(step, Key) for step in path[1:])
        ):
            self._fail(
                'ensure needs a value, and a path: source, version, an input or a key such as tags["Owner"].'
            )
        if path[0] in CONSTANTS and (len(path) > 1 or not self._string(own, "value")):
            self._fail(f"ensure: {path[0]} takes a string.")
        return SetInput(path, self._data(own["value"], "ensure.value"))
