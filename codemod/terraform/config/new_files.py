"""Gives a file that a fix creates its place in a project."""

from dataclasses import replace
from pathlib import Path

from codemod.terraform.config.project import Project


def with_new_file(project: Project, path: Path) -> Project:
    """The file goes first: before any override, and weaker than any var-file. The runs keep their order."""
    folder = path.parent
    if path.suffix in (".tf", ".tofu") and folder in project.modules:
        return replace(project, modules={**project.modules, folder: (path, *project.modules[folder])})
    name = path.name.removesuffix(".json")
    if name == "terraform.tfvars" or name.endswith(".auto.tfvars"):
        configs = (
            replace(config, var_files=(path, *config.var_files)) if config.root == folder else config
            for config in project.configs
        )
        return replace(project, configs=tuple(configs))
    return project
