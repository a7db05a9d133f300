"""HCL as bytes and as a lossless tree."""

from codemod.syntax.document import Document, Site
from codemod.syntax.errors import MAX_FILE_BYTES, MAX_NESTING, ParseError
from codemod.syntax.expressions import (
    Binary,
    Call,
    Conditional,
    For,
    GetAttr,
    Index,
    Literal,
    Object,
    ObjectItem,
    Parenthesized,
    Splat,
    Tuple,
    Unary,
    Variable,
)
from codemod.syntax.formatting import format_key, to_hcl
from codemod.syntax.nodes import Attribute, Block, Body, Entry, Expression, File, Node, Token
from codemod.syntax.parser import parse, parse_expression
from codemod.syntax.paths import AttributePath, Key, format_path, parse_path, static_path
from codemod.syntax.strings import is_identifier, quote
from codemod.syntax.templates import Interpolation, Template, TemplateFor, TemplateIf
from codemod.syntax.traversal import Visitor, comments, render, tokens, trivia, walk

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_NESTING",
    "Attribute",
    "AttributePath",
    "Binary",
    "Block",
    "Body",
    "Call",
    "Conditional",
    "Document",
    "Entry",
    "Expression",
    "File",
    "For",
    "GetAttr",
    "Index",
    "Interpolation",
    "Key",
    "Literal",
    "Node",
    "Object",
    "ObjectItem",
    "Parenthesized",
    "ParseError",
    "Site",
    "Splat",
    "Template",
    "TemplateFor",
    "TemplateIf",
    "Token",
    "Tuple",
    "Unary",
    "Variable",
    "Visitor",
    "comments",
    "format_key",
    "format_path",
    "is_identifier",
    "parse",
    "parse_expression",
    "parse_path",
    "quote",
    "render",
    "static_path",
    "to_hcl",
    "tokens",
    "trivia",
    "walk",
]
