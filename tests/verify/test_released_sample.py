"""The first release's manual shows how to verify from Python."""

import os

from tests.test_released_samples import sample
from tests.verify.trees import FIXED, root, write


def test_it_runs_unchanged(project, terraform):
    write(project, {"main.tf": root("a")})

    exec(sample("verify-1.py"), {"paths": [project], "environment_without_tokens": dict(os.environ)})

    assert terraform.calls("plan")
    assert FIXED in (project / "main.tf").read_text("utf-8")
