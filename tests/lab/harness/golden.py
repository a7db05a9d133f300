"""Validates what the golden cases turn into, wherever their input validates."""

import re
import shutil
from dataclasses import dataclass
from pathlib import PurePosixPath

from codemod.terraform.config.versions import Versions
from codemod.testing import Case
from codemod.testing.oracles import git_apply
from tests.lab.harness.batch import Job, run_jobs
from tests.lab.harness.modules import read_files
from tests.support.programs import AZURERM_VERSIONS

_CONSTRAINT = re.compile(
    rb'\bazurerm"?\s*=?\s*\{[^{}]*?\bversion\s*=\s*"([^"]+)"|\bazurerm\s*=\s*"([^"]*\d[^"]*)"'
)
_OTHER_PROVIDER = re.compile(
    rb'^(?:resource|data|provider)\s+"(?!azurerm|terraform_)|source\s*=\s*"(?!\.)[^"/]+/(?!azurerm")[^"/]+"',
    re.MULTILINE,
)
_FILE_CALL = re.compile(rb'\bfile\("[^"]*"\)')
_PLAIN_PROVIDER = re.compile(rb'^provider "azurerm" \{\s*features \{\}\s*\}', re.MULTILINE)
_IMPORT = re.compile(rb"^import\s*\{", re.MULTILINE)
# These write names that are newer than the lab's release of that major, so it cannot stand in.
_FOR_ONE_RELEASE = ("custom-rules", "deprecated")


@dataclass(frozen=True, eq=False)
class GoldenModule:
    """One folder of a case, before and after its patch."""

    case: Case
    folder: str
    before: dict[str, bytes]
    after: dict[str, bytes]

    def job(self, files):
        alone = any(_IMPORT.search(data) for data in self.own(files))
        return Job(
            "validate",
            {name: _for_a_batch(data) for name, data in files.items()},
            root=self.folder,
            alone=alone,
        )

    def own(self, files):
        return [data for name, data in files.items() if str(PurePosixPath(name).parent) == self.folder]

    def admits(self, version):
        """Where the case admits none of the lab's versions, the one of the same major stands in."""
        option = re.search(r"--azurerm-version[= ](\S+)", " ".join(self.case.arguments))
        found = _constraints(self.own(self.before)) or _constraints(self.before.values())
        admitted = Versions.parse(option[1] if option else ", ".join(found))
        if any(map(admitted.may_be, AZURERM_VERSIONS)):
            return admitted.may_be(version)
        return admitted.may_be(f"~> {version[0]}.0") and self.case.rule not in _FOR_ONE_RELEASE


def golden_modules(case, scratch):
    """Nothing for a case that changes nothing, or that needs a provider which the lab lacks."""
    if not case.expected_patch.exists():
        return []
    shutil.copytree(case.folder / "input", scratch, symlinks=True)
    (scratch / ".git").mkdir(exist_ok=True)
    before = read_files(scratch)
    git_apply(case.expected_patch.read_bytes(), scratch)
    after = read_files(scratch)
    code = [name for name in after if name.endswith((".tf", ".tofu")) and ".terraform/" not in name]
    if any(_OTHER_PROVIDER.search(after[name]) for name in code):
        return []
    folders = sorted({str(PurePosixPath(name).parent) for name in code})
    return [GoldenModule(case, folder, before, after) for folder in folders]


def validate(modules, lab_for):
    """The error of each result, or "". The newest provider that accepts it or its input decides, if any."""
    verdicts = {}
    for version in reversed(AZURERM_VERSIONS):
        lab = lab_for(version)
        tried = [module for module in modules if module not in verdicts and module.admits(version)]
        results = dict(zip(tried, run_jobs(lab, [each.job(each.after) for each in tried]), strict=True))
        verdicts |= {module: "" for module in tried if not results[module].error}
        failed = [module for module in tried if results[module].error]
        inputs = run_jobs(lab, [module.job(module.before) for module in failed])
        for module, original in zip(failed, inputs, strict=True):
            if not original.error:
                verdicts[module] = f"{module.case} on {version}: {results[module].error}"
    return verdicts


def _for_a_batch(code):
    # The batch has this block, and each further one would fetch the provider's schema again.
    code = _PLAIN_PROVIDER.sub(lambda block: b"\n" * block[0].count(b"\n"), code)
    # Cases carry no key files. To `validate`, a timestamp is a string that is not known yet.
    return _FILE_CALL.sub(b"timestamp()", code)


def _constraints(texts):
    return [b"".join(groups).decode() for text in texts for groups in _CONSTRAINT.findall(text)]
