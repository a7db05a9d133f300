"""Runs the real command line on a copy of a scenario, which it sees as an ordinary root module."""

import json
from dataclasses import dataclass
from itertools import product

from codemod.testing import run_tfmend
from codemod.testing.commands import commit_all
from tests.lab.harness.modules import read_files, write_files

APPLIED = ["--applied", "HEAD"]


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
    """The scenario's rule alone. With a plan, the code is said to be applied."""
    if scenario.rule == "adopt" and plan is None:
        return Mended(files, None)
    root = _root(lab, files)
    command = _command(scenario, root, plan)
    if scenario.rule != "adopt":
        command += ["--select", scenario.rule]
    if plan is None:
        (root / ".git").mkdir()
    else:
        commit_all(root)
        command += APPLIED

    for tier, flags in (("safe", []), ("unsafe", ["--unsafe-fixes"])):
        output, mended = _run([*command, *flags], root)
        if mended != files:
            assert _run([*command, *flags], root)[1] == mended, "a second run of tfmend changed the files"
            fixes = (finding["fix"] for finding in json.loads(output)["findings"])
            return Mended(mended, tier, tuple(fix["effect"] for fix in fixes if fix), output)
    return Mended(files, None, output=output)


def default_runs(lab, scenario, applied, files, plan):
    """The files after each way to run all rules, by the way's description."""
    results = {}
    for shown, is_told in product((None, plan), (False, True)):
        if scenario.rule == "adopt" and shown is None:
            continue
        # Without the option the edit is committed, so that nothing gives it away.
        root = _root(lab, applied if is_told else files)
        commit_all(root)
        write_files(root, files)
        how = f"{'with' if shown else 'without'} a plan, {'with' if is_told else 'without'} --applied"
        results[how] = _run(_command(scenario, root, shown) + (APPLIED if is_told else []), root)[1]
    return results


def _root(lab, files):
    root = lab.scratch("mend") / "root"
    write_files(root, files | provider_file(lab))
    return root


def _command(scenario, root, plan):
    command = ["adopt", "--write"] if scenario.rule == "adopt" else ["fix", "--jobs", "1"]
    command += ["--output-format", "json", *scenario.options]
    if plan is not None:
        path = root.with_name("plan.json")
        path.write_text(json.dumps(plan), encoding="utf-8")
        command += ["--plan", str(path)]
    return command


def _run(arguments, root):
    done = run_tfmend(root, *arguments)
    assert done.exit_code == 0, f"tfmend {' '.join(arguments)} failed:\n{done.text}{done.stderr}"
    files = read_files(root)
    del files["provider.tf"]
    return done.text, files
