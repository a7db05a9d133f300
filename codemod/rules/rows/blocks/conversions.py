"""How a value is written for the argument that succeeds its own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from codemod import syntax
from codemod.edit import code_of, operand
from codemod.rules.finding import Refusal
from codemod.rules.rows.blocks.nulls import constant, is_never_null, or_else
from codemod.rules.rows.blocks.task import WrittenBlock
from codemod.syntax import Expression, Site, to_hcl
from codemod.terraform import Value


class Conversion(ABC):
    # What the old argument meant when it was null, if the new one means something else then.
    unset: object = None

    @property
    @abstractmethod
    def reads(self) -> str:
        """The old value, as code in which `{}` is the new one."""

    @abstractmethod
    def of_data(self, value: Value) -> object:
        """For a literal that is not null. None if it has no counterpart."""

    @abstractmethod
    def of_code(self, code: str) -> str:
        """For an expression that is not null."""

    def code(self, block: WrittenBlock | None, site: Site[Expression]) -> str:
        """Raises Refusal. Without a block, the expression is not evaluated."""
        node = site.node
        if value := constant(node):
            value = Value(self.unset) if value.is_null and isinstance(self.unset, bool | str) else value
            data = None if value.is_null else self.of_data(value)
            if data is None and not value.is_null:
                raise Refusal(f"the value at {site.place} has no counterpart")
            return to_hcl(data)
        if isinstance(node, syntax.Conditional) and constant(node.when_true) and constant(node.when_false):
            arms = (self.code(block, site.at(arm)) for arm in (node.when_true, node.when_false))
            return f"{code_of(site.at(node.condition))} ? {' : '.join(arms)}"
        if block and self.unset is not None:
            return self.of_code(or_else(block, site, self.unset))
        code = code_of(site)
        if block and is_never_null(block, site):
            return self.of_code(code)
        return f"{operand(code)} == null ? null : {operand_of_conditional(self.of_code(code))}"


def operand_of_conditional(code: str) -> str:
    return operand(code) if isinstance(syntax.parse_expression(code), syntax.Conditional) else code


@dataclass(frozen=True)
class Inversion(Conversion):
    reads = "!{}"

    def of_data(self, value: Value) -> object:
        return None if value.boolean is None else not value.boolean

    def of_code(self, code: str) -> str:
        node = syntax.parse_expression(code)
        if isinstance(node, syntax.Unary) and node.operator == "!":
            return code[node.operand.start :]
        return f"!{operand(code)}"


@dataclass(frozen=True)
class ToWords(Conversion):
    """From a boolean to one of two strings."""

    true: str
    false: str
    unset: bool | None = None

    @property
    def reads(self) -> str:
        return f"{{}} == {to_hcl(self.true)}"

    def of_data(self, value: Value) -> object:
        return None if value.boolean is None else self.true if value.boolean else self.false

    def of_code(self, code: str) -> str:
        return f"{operand_of_conditional(code)} ? {to_hcl(self.true)} : {to_hcl(self.false)}"


@dataclass(frozen=True)
class ToBoolean(Conversion):
    true: str
    false: str

    @property
    def reads(self) -> str:
        return f"{{}} ? {to_hcl(self.true)} : {to_hcl(self.false)}"

    def of_data(self, value: Value) -> object:
        return {self.true: True, self.false: False}.get(value.string or "")

    def of_code(self, code: str) -> str:
        return f"{operand(code)} == {to_hcl(self.true)}"


@dataclass(frozen=True)
class ToList(Conversion):
    """From a string to a list of it, or of its parts. An empty string gives no item."""

    separator: str = ""
    # Null gives an empty list too.
    is_compact: bool = False

    def code(self, block: WrittenBlock | None, site: Site[Expression]) -> str:
        if not self.is_compact:
            return super().code(block, site)
        value = constant(site.node)
        return to_hcl(self.of_data(value) or []) if value else f"compact([{code_of(site)}])"

    @property
    def reads(self) -> str:
        return (
            f"join({to_hcl(self.separator)}, {{}})"
            if self.separator
            else 'try({}[0], "")'
            if self.is_compact
            else "{}[0]"
        )

    def of_data(self, value: Value) -> object:
        if value.string is None:
            return None
        return list(filter(None, value.string.split(self.separator) if self.separator else [value.string]))

    def of_code(self, code: str) -> str:
        if not self.separator:
            return f"[{code}]"
        return f"compact(split({to_hcl(self.separator)}, {code}))"
