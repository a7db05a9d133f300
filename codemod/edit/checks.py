"""What must hold after every edit, whatever it did."""

from collections import Counter
from collections.abc import Callable

from codemod.edit.errors import EditError
from codemod.edit.page import Page
from codemod.syntax import Attribute, Block, ParseError


def check(before: Page, after: Page, is_target: Callable[[Attribute | Block], bool]) -> None:
    """Text outside the page cannot change, so the page need only still end where a line does."""
    try:
        items = after.items
    except ParseError as error:
        raise EditError(f"the result would not parse: {error.cause}") from None
    if before.text.endswith("\n") and after.text[-1:] not in ("\n", ""):
        raise EditError("the edit would join two lines")
    if (comments := _comments(before)) and comments - _comments(after):
        raise EditError("the edit would lose a comment")
    others = [_signature(before, item) for item in before.items if not is_target(item)]
    if others and Counter(others) - Counter(_signature(after, item) for item in items):
        raise EditError("the edit would change code outside its target")


def _comments(page: Page) -> Counter[str]:
    return Counter([token.text for token in page.tokens if token.kind == "COMMENT"])


def _signature(page: Page, item: Attribute | Block) -> tuple[str, ...]:
    """An item's text, but for the blanks that align it."""
    return tuple(token.text for token in page.tokens_in(item.start, item.end))
