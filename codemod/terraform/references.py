"""The names that a piece of code may refer to. It goes by the text: too many, but never too few."""

import re

# The word after each dot. In the reversed text, the same pattern gives the word before it.
_BESIDE_A_DOT = re.compile(r"\.(?=\s*+(?:/\*[^*]{0,200}\*/\s*+)?([\w-]*+))").findall


def names_in(text: str) -> set[str]:
    """Every `a.b` in the text. `data.t.n` and `resource.t.n` both give `t.n`."""
    if "." not in text:
        return set()
    pairs = set(zip(reversed(_BESIDE_A_DOT(text[::-1])), _BESIDE_A_DOT(text), strict=True))
    # In `-var.n` and `1-var.n`, the name starts after the operator.
    return {f"{first[::-1].lstrip('-0123456789')}.{second}" for first, second in pairs if first and second}
