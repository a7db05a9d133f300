"""The programs that tfmend is measured against."""

from pathlib import Path

import pytest

from tests.support import programs


class Missing(Exception):
    """A peer is not there, and cannot be installed."""


def terraform() -> Path:
    try:
        return programs.require("terraform")
    except (pytest.skip.Exception, pytest.fail.Exception) as error:
        raise Missing(error.msg) from None
