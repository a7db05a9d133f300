"""The parts of a request's life that are the same on every forge."""

import pytest

from tests.bot.configurations import (
    DISK_DRIFT,
    DISK_RULE,
    IGNORED_DISK,
    MARKETPLACE_IMAGE,
    ONE_FIX,
    PROVIDER,
    SETTINGS,
    TWO_FIXES,
    VERSION_RULE,
    cluster,
    drift_plan,
    scale_set,
)
from tests.bot.forges.front import Reply

UNSAFE_FIX = {**SETTINGS, "versions.tf": PROVIDER, "vmss.tf": scale_set(image=MARKETPLACE_IMAGE)}


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items() if name not in SETTINGS} | SETTINGS


@pytest.fixture
def plan(tmp_path):
    """It shows the disk's drift, which makes the fix safe."""
    return drift_plan(tmp_path / "plan.json", DISK_DRIFT)


def test_fixes_in_one_file_are_split_by_rule(host, bot):
    repository = host({**SETTINGS, "main.tf": PROVIDER + cluster() + scale_set()})

    branches = {each["title"]: each["branch"] for each in bot(repository.url, "--title={rule}").requests}

    assert repository.read(branches[VERSION_RULE], "main.tf") == PROVIDER + cluster("1.27") + scale_set()
    assert repository.read(branches[DISK_RULE], "main.tf").startswith(PROVIDER + cluster())
    repository.merge(1)
    assert bot(repository.url, "--title={rule}").actions == ["unchanged"]


def test_a_new_grouping_replaces_the_old(host, bot):
    repository = host(under("dev", TWO_FIXES) | under("prod", ONE_FIX))

    by_root = bot(repository.url, "--group-by=root")
    assert [request["title"] for request in by_root.requests] == [
        "Stop the drift of kubernetes_version and storage_account_type in dev",
        "Ignore changes to storage_account_type in prod",
    ]
    assert repository.read(by_root.requests[0]["branch"], "prod/vmss.tf") == scale_set()

    assert bot(repository.url, "--group-by=repo", "--max-open=1").actions == ["close", "close", "open"]


def test_a_request_from_a_plan_outlives_a_run_without_it(host, bot, plan):
    repository = host(under("prod", UNSAFE_FIX))
    assert bot(repository.url, "--plan", f"prod={plan}", "--unsafe-fixes").actions == ["open"]
    assert bot(repository.url).actions == ["leave"]

    repository.commit({"prod/safe.tf": scale_set("safe")})
    assert bot(repository.url).actions == ["leave"]
    assert bot(repository.url, "--plan", plan).actions == ["update"]

    assert "not a folder of the repository" in bot(repository.url, "--plan", f"..={plan}", code=2).err


def test_an_unsafe_fix_outlives_a_run_without_the_flag(host, bot):
    repository = host(UNSAFE_FIX)
    assert "1 fix held back" in bot(repository.url, "--strict", code=1).err
    assert bot(repository.url, "--unsafe-fixes").actions == ["open"]
    assert bot(repository.url).actions == ["leave"]

    repository.commit({"vmss.tf": None})
    assert bot(repository.url).actions == ["close"]


def test_a_repository_opts_out_whatever_the_operator_selects(host, bot):
    repository = host(TWO_FIXES)
    assert bot(repository.url).actions == ["open", "open"]

    repository.commit({"tfmend.toml": f'ignore = ["{DISK_RULE}"]\n'})
    assert sorted(bot(repository.url, "--select", f"{DISK_RULE},{VERSION_RULE}").actions) == [
        "close",
        "unchanged",
    ]
    repository.commit({"tfmend.toml": f'select = ["{DISK_RULE}"]\n'})
    assert bot(repository.url, "--select", VERSION_RULE).actions == ["close"]


def test_an_incomplete_scan_adds_fixes_and_drops_none(host, bot):
    repository = host(under("a", ONE_FIX) | under("b", ONE_FIX))
    bot(repository.url)

    repository.commit({"b/vmss.tf": scale_set() + "}"})
    assert bot(repository.url, code=2).actions == ["leave"]
    repository.commit(under("b", ONE_FIX) | under("c", ONE_FIX) | {"d/vmss.tf": scale_set() + "}"})
    assert bot(repository.url, code=2).actions == ["update"]


