"""`pr --fetch-modules`."""

import os

import pytest

from tests.bot.configurations import PROVIDER
from tests.modules.test_installed import CLUSTER
from tests.support.module_libraries import call, publish

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses a shell script")


def test_the_token_never_reaches_the_download(forge, host, bot, tofu, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file:http")
    # The second name is one that is otherwise passed on.
    monkeypatch.setenv("TF_TOKEN_example_invalid", forge.token)
    program = tmp_path / "program"
    program.write_text(f'#!/bin/sh\nenv > "{tmp_path}/seen"\nexec "{tofu}" "$@"\n', "utf-8")
    program.chmod(0o755)
    source = publish(tmp_path / "library", {"main.tf": CLUSTER}).format("")
    repository = host({"main.tf": PROVIDER + call(source, "aks", release='"1.29.4"')})
    options = [repository.url, "--select", "kubernetes-version-pin"]

    assert bot(*options).actions == []
    options += ["--fetch-modules", "--terraform", program]
    assert bot(*options).actions == ["open"]
    assert forge.token not in (tmp_path / "seen").read_text("utf-8")

    # A download that fails is no sign that the finding has gone.
    monkeypatch.setenv("TFMEND_CACHE_DIR", str(tmp_path / "another"))
    program.write_text("#!/bin/sh\nexit 1\n", "utf-8")
    assert "close" not in bot(*options).actions
