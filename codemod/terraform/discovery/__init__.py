"""Finds the modules under PATH, who calls them, and how each root is run."""

from codemod.terraform.discovery.patterns import PathPatterns
from codemod.terraform.discovery.projects import Survey, survey
from codemod.terraform.discovery.tree import real_path

__all__ = ["PathPatterns", "Survey", "real_path", "survey"]
