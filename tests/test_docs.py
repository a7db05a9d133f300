"""The README and the manual: links, file names, printed output and the generated rule pages."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import transforms
from codemod.testing import compare_with_file, run_tfmend
from scripts.rule_reference import ServicePage, render_manual
from tests.support.demo import DEMO

REPOSITORY = Path(__file__).parent.parent
DOCS = REPOSITORY / "docs"
README = (REPOSITORY / "README.md").read_text("utf-8")
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())

# Each page of docs/rules/, with its title and the folders of transforms/ that it covers.
RULE_PAGES = {
    "kubernetes.md": ("Kubernetes Service (AKS)", ["kubernetes"]),
    "network.md": ("Networking", ["network", "children"]),
    "compute.md": ("Virtual machines and containers", ["compute", "containers"]),
    "web.md": ("App Service and Functions", ["web"]),
    "databases.md": ("Databases", ["databases"]),
    "messaging.md": ("Messaging", ["messaging"]),
    "monitor.md": ("Monitor", ["monitor"]),
    "authorization.md": ("Roles", ["authorization"]),
    "causes.md": ("Any change in a plan, by its cause", ["causes"]),
    "general.md": ("Any service", ["companions", "deferral", "lifecycle", "pins", "tags"]),
}
SOURCE_FOLDERS = (
    "codemod",
    "transforms",
    "tests",
    "scripts",
    "benchmarks",
    "examples",
    "golden",
    "docs",
    ".ci",
)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_the_patch_is_the_one_that_the_demo_prints():
    _, patch = re.findall(r"(?s)```diff\n(.*?)```", README)
    assert patch in run_tfmend(REPOSITORY, "diff", *DEMO).text.replace("\r\n", "\n")


def test_the_first_screen_shows_lines_of_real_patches():
    shown = re.findall(r"(?s)```diff\n(.*?)```", README)[0]
    _, fix, upgrade = (part.splitlines() for part in re.split(r"(?m)^#.*\n", shown))
    assert {*fix} < {*run_tfmend(REPOSITORY, "diff", *DEMO).text.splitlines()}
    assert {*upgrade} < {
        *run_tfmend(REPOSITORY, "upgrade", "--to", "5", "examples/upgrade").text.splitlines()
    }


def test_the_demo_fixes_something_with_each_core_rule():
    report = json.loads(run_tfmend(REPOSITORY, "check", *DEMO, "--output-format", "json").text)
    fixed = {each["rule"] for each in report["findings"] if each["fix"] and each["fix"]["safety"] == "safe"}
    assert len(fixed) == 4


def test_the_number_of_rules_is_current():
    assert re.findall(r"(\d+) rules", README) == [str(len(transforms.plugin.transforms))]


def test_the_rule_reference_is_current(update_golden):
    services = {service.__name__.rpartition(".")[2]: service.RULES for service in transforms.SERVICES}
    pages = [
        ServicePage(name, title, [rule for folder in folders for rule in services.pop(folder)])
        for name, (title, folders) in RULE_PAGES.items()
    ]
    assert not services, "add these to RULE_PAGES"
    files = render_manual(pages)
    for name, text in files.items():
        compare_with_file(text.encode(), DOCS / "rules" / name, update=update_golden)
    assert {path.name for path in (DOCS / "rules").iterdir()} == set(files)


def test_the_markdown_list_has_every_rule_on_one_page(tmp_path):
    (tmp_path / ".git").mkdir()
    page = run_tfmend(tmp_path, "rules", "--output-format", "markdown").text
    names = sorted(rule.name for rule in transforms.plugin.transforms)
    assert sorted(re.findall(r"(?m)^## (\S+)", page)) == sorted(re.findall(r"\]\(#(\S+)\)", page)) == names


@pytest.mark.parametrize("guide", ["drifting-plan.md", "migrate.md", "upgrade.md"])
def test_a_guide_shows_what_its_commands_print(guide, tmp_path):
    """The commands run in order, in a committed copy of the example. `...` stands for lines left out."""
    example = "upgrade" if guide == "upgrade.md" else "platform"
    folder = shutil.copytree(REPOSITORY / "examples" / example, tmp_path / example)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Applied"]):
        subprocess.run([*git, *words], cwd=folder, check=True)
    sessions = re.findall(
        r"(?s)```console\n\$ tfmend (.*?)\n(.*?)```", (DOCS / "guides" / guide).read_text("utf-8")
    )
    assert sessions
    for command, shown in sessions:
        result = run_tfmend(folder, *shlex.split(command))
        printed = (result.text + result.stderr).replace("\r\n", "\n")
        pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, printed), f"tfmend {command} printed:\n{printed}"


def test_a_fix_passes_through_each_function_that_the_architecture_names(tmp_path):
    walk = (DOCS / "architecture.md").read_text("utf-8").partition("## One fix")[2].partition("\n## ")[0]
    named = re.findall(r"`([\w/]+\.py):([\w.]+)`", walk)
    [command] = re.findall(r"(?m)^tfmend (.*)", walk)
    folder = shutil.copytree(REPOSITORY / "examples" / "platform", tmp_path / "platform")
    (folder / ".git").mkdir()
    called = set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        run_tfmend(folder, *command.split())
    finally:
        sys.setprofile(None)

    def was_called(file, name):
        return any(code.co_qualname == name and Path(code.co_filename).match(file) for code in called)

    assert named
    assert [each for each in named if not was_called(*each)] == []


@each_page
def test_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_every_page_is_linked_from_an_index():
    linked = {target for index in (PAGES[0], DOCS / "rules" / "README.md") for target, _ in links(index)}
    assert [page for page in PAGES[1:] if page.resolve() not in linked] == []


@pytest.fixture(scope="module")
def repository_paths():
    paths = (path for folder in SOURCE_FOLDERS for path in (REPOSITORY / folder).rglob("*"))
    return [f"/{path.relative_to(REPOSITORY).as_posix()}" for path in paths] + [
        f"/{folder}" for folder in SOURCE_FOLDERS
    ]


@each_page
def test_the_files_that_a_page_names_exist(page, repository_paths):
    """A path may be given by its end, as `edit/writer.py`. Capitals and `*` stand for any name."""
    top = "|".join(map(re.escape, SOURCE_FOLDERS))
    paths = re.findall(rf"(?<![\w/.-])(?:{top})/[\w./*-]*", page.read_text("utf-8"))
    paths += re.findall(r"`([\w./*-]+\.(?:py|lark))[`:]", prose(page))
    if page.name == "architecture.md":
        paths += re.findall(r"`([\w./]+/)`", prose(page))
    patterns = {
        path: "/" + re.sub(r"\\\*|\b[A-Z]{2,}\b", "[^/]+", re.escape(path.rstrip("./"))) + "$"
        for path in paths
    }
    listing = "\n".join(repository_paths)
    assert [path for path, pattern in patterns.items() if not re.search(pattern, listing, re.MULTILINE)] == []
