"""A custom rule with `ignore`."""

from collections.abc import Sequence
from functools import partial

from codemod.rules.finding import Harm, listed
from codemod.rules.rows.rows import Row
from codemod.rules.rows.rule import IgnoreRule
from codemod.rules.toml_rules.spec import Spec
from codemod.syntax import AttributePath, format_path


class CustomIgnore(IgnoreRule):
    harm = Harm.POLICY

    def __init__(self, spec: Spec, paths: Sequence[AttributePath]) -> None:
        codes = list(map(format_path, paths))
        self.name = spec.name
        self.why_ignored = spec.summary or f"By the rule {spec.name} in tfmend.toml."
        self.doc = spec.documentation(
            f"Ignores {listed(codes)}",
            "Changes of those paths plan nothing, whoever makes them.",
            f"+  lifecycle {{\n+    ignore_changes = [{', '.join(codes)}]\n+  }}",
        )
        # A resource may take some of the arguments and lack others.
        by_argument: dict[str, list[AttributePath]] = {}
        for path in paths:
            by_argument.setdefault(str(path[0]), []).append(path)
        self.rows = [
            Row(
                subject=argument,
                types=spec.resources,
                when=[*(partial(spec.takes, path=path) for path in group), *spec.when],
                ignore=list(map(format_path, group)),
                problem=spec.message("the block does not ignore {paths}"),
                effect="Changes of {paths} will be ignored.",
                doubt="the rule says `safe = false`" if spec.safe is False else "",
            )
            for argument, group in by_argument.items()
        ]
        super().__init__()
