"""How a file in services/ says what one Azure service does beyond storing and echoing."""

import re
from dataclasses import dataclass, field
from typing import Any

from tests.lab.azure.store import Store


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    body: Any
    store: Store


@dataclass(frozen=True)
class Reply:
    """An answer whose status or headers matter. A route may return a plain body instead."""

    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)


NOT_FOUND = Reply(404, {"error": {"code": "ResourceNotFound", "message": "Not found."}})


class Service:
    def __init__(self):
        self.routes = []
        self.write_hooks = []

    def route(self, methods, pattern):
        """Answer requests whose path ends in `pattern`, a regular expression that ignores case.

        The function takes the Request and the pattern's groups. If it returns None, the generic
        behaviour answers.
        """

        def register(function):
            self.routes.append((methods.split(), re.compile(f"{pattern}$", re.IGNORECASE), function))
            return function

        return register

    def on_write(self, resource_type):
        """Call `function(body, previous, store)` after each PUT or PATCH of this type.

        It changes `body` in place, and may return a status to send instead of 200. `previous` is None
        for a new resource.
        """

        def register(function):
            self.write_hooks.append((resource_type.lower(), function))
            return function

        return register
