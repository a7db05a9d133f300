import multiprocessing
import os
import pickle
import sys

import pytest

from codemod.engine import Finding, Overrides, load_settings, pool, run
from tests.support.toy_rules import ODD, RISKY, SMALL, Grow, Toy

forked = pytest.mark.skipif(
    multiprocessing.get_start_method() != "fork", reason="the toy rules reach only a forked worker"
)
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def projects(repo, monkeypatch):
    monkeypatch.setattr(pool, "BYTES_PER_WORKER", 1)
    repo.write({f"m{n}/main.tf": "# padding\n" * (n * 7 % 5) + SMALL + RISKY + ODD for n in range(12)})
    repo.write({"m3/broken.tf": "}"})
    return repo


def process_ids(repo, *arguments):
    repo.install(Toy("pid", lambda block, _: [Finding(block, str(os.getpid()))]))
    return {int(finding["message"]) for finding in repo.findings(*arguments)}


@forked
@pytest.mark.parametrize("command", ["check", "diff"])
def test_the_output_is_the_same_for_any_number_of_jobs(projects, command):
    alone, together = (projects.run(command, "--verbose", "--jobs", jobs) for jobs in "13")
    assert alone == together and alone.stdout


@forked
def test_large_work_goes_to_other_processes(projects):
    assert os.getpid() not in process_ids(projects, "--jobs", "2")
    assert process_ids(projects, "--jobs", "1") == {os.getpid()}


def test_small_work_starts_no_process(repo):
    repo.write({"a/main.tf": SMALL, "b/main.tf": SMALL})
    assert process_ids(repo, "--jobs", "2") == {os.getpid()}


@forked
def test_a_worker_that_dies_is_an_error(projects):
    projects.install(Toy("die", lambda block, _: os._exit(1)))
    result = projects.run("check", "--jobs", "2")
    assert result.exit_code == 2 and "worker process was killed" in result.stderr


@forked
def test_a_worker_that_dies_costs_one_project(projects):
    def judge(block, _):
        if block.module.folder.name == "m7":
            os._exit(1)
        return [Finding(block, "seen")]

    projects.install(Toy("die", judge))
    result = projects.run("check", "--jobs", "2", "--select", "die")
    assert result.stderr.count("worker process was killed") == 1 and "m7: A worker" in result.stderr
    assert {n for n in range(12) if f"m{n}/main.tf".encode() not in result.stdout} == {3, 7}


def test_the_work_is_done_where_no_process_can_be_started(projects, monkeypatch):
    def refuse(process):
        raise PermissionError

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    assert process_ids(projects, "--jobs", "2") == {os.getpid()}


def test_a_job_reaches_workers_that_are_spawned(projects, monkeypatch):
    spawning = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda: spawning)
    paths, steps = [projects.root], []
    settings = load_settings(paths, Overrides(jobs=2))
    outcome = run(paths, settings, transforms=[Grow()], progress=lambda *step: steps.append(step))
    assert (len(outcome.applied), steps[0], steps[-1]) == (11, (1, 12), (12, 12))
    assert pickle.loads(pickle.dumps(outcome)) == outcome


def test_a_direct_call_of_run_can_follow_a_long_chain_of_values(repo):
    def show_size(block, context):
        [resource] = context.resources("demo_disk")
        return [Finding(block, str(resource.instances[0]["size"].data))]

    chain = "".join(f"  v{n} = (local.v{n + 1})\n" for n in range(150))
    repo.write({"main.tf": f"locals {{\n{chain}  v150 = 7\n}}\n" + SMALL.replace("1", "local.v0")})
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(500)
    try:
        outcome = run([repo.root], load_settings([repo.root]), transforms=[Toy("size", show_size)])
    finally:
        sys.setrecursionlimit(limit)
    assert ([finding.message for finding in outcome.findings], outcome.errors) == (["7"], ())
