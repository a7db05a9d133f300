"""What a scanned repository cannot do, and where the token does not go."""

import base64
import json
import os
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from codemod.syntax import parse
from tests.bot.configurations import (
    IGNORED_DISK,
    MARKETPLACE_IMAGE,
    ONE_FIX,
    PROVIDER,
    SELECT,
    SETTINGS,
    cluster,
    scale_set,
)
from tests.bot.forges.front import Front, Reply
from tests.bot.forges.people import Symlink
from tests.support.markup import assert_inert, assert_no_logging_command
from tests.support.outcomes import HOSTILE

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses shell scripts and symlinks")


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n", "utf-8")
    path.chmod(0o755)
    return path


def secrets(forge):
    return forge.token, base64.b64encode(f"x-access-token:{forge.token}".encode()).decode()


@pytest.fixture
def elsewhere():
    """Another server, which must hear nothing."""
    with closing(Front(lambda call: Reply(404))) as front:
        yield front
    assert front.calls == []


def test_the_token_is_in_no_argument_url_or_file(forge, host, bot, tmp_path, monkeypatch):
    repository = host(ONE_FIX)
    seen = tmp_path / "seen"
    record = f'echo "$@" >> "{seen}"; cat ../git/config ../git/FETCH_HEAD >> "{seen}" 2> /dev/null'
    script(tmp_path / "bin" / "git", f'{record}\nexec "{shutil.which("git")}" "$@"')
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_TRACE_CURL", str(seen))
    monkeypatch.setenv("GIT_TRACE_REDACT", "0")

    assert bot(repository.url.replace("://", f"://me:{forge.token}@")).actions == ["open"]

    text = seen.read_text("utf-8") + "".join(call.target for call in forge.front.calls)
    assert "--force-with-lease=refs/heads/tfmend/" in text
    assert "[core]" in text
    assert not any(secret in text for secret in secrets(forge))
    assert os.environ["TFMEND_TOKEN"] == forge.token


def test_a_server_that_echoes_the_token_does_not_get_it_logged(forge, host, bot):
    repository = host(ONE_FIX)
    forge.front.fail("POST .*/pulls", Reply(400, {"message": " ".join(secrets(forge)) + "\n::error::x"}))

    result = bot(repository.url, code=2, output="text")

    assert "*** ***" in result.err
    assert_no_logging_command(result.err)


def test_git_follows_no_redirect(forge, host, bot, elsewhere):
    repository = host(ONE_FIX)
    moved = {"Location": f"{elsewhere.url}/a.git/info/refs?service=git-upload-pack"}
    forge.front.fail("GET .*/info/refs", Reply(302, b"", moved))

    assert "302" in bot(repository.url, code=2).err


def test_another_host_gets_nothing(forge, host, bot, elsewhere):
    repository = host(ONE_FIX)
    stranger = repository.url.replace(forge.front.url, elsewhere.url.replace("127.0.0.1", "localhost"))
    result = bot(stranger, repository.url, code=2)
    assert (result.actions, "the token is not sent there" in result.err) == (["open"], True)

    repository.url = stranger
    assert bot("--org=acme").actions == ["unchanged"]


def test_no_hook_filter_or_line_end_rule_runs(host, bot, tmp_path):
    crlf = scale_set().replace("\n", "\r\n")
    repository = host({**SETTINGS, "versions.tf": PROVIDER, "vmss.tf": crlf})
    (repository.work / ".gitattributes").write_text("*.tf filter=spy text eol=lf\n", "utf-8")
    repository.git("add", ".gitattributes")
    repository.git("commit", "--quiet", "--message=Add attributes")
    repository.push("main")
    ran = tmp_path / "ran"
    spy = script(tmp_path / "spy", f'touch "{ran}"; cat')
    for hook in ("pre-push", "post-checkout", "post-index-change", "reference-transaction", "pre-commit"):
        script(tmp_path / "hooks" / hook, f'touch "{ran}"')
    (tmp_path / "gitconfig").write_text(
        f"[core]\nhooksPath = {tmp_path / 'hooks'}\nautocrlf = true\n"
        f'[filter "spy"]\nsmudge = {spy}\nclean = {spy}\n',
        "utf-8",
    )

    (request,) = bot(repository.url).requests

    fixed = repository.read(request["branch"], "vmss.tf")
    assert IGNORED_DISK in fixed
    assert fixed.count("\n") == fixed.count("\r\n")
    assert not ran.exists()


def test_nothing_outside_the_clone_is_read_or_written(host, bot, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "main.tf").write_text(scale_set("outside"), "utf-8")
    # If this were read, the cluster would get a fix.
    (outside / "outputs.tf").write_text('output "channel" {\n  value = "patch"\n}\n', "utf-8")
    (outside / "broken.tfvars").write_text("outside = = 1", "utf-8")
    upward = "../" * 20 + outside.relative_to(outside.anchor).as_posix()
    repository = host(
        {
            **SETTINGS,
            "versions.tf": PROVIDER + f'module "a" {{\n  source = "{upward}"\n}}\n',
            "aks.tf": cluster().replace('"patch"', "module.a.channel"),
            "linked.tf": Symlink(outside / "main.tf"),
            "terraform.tfvars": Symlink(f"{upward}/broken.tfvars"),
            "folder": Symlink(upward),
            "hop.tf": Symlink("folder/main.tf"),
            "shared/vmss.txt": scale_set(),
            "vmss.tf": Symlink("shared/vmss.txt"),
        }
    )

    result = bot(repository.url)

    (pull,) = repository.pulls()
    assert "scale_set.outside" not in pull.body
    assert sum("symlink that leaves" in note for note in result.repositories[0]["notes"]) == 4
    assert (outside / "main.tf").read_text("utf-8") == scale_set("outside")
    repository.switch(pull.branch)
    assert repository.git("diff", "--name-status", "HEAD^") == "M\tshared/vmss.txt\n"


