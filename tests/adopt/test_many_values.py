"""Many edits share one trial, and come out as if each had its own."""

import pytest

from codemod.rules import definitions
from tests.adopt.support import Project, resource, update

IPS = "azurerm_public_ip.all"
COUNT = definitions.FEW + 4


def drifted(folder, argument, labels):
    code = 'variable "ips" {}\n' + resource(f"for_each = var.ips\ndomain_name_label = {argument}", IPS)
    entries = "".join(f"  r{number} = {{\n    size = 1\n  }}\n" for number in range(COUNT))
    plan = [
        update({"domain_name_label": label}, {"domain_name_label": None}, f'{IPS}["r{number}"]')
        for number, label in enumerate(labels)
    ]
    return Project(folder, {"main.tf": code, "terraform.tfvars": f"ips = {{\n{entries}}}\n"}, plan)


@pytest.fixture
def trials(monkeypatch):
    made, trial = [], definitions.trial
    monkeypatch.setattr(definitions, "trial", lambda *given: made.append(given) or trial(*given))
    return made


def test_new_keys_are_tried_together(tmp_path, trials):
    project = drifted(tmp_path, "try(each.value.label, null)", ["shop"] * COUNT)
    assert project.run("adopt").text.count('+    label = "shop"') == COUNT
    assert len(trials) < 4


def test_a_value_that_would_not_arrive_is_still_refused(tmp_path, monkeypatch):
    labels = ["none" if number % 7 == 0 else "shop" for number in range(COUNT)]
    label = "try(each.value.label, null)"
    project = drifted(tmp_path, f'{label} == "none" ? null : {label}', labels)
    together = project.run("adopt")
    assert together.text.count('"shop"') == labels.count("shop") and '"none"' not in together.text
    assert "would not reach domain_name_label" in " ".join(together.stderr.split())
    monkeypatch.setattr(definitions, "FEW", COUNT)
    singly = project.run("adopt")
    assert (together.text, together.stderr) == (singly.text, singly.stderr)
