"""Runs the rules over each project, checks their fixes, and writes them."""

from codemod.edit import FileChange
from codemod.engine.config_file import load_settings
from codemod.engine.job import Ask
from codemod.engine.paths import is_folder, relative
from codemod.engine.registry import Registry, available, find_transform, select_rules
from codemod.engine.results import (
    ChainStep,
    Counts,
    EchoSource,
    ExitCode,
    FindingKey,
    Origin,
    Outcome,
    PlannedChange,
    Remedy,
    ReportedError,
    ReportedFinding,
    ReportedFix,
    ReportedReplacement,
    ResolvedChange,
    RuleInfo,
)
from codemod.engine.runner import run
from codemod.engine.settings import ALL, Overrides, Patterns, Settings
from codemod.engine.write_groups import write
from codemod.rules.context import Context
from codemod.rules.finding import Finding, Fix, Harm, Safety
from codemod.rules.rule import Documentation, Option, Plugin, Transform
