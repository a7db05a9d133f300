"""tfmend's engine. api.py lists its public names."""

from codemod.api import *  # noqa: F403
from codemod.api import __all__ as __all__
