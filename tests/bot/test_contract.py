"""The life of a pull request, on a real Gitea and on strict fakes of the other forges."""

import os
import subprocess
import sys

import pytest

from tests.bot.configurations import (
    DISK_RULE,
    IGNORED_DISK,
    ONE_FIX,
    PROVIDER,
    TWO_FIXES,
    VERSION_RULE,
    cluster,
    scale_set,
)
from tests.bot.forges.front import HANG_UP, Reply

pytestmark = pytest.mark.parametrize(
    "forge",
    [pytest.param("gitea", marks=pytest.mark.xdist_group("gitea")), "github", "gitlab", "azure-devops"],
    indirect=True,
)
CREATE = r"POST .*/(pulls|merge_requests|pullrequests)(\?|$)"
LIST = r"GET .*/(pulls|merge_requests|pullrequests)\?"


def test_opens_one_request_for_each_rule_and_then_writes_nothing(forge, host, bot):
    repository = host(TWO_FIXES)

    assert bot(repository.url, "--dry-run").actions == ["open", "open"]
    assert forge.front.writes == []

    first = bot(repository.url, "--label", "drift,infra", "--draft", "--signoff")
    assert first.actions == ["open", "open"]
    pulls = repository.open_pulls()
    assert [pull.number for pull in pulls] == [request["number"] for request in first.requests]
    assert [(p.base, p.draft, p.labels) for p in pulls] == [("main", True, ["drift", "infra"])] * 2
    assert all(pull.body.startswith("<!-- tfmend:v1 ") for pull in pulls)
    disk, version = (next(p for p in pulls if rule in p.title) for rule in (DISK_RULE, VERSION_RULE))
    assert repository.read(version.branch, "aks.tf") == cluster("1.27")
    assert repository.read(version.branch, "vmss.tf") == scale_set()
    assert IGNORED_DISK in repository.read(disk.branch, "vmss.tf")
    assert "Signed-off-by: tfmend <" in repository.git("log", "-1", "--format=%(trailers)")

    assert bot(repository.url, "--label", "drift,infra", "--draft").actions == ["unchanged", "unchanged"]
    assert forge.front.writes == []


