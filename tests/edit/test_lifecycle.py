import pytest

from codemod.edit import EditError, IgnoreChanges
from codemod.syntax import Key
from tests.support.editing import at, document, edited

DISK = ("os_disk", 0, "type")
HEAD = 'resource "a" "b" {\n  name = "b"\n'
NEW = "\n  lifecycle {\n    ignore_changes = [os_disk[0].type]\n  }\n"


def ignoring(text, *fixes):
    source = document(text.encode("utf-8", "surrogateescape"))
    return edited(source, *(IgnoreChanges(at(source, "resource"), paths) for paths in fixes))


def with_list(code):
    return f"{HEAD}\n  lifecycle {{\n    ignore_changes = {code}\n  }}\n}}\n"


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        (HEAD, "}\n"),
        (HEAD, "}"),
        (HEAD, "} # end of b { scale set }\n"),
        ("\ufeff" + HEAD + "  # Größe 東京 🚀\n", "}\n"),
        (HEAD + "  # caf\udce9\n", "}\n"),
        (HEAD + '  data = <<-SH\n    echo "a \\\n    b" }\n  SH\n', "}\n"),
        (HEAD + "  # lifecycle {\n  /*\n  # retired\n  lifecycle {\n  */\n  //\n", "}\n"),
        (HEAD + '\n  dynamic "os_disk" {\n    content {}\n  }\n\n  depends_on = [c.d.0.id]\n', "}\n"),
        ('resource a b {\n  none = [\n  ]\n  name = "x-${ var.env }"\n', "}\n\n\nlocals   {}\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_new_lifecycle_goes_last_and_nothing_else_moves(head, tail, newline):
    before, after = (text.replace("\n", newline) for text in (head + tail, head + NEW + tail))
    assert ignoring(before, (DISK,)) == after


def test_mixed_line_ends_each_stay():
    head = 'resource "a" "b" {\n  a = 1\n  b = 2\r\n'
    assert ignoring(head + "}\n", (DISK,)) == head + NEW.replace("\n", "\r\n") + "}\n"


def test_tabs():
    assert ignoring(HEAD.replace("  ", "\t") + "}\n", (DISK,)) == (HEAD + NEW + "}\n").replace("  ", "\t")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}", "{\n    ignore_changes = [os_disk[0].type]\n  }"),
        ("{ ignore_changes = [instances] }", "{ ignore_changes = [instances, os_disk[0].type] }"),
        (
            "{ prevent_destroy = true } # audited",
            "{ # audited\n    prevent_destroy = true\n    ignore_changes  = [os_disk[0].type]\n  }",
        ),
        (
            "{\n    create_before_destroy = true\n  }",
            "{\n    create_before_destroy = true\n    ignore_changes        = [os_disk[0].type]\n  }",
        ),
    ],
)
def test_an_existing_lifecycle_is_used(before, after):
    assert ignoring(f"{HEAD}  lifecycle {before}\n}}\n", (DISK,)) == f"{HEAD}  lifecycle {after}\n}}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[]", "[os_disk[0].type]"),
        ("[a, b]", "[a, b, os_disk[0].type]"),
        ('[os_disk[1].type, os_disk["0"]]', '[os_disk[1].type, os_disk["0"], os_disk[0].type]'),
        (
            "[\n      tags # sets [a, b],\n    ]",
            "[\n      tags, # sets [a, b],\n      os_disk[0].type\n    ]",
        ),
        (
            "[\n      instances, # x\n      tags,      # y\n    ]",
            "[\n      instances, # x\n      tags,      # y\n      os_disk[0].type,\n    ]",
        ),
        (f"[{'a' * 90}]", f"[\n      {'a' * 90},\n      os_disk[0].type,\n    ]"),
    ],
)
def test_an_existing_list_grows(before, after):
    assert ignoring(with_list(before), (DISK,)) == with_list(after)


@pytest.mark.parametrize(
    "code", ["all", "[os_disk]", "[os_disk.0.type]", '["os_disk[0].type"]', '[os_disk[0]["type"]]']
)
def test_a_covered_path_changes_nothing(code):
    assert ignoring(with_list(code), (DISK,)) == with_list(code)


