"""The functions that read files, against `tofu console`, and what they make of bad files."""

import json

import pytest

from tests.support.console import ERROR, UNKNOWN, by_console, by_evaluator
from tests.support.workspaces import workspace_of

SCALARS = [
    *("y", "n", "yes", "No", "on", "OFF", "tRue", "~", "null", "", "1.30", "1.", "1e3", "1_000", "010", "09"),
    *("0o17", "0x1F", "0b11", "+1", "-0x1", ".5", "-.5", "1:30", "1.31.7", "2001-01-02", "1234-5678", "="),
    *("!!str 1", "'true'", '"1\\t"', "|\n  true", ">-\n  1\n  2", "+Inf", "10.0.0.0/8", "12e03", "x\n  y"),
]
YAML = [
    *(f"a: {scalar}" for scalar in SCALARS),
    "---\n",
    "a: 1\r\na: 2\r\n",
    "y: 1\n1.0: 2\n'n': 3",
    "b: &b {x: 1, z: 1}\nc: {x: 2, <<: *b, z: 3}",
    "\ufeffa: &x é\nb: &x [2]\nc: *x",
]
CSV = [
    'a,b\r\n1,2\r\n\r\n"x""y","p\r\nq"',
    "a\n",
    "a,b\n,",
    "a,a\n1,2",
    "a,b\n1",
    "",
    'a\nx"y',
    'a,b\n1, "2"',
]
FILES = {
    **{f"data/{number}.yaml": text for number, text in enumerate(YAML)},
    **{f"data/{number}.csv": text for number, text in enumerate(CSV)},
    "data/it.json": '{"a": [1.50, "\\u00e9", null], "b": 1, "b": 2}',
    "data/list.tftpl": '%{ for x in items ~}\n- ${upper(x)} $${y} \\n "q"\r\n%{ endfor ~}\n',
    "data/lone.tftpl": "${1}",
    "set/a.y": "",
    "set/.h.z": "",
    "set/deep/er/b.y": "",
}
PATTERNS = ("*", "**", "**/*.y", "*.{y,z}", "*/*/?.y", "[a-c].y", "deep/**", "**.y", "a.y", "none/*")
EXPRESSIONS = [
    *(
        f'{name.rpartition(".")[2]}decode(file("{name}"))'
        for name in FILES
        if name[-4:] in ("yaml", ".csv", "json")
    ),
    *(f'fileset("set", "{pattern}")' for pattern in PATTERNS),
    'fileset("set/deep", "../*.y")',
    *(
        f'file("${{{start}}}/data/it.json")'
        for start in ("path.module", "path.root", "path.cwd", 'abspath(".")')
    ),
    'yamldecode(file("data/it.json"))',
    'yamldecode(templatefile("data/list.tftpl", { items = ["a", "b"] }))',
    'templatefile("data/list.tftpl", { items = ["a"] })',
    'templatefile("data/lone.tftpl", {})',
    '[fileexists("set/a.y"), fileexists("set/none"), path.module, path.root]',
]


def test_agrees_with_the_console(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    theirs = dict(zip(EXPRESSIONS, by_console(EXPRESSIONS, tmp_path), strict=True))
    ours = dict(zip(EXPRESSIONS, by_evaluator(EXPRESSIONS, tmp_path), strict=True))
    assert ours == theirs
    assert UNKNOWN not in ours.values()
    assert list(ours.values()).count(ERROR) == 5


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (None, "does not exist"),
        (b"a: [1", "does not parse"),
        (b"", "expected a YAML document"),
        (b"a: 1\n---\na: 2", "only one document"),
        (b"a: &a [*a]", "no finished anchor"),
        (b"a: \x00", "does not parse"),
        (b"a: \xe9", "is not UTF-8"),
        pytest.param(b"#" * 3_000_000, "larger than 2 MiB", id="huge"),
        pytest.param(b"[" * 100_000, "does not parse", id="deep"),
        pytest.param(BOMB.encode(), "too many values", id="bomb"),
    ],
)
def test_a_bad_file_is_unknown_even_in_try(tmp_path, data, problem):
    if data is not None:
        (tmp_path / "it.yaml").write_bytes(data)
    workspace = workspace_of(tmp_path, {"main.tf": 'locals { it = try(yamldecode(file("it.yaml")).a, 5) }'})
    assert not workspace.scopes[0].resolve(("local", "it"))[0].known
    assert problem in workspace.data.problems[tmp_path / "it.yaml"]


@pytest.mark.parametrize("path", ["../outside.txt", "link.txt", "linked/outside.txt", ".git/config", "~/x"])
def test_nothing_outside_the_repository_is_read(tmp_path, path):
    root = tmp_path / "repo"
    (root / ".git").mkdir(parents=True)
    for file in (tmp_path / "outside.txt", root / ".git/config"):
        file.write_text("private")
    (root / "link.txt").symlink_to(tmp_path / "outside.txt")
    (root / "linked").symlink_to(tmp_path)
    calls = f'[file({json.dumps(path)}), fileexists({json.dumps(path)}), fileset(".", "**")]'
    workspace = workspace_of(root, {"main.tf": f"locals {{ it = {calls} }}"})
    assert not any(each.known for each in workspace.scopes[0].resolve(("local", "it"))[0].data)
