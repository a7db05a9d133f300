"""Runs many configurations under one OpenTofu command, each as a module of one root.

A job does not notice: its state, plan and errors come back as if it had been the root.
"""

import json
import re
import subprocess
from dataclasses import dataclass, field

from tests.lab.harness.modules import blocks, install, write_files

_PARALLELISM = "-parallelism=64"
_OWNER = re.compile(r"(?:module\.)?(job\d+)\b")


@dataclass(frozen=True)
class Job:
    command: str  # "plan", "apply" or "validate"
    files: dict[str, bytes]
    # The `resources` of a state file.
    state: list[dict] = field(default_factory=list)
    # The folder of `files` that is the root.
    root: str = "."
    # Be the real root, in a run of its own.
    alone: bool = False


@dataclass(frozen=True)
class Result:
    error: str = ""
    state: list[dict] = field(default_factory=list)
    # As `show -json` prints it.
    plan: dict = field(default_factory=dict)


def run_jobs(lab, jobs):
    """The result of each job, in order."""
    batches = {}
    for number, job in enumerate(jobs):
        batches.setdefault((job.command, number if job.alone else None), {})[f"job{number}"] = job
    results = {}
    for batch in batches.values():
        results |= _run_without_failures(lab, batch)
    return [results[f"job{number}"] for number in range(len(jobs))]


def _run_without_failures(lab, jobs):
    """One error fails the whole command, so drop the jobs that have errors and run the others again."""
    if not jobs:
        return {}
    batch = _Batch(lab, jobs)
    untouched = lab.azure.store.snapshot()
    errors = batch.run()
    if not errors:
        return batch.results()
    lab.azure.store.restore(untouched)
    unowned = errors.pop(None, "")
    if errors:
        others = {name: job for name, job in jobs.items() if name not in errors}
        return {name: Result(error) for name, error in errors.items()} | _run_without_failures(lab, others)
    if len(jobs) == 1:
        return dict.fromkeys(jobs, Result(unowned))
    first, second = (dict(list(jobs.items())[start::2]) for start in (0, 1))
    return _run_without_failures(lab, first) | _run_without_failures(lab, second)


class _Batch:
    def __init__(self, lab, jobs):
        self.lab = lab
        self.jobs = jobs
        first = next(iter(jobs.values()))
        self.command, self.alone = first.command, first.alone
        self.root = lab.scratch(self.command)
        self._write_configuration()
        self._write_state()

    def run(self):
        """The first error of each job. One that names no job is under None."""
        options = {
            "validate": [],
            "plan": [_PARALLELISM, "-out=plan.bin"],
            "apply": [_PARALLELISM, "-auto-approve"],
        }[self.command]
        try:
            done = self.lab.tofu(self.root, self.command, "-json", *options, timeout=90 + 5 * len(self.jobs))
        except subprocess.TimeoutExpired as timeout:
            return dict.fromkeys(self.jobs, f"{self.command} timed out: {(timeout.stdout or b'')[-1500:]}")
        if done.returncode == 0:
            return {}
        if crash := self.lab.provider.crash():
            return {None: crash}
        errors = {}
        for diagnostic in _errors(self.command, done.stdout):
            errors.setdefault(self._owner(diagnostic), _describe(diagnostic))
        return errors or {None: done.stdout[-1500:] + done.stderr[-1500:]}

    def results(self):
        if self.command != "plan":
            state = json.loads((self.root / "terraform.tfstate").read_bytes())["resources"]
            return {
                name: Result(state=state if self.alone else _take(name, state, "module"))
                for name in self.jobs
            }
        plan = json.loads(self.lab.tofu(self.root, "show", "-json", "plan.bin").stdout)
        return {name: Result(plan=plan if self.alone else _plan_of(name, plan)) for name in self.jobs}

    def _owner(self, diagnostic):
        for place in (diagnostic.get("address"), diagnostic.get("range", {}).get("filename")):
            if (match := _OWNER.match(place or "")) and match[1] in self.jobs:
                return match[1]
        return None

    def _write_configuration(self):
        for name, job in self.jobs.items():
            if self.alone:
                write_files(self.root, job.files)
                self.root /= job.root
            else:
                write_files(self.root / name, job.files)
                write_files(self.root, {f"{name}.tf": self._call(name, job).encode()})
        if "azurerm" not in blocks(self.root, "provider"):
            write_files(self.root, {"lab-provider.tf": self.lab.provider_block.encode()})
        install(self.root)

    def _call(self, name, job):
        folder = name if job.root == "." else f"{name}/{job.root}"
        if self.command == "validate":
            # As in a root, whose variables `validate` takes to be unknown.
            arguments = "\n".join(f"{each} = var.{name}" for each in blocks(self.root / folder, "variable"))
            return f'variable "{name}" {{}}\nmodule "{name}" {{\nsource = "./{folder}"\n{arguments}\n}}\n'
        # A var-file is a list of arguments, so the call takes it as it is.
        arguments = job.files.get("terraform.tfvars", b"").decode()
        return f'module "{name}" {{\nsource = "./{folder}"\n{arguments}\n}}\n'

    def _write_state(self):
        resources = [
            resource if self.alone else _moved_into(name, resource)
            for name, job in self.jobs.items()
            for resource in job.state
        ]
        state = {"version": 4, "serial": 1, "lineage": "lab", "outputs": {}, "resources": resources}
        (self.root / "terraform.tfstate").write_text(json.dumps(state), encoding="utf-8")


def _errors(command, output):
    if command == "validate":
        diagnostics = json.loads(output)["diagnostics"] if output.startswith("{") else []
    else:
        events = (json.loads(line) for line in output.splitlines() if line.startswith("{"))
        diagnostics = [event["diagnostic"] for event in events if "diagnostic" in event]
    return [diagnostic for diagnostic in diagnostics if diagnostic["severity"] == "error"]


def _describe(diagnostic):
    place = diagnostic.get("range")
    where = f"{place['filename']}:{place['start']['line']}: " if place else ""
    return f"{where}{diagnostic['summary']}: {diagnostic['detail']}"


def _moved_into(name, resource):
    prefix = f"module.{name}"
    instances = [
        instance | {"dependencies": [f"{prefix}.{other}" for other in instance.get("dependencies", [])]}
        for instance in resource["instances"]
    ]
    module = f"{prefix}.{resource['module']}" if "module" in resource else prefix
    return resource | {"module": module, "instances": instances}


def _take(name, records, module_key):
    """The records that lie in a job's module, with the module's name taken out of every address."""
    prefix = f"module.{name}"
    own = [record for record in records if f"{record.get(module_key)}.".startswith(f"{prefix}.")]
    moved = json.loads(json.dumps(own).replace(f'"{prefix}.', '"'))
    return [{key: value for key, value in record.items() if value != prefix} for record in moved]


def _plan_of(name, plan):
    header = {key: plan[key] for key in ("format_version", "terraform_version", "errored")}
    lists = ("resource_changes", "resource_drift")
    changes = {key: _take(name, plan.get(key, []), "module_address") for key in lists}
    checks = [check | {"module": check["address"].get("module")} for check in plan.get("checks", [])]
    return header | changes | {"planned_values": {}, "checks": _take(name, checks, "module")}
