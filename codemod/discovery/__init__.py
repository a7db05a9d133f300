"""Finds the modules under PATH, who calls them, and the configurations of each root."""

from codemod.discovery.ignore_patterns import PathPatterns
from codemod.discovery.projects import Discovery, discover
from codemod.terraform.config.paths import real_path