def test_follows_the_base_until_the_fix_is_obsolete(forge, host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    (pull,) = repository.pulls()

    repository.commit({"vmss.tf": "# Workers.\n" + scale_set()})
    assert bot(repository.url).actions == ["unchanged"]
    assert forge.front.writes == []

    # The fix is the same, but the line next to it has changed.
    conflicting = scale_set().replace('LRS"\n  }', 'LRS"\n  } # The disk.')
    repository.commit({"vmss.tf": conflicting})
    assert [r["reason"] for r in bot(repository.url).requests] == ["its branch no longer merges as it should"]
    assert "# The disk." in repository.read(pull.branch, "vmss.tf")

    repository.commit({"more.tf": scale_set("more")})
    assert [r["reason"] for r in bot(repository.url).requests] == ["its fix changed"]
    assert IGNORED_DISK in repository.read(pull.branch, "more.tf")
    assert "scale_set.more" in repository.pulls()[0].body

    repository.commit({"vmss.tf": None, "more.tf": None})
    assert bot(repository.url).actions == ["close"]
    (closed,) = repository.pulls()
    assert (closed.state, list(repository.branches())) == ("closed", ["main"])
    assert "Closed by tfmend" in closed.body

    repository.commit(ONE_FIX)
    assert bot(repository.url).actions == ["open"]
    assert [each.state for each in repository.pulls()] == ["closed", "open"]


def test_leaves_a_branch_that_a_person_committed_to(forge, host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    repository.commit({"NOTES.md": "Mine.\n"}, repository.pulls()[0].branch)

    for change in ({"more.tf": scale_set("more")}, {"more.tf": None, "vmss.tf": None}):
        repository.commit(change)
        assert bot(repository.url).actions == ["leave"]
        assert forge.front.writes == []


def test_a_request_that_a_person_closed_stays_closed(forge, host, bot):
    repository = host({**ONE_FIX, "more.tf": scale_set("more")})
    bot(repository.url)
    (pull,) = repository.pulls()
    repository.set_state(pull.number, "closed")
    repository.push(pull.branch, source="")

    assert bot(repository.url).actions == ["refused"]
    repository.commit({"more.tf": None})
    assert bot(repository.url).actions == ["refused"]
    assert forge.front.writes == []

    repository.commit({"new.tf": scale_set("new")})
    assert bot(repository.url).actions == ["open"]
    assert [each.state for each in repository.pulls()] == ["closed", "open"]


def test_a_merge_is_no_refusal_and_makes_room(forge, host, bot):
    repository = host(TWO_FIXES)
    capped = bot(repository.url, "--max-open=1")
    assert capped.actions == ["open", "hold"]
    assert "1 held" in capped.err
    assert len(repository.branches()) == 2

    repository.merge(repository.pulls()[0].number)
    assert bot(repository.url, "--max-open=1").actions == ["open"]

    repository.commit(TWO_FIXES)
    assert bot(repository.url).actions == ["unchanged", "open"]
    assert [pull.state for pull in repository.pulls()] == ["merged", "open", "open"]


def test_only_a_full_scan_closes_a_request(forge, host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)

    for narrower in (("--select", VERSION_RULE), ("--ignore", DISK_RULE), ("--exclude", "vmss.tf")):
        assert bot(repository.url, *narrower).actions == ["leave"]
    repository.commit({"vmss.tf": scale_set() + "}\n"})
    broken = bot(repository.url, code=2)
    assert broken.actions == ["leave"]
    assert "vmss.tf:12" in broken.err
    assert [pull.state for pull in repository.pulls()] == ["open"]


def test_the_next_run_finishes_one_that_was_killed(forge, host, bot, tmp_path):
    repository = host(ONE_FIX)
    command = [sys.executable, "-m", "codemod", "pr", "--forge", forge.kind, "--api-url", forge.api_url]
    forge.front.fail(CREATE, HANG_UP, action=lambda: (process.kill(), process.wait()))
    # Its clone is left behind, so that goes in the test's folder.
    with subprocess.Popen([*command, repository.url], env={**os.environ, "TMPDIR": str(tmp_path)}) as process:
        process.wait(120)
    pushed = repository.branches()
    assert (len(pushed), repository.pulls()) == (2, [])

    assert bot(repository.url).actions == ["open"]
    assert len(forge.front.writes) == 1
    assert (repository.branches(), len(repository.pulls())) == (pushed, 1)


def test_outlasts_rate_limits_and_outages_with_no_duplicate(forge, host, bot, time):
    repository = host(TWO_FIXES)
    forge.front.fail(LIST, forge.rate_limit)
    forge.front.fail(LIST, Reply(503, b"<html>Down</html>"), times=2)
    forge.front.fail("GET .*/info/refs", Reply(502))
    forge.front.fail(CREATE, forge.rate_limit)
    forge.front.fail(CREATE, Reply(502), lands=True)
    forge.front.fail(CREATE, HANG_UP)
    forge.front.fail(CREATE, HANG_UP, lands=True)

    assert bot(repository.url).actions == ["open", "open"]
    assert not any(fault.times for fault in forge.front.faults)
    assert time.sleeps.count(90) == 2
    assert len(repository.pulls()) == 2

    forge.front.fail(LIST, Reply(500), times=99)
    assert "failed 5 times" in bot(repository.url, code=2).err
    assert forge.front.writes == []


def test_finds_its_request_on_any_page(forge, host, bot):
    repository = host(ONE_FIX)
    bot(repository.url)
    repository.commit({"NOTES.md": "Mine.\n"}, "one", first=True)
    repository.git("push", "--quiet", repository.push_url, "HEAD:refs/heads/two", "HEAD:refs/heads/three")
    others = [repository.open_pull(branch) for branch in ("one", "two", "three")]

    assert bot(repository.url).actions == ["unchanged"]
    for pull in [repository.pulls()[0], *others]:
        repository.set_state(pull.number, "closed")
    assert bot(repository.url).actions == ["refused"]


def test_a_bad_token_is_named_and_not_shown(forge, host, bot, monkeypatch):
    repository = host(None)
    monkeypatch.setenv("TFMEND_TOKEN", "not-the-right-token")

    result = bot(repository.url, code=2)

    assert "Check that the token in TFMEND_TOKEN" in result.err
    assert "not-the-right-token" not in result.out + result.err
    assert len(forge.front.calls) == 1


def test_visits_an_organisation(forge, bot):
    forge.create("infra-empty", None, owner="fleet")
    forge.create("infra-old", None, owner="fleet")
    forge.create("website", None, owner="fleet")
    forge.create("infra-docs", {"README.md": "Docs.\n"}, owner="fleet")
    forge.create("infra-live", {"versions.tf": PROVIDER, "aks.tf": cluster()}, owner="fleet")

    result = bot("--org", "fleet", "--filter", "infra-*", "--filter", "!*-old")

    assert [(each["name"], each["skipped"]) for each in result.repositories] == [
        ("fleet/infra-docs", "it has no Terraform files"),
        ("fleet/infra-empty", "it is empty"),
        ("fleet/infra-live", None),
    ]
    assert result.actions == ["open"]
