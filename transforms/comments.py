"""For edits that move or remove code, and could part it from its comment."""


def may_hold_a_comment(code: str) -> bool:
    return any(mark in code for mark in ("#", "//", "/*"))
