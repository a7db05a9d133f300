"""The many ways in which a repository is named, and a forge is set up."""

from pathlib import Path

import pytest

from tests.bot.configurations import ONE_FIX, scale_set
from tests.bot.forges.front import Reply
from tests.bot.forges.people import git

GITEA = pytest.param("gitea", marks=pytest.mark.xdist_group("gitea"))
# What a reply can do without.
OPTIONAL = {
    *("clone_url", "full_name", "html_url", "repo", "sha", "label", "merged_at", "archived", "fork"),
    *("path_with_namespace", "http_url_to_repo", "web_url", "source_project_id", "default_branch"),
    *("project", "remoteUrl", "defaultBranch", "isDisabled", "lastMergeSourceCommit"),
}


def sparse(value):
    if isinstance(value, dict):
        return {key: sparse(item) for key, item in value.items() if key not in OPTIONAL}
    return list(map(sparse, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("forge", ["github", "gitlab", "azure-devops"], indirect=True)
def test_a_forge_may_say_little(forge, host, bot):
    repository = host(ONE_FIX)
    answer = forge.front.backend

    def tersely(call):
        reply = answer(call)
        is_edit = call.method in ("PATCH", "PUT")
        return Reply(204) if is_edit else Reply(reply.status, sparse(reply.content), reply.headers)

    forge.front.backend = tersely

    assert bot(repository.url).actions == ["open"]
    repository.commit({"vmss.tf": None})
    assert bot(repository.url).actions == ["close"]
    assert [pull.state for pull in repository.pulls()] == ["closed"]


@pytest.mark.parametrize("forge", ["github", GITEA], indirect=True)
def test_a_request_is_opened_even_if_it_cannot_be_labelled(forge, host, bot):
    repository = host(ONE_FIX)
    forge.front.fail("/labels", Reply(404, {"message": forge.token}), times=99)

    (request,) = bot(repository.url, "--label=drift").requests

    assert (request["action"], request["number"]) == ("open", 1)
    assert "could not be labelled" in request["reason"]


@pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
@pytest.mark.parametrize("mount", ["/", "{api}/"])
def test_the_api_is_found_with_or_without_its_usual_path(forge, host, bot, mount):
    """The operator names the host alone. The API is below it, or behind a gateway at its root."""
    repository = host(ONE_FIX)
    answer, served = forge.front.backend, mount.format(api=forge.api_path)

    def gateway(call):
        if not call.is_git:
            if call.target.startswith("/api/") != served.startswith("/api/"):
                return Reply(200, b"<html>Sign in</html>")
            call.target = f"{forge.api_path}/{call.target.removeprefix(served)}"
        return answer(call)

    forge.front.backend = gateway
    where = ("--forge", forge.kind, "--api-url", f"{forge.front.url}/")

    assert bot(*where, repository.url.removesuffix(".git"), locate=False).actions == ["open"]


@pytest.mark.parametrize(
    ("forge", "owner"),
    [("github", "acme"), ("gitlab", "acme/team"), ("azure-devops", "acme")],
    indirect=["forge"],
)
def test_a_remote_may_be_a_folder(forge, bot, tmp_path, owner):
    repository = forge.create("infra", ONE_FIX, owner)
    folder = tmp_path / owner / "infra.git"
    folder.parent.mkdir(parents=True)
    repository.bare = repository.bare.rename(folder)
    git(tmp_path, "clone", "--quiet", folder, "checkout")
    git(tmp_path, "clone", "--quiet", "checkout", "second")

    assert "names no forge" in bot(folder, locate=False, code=2).err
    assert bot(folder.as_uri()).actions == ["open"]
    assert bot("second").actions == ["unchanged"]
    assert not any(call.is_git for call in forge.front.calls)


def test_a_mirror_stands_for_the_repository_that_it_mirrors(host, bot, tmp_path):
    repository = host(ONE_FIX)
    git(tmp_path, "clone", "--quiet", "--mirror", repository.bare, "copy")
    assert "must end in the repository's owner and name" in bot("copy", code=2).err

    git(Path("copy"), "remote", "set-url", "origin", repository.url)
    assert bot("copy").actions == ["open"]
    assert "tfmend/" not in git(Path("copy"), "branch")


def test_the_host_of_an_ssh_url_may_be_an_alias(host, bot):
    assert bot(f"git@work:acme/{host(ONE_FIX).name}.git").actions == ["open"]


def test_a_missing_default_branch_is_not_taken_for_an_empty_repository(host, bot):
    repository = host(None)
    repository.commit({"vmss.tf": scale_set()}, "trunk", first=True)

    assert 'no branch "main". Name the branch to fix with --base' in bot(repository.url, code=2).err


def test_a_dry_run_says_when_it_needs_a_token(forge, host, bot, monkeypatch):
    monkeypatch.delenv("TFMEND_TOKEN")
    forge.front.fail("GET", Reply(404, {}))

    complaint = bot(host(None).url, "--dry-run", code=2).err

    assert "it needs a token" in complaint
    assert "Set TFMEND_TOKEN" in complaint
