from codemod.testing.plugin import pytest_addoption, update_golden

__all__ = ["pytest_addoption", "update_golden"]
