"""From a clone URL to an API and a token. Nothing here is sent."""

import re

import pytest

from codemod.bot.client import Clock
from codemod.bot.errors import BotError
from codemod.bot.forges import connect
from codemod.bot.policy import ForgeKind
from codemod.bot.remote import is_url, parse_remote, without_credentials
from codemod.bot.servers import Servers

OWN = {"TFMEND_TOKEN": "own-token"}
AZURE = "https://dev.azure.com/org/My%20Project/_apis/git/repositories/infra"


def server_of(url, environ=OWN, *, first=None, forge=None, api_url=None):
    servers = Servers(forge and ForgeKind(forge), api_url, parse_remote(first or url), environ)
    return servers.of(parse_remote(url))


def address_of(url, **options):
    server = server_of(url, **options)
    forge = connect(server, Clock())
    forge.client.close()
    return server.kind, server.api.url + forge.repository_path(forge.names(parse_remote(url))[0])


@pytest.mark.parametrize(
    ("url", "kind", "address"),
    [
        ("https://github.com/acme/infra", "github", "https://api.github.com/repos/acme/infra"),
        ("https://me:pw@GitHub.com:443/acme/infra.git/", "github", "https://api.github.com/repos/acme/infra"),
        ("git@github.com:acme/infra.git", "github", "https://api.github.com/repos/acme/infra"),
        ("ssh://git@ssh.github.com:443/acme/infra.git", "github", "https://api.github.com/repos/acme/infra"),
        ("https://acme.ghe.com/acme/infra", "github", "https://api.acme.ghe.com/repos/acme/infra"),
        ("ssh://git@github.corp.test:2222/a/b", "github", "https://github.corp.test/api/v3/repos/a/b"),
        ("git@gitlab.com:a/b/c.git", "gitlab", "https://gitlab.com/api/v4/projects/a%2Fb%2Fc"),
        (
            "https://gitlab.corp.test:8443/a/b",
            "gitlab",
            "https://gitlab.corp.test:8443/api/v4/projects/a%2Fb",
        ),
        ("https://codeberg.org/a/b.git", "gitea", "https://codeberg.org/api/v1/repos/a/b"),
        ("https://gitea.corp.test/git/a/b.git", "gitea", "https://gitea.corp.test/git/api/v1/repos/a/b"),
        ("https://org@dev.azure.com/org/My%20Project/_git/infra", "azure-devops", AZURE),
        ("https://dev.azure.com/org/_git/infra", "azure-devops", AZURE.replace("My%20Project", "infra")),
        ("https://org.visualstudio.com/My%20Project/_git/infra", "azure-devops", AZURE),
        ("https://org.visualstudio.com/DefaultCollection/My%20Project/_git/infra", "azure-devops", AZURE),
        ("git@ssh.dev.azure.com:v3/org/My%20Project/infra", "azure-devops", AZURE),
        ("org@vs-ssh.visualstudio.com:v3/org/My%20Project/infra", "azure-devops", AZURE),
        ("ssh://org@org.visualstudio.com:22/My%20Project/_ssh/infra", "azure-devops", AZURE),
        ("ssh://org@vs-ssh.visualstudio.com:22/My%20Project/_ssh/infra", "azure-devops", AZURE),
        (
            "https://tfs.test/tfs/C/P/_git/r",
            "azure-devops",
            "https://tfs.test/tfs/C/P/_apis/git/repositories/r",
        ),
    ],
)
def test_the_url_gives_the_forge_and_its_api(url, kind, address):
    assert address_of(url) == (kind, address)


@pytest.mark.parametrize(
    ("url", "options", "address"),
    [
        ("https://git.test/a/b", {"forge": "gitea"}, "https://git.test/api/v1/repos/a/b"),
        (
            "https://git.test/lab/a/b",
            {"api_url": "https://git.test/lab/api/v4/"},
            "/lab/api/v4/projects/a%2Fb",
        ),
        (
            "http://git.test/a/b",
            {"forge": "gitea", "api_url": "http://git.test"},
            "http://git.test/api/v1/repos/a/b",
        ),
        (
            "https://git.test/a/b",
            {"environ": {"CI_SERVER_URL": "https://git.test"}},
            "/api/v4/projects/a%2Fb",
        ),
        (
            "https://tfs.test/C/_git/r",
            {"api_url": "https://tfs.test/C", "forge": "azure-devops"},
            "/C/r/_apis/git/repositories/r",
        ),
        ("https://tfs.test/C/P/_git/r", {"api_url": "https://tfs.test/C"}, "/C/P/_apis/git/repositories/r"),
        ("https://dev.azure.com/org/My%20Project/_git/infra", {"api_url": AZURE}, AZURE),
        ("https://github.com/a/b", {"api_url": "https://github.com"}, "https://api.github.com/repos/a/b"),
        (
            "https://github.com/a/b",
            {"api_url": "https://api.github.com/"},
            "https://api.github.com/repos/a/b",
        ),
        (
            "https://git.test/x/a/b",
            {"forge": "gitea", "api_url": "https://git.test/x"},
            "/x/api/v1/repos/a/b",
        ),
        ("https://git.test/x/a/b.git", {"api_url": "https://git.test/api/v1"}, "git.test/api/v1/repos/a/b"),
    ],
)
def test_options_and_the_ci_system_name_other_forges(url, options, address):
    assert address_of(url, **options)[1].endswith(address)


