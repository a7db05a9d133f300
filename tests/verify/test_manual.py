import os
import re
from pathlib import Path

from tests.verify.trees import fixed_names, root, write

MANUAL = Path(__file__).parents[2] / "docs" / "verify.md"


def test_the_python_example_verifies_and_writes(project, terraform):
    write(project, {"main.tf": root("a")})
    [code] = re.findall(r"(?s)```python\n(.*?)```", MANUAL.read_text("utf-8"))

    exec(code, {"paths": [project], "environment_without_tokens": dict(os.environ)})

    assert fixed_names(project / "main.tf", ["a"]) == ["a"]
    assert len(terraform.calls("plan")) == 2