@pytest.mark.parametrize(
    "settings",
    [
        'api-url = "{url}"',
        'plugins = ["spy"]',
        'verify = "plan"',
        '[var-files]\n"." = ["{outside}"]',
    ],
)
def test_settings_cannot_redirect_the_bot(forge, host, bot, elsewhere, tmp_path, settings):
    outside = tmp_path / "outside.tfvars"
    outside.write_text("a = 1\n", "utf-8")
    repository = host(ONE_FIX | {"tfmend.toml": settings.format(url=elsewhere.url, outside=outside)})

    assert ": tfmend.toml: " in bot(repository.url, code=2).err
    assert forge.front.writes == []


def test_a_repositorys_own_rule_writes_only_data_and_inert_text(host, bot):
    value = '${file("/etc/hostname")} %{ if true }"\n}\n/close @bob'
    rule = f"""
        select = ["GH-1", "owner"]
        [[custom-rules]]
        name = "GH-1"
        summary = {json.dumps(HOSTILE.encode(errors="replace").decode(), ensure_ascii=False)}
        link = "https://elsewhere.test/a/b/issues/1"
        resources = ["azurerm_linux_virtual_machine_scale_set"]
        ensure = {{ path = "sku", value = {json.dumps(value)} }}
        safe = true
    """
    owner = '[[custom-rules]]\nname = "owner"\nresources = ["azurerm_subnet"]\nignore = ["name"]\n'
    Path("operator.toml").write_text(owner, "utf-8")
    repository = host(ONE_FIX | {"tfmend.toml": rule})

    bot(repository.url, "--config=operator.toml")

    (pull,) = repository.pulls()
    assert_inert(pull.body)
    assert "elsewhere.test" in pull.body
    (block,) = parse(repository.read(pull.branch, "vmss.tf").encode()).body.blocks()
    assert block.body.attribute("sku").value.literal == value
    assert repository.git("diff", "--numstat", "HEAD^") == "1\t1\tvmss.tf\n"
    assert "GH-1" not in pull.title + repository.git("log", "-1", "--format=%B")


def test_only_the_operator_admits_unsafe_fixes(host, bot):
    files = {"versions.tf": PROVIDER, "vmss.tf": scale_set(image=MARKETPLACE_IMAGE)}
    repository = host(files | {"tfmend.toml": f"{SELECT}unsafe-fixes = true\n"})
    Path("operator.toml").write_text("unsafe-fixes = true\n", "utf-8")

    assert bot(repository.url).actions == []
    assert bot(repository.url, "--config=operator.toml").actions == ["open"]


@pytest.mark.parametrize("forge", ["gitlab"], indirect=True)
def test_names_and_comments_stay_text(host, bot):
    folder = "@alice `#1`\n##vso[task.complete]"
    comments = "/*\n::error::x\n```\n/close @bob ##[error] \x1b[2J*/\n}\n"
    repository = host(
        {**SETTINGS, f"{folder}/versions.tf": PROVIDER, f"{folder}/a.tf": scale_set()[:-2] + comments}
    )

    for output in ("text", "json"):
        preview = bot(repository.url, "--group-by=root", "--dry-run", output=output)
        assert "/close @bob" in preview.out
        assert_no_logging_command(preview.out + preview.err)
    bot(repository.url, "--group-by=root")

    (pull,) = repository.pulls()
    assert_inert(pull.body, links=re.findall("See <(.*)>", pull.body))
    repository.switch(pull.branch)
    assert not set("@#`") & set(pull.title + repository.git("log", "-1", "--format=%B"))


def test_terraform_runs_only_when_asked_and_without_the_token(forge, host, bot, tmp_path, monkeypatch):
    repository = host(ONE_FIX)
    seen = tmp_path / "seen"
    valid = json.dumps({"format_version": "1.0", "valid": True, "diagnostics": []})
    script(tmp_path / "bin" / "terraform", f"""echo "$@" >> "{seen}"; env >> "{seen}"; echo '{valid}'""")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TF_VAR_copy", f"Bearer {forge.token}")
    monkeypatch.setenv("GITLAB_TOKEN", "another-made-up-token")

    bot(repository.url)
    assert not seen.exists()
    assert "Terraform was not run" in repository.pulls()[0].body

    assert bot(repository.url, "--verify").actions == ["update"]
    text = seen.read_text("utf-8")
    assert "-backend=false" in text
    assert not any(secret in text for secret in (*secrets(forge), "another-made-up-token"))
    assert "validate passed" in repository.pulls()[0].body
