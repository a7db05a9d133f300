"""Runs `validate` and `plan` in a root. It never applies."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from codemod.plan import PlanError
from codemod.plan.reading import parse_plan
from codemod.programs import find_terraform, run_command
from codemod.verify.observation import Diagnostic, Observation, read_errors
from codemod.verify.roots import RunnableRoot
from codemod.verify.verification import Mode, NotReadyError, VerifyError, VerifyOptions

_UNATTENDED = {"TF_IN_AUTOMATION": "1", "TF_INPUT": "0", "CHECKPOINT_DISABLE": "1"}
_ERRORED = re.compile(rb'"errored":\s*true')


class Terraform:
    """Raises VerifyError for whatever is not the configuration's fault."""

    def __init__(self, options: VerifyOptions, progress: Callable[[str], None]) -> None:
        self._options = options
        self._progress = progress
        self._environment = {**(os.environ if options.environment is None else options.environment)}
        self._environment |= _UNATTENDED
        self._programs = _find_programs(options.program, self._environment)

    def will_plan(self, root: RunnableRoot) -> bool:
        """A library has no state to plan against."""
        return self._options.mode is Mode.PLAN and not root.is_library

    def baseline(self, root: RunnableRoot) -> Observation:
        """Observe the root as the user left it. Raises NotReadyError if nothing can be compared with that."""
        if self.will_plan(root):
            root.planned_run()
        if self._options.initialize and (errors := self._initialize(root)):
            raise NotReadyError(self._failure(root, "init", errors[0]))
        seen = self._observe(root, "before the fixes")
        if any(error.needs_init for error in seen.errors):
            command = f"{self._program(root).stem} init{'' if self.will_plan(root) else ' -backend=false'}"
            raise NotReadyError(f"Run `{command}` in {root.name} first: it is not initialised.")
        if self.will_plan(root) and seen.plan is None:
            raise NotReadyError(self._failure(root, seen.command, seen.errors[0]))
        return seen

    def observe(self, root: RunnableRoot, occasion: str) -> Observation:
        seen = self._observe(root, occasion)
        if self._options.initialize and any(error.needs_init for error in seen.errors):
            errors = self._initialize(root)
            return Observation(errors) if errors else self._observe(root, occasion)
        return seen

    def observe_upgraded(self, root: RunnableRoot) -> Observation:
        """With the newest providers and modules that the constraints admit. It rewrites the lock file."""
        self._progress(f"Installing the new provider for {root.name}")
        errors = self._errors(root, "init", "-input=false", "-upgrade", "-backend=false")
        return Observation(errors) if errors else self._observe(root, "with the new provider")

    def _initialize(self, root: RunnableRoot) -> tuple[Diagnostic, ...]:
        self._progress(f"Initialising {root.name}")
        return self._errors(
            root, "init", "-input=false", *([] if self.will_plan(root) else ["-backend=false"])
        )

    def _observe(self, root: RunnableRoot, occasion: str) -> Observation:
        self._progress(f"Validating {root.name} {occasion}")
        errors = self._errors(root, "validate", "-json")
        if errors or not self.will_plan(root):
            return Observation(errors)
        self._progress(f"Planning {root.name} {occasion}")
        return self._plan(root)

    def _plan(self, root: RunnableRoot) -> Observation:
        if self._runs_on_hcp(root):
            return self._speculative_plan(root)
        var_files = [f"-var-file={file}" for file in root.planned_run().var_files]
        # A plan file holds secrets. Only its owner can enter this folder.
        with tempfile.TemporaryDirectory(prefix="tfmend-") as folder:
            file = Path(folder, "plan")
            done = self._run(root, "plan", "-json", "-input=false", f"-out={file}", *var_files)
            errors = self._errors_of(root, "plan", done)
            # A replacement that prevent_destroy stopped is still saved, and is the very thing to fix.
            if errors and not (file.exists() and all(error.is_prevented_destroy for error in errors)):
                return Observation(errors, command="plan")
            shown = self._run_with_variables(root, "show", "-json", str(file))
        document = shown.stdout
        if errors:
            # The reader refuses a plan that failed, as it cannot know why.
            document = _ERRORED.sub(b'"errored":false', document)
        with suppress(PlanError):
            if shown.returncode == 0:
                name = f"the plan of {root.name}"
                whole = parse_plan(document, name, unchanged=True) if self._options.keeps_unchanged else None
                return Observation(errors, parse_plan(document, name), whole)
        raise VerifyError(f"{self._command(root, 'show -json')} did not print a plan that tfmend can read.")

    def _runs_on_hcp(self, root: RunnableRoot) -> bool:
        """By what `init` has recorded, since the backend's settings can come from anywhere."""
        record = root.path / (self._environment.get("TF_DATA_DIR") or ".terraform") / "terraform.tfstate"
        with suppress(OSError, ValueError, LookupError, TypeError):
            return json.loads(record.read_bytes())["backend"]["type"] in ("cloud", "remote")
        return False

    def _speculative_plan(self, root: RunnableRoot) -> Observation:
        """There, `-out` would leave a run that someone can apply. Without it, only the text has values."""
        var_files = (f"-var-file={file}" for file in root.named_var_files)
        done = self._run(root, "plan", "-input=false", *var_files)
        if errors := self._errors_of(root, "plan", done):
            return Observation(errors, command="plan")
        with suppress(PlanError):
            if (plan := parse_plan(done.stdout, f"the plan of {root.name}")).complete:
                return Observation(plan=plan)
        raise VerifyError(f"{self._command(root, 'plan')} did not print a whole plan that tfmend can read.")

    def _run_with_variables(
        self, root: RunnableRoot, command: str, *arguments: str
    ) -> subprocess.CompletedProcess[bytes]:
        """A module's source and the state's encryption can rest on variables. Older releases take none."""
        var_files = [f"-var-file={file}" for file in root.named_var_files]
        done = self._run(root, command, *var_files, *arguments)
        is_refused = b"flag provided but not defined: -var-file" in done.stderr + done.stdout
        return self._run(root, command, *arguments) if var_files and done.returncode and is_refused else done

    def _errors(self, root: RunnableRoot, command: str, *arguments: str) -> tuple[Diagnostic, ...]:
        return self._errors_of(root, command, self._run_with_variables(root, command, *arguments))

    def _errors_of(
        self, root: RunnableRoot, command: str, done: subprocess.CompletedProcess[bytes]
    ) -> tuple[Diagnostic, ...]:
        if done.returncode == 0:
            if command == "validate" and b'"valid"' not in done.stdout:
                raise VerifyError(
                    f"{self._command(root, command)} did not say whether the code is valid. Is it Terraform?"
                )
            return ()
        errors = read_errors(done.stdout, done.stderr)
        if not errors:
            raise VerifyError(
                f"{self._command(root, command)} ended with status {done.returncode} and named no error. "
                "Run it yourself to see why."
            )
        if any(error.is_state_lock for error in errors):
            raise VerifyError(
                f"The state of {root.name} is locked. Try again when the other Terraform command has ended."
            )
        return errors

    def _run(self, root: RunnableRoot, command: str, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        if any(config.remote for config in root.configs):
            # Its folder has no code, so `validate` would pass whatever the fix.
            raise NotReadyError(
                f"{root.name} is a Terragrunt unit with a remote source, so tfmend cannot verify it. "
                "Leave out --verify, and run `terragrunt plan` after the fix."
            )
        line = [str(self._program(root)), command, "-no-color", *arguments]
        try:
            return run_command(line, root.path, self._environment, self._options.timeout)
        except subprocess.TimeoutExpired:
            raise VerifyError(
                f"{self._command(root, command)} was stopped after {self._options.timeout:g} seconds. "
                "--verify-timeout allows more."
            ) from None
        except OSError as error:
            raise VerifyError(f"Cannot run {line[0]}: {error.strerror}.") from None

    def _program(self, root: RunnableRoot) -> Path:
        return self._programs[-1 if _uses_tofu(root) else 0]

    def _command(self, root: RunnableRoot, command: str) -> str:
        return f"`{self._program(root).stem} {command}` in {root.name}"

    def _failure(self, root: RunnableRoot, command: str, error: Diagnostic) -> str:
        return (
            f"{self._command(root, command)} fails before any fix ({error.describe()}). "
            "Run it yourself to read the whole error."
        )


def _find_programs(chosen: Path | None, environment: Mapping[str, str]) -> list[Path]:
    if programs := find_terraform(chosen, environment):
        return programs
    if chosen:
        raise VerifyError(f"--terraform {chosen} is not a program that can be run.")
    raise VerifyError("--verify needs terraform or tofu on PATH. Install one, or name it with --terraform.")


def _uses_tofu(root: RunnableRoot) -> bool:
    with suppress(OSError):
        if b"registry.opentofu.org" in (root.path / ".terraform.lock.hcl").read_bytes():
            return True
    return any(file.name.endswith((".tofu", ".tofu.json")) for file in root.files)
