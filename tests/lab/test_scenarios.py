"""Each scenario on each of its provider versions. The first test of a version runs all that are selected."""

import functools

import pytest

from tests.lab.harness.proof import prove_all
from tests.lab.harness.scenario import all_scenarios

CASES = [
    pytest.param(scenario, version, id=f"{scenario.name}-{version}", marks=pytest.mark.xdist_group(version))
    for scenario in all_scenarios()
    for version in scenario.versions
]


@pytest.fixture(scope="module")
def verdicts_for(request, lab_for):
    selected = [
        item.callspec.params for item in request.session.items if item.originalname == "test_scenario"
    ]

    @functools.cache
    def prove(version):
        scenarios = [case["scenario"] for case in selected if case["version"] == version]
        return prove_all(lab_for(version), scenarios)

    return prove


@pytest.mark.parametrize(("scenario", "version"), CASES)
def test_scenario(scenario, version, verdicts_for):
    failure = verdicts_for(version)[scenario.name]
    if isinstance(failure, AssertionError):
        pytest.fail(str(failure), pytrace=False)
    if failure is not None:
        raise failure


def test_names_are_unique():
    names = [scenario.name for scenario in all_scenarios()]
    assert sorted(names) == sorted(set(names))
