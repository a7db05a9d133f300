"""A map that is filtered by unknown conditions is known in part, and no check may take it for more."""

import pytest

from codemod.rules import Equality, Place
from tests.support.workspaces import block, instances, resource, workspace_of

FILTERED = '{ for k, v in %s : k => v if k == "sure" ? true : other.switch.on }'
MAP = FILTERED % '{ sure = "s", maybe = "m" }'
SWITCH = resource("switch", "other")


def value_of(folder, code, more="", files=None):
    workspace = workspace_of(folder, {"main.tf": SWITCH + more + resource(x=code), **(files or {})})
    return instances(workspace)[0]["x"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("%s.sure", "s"),
        ('lookup(%s, "absent", "d")', "d"),
        ("%s.maybe", None),
        ('lookup(%s, "maybe", "d")', None),
        ('merge({ maybe = "d" }, %s).maybe', None),
        ("can(%s.maybe)", None),
        ("length(%s)", None),
        ("keys(%s)", None),
        ("jsonencode(%s)", None),
    ],
)
def test_only_what_no_unknown_condition_decides_is_known(tmp_path, code, expected):
    value = value_of(tmp_path, code % MAP)
    assert not value.failed
    assert (value.data if value.known else None) == expected


@pytest.mark.parametrize(
    ("old", "new", "keys"),
    [
        (MAP, MAP, []),
        (MAP, MAP.replace('"m"', '"n"'), [("maybe",)]),
        (MAP, MAP.replace('"s"', '"t"'), [("sure",)]),
        (MAP, MAP.replace('"m"', '"m", more = 1'), [("more",)]),
        (MAP, MAP.replace(".on", ".off"), [("maybe",)]),
        ("merge(other.switch.a, { k = 1 })", "merge(other.switch.a, { k = 2 })", [("k",)]),
        ("merge(other.switch.a, { k = 1 })", "merge(other.switch.b, { k = 1 })", [()]),
        ("merge(other.switch.a, other.switch.b)", "merge(other.switch.a, other.switch.c)", [()]),
    ],
)
def test_an_edit_of_the_unknown_part_is_a_difference(tmp_path, old, new, keys):
    before, after = value_of(tmp_path / "old", old), value_of(tmp_path / "new", new)
    assert [path for path, _, _ in Equality().differing(before, after)] == keys


@pytest.mark.parametrize(
    ("type_", "given", "read"),
    [
        ('object({ sure = string, more = optional(string, "d") })', MAP, "more"),
        (
            'map(object({ more = optional(string, "d") }))',
            FILTERED % "{ sure = {}, maybe = {} }",
            "sure.more",
        ),
        (
            'map(object({ more = optional(string, "d") }))',
            FILTERED % "{ sure = {}, maybe = {} }",
            "maybe.more",
        ),
    ],
)
def test_an_attribute_that_a_type_fills_in_is_not_missing(tmp_path, type_, given, read):
    module = block("variable v", type=type_) + block("output o", value=f"try(var.v.{read}, null)")
    value = value_of(
        tmp_path, "module.m.o", block("module m", source='"./m"', v=given), {"m/main.tf": module}
    )
    assert not value.is_null
    assert value.data == "d" or not value.known


@pytest.mark.parametrize(
    "more",
    [
        block("locals", kept=FILTERED % "{ sure = { x = 1 }, maybe = demo.it }"),
        block(
            "locals",
            kept=f'demo.it.x == "here" ? {FILTERED % "{ sure = { x = 1 }, maybe = { x = 2 } }"} : {{}}',
        ),
    ],
    ids=["a whole resource", "a choice"],
)
def test_an_entry_that_may_be_there_leads_to_its_consumers(tmp_path, more):
    main = SWITCH + resource(x='"here"') + more + resource("o", "other", y="local.kept.maybe.x")
    workspace = workspace_of(tmp_path, {"main.tf": main})
    consumers = Place(instances(workspace)[0]["x"].literal).consumers(workspace)
    assert "other.o" in [each.instance.address for each in consumers]
