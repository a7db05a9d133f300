"""Runs the real command line on a copy of a scenario, which it sees as an ordinary root module."""

import json
from dataclasses import dataclass

from codemod.testing import run_tfmend
from tests.lab.harness.modules import read_files, write_files


@dataclass(frozen=True)
class Mended:
    files: dict[str, bytes]
    # None if nothing changed, even with --unsafe-fixes.
    tier: str | None
    effects: tuple[str, ...] = ()
    output: str = ""


def provider_file(lab):
    requirement = (
        f'azurerm = {{\n      source  = "hashicorp/azurerm"\n      version = "{lab.version}"\n    }}'
    )
    text = f"terraform {{\n  required_providers {{\n    {requirement}\n  }}\n}}\n\n{lab.provider_block}"
    return {"provider.tf": text.encode()}


def mend(lab, scenario, files, plan):
    rule = scenario.rule
    if rule == "adopt" and plan is None:
        return Mended(files, None)
    folder = lab.scratch("mend")
    root = folder / "root"
    write_files(root, files | provider_file(lab))
    (root / ".git").mkdir()
    command = ["adopt", "--write"] if rule == "adopt" else ["fix", "--select", rule, "--jobs", "1"]
    command += ["--output-format", "json", *scenario.options]
    if plan is not None:
        (folder / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
        command += ["--plan", str(folder / "plan.json")]

    for tier, flags in (("safe", []), ("unsafe", ["--unsafe-fixes"])):
        output, mended = _run([*command, *flags], root)
        if mended != files:
            assert _run([*command, *flags], root)[1] == mended, "a second run of tfmend changed the files"
            fixes = (finding["fix"] for finding in json.loads(output)["findings"])
            return Mended(mended, tier, tuple(fix["effect"] for fix in fixes if fix), output)
    return Mended(files, None, output=output)


def _run(arguments, root):
    done = run_tfmend(root, *arguments)
    assert done.exit_code == 0, f"tfmend {' '.join(arguments)} failed:\n{done.text}{done.stderr}"
    files = read_files(root)
    del files["provider.tf"]
    return done.text, files
