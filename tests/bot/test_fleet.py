"""The command line: checkouts, lists, shards, and what is shown."""

import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from codemod.bot.errors import BotError
from codemod.bot.fleet import Workers
from codemod.bot.scan_settings import Location, ScanOptions
from codemod.engine import Overrides
from tests.bot.configurations import IGNORED_DISK, ONE_FIX, PROVIDER, SETTINGS, cluster, scale_set
from tests.bot.forges.front import Reply
from tests.support.programs import AZURERM_SOURCE, require, require_azurerm


def hear_interrupts():
    """A shell starts its background jobs with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_a_checkout_stands_for_its_origin_and_is_not_touched(forge, host, bot, monkeypatch):
    files = {"versions.tf": PROVIDER, "aks.tf": cluster("1.27"), "vmss.tf": scale_set()}
    files["vars/a.tfvars"] = 'kubernetes_version = "1.28.5"\n'
    repository = host(SETTINGS | {f"infra/{name}": content for name, content in files.items()})
    repository.git("remote", "add", "origin", f"work:{repository.name}")
    repository.git("config", f"url.{forge.front.url}/acme/.insteadOf", "work:")
    (repository.work / "infra" / "mine.tf").write_text(scale_set("mine"), "utf-8")
    before = {path: path.read_bytes() for path in repository.work.rglob("*") if path.is_file()}
    monkeypatch.chdir(repository.work / "infra")

    (request,) = bot("--var-file=vars/a.tfvars", "--exclude=/vmss.tf").requests

    assert {path: path.read_bytes() for path in repository.work.rglob("*") if path.is_file()} == before
    assert repository.read(request["branch"], "infra/vars/a.tfvars") == 'kubernetes_version = "1.28"\n'


def test_the_forge_is_told_from_the_ci_system(forge, host, bot, monkeypatch):
    repository = host(ONE_FIX)
    monkeypatch.delenv("TFMEND_TOKEN")
    monkeypatch.setenv("GITHUB_SERVER_URL", forge.front.url)
    assert "Set TFMEND_TOKEN or GITHUB_TOKEN" in bot(repository.url, locate=False, code=2).err

    monkeypatch.setenv("GITHUB_TOKEN", forge.token)
    assert bot("git@127.0.0.1:acme/" + repository.name, locate=False).actions == ["open"]


@pytest.mark.parametrize("forge", ["azure-devops"], indirect=True)
def test_a_pipelines_own_token_is_sent_as_bearer(forge, bot, monkeypatch):
    forge.create("my infra", ONE_FIX)
    monkeypatch.delenv("TFMEND_TOKEN")
    monkeypatch.setenv("SYSTEM_ACCESSTOKEN", forge.token)

    assert bot("--org=org").actions == ["open"]
    assert {call.headers["Authorization"] for call in forge.front.calls} == {f"Bearer {forge.token}"}

    forge.create("other", None, owner="org")
    assert [each["name"] for each in bot("--org=org").repositories] == ["org/other"]


def test_a_dry_run_shows_action_title_body_and_patch(host, bot):
    repository = host(ONE_FIX)

    result = bot(repository.url, "--dry-run", output="text")

    shown = (
        "would open",
        "Title: Ignore changes to storage_account_type in vmss.tf",
        "### What this changes",
        "+++ b/vmss.tf",
        IGNORED_DISK,
    )
    assert all(part in result.out for part in shown)
    assert result.err == "Visited 1 repository: 1 would open.\nDry run: nothing was written.\n"


def test_failures_do_not_stop_a_parallel_fleet(forge, bot):
    names = ("one", "odd", "two", "unsettled")
    unsettled = ONE_FIX | {"tfmend.toml": "="}
    urls = [forge.create(name, unsettled if name == "unsettled" else ONE_FIX).url for name in names]
    forge.front.fail("GET .*/repos/acme/odd$", Reply(200, {"full_name": 1}))
    lines = ["# Ours", *urls, "", f"{urls[0]}  # twice", f"{forge.front.url}/acme/gone", "nonsense"]
    Path("repos.txt").write_bytes("\r\n".join(lines).encode("utf-16"))

    result = bot("--repos-from=repos.txt", "--jobs=2", output="text", code=2)

    assert result.out.split("\n\n")[-1] == (
        "repository      open  update  close  unchanged  hold  refused  leave  status\n"
        "acme/one           1       .      .          .     .        .      .  ok\n"
        "acme/odd           .       .      .          .     .        .      .  error\n"
        "acme/two           1       .      .          .     .        .      .  ok\n"
        "acme/unsettled     .       .      .          .     .        .      .  error\n"
        "acme/gone          .       .      .          .     .        .      .  error\n"
        "nonsense           .       .      .          .     .        .      .  error\n"
    )
    assert "acme/gone: There is no such repository" in result.err
    assert result.err.endswith("Visited 6 repositories: 2 opened.\nErrors in 4 of 6 repositories.\n")


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize("forge", ["gitlab"], indirect=True)
@pytest.mark.parametrize("ending", ["interrupt", "kill"])
def test_a_fleet_that_is_ended_during_a_long_wait_leaves_no_process(forge, tmp_path, ending):
    urls = [forge.create(name, ONE_FIX).url for name in ("one", "two")]
    waiting = threading.Barrier(3)
    forge.front.fail(
        "GET .*/merge_requests", Reply(429, {}, {"Retry-After": 800}), times=2, action=waiting.wait
    )
    command = [sys.executable, "-m", "codemod", "pr", "--api-url", forge.api_url, "--jobs=2", *urls]
    environment = {**os.environ, "TFMEND_TOKEN": forge.token, "TMPDIR": str(tmp_path)}

    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=hear_interrupts
    ) as process:
        waiting.wait(120)
        if ending == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        # This ends only when the workers have closed the pipe too.
        _, complaints = process.communicate(timeout=120)

    assert forge.front.writes == []
    if ending == "interrupt":
        assert (process.returncode, complaints, list(tmp_path.glob("tfmend-*"))) == (130, b"", [])


def test_a_dead_worker_costs_one_scan(tmp_path):
    (tmp_path / "main.tf").write_text(PROVIDER, "utf-8")
    others = set(multiprocessing.active_children())
    workers = Workers(1, ScanOptions(Overrides(jobs=1)))
    try:
        workers.scan(Location(tmp_path))
        (worker,) = set(multiprocessing.active_children()) - others
        worker.kill()
        with pytest.raises(BotError, match="process died"):
            workers.scan(Location(tmp_path))
        assert workers.scan(Location(tmp_path)).files == 1
    finally:
        workers.close()


@pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
def test_shards_share_out_an_owners_repositories(forge, bot):
    repositories = [forge.create(f"r{number}", None, owner="user") for number in range(8)]
    repositories[0].archived = repositories[1].fork = True

    shares = [[each["name"] for each in bot("--org=user", f"--shard={n}/3").repositories] for n in (1, 2, 3)]

    assert sorted(name for share in shares for name in share) == [f"user/r{number}" for number in range(2, 8)]
    assert max(map(len, shares)) < 6


def test_an_organisation_that_cannot_be_listed_does_not_stop_the_next(forge, bot):
    forge.create("empty", None)
    forge.front.fail("GET .*/orgs/odd/", Reply(200, [{}]))

    result = bot("--org=odd", "--org=acme", code=2)

    assert [each["status"] for each in result.repositories] == ["error", "skipped"]
    assert "odd: Its repositories could not be listed" in result.err


@pytest.mark.parametrize(("mode", "verdict"), [("validate", "validate passed"), ("plan", "no changes")])
def test_verifies_a_fresh_clone_with_the_real_program(host, bot, monkeypatch, tmp_path, mode, verdict):
    # The provider comes from a folder, and is never configured, so nothing calls out.
    mirror = json.dumps(str(require_azurerm("2.20.0")))
    Path("tofurc").write_text(
        f"provider_installation {{\nfilesystem_mirror {{\npath = {mirror}\n}}\n}}\n", "utf-8"
    )
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(tmp_path / "tofurc"))
    monkeypatch.setenv("CHECKPOINT_DISABLE", "1")
    pin = f'azurerm = {{ source = "{AZURERM_SOURCE}", version = "2.20.0" }}'
    repository = host(
        {
            "prod/main.tf": f"terraform {{\n  required_providers {{\n    {pin}\n  }}\n}}\n",
            "prod/terraform.tfvars": "",
        }
    )

    bot(repository.url, "--select=provider-version-pin", f"--verify={mode}", "--terraform", require("tofu"))

    (pull,) = repository.pulls()
    assert re.search(f"with the edits:\n  - `prod`: .*{verdict}", pull.body)
    repository.switch(pull.branch)
    assert repository.git("diff", "--name-only", "HEAD^") == "prod/main.tf\n"


def test_one_repository_without_terraform_is_an_error(host, bot):
    assert "No Terraform file found" in bot(host({"README.md": "Docs.\n"}).url, code=2).err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--shard=0/2", "I from 1 to N"),
        ("--filter=a*", "--filter needs --org"),
        ("--repos-from=missing", "--repos-from missing: No such file"),
        (f"--repos-from={os.devnull}", "names no repository"),
        ("--org=acme --plan=a", "A plan belongs to one repository"),
        ("--org=acme --select=os-disk", "Unknown rule"),
        ("--author=nobody", "Name <address>"),
        ("--base=a:b", "not the name of a branch"),
        ("--output-format=sarif", "The formats are text, json"),
        (".", "not a git repository"),
    ],
)
def test_wrong_usage_is_refused_before_any_call(forge, bot, arguments, complaint):
    assert complaint in bot(*arguments.split(), code=2).err
    assert forge.front.calls == []
