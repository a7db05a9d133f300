from codemod.engine.pool import allow_deep_evaluation
from codemod.testing import plugin
from codemod.testing.plugin import update_golden
from tests.support.module_libraries import tofu
from tests.support.toy_repository import repo

__all__ = ["repo", "tofu", "update_golden"]

# As `run` does. Many tests build a workspace without it.
allow_deep_evaluation()


def pytest_addoption(parser):
    plugin.pytest_addoption(parser)
    parser.addoption("--crossing-cases", type=int, default=28, help="How many cases the crossing test draws.")
    parser.addoption("--crossing-first", type=int, default=0, help="The number of its first case.")
    parser.addoption("--crossing-seed", type=int, default=1, help="Its seed.")
