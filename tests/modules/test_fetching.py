"""`--fetch-modules`, with the real OpenTofu behind a script that records each start."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, nullcontext
from functools import partial

import pytest

from codemod.engine import fetching
from codemod.testing import run_tfmend
from tests.bot.forges.front import Front, Reply
from tests.lab.harness.modules import read_files
from tests.support.module_libraries import HUB, call, installed, publish, report, write
from tests.support.programs import require

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses shell scripts")
PROVIDER = 'terraform {\n  required_providers {\n    none = { source = "example.invalid/a/none" }\n  }\n}\n'


class Estate:
    def __init__(self, folder, tofu):
        self.folder, self.root, self.cache = folder, folder / "estate", folder / "cache"
        (self.root / ".git").mkdir(parents=True)
        self.source = publish(folder / "library", {"hub/main.tf": HUB + PROVIDER, "other/main.tf": HUB})
        self.program = folder / "program"
        self._tofu = tofu
        self.script()
        self.options = ["--fetch-modules", "--terraform", str(self.program)]

    def script(self, first=""):
        record = f'echo "$@" >> "{self.folder}/starts"; env > "{self.folder}/environment"'
        self.program.write_text(f'#!/bin/sh\n{record}\n{first}\nexec "{self._tofu}" "$@"\n', "utf-8")
        self.program.chmod(0o755)

    @property
    def starts(self):
        file = self.folder / "starts"
        return file.read_text("utf-8").splitlines() if file.exists() else []

    def report(self, *arguments, command="check"):
        return report(self.root, *self.options, *arguments, command=command)

    def start(self):
        command = [sys.executable, "-m", "codemod", "check", "--output-format=json", *self.options, self.root]
        # A job in the background inherits an ignored SIGINT.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed)


@pytest.fixture
def estate(tmp_path, tofu):
    return Estate(tmp_path, tofu)


def test_a_package_is_fetched_once_for_all_roots_and_runs(estate, monkeypatch):
    for name in ("TFMEND_TOKEN", "GITHUB_TOKEN", "ARM_CLIENT_SECRET", "TF_CLI_ARGS", "GIT_INDEX_FILE"):
        monkeypatch.setenv(name, "made-up-secret")
    monkeypatch.setenv("TF_DATA_DIR", str(estate.root / "data"))
    hub, other = (estate.source.format(folder) for folder in ("//hub", "//other"))
    write(estate.root, {"a/main.tf": call(hub) + call(other, "other"), "b/main.tf": call(hub)})
    write(
        estate.root,
        {"c/main.tf": call(estate.source.format(""), "lib") + call("./.terraform/modules/lib/hub")},
    )
    before = sorted(estate.root.rglob("*")), read_files(estate.root)
    found = estate.report()
    assert (len(found["findings"]), found["coverage"]["read"]) == (4, 5)
    assert estate.report() == found
    assert estate.starts == ["get -no-color"]
    assert "made-up-secret" not in (estate.folder / "environment").read_text("utf-8")
    assert (sorted(estate.root.rglob("*")), read_files(estate.root)) == before
    assert not any(estate.cache.rglob("providers"))
    assert report(estate.root)["findings"] == []


def test_terraform_fetches_a_module_that_has_required_inputs(estate):
    needy = 'variable "name" {}\n' + call(estate.source.format("//hub"))
    write(
        estate.root,
        {"main.tf": call(publish(estate.folder / "outer", {"main.tf": needy}).format(""), name=1)},
    )
    assert len(estate.report("--terraform", require("terraform"))["findings"]) == 1


def test_what_is_installed_is_not_fetched(estate):
    source = estate.source.format("")
    write(estate.root, {"main.tf": call(source)} | installed("hub", source, {"main.tf": HUB}))
    assert (len(estate.report()["findings"]), estate.starts) == (1, [])


def test_a_failure_costs_that_call_only(estate):
    lost = estate.source.format("").replace("v1.0.0", "v9.0.0")
    outer = publish(
        estate.folder / "outer", {"main.tf": call(lost, "lost") + call(estate.source.format("//hub"))}
    )
    calls = call(lost, "a") + call(estate.source.format("//nowhere"), "b") + call(outer.format(""), "c")
    write(estate.root, {"main.tf": calls})
    found = estate.report()
    assert (found["errors"], [each["address"] for each in found["findings"]]) == ([], ["module.c"])
    first, second, third = (each["reason"] for each in found["coverage"]["unseen"])
    assert first.startswith("it could not be fetched: failed to download module")
    assert (second, third) == ("the folder of its copy is missing", f"it calls module.lost: {first}")
    assert len(estate.starts) == 3


def test_a_package_that_comes_with_another_is_not_fetched_again(estate):
    outer = publish(estate.folder / "outer", {"main.tf": call(estate.source.format("//hub"))})
    write(estate.root, {"main.tf": call(outer.format(""), "a") + call(estate.source.format("//other"), "b")})
    assert (len(estate.report()["findings"]), len(estate.starts)) == (2, 1)


def test_a_registry_gives_each_version_and_a_range_is_asked_for_again_the_next_day(estate, monkeypatch):
    def answer(request):
        if request.path.endswith("/versions"):
            return Reply(200, {"modules": [{"versions": [{"version": "1.0.0"}, {"version": "1.1.0"}]}]})
        return Reply(200, {"location": estate.source.format("//hub")})

    with closing(Front(answer)) as registry:
        settings = (
            f'host "registry.opentofu.org" {{\n  services = {{ "modules.v1" = "{registry.url}/" }}\n}}\n'
        )
        (estate.folder / "empty.tfrc").write_text(settings, "utf-8")
        pins = {"a": '"1.0.0"', "b": '"= 1.0.0"', "c": '"~> 1.0"'}
        write(estate.root, {f"{n}.tf": call("Acme/hub/azurerm", n, version=pin) for n, pin in pins.items()})
        assert (len(estate.report()["findings"]), len(estate.starts)) == (3, 2)
        later = time.time() + 3 * 24 * 60 * 60
        monkeypatch.setattr(fetching.time, "time", lambda: later)
        assert (len(estate.report()["findings"]), len(estate.starts)) == (3, 3)
    assert len(list(estate.cache.glob("*/day-*"))) == 1


def test_credentials_are_neither_printed_nor_kept(estate, monkeypatch):
    address = "https://me:hunter2@git.example.invalid/"
    for name, value in (
        ("COUNT", "1"),
        ("KEY_0", f"url.{estate.folder.as_uri()}/.insteadOf"),
        ("VALUE_0", address),
    ):
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    write(estate.root, {"main.tf": call(f"git::{address}library//hub") + call(f"git::{address}lost", "lost")})
    done = run_tfmend(estate.root, "check", "--verbose", "--output-format=json", *estate.options)
    assert (len(json.loads(done.stdout)["findings"]), "could not be fetched" in done.stderr) == (1, True)
    assert "hunter2" not in done.text + done.stderr
    assert not any(b"hunter2" in data for data in read_files(estate.cache).values())


def test_a_settings_file_cannot_turn_it_on(estate):
    write(
        estate.root, {"main.tf": call(estate.source.format("//hub")), "tfmend.toml": "fetch-modules = true\n"}
    )
    done = run_tfmend(estate.root, "check")
    assert (done.exit_code, "only --fetch-modules" in done.stderr, estate.cache.exists()) == (2, True, False)


def test_it_says_so_if_there_is_no_program(estate, monkeypatch):
    write(estate.root, {"main.tf": HUB})
    monkeypatch.setenv("PATH", str(estate.root))
    done = run_tfmend(estate.root, "check", "--fetch-modules")
    assert (done.exit_code, "needs terraform or tofu" in done.stderr) == (2, True)


def test_a_download_that_hangs_is_stopped(estate, monkeypatch):
    write(estate.root, {"main.tf": call(estate.source.format("//hub"))})
    estate.script("sleep 60")
    monkeypatch.setattr(fetching, "TIMEOUT_SECONDS", 0.1)
    assert "took more than" in estate.report()["coverage"]["unseen"][0]["reason"]


def test_parallel_runs_share_one_download(estate):
    write(estate.root, {"main.tf": call(estate.source.format("//hub"))})
    estate.script("sleep 1")
    runs = [estate.start(), estate.start()]
    assert [len(json.loads(run.communicate()[0])["findings"]) for run in runs] == [1, 1]
    assert len(estate.starts) == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_leaves_nothing_that_is_taken_for_a_module(estate, stop):
    write(estate.root, {"main.tf": call(estate.source.format("//hub"))})
    estate.script(f"mkdir -p .terraform/modules/fetched/hub; kill -{stop.value} $PPID; exec sleep 1")
    run = estate.start()
    assert b"Traceback" not in run.communicate()[1]
    assert run.returncode not in (0, 1)
    estate.script()
    assert len(estate.report()["findings"]) == 1
    assert not any(estate.cache.rglob("*.part"))


def test_adopt_fetches_too_and_shows_progress(estate, monkeypatch):
    heard = []
    monkeypatch.setattr(
        "codemod.cli.inputs.progress_bar", lambda label: nullcontext(lambda *n: heard.append((label, *n)))
    )
    change = '  ~ resource "azurerm_eventhub_namespace" "this" {\n      ~ capacity = 3 -> 1\n    }\n'
    plan = f"  # module.hub.azurerm_eventhub_namespace.this will be updated in-place\n{change}"
    write(estate.root, {"main.tf": call(estate.source.format("//hub"), capacity=1), "plan.txt": plan})
    estate.report("--write", "--plan", "plan.txt", command="adopt")
    assert "capacity = 3" in (estate.root / "main.tf").read_text("utf-8")
    assert heard[0] == ("Fetching modules", 0, 1)
