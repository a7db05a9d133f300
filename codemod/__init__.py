"""tfmend's engine. api.py lists its public names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codemod.api import *  # noqa: F403
    from codemod.api import __all__ as __all__
else:
    import codemod.syntax

    # The names load on first use, so that the command can set its process up before most of the imports.
    def __getattr__(name):
        api = import_module("codemod.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'codemod' has no attribute {name!r}")
        return getattr(api, name)

    def __dir__():
        return [*globals(), *codemod.__all__]
