"""tfmend's engine. The public API, which api.py lists, is loaded when one of its names is first used."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codemod.api import *  # noqa: F403
else:

    def __getattr__(name):
        if name.isidentifier() and not name.startswith("_") and find_spec(f"codemod.{name}"):
            return import_module(f"codemod.{name}")
        api = import_module("codemod.api")
        globals().update({each: getattr(api, each) for each in ("__all__", *api.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'codemod' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return __getattr__("__all__")
