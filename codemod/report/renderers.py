"""The output formats."""

from collections.abc import Callable

from codemod.engine import Outcome
from codemod.errors import UsageError, did_you_mean
from codemod.report.ci import render_azure, render_github, render_gitlab
from codemod.report.display import View
from codemod.report.json_report import render_json
from codemod.report.markdown import render_markdown
from codemod.report.sarif import render_sarif
from codemod.report.text import render_text

Renderer = Callable[[Outcome, View], str]

FORMATS: dict[str, Renderer] = {
    "text": render_text,
    "json": render_json,
    "sarif": render_sarif,
    "github": render_github,
    "gitlab": render_gitlab,
    "azure": render_azure,
    "markdown": render_markdown,
}


def renderer(name: str) -> Renderer:
    """Raises UsageError."""
    if name not in FORMATS:
        hint = did_you_mean(name, FORMATS) or f" The formats are {', '.join(FORMATS)}."
        raise UsageError(f'Unknown output format "{name}".{hint}')
    return FORMATS[name]
