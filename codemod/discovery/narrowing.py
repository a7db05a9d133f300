"""Narrows a project to the root configurations that read some files."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from codemod.terraform.config.project import Project, RootConfig


def files_of(project: Project, configs: Iterable[RootConfig]) -> Iterator[Path]:
    """The code and the inputs of some root configurations."""
    configs = list(configs)
    roots = {config.root for config in configs}
    for folder in {each for root in roots for each in project.called_from(root)}:
        yield from project.modules[folder]
    for config in configs:
        yield from config.input_files


def only(project: Project, is_wanted: Callable[[RootConfig], bool]) -> Project:
    """The other configurations are not checked, but still count as users of the code."""
    configs = (each if is_wanted(each) else replace(each, selected=False) for each in project.configs)
    return replace(project, configs=tuple(configs))
