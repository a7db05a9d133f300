"""The output formats. A renderer is imported only when it is used."""

from collections.abc import Callable
from importlib import import_module

from codemod.engine import Outcome
from codemod.errors import UsageError, did_you_mean
from codemod.report.display import View

Renderer = Callable[[Outcome, View], str]

FORMATS = {
    "text": "codemod.report.text:render_text",
    "json": "codemod.report.json_report:render_json",
    "sarif": "codemod.report.sarif:render_sarif",
    "github": "codemod.report.github:render_github",
    "gitlab": "codemod.report.gitlab:render_gitlab",
    "azure": "codemod.report.azure:render_azure",
    "markdown": "codemod.report.markdown:render_markdown",
}


def renderer(name: str) -> Renderer:
    """Raises UsageError."""
    if name not in FORMATS:
        hint = did_you_mean(name, FORMATS) or f" The formats are {', '.join(FORMATS)}."
        raise UsageError(f'Unknown output format "{name}".{hint}')
    module, _, function = FORMATS[name].partition(":")
    render: Renderer = getattr(import_module(module), function)
    return render
