"""Evaluates the parts of a string or a heredoc."""

from collections.abc import Sequence

from codemod import syntax
from codemod.terraform.eval import operators
from codemod.terraform.eval.conversion import to_primitive
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.loops import iterations
from codemod.terraform.eval.values import Lazy, Unknown, Value, failure, spoiled_by, unknown


def text_of(parts: Sequence[object], env: Environment) -> Value:
    return _joined([_piece(part, env) for part in parts], env)


def as_bool(node: syntax.Expression, env: Environment) -> Value:
    """A condition, which may be written as a string."""
    value = env.evaluate(node)
    return to_primitive(value, "bool") if isinstance(value.data, (str, Unknown)) else value


def _joined(pieces: list[Value], env: Environment, *inputs: Value) -> Value:
    if spoiled := spoiled_by(*pieces, *inputs):
        assert isinstance(spoiled.data, Unknown)
        spoiled.data.not_null = not spoiled.failed
        return spoiled
    texts = [piece.data for piece in pieces if isinstance(piece.data, str)]
    if len(texts) < len(pieces):
        return failure("a template cannot hold null", *pieces)
    env.budget.spend(sum(map(len, texts)) // 64)
    return Value("".join(texts), inputs=(*pieces, *inputs))


def _piece(part: object, env: Environment) -> Value:
    if isinstance(part, str):
        return Value(part)
    if isinstance(part, syntax.Interpolation):
        return to_primitive(env.evaluate(part.expression), "string")
    if isinstance(part, syntax.TemplateIf):
        arms = (Lazy(text_of, parts, env) for parts in (part.then_parts, part.else_parts))
        return operators.choose(as_bool(part.condition, env), *arms)
    assert isinstance(part, syntax.TemplateFor)
    collection = env.evaluate(part.collection)
    if not isinstance(collection.data, (list, dict, Unknown)):
        return failure("a collection is required", collection)
    rounds = iterations(part.key_name, part.value_name, collection, env)
    pieces = [text_of(part.parts, inner) for inner in rounds]
    if collection.unordered:
        return unknown("the order of a set is not followed", collection, *pieces)
    return _joined(pieces, env, collection.shape)
