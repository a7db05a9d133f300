"""`pr --applied`: the bot fetches the revision into its own clone."""

import pytest

pytestmark = pytest.mark.parametrize("forge", ["github"], indirect=True)

RULE = '[[custom-rules]]\nname = "mine"\nresources = ["acme_box"]\nignore = ["size"]\n'
BOX = 'resource "acme_box" "main" {\n  size = 1\n}\n'


def test_head_is_the_base_and_a_run_without_the_option_leaves_the_request(forge, host, bot):
    repository = host({"tfmend.toml": RULE, "main.tf": BOX})

    assert bot(repository.url).actions == []
    assert bot(repository.url, "--applied", "HEAD").actions == ["open"]
    assert bot(repository.url).actions == ["leave"]
    repository.commit({"main.tf": BOX.replace("acme_box", "acme_bag")})
    assert bot(repository.url).actions == ["close"]


def test_a_tag_an_id_or_an_ancestor_shows_the_edit_since(forge, host, bot):
    repository = host({"tfmend.toml": RULE, "main.tf": BOX})
    repository.git("tag", "deployed")
    first = repository.git("rev-parse", "HEAD").strip()
    repository.git("push", repository.push_url, "deployed")
    for size in "234":
        repository.commit({"main.tf": BOX.replace("1", size)})

    for revision in ("deployed", first[:10], "HEAD~3", "origin/main^"):
        [visited] = bot(repository.url, "--applied", revision).repositories
        assert (visited["requests"], visited["held_back"]) == ([], 1)
    [visited] = bot(repository.url, "--applied", "nowhere", code=2).repositories
    assert "no such branch, tag or commit" in visited["errors"][0]
    repository.commit({"main.tf": BOX})
    assert bot(repository.url, "--applied", "deployed").actions == ["open"]
