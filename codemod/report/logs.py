"""Keeps users' text from being read as a command by the CI system that shows it."""

import re

# A zero-width space: it breaks a pattern and shows as nothing.
BREAK = "\u200b"

# `##vso[` and `##[` count anywhere in a line, and `::` at its start, even after spaces.
_COMMAND = r"(?im)#(?=#(?:vso)?\[)|^[^\S\n]*:(?=:)"


def defuse(text: str) -> str:
    return re.sub(_COMMAND, rf"\g<0>{BREAK}", text) if "##" in text or "::" in text else text


def inert_json(value: object) -> str:
    """JSON that gives back the exact value, and holds no logging command."""
    import json

    return re.sub("#(?=#)", r"\\u0023", json.dumps(value, indent=2)) + "\n"
