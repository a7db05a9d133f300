from codemod.testing.plugin import pytest_addoption, update_golden
from tests.support.toy_repository import repo

__all__ = ["pytest_addoption", "repo", "update_golden"]