def test_a_request_is_closed_when_the_last_terraform_file_goes(host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    assert bot(repository.url, "--exclude=*.tf").actions == ["leave"]

    repository.commit(dict.fromkeys(ONE_FIX))
    assert bot(repository.url).actions == ["close"]


def test_an_exclusion_that_hides_nothing_is_remembered(host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    assert bot(repository.url, "--exclude=old/").actions == ["update"]
    assert bot(repository.url).actions == ["unchanged"]

    repository.commit({"vmss.tf": None})
    assert bot(repository.url, "--exclude=old/").actions == ["close"]


@pytest.mark.parametrize("content", [None, "# Mine.\n"])
def test_an_amended_commit_is_a_persons(forge, host, bot, content):
    repository = host(ONE_FIX)
    branch = bot(repository.url).requests[0]["branch"]
    repository.switch(branch)
    if content:
        (repository.work / "vmss.tf").write_text(content, "utf-8")
    repository.git("commit", "--quiet", "--all", "--amend", "--no-edit")
    repository.push(branch)

    assert bot(repository.url).actions == ["leave"]
    repository.merge(1)
    repository.commit(ONE_FIX)
    assert bot(repository.url).actions == ["open"]


def test_a_commit_during_the_run_is_not_overwritten(forge, host, bot):
    repository = host(ONE_FIX)
    branch = bot(repository.url).requests[0]["branch"]
    repository.commit({"more.tf": scale_set("more")})
    forge.front.fail("GET .*/pulls", action=lambda: repository.commit({"NOTES.md": "Mine.\n"}, branch))

    assert "was moved during this run" in bot(repository.url, code=2).err
    assert repository.read(branch, "NOTES.md") == "Mine.\n"
    assert forge.front.writes == []


def test_a_merge_during_the_run_is_not_proposed_again(forge, host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    forge.front.fail("GET .*/pulls", action=lambda: repository.merge(1))

    assert bot(repository.url).actions == ["hold"]
    assert bot(repository.url).actions == []


def test_a_failed_edit_is_finished_without_another_push(forge, host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    repository.commit({"more.tf": scale_set("more")})
    forge.front.fail("PATCH", Reply(403, {"message": "No"}))
    bot(repository.url, code=2)

    assert bot(repository.url).actions == ["update"]
    assert [write.split()[0] for write in forge.front.writes] == ["PATCH"]


def test_only_a_rewritten_base_makes_the_branch_anew(host, bot):
    repository = host(ONE_FIX)
    repository.commit({"secret.txt": "Dropped later.\n"})
    branch = bot(repository.url).requests[0]["branch"]
    for _ in range(3):
        repository.commit({})
    assert bot(repository.url).actions == ["unchanged"]

    repository.push("main", "HEAD~4")
    assert bot(repository.url).actions == ["update"]
    repository.switch(branch)
    assert not (repository.work / "secret.txt").exists()


@pytest.mark.parametrize("forge", ["github", "gitlab", "azure-devops"], indirect=True)
def test_a_request_from_a_fork_is_not_the_bots(host, bot):
    repository = host(ONE_FIX)
    (planned,) = bot(repository.url, "--dry-run").requests
    for state in ("open", "closed"):
        repository.open_pull(planned["branch"], body=planned["body"], state=state, from_fork=True)

    assert bot(repository.url).actions == ["open"]


def test_a_request_that_is_no_longer_the_bots_is_left(forge, host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    (pull,) = repository.pulls()

    for pull.body in ("Mine now.", "<!-- tfmend:v2 new -->"):
        assert bot(repository.url).actions == ["leave"]
        assert forge.front.writes == []

    pull.body, pull.state = "The marker is gone.", "closed"
    assert bot(repository.url).actions == ["open"]


@pytest.mark.parametrize("forge", ["azure-devops"], indirect=True)
def test_a_deleted_branch_of_an_open_request_comes_back(host, bot):
    repository = host(ONE_FIX)
    branch = bot(repository.url).requests[0]["branch"]
    repository.push(branch, source="")

    assert bot(repository.url).actions == ["update"]
    assert IGNORED_DISK in repository.read(branch, "vmss.tf")


def test_each_base_has_requests_of_its_own(host, bot):
    repository = host(ONE_FIX)
    repository.push("release/1")

    assert bot(repository.url, "--base=release/1").actions == bot(repository.url).actions == ["open"]
    assert [pull.base for pull in repository.open_pulls()] == ["release/1", "main"]
    assert 'no branch "nowhere"' in bot(repository.url, "--base=nowhere", code=2).err
