"""One renderer for each output format."""

from codemod.report.display import Ansi, View, join_lines, plural, printable
from codemod.report.patch import patch_base, render_patch, show_patch
from codemod.report.renderers import FORMATS, renderer
from codemod.report.summary import render_diagnostics, render_remedies, render_summary
from codemod.report.text import render_finding
