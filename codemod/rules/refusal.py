"""How the kit, and any rule, says no."""


class Refusal(Exception):
    """No edit can be justified. Its text says why, as a clause that a message can end with."""


class Breaks(Refusal):
    """An edit of a definition may break another use of it. An edit nearer to the resource may do."""