@pytest.mark.parametrize(
    ("url", "options", "complaint"),
    [
        ("https://git.test/a/b", {}, "Cannot tell which forge"),
        ("http://gitea.corp.test/a/b", {}, "unencrypted"),
        ("https://github.com/a/b", {"forge": "gitea"}, "github.com is github"),
        ("https://github.com/a/b/tree/main", {}, "ends in OWNER/NAME"),
        ("https://gitlab.com/a/b", {"api_url": "https://git.test/api/v1"}, "not the host of --api-url"),
        (
            "https://github.other.test/a/b",
            {"first": "https://github.com/a/b"},
            "not sent to github.other.test",
        ),
        ("https://github.com/a/b", {"first": "https://github.corp.test/a/b"}, "not sent to github.com"),
        ("https://dev.azure.com/b/p/_git/r", {"api_url": "https://dev.azure.com/a"}, "not in the collection"),
        (
            "https://github.com/a/b",
            {"environ": {"TFMEND_TOKEN": "two\nlines"}},
            "a character that no token has",
        ),
        ("https://github.com/a/b", {"environ": {"TFMEND_TOKEN": "$(Token)"}}, "not expanded"),
    ],
)
def test_refusals(url, options, complaint):
    with pytest.raises(BotError, match=re.escape(complaint)):
        address_of(url, **options)


HOME = "https://git.test/home.git"


@pytest.mark.parametrize(
    ("given", "reported", "cloned"),
    [
        ("https://git.test/old/b", "https://git.test/a/b.git", "https://git.test/a/b.git"),
        ("https://git.test/a/b", "http://inner.test:3000/a/b.git", "https://git.test/a/b.git"),
        ("https://clone.test/a/b", "https://clone.test/a/b.git", "https://clone.test/a/b.git"),
        ("git@clone.test:a/b", "https://clone.test/a/b.git", "https://clone.test/a/b.git"),
        ("git@alias:a/b", "https://git.test/a/b.git", "https://git.test/a/b.git"),
        ("git@alias:a/b", "https://other.test/a/b.git", HOME),
        ("http://clone.test/a/b", "http://clone.test/a/b.git", HOME),
        (None, "https://other.test/a/b.git", HOME),
        (None, "http://git.test/a/b.git", HOME),
        (None, "file:///a/b.git", HOME),
        (None, None, HOME),
        ("https://other.test/a/b", "https://git.test/a/b.git", None),
        ("https://other.test/a/b", None, None),
        ("git@github.com:a/b", "https://git.test/a/b.git", None),
    ],
)
def test_another_host_is_cloned_from_only_if_operator_and_forge_both_name_it(given, reported, cloned):
    server = server_of(HOME, api_url="https://git.test/api/v3")
    remotes = [url and parse_remote(url) for url in (given, reported, HOME)]
    if cloned:
        assert server.clone_remote(*remotes).url == cloned
    else:
        with pytest.raises(BotError, match="the token is not sent there"):
            server.clone_remote(*remotes)


def test_each_token_is_tied_to_one_host():
    usual = {"GITHUB_TOKEN": "hub", "GITLAB_TOKEN": "lab"}
    hub, lookalike = "https://github.com/a/b", "https://github.other.test/a/b"

    assert server_of(hub, usual | OWN).token == "own-token"
    assert server_of(hub, usual).token == "hub"
    assert server_of("https://gitlab.com/a/b", usual | OWN, first=hub).token == "lab"
    assert server_of("https://gitlab.com/a/b", OWN, first=hub).token == ""
    assert server_of(lookalike, usual).token == ""
    assert "pass --forge github" in server_of(lookalike, usual).token_source
    assert server_of(lookalike, usual, forge="github").token == "hub"
    assert server_of(hub, usual | {"GITHUB_SERVER_URL": "https://github.corp.test"}).token == ""
    assert "own-token" not in repr(server_of(hub))


@pytest.mark.parametrize(
    "url", ["ext::sh -c x", "ftp://h/a", "https://u:secret@h:port/a", "https://h/a/%2e%2e/b"]
)
def test_other_urls_are_refused(url):
    with pytest.raises(BotError) as refusal:
        parse_remote(url)
    assert "secret" not in str(refusal.value)


def test_credentials_are_dropped():
    assert parse_remote("https://user:secret@git.test/a/b.git?token=secret").url == "https://git.test/a/b.git"
    assert without_credentials("htps://user:se/cr@et@git.test/a?secret") == "htps://git.test/a"
    assert not is_url(r"C:\code\infra")
