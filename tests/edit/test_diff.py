import random
import subprocess

import pytest

from codemod.edit import unified_diff

CONTENTS = {
    "plain": (b"a\nb\nc\n", b"a\nB\nc\n"),
    "crlf": (b"a\r\nb\r\n", b"a\r\nx\r\nb\r\n"),
    "mixed": (b"a\r\nb\nc\r\n", b"a\r\nb\r\nc\n"),
    "lone-cr": (b"# a\rb\nc\n", b"# a\rb\nd\n"),
    "form-feed": (b"# a\x0cb\xe2\x80\xa8c\nd\n", b"# a\x0cb\xe2\x80\xa8c\ne\n"),
    "bom": (b"\xef\xbb\xbfa\n", b"\xef\xbb\xbfb\n"),
    "latin-1": (b"# caf\xe9\na\n", b"# caf\xe9\nb\n"),
    "no-final-newline": (b"a\nb", b"x\na\nb"),
    "gains-final-newline": (b"a", b"a\n"),
    "loses-final-newline": (b"a\n", b"a\nb"),
    "looks-like-a-patch": (b"-- a\n++ b\n", b"++ b\n@@ c\n"),
    "was-empty": (b"", b"a\n"),
    "new": (None, b"a\r\nb"),
    "deleted": (b"a\n", None),
}
NAMES = [
    "my net.tf",
    "a b/c d .tf",
    'q"uo\\te.tf',
    "größe 東京.tf",
    "tab\there.tf",
    "line\nbreak.tf",
    "-x.tf",
]


def assert_git_applies(folder, files):
    folder.mkdir(exist_ok=True)
    for name, (before, _) in files.items():
        if before is not None:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(before)
    patch = b"".join(unified_diff(name, *contents) for name, contents in files.items())
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=folder, check=True)
    for name, (_, after) in files.items():
        assert ((folder / name).read_bytes() if (folder / name).exists() else None) == after, name


def marked_lines(patch):
    return sum(line[:1] in b"+-" for line in patch.splitlines()[2:])


def common_length(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above, row = row, [0]
        for j, other in enumerate(new):
            row.append(above[j] + 1 if line == other else max(above[j + 1], row[j]))
    return row[-1]


def test_a_patch_names_the_block_of_each_hunk():
    before = b'resource "a" "b" {\n  a = 1\n  b = 1\n  c = 1\n  d = 1\n}\n'
    assert unified_diff("x/main.tf", before, before.replace(b"d = 1", b"d = 2")) == (
        b'--- a/x/main.tf\n+++ b/x/main.tf\n@@ -2,5 +2,5 @@ resource "a" "b" {\n'
        b"   a = 1\n   b = 1\n   c = 1\n-  d = 1\n+  d = 2\n }\n"
    )


def test_no_change_gives_no_patch():
    assert unified_diff("main.tf", b"a\n", b"a\n") == b""


def test_git_applies_any_bytes(tmp_path):
    assert_git_applies(tmp_path, CONTENTS)


@pytest.mark.parametrize("before", [b"a\n", None])
def test_git_applies_any_name(tmp_path, before):
    assert_git_applies(tmp_path, dict.fromkeys(NAMES, (before, b"b\n")))


def test_git_applies_a_patch_in_a_subfolder_of_a_repository(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    assert_git_applies(tmp_path / "infra", CONTENTS)


def test_random_patches_are_shortest_and_apply(tmp_path):
    rng = random.Random(1)
    files = {}
    for number in range(200):
        old, new = (rng.choices([b"a\n", b"b\n", b"}\n", b"\n"], k=rng.randrange(40)) for _ in range(2))
        files[f"{number}.tf"] = (b"".join(old), b"".join(new))
        patch = unified_diff("x", *files[f"{number}.tf"])
        assert marked_lines(patch) == len(old) + len(new) - 2 * common_length(old, new)
    assert_git_applies(tmp_path, files)


@pytest.mark.parametrize("unique_names", [True, False])
def test_many_changes_in_a_long_file_stay_minimal(tmp_path, unique_names):
    heads = [b'resource "a" "r%d" {\n  x = 1\n' % (i * unique_names) for i in range(5000)]
    before = b"".join(head + b"}\n\n" for head in heads)
    after = b"".join(head + b"  y = 2\n" * (i % 10 == 0) + b"}\n\n" for i, head in enumerate(heads))
    assert marked_lines(unified_diff("x", before, after)) == 500
    assert_git_applies(tmp_path, {"big.tf": (before, after)})
