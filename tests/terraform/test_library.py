"""What the console cannot show: the library's refusals. Its values are in test_against_console.py."""

import pytest

from codemod.terraform.functions import FunctionError, Unsupported, by_name

LONG = "a" * 100_000


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("indent", (10**12, "a\nb")),
        ("replace", (LONG, "a", LONG)),
        ("replace", (LONG, "/a/", LONG)),
        ("regexall", ("a*b|a", LONG)),
        ("regex", ("(a|aa)+(a|aa)+b", LONG)),
        ("regex", ("(" * 5000 + ")" * 5000, "a")),
        ("regex", ("((a{1000}){1000}){1000}", "a")),
        ("regex", ("a{1000}" * 1000, "a")),
        ("regex", ("a{" + "9" * 5000 + "}", "a")),
        ("regex", (f"[{'b' * 900}]", LONG)),
        ("regex", ("()" * 90 + "(a)*b", LONG)),
        ("join", (LONG, ["a"] * 1000)),
        ("format", ("%99999[1]s" * 1000, "a")),
        ("formatlist", ("%99999s", ["a"] * 1000)),
        ("jsonencode", ([LONG] * 1000,)),
        ("jsondecode", ("[" * 200_000,)),
        ("jsondecode", ("1e999999999",)),
        ("setproduct", (list(range(1000)),) * 3),
        ("pow", (10, 10**9)),
        ("parseint", ("9" * 10_000, 10)),
        ("md5", ("\udcff",)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_declines_what_is_too_large_or_is_not_text(name, arguments):
    with pytest.raises(Unsupported):
        by_name()[name](*arguments)


@pytest.mark.parametrize("name", sorted(by_name()))
def test_a_call_without_arguments_fails_as_in_terraform(name):
    with pytest.raises(FunctionError):
        by_name()[name]()