@pytest.mark.parametrize(
    "code", ['["os_disk.0.type"]', '["*"]', "[all]", "concat([a], [b])", "null", "[a[*].b]"]
)
def test_a_list_that_terraform_rejects_is_refused(code):
    with pytest.raises(EditError, match="Terraform rejects") as caught:
        ignoring(with_list(code), (DISK,))
    assert (caught.value.path.name, caught.value.line) == ("main.tf", 1)


@pytest.mark.parametrize("code", ["lifecycle {}\n  lifecycle {}", 'dynamic "lifecycle" {}', "lifecycle = {}"])
def test_a_lifecycle_that_terraform_rejects_is_refused(code):
    with pytest.raises(EditError, match="one plain block"):
        ignoring(f"{HEAD}  {code}\n}}\n", (DISK,))


def test_fixes_share_one_list_laid_out_by_its_final_length():
    paths = (("a",), ("tags", Key("b")), ("c", 0))
    assert ignoring(HEAD + "}\n", paths[:1], paths[:2]) == with_list('[a, tags["b"]]')
    tall = with_list('[\n      a,\n      tags["b"],\n      c[0],\n    ]')
    assert ignoring(HEAD + "}\n", paths) == tall
    assert ignoring(HEAD + "}\n", paths[:2], paths[1:]) == tall


def test_a_path_under_another_is_left_out():
    assert ignoring(HEAD + "}\n", (DISK, ("os_disk",), DISK)) == with_list("[os_disk]")


def explaining(text, *fixes):
    source = document(text.encode())
    block = at(source, "resource")
    return edited(
        source, *(IgnoreChanges(block, tuple((name,) for name in names), why) for names, why in fixes)
    )


def tall(*lines, opener="["):
    return "".join([opener, "\n", *(f"      {line}\n" for line in lines), "    ]"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (HEAD + "}\n", tall("# Why.", "x,")),
        (HEAD + "\n  lifecycle {}\n}\n", tall("# Why.", "x,")),
        (HEAD + "\n  lifecycle { ignore_changes = [a] }\n}\n", tall("a,", "# Why.", "x,")),
        (with_list("[]"), tall("# Why.", "x,")),
        (with_list("[] # none"), tall("# Why.", "x,", opener="[ # none")),
        (with_list("[a, b]"), tall("a,", "b,", "# Why.", "x,")),
        (with_list("[a] # by policy"), tall("a,", "# Why.", "x,", opener="[ # by policy")),
        (with_list("[a,\n    b]"), tall("b,", "# Why.", "x", opener="[a,")),
        (with_list(tall("a # old")), tall("a, # old", "# Why.", "x")),
        (with_list(tall("a", ", b")), tall("a", ", b", "# Why.", ", x")),
        (with_list(tall("# Why.", "a,")), tall("# Why.", "a,", "x,")),
        (with_list(tall("# Why.", "a,", "# Else.", "b")), tall("# Why.", "a,", "x,", "# Else.", "b")),
        (with_list("[x]"), "[x]"),
    ],
)
@pytest.mark.parametrize(("old", "new"), [("", ""), ("\n", "\r\n"), ("  ", "\t")])
def test_the_reason_stands_once_above_its_paths(before, after, old, new):
    assert explaining(before.replace(old, new), ("x", "Why.")) == with_list(after).replace(old, new)


def test_fixes_with_one_reason_share_its_comment():
    after = explaining(HEAD + "}\n", ("ab", "One."), ("c", "Two."), ("d", "One."))
    assert after == with_list(tall("# One.", "a,", "b,", "d,", "# Two.", "c,"))


@pytest.mark.parametrize(
    ("reason", "comment"),
    [
        ("one\r\n]\u2028two\x00\u202ethree\n", "# one ] two three"),
        ("tfmend: ignore-file[all]", "# tfmend - ignore-file[all]"),
        (
            "tfmend:\n:ignore tfsec:ignore:a checkov:skip=b",
            "# tfmend - ignore tfsec - ignore:a checkov - skip=b",
        ),
        ("word " * 50, "# " + "word " * 21 + "..."),
    ],
)
def test_a_reason_stays_one_line_of_text(reason, comment):
    assert explaining(HEAD + "}\n", ("x", reason)) == with_list(tall(comment, "x,"))
