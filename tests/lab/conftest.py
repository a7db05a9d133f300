import contextlib
import functools

import pytest

from tests.lab.harness.lab import open_lab


@pytest.fixture(scope="package")
def lab_for(tmp_path_factory):
    """A function from a provider version to its lab, which is opened once."""
    with contextlib.ExitStack() as stack:
        yield functools.cache(
            lambda version: stack.enter_context(open_lab(version, tmp_path_factory.mktemp(f"lab-{version}")))
        )
