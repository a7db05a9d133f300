"""Finds the strings in a piece of HCL or JSON, which need not parse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemod.plan.harmless import is_harmless
from codemod.plan.secrets import is_public, looks_secret, names_secret

_TOKENS = (
    r'(?:"(?P<string>(?:[^"\\\n]|\\.)*+)"?|(?P<word>[\w.-]++))(?P<assigns>[ \t]*+(?:=(?![=>])|:))?'
    r"|<<-?(?P<marker>[\w-]++)\r?\n(?P<heredoc>(?s:.*?))(?:\n[ \t]*+(?P=marker)(?![\w-])|\Z)"
    r"|(?:#|//|/\*)(?P<comment>.*)|[(}\]]"
)


class Literal(NamedTuple):
    # As it is written, without its quotes and interpolations. A comment counts too.
    text: str
    # The argument or key that it is the value of, if any.
    name: str
    offset: int

    @property
    def is_credential(self) -> bool:
        """By a known form or name."""
        return looks_secret(self.text) or (names_secret(self.name) and not is_public(self.text))

    @property
    def may_be_secret(self) -> bool:
        return not is_harmless(self.text, self.name, is_prose=True)


def literals(code: str) -> Iterator[Literal]:
    name = ""
    for token in re.finditer(_TOKENS, code):
        text = token["string"] or token["heredoc"]
        # In `a ? "b" : "c"`, the first string is no key.
        if token["assigns"] and not code[max(0, token.start() - 8) : token.start()].rstrip().endswith("?"):
            name = text or token["word"] or ""
        elif text:
            yield Literal(re.sub(r"\$\{[^}]*\}?", " ", text).strip(), name, token.start())
        elif token["comment"]:
            yield Literal(token["comment"].strip(), "", token.start())
        else:
            name = ""
