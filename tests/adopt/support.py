"""Small projects and JSON plans for adopt and the closing account."""

import json
from textwrap import dedent

from codemod.testing import run_tfmend
from tests.plan.plans import json_entry, json_text

GROUP = "azurerm_network_security_group.main"


class Project:
    def __init__(self, folder, files, plan):
        """`plan` is plan text, or the entries of a JSON plan."""
        self.folder = folder
        (folder / ".git").mkdir(parents=True, exist_ok=True)
        for name, text in ({"main.tf": files} if isinstance(files, str) else files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(dedent(text).lstrip("\n").encode())
        (folder / "plan").write_bytes((plan if isinstance(plan, str) else json_text(*plan)).encode())

    def run(self, command, *options):
        result = run_tfmend(self.folder, command, "--plan", "plan", *options)
        assert "Internal error" not in result.stderr and "fault in the rule" not in result.stderr, (
            result.stderr
        )
        return result

    def adopt(self, *options):
        """The lines that the adoption adds and removes. It is written, and a second run must do nothing."""
        patch = self.run("adopt", *options)
        assert patch.exit_code == bool(patch.stdout), patch.stderr
        assert self.run("adopt", "--write", *options).exit_code == 0
        again = self.run("adopt", *options)
        assert (again.exit_code, again.text) == (0, "")
        return changed_lines(patch.text)

    def refusal(self, *options):
        result = self.run("adopt", *options)
        assert (result.exit_code, result.text) == (0, "")
        assert "Refused" in result.stderr
        return result.stderr

    def account(self, command, *options):
        report = json.loads(self.run(command, "--output-format", "json", *options).text)
        return [(each["status"], each["address"], each["attribute"]) for each in report["planned_changes"]]

    def text(self, name="main.tf"):
        return (self.folder / name).read_bytes().decode()


def changed_lines(patch):
    """Without blank lines, indents, and lines that are only aligned anew."""
    lines = [line for line in patch.splitlines() if line[:1] in "+-" and line[:4] not in ("+++ ", "--- ")]
    plain = [line[0] + " ".join(line[1:].split()) for line in lines if line[1:].strip()]
    return [line for line in plain if {"+": "-", "-": "+"}[line[0]] + line[1:] not in plain]


def resource(body, address=GROUP):
    resource_type, name = address.split(".")
    lines = "".join(f"  {line}".rstrip() + "\n" for line in dedent(body).strip("\n").splitlines())
    return f'resource "{resource_type}" "{name}" {{\n{lines}}}\n'


def update(live, planned, address=GROUP, **change):
    return json_entry(live, planned, address, **change)


def tags(live, planned, address=GROUP, **change):
    return update({"tags": live}, {"tags": planned}, address, **change)


def text_update(body, address=GROUP):
    resource_type, name = address.split(".")
    lines = "".join(f"      {line}\n" for line in dedent(body).strip("\n").splitlines())
    return (
        f'  # {address} will be updated in-place\n  ~ resource "{resource_type}" "{name}" {{\n{lines}    }}\n'
    )
