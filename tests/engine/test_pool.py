import multiprocessing
import os
import pickle
import subprocess
import sys
from types import SimpleNamespace

import pytest

from codemod.discovery import discover
from codemod.engine import Finding, Overrides, load_settings, run
from codemod.engine.loop import head_start, lookahead, pool, workers
from codemod.engine.loop.lookahead import Lookahead
from codemod.syntax import Document, render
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
def test_a_worker_that_dies_takes_only_one_project_of_its_bundle_along(projects, monkeypatch):
    def judge(block, _):
        if block.module.folder.name == "m7":
            os._exit(1)
        return [Finding(block, "seen")]

    monkeypatch.setattr(workers, "_BUNDLES_IN_RESERVE", 1)
    projects.install(Toy("die", judge))
    result = projects.run("check", "--jobs", "2", "--select", "die")
    assert result.stderr.count("worker process was killed") == 1 and "m7: A worker" in result.stderr
    assert {n for n in range(12) if f"m{n}/main.tf".encode() not in result.stdout} == {3, 7}


@forked
@pytest.mark.parametrize("limit", ["LARGE_PROJECT_BYTES", "MOST_OBJECTS"])
def test_a_large_project_or_a_full_process_calls_for_a_new_one(projects, monkeypatch, limit):
    usual = process_ids(projects, "--jobs", "2")
    monkeypatch.setattr(workers, limit, 0)
    assert (len(usual), len(process_ids(projects, "--jobs", "2"))) == (2, 11)


def test_the_work_is_done_where_no_process_can_be_started(projects, monkeypatch):
    def refuse(process):
        raise PermissionError

    monkeypatch.setattr(multiprocessing.Process, "start", refuse)
    assert process_ids(projects, "--jobs", "2") == {os.getpid()}


def test_a_job_reaches_workers_that_are_spawned(projects, monkeypatch):
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda: "spawn")
    paths, steps = [projects.root], []
    settings = load_settings(paths, Overrides(jobs=2))
    outcome = run(paths, settings, transforms=[Grow()], progress=lambda *step: steps.append(step))
    assert (len(outcome.applied), steps[0], steps[-1]) == (11, (1, 12), (12, 12))
    assert pickle.loads(pickle.dumps(outcome)) == outcome


def folders_of(repo):
    listed = []
    discover([repo.root], listener=SimpleNamespace(listed=listed.append, walked=lambda: None))
    return listed


def proofs_of(folders):
    started = Lookahead(folders[:1])
    started.finish_with(folders[1:])
    for child in multiprocessing.active_children():
        child.join()
    return started.stop()


@forked
def test_the_lookahead_vouches_for_valid_files_only(repo):
    valid = {"a.tf": SMALL, "b.tfvars": "n = [1, {x = 2}]\n", "m/c.tf": 'x {\n  y = "%{if a}b%{endif}"\n}\n'}
    repo.write({**valid, "broken.tf": "x {\n  y = = 1\n}\n", "d.tf.json": "{}"})
    proofs = proofs_of(folders_of(repo))
    assert proofs.keys() == {hash((repo.root / name).read_bytes()) for name in valid}
    for name in valid:
        plain = Document.read(repo.root / name)
        proved = Document(plain.path, plain.data, proofs[hash(plain.data)])
        assert proved.outline == plain.outline
        assert [render(proved.item(entry)) for entry in proved.outline] == [
            render(plain.item(entry)) for entry in plain.outline
        ]


@forked
def test_the_lookahead_stops_when_its_buffer_is_full(projects, monkeypatch):
    everything = proofs_of(folders_of(projects))
    monkeypatch.setattr(lookahead, "_BUFFER_BYTES", 3 * max(map(len, everything.values())))
    assert {}.items() < proofs_of(folders_of(projects)).items() < everything.items()


@forked
def test_a_lookahead_that_nobody_stops_does_not_hold_up_the_exit():
    code = "from codemod.engine.loop.lookahead import Lookahead; kept = Lookahead([])"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


@forked
def test_the_lookahead_ends_if_it_is_left_waiting(projects):
    started = Lookahead(folders_of(projects))
    # As when the first process is killed.
    os.close(started._tells)
    for child in multiprocessing.active_children():
        child.join(30)
    assert not multiprocessing.active_children()


@forked
def test_a_large_run_judges_a_few_projects_before_its_workers_start(projects, monkeypatch):
    monkeypatch.setattr(head_start, "FILES_WORTH_LOOKAHEAD", 1)
    projects.install(Toy("pid", lambda block, _: [Finding(block, str(os.getpid()))]))
    judges = {found["path"]: int(found["message"]) for found in projects.findings("--jobs", "2")}
    assert len(judges) == 11 and 0 < list(judges.values()).count(os.getpid()) <= 4
    projects.write({f"m{n}/terraform.tfvars": "a = 1\n" for n in range(12)})
    assert os.getpid() not in process_ids(projects, "--jobs", "2")


@forked
def test_the_lookahead_changes_no_result(projects, monkeypatch):
    def stop_when_done(self, stop=Lookahead.stop):
        for child in multiprocessing.active_children():
            child.join()
        given.update(stop(self))
        return given

    given = {}
    alone = projects.run("diff", "--verbose", "--jobs", "1")
    monkeypatch.setattr(head_start, "FILES_WORTH_LOOKAHEAD", 1)
    monkeypatch.setattr(Lookahead, "stop", stop_when_done)
    assert projects.run("diff", "--verbose", "--jobs", "2") == alone
    assert given and "broken.tf" in alone.stderr
