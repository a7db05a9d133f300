"""Seeded comparisons with HashiCorp's parser, and between our parser and its shortcuts."""

import json
import subprocess
import unicodedata
from random import Random

import pygohcl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codemod.syntax import parse, parse_expression, quote, to_hcl
from tests.support.programs import require
from tests.syntax.generator import generate, mutate
from tests.syntax.invariants import check_json, check_native

SEEDS = range(3)


def hashicorp_accepts(source):
    try:
        pygohcl.loadb(source)
    except pygohcl.HCLParseError:
        return False
    except pygohcl.HCLInternalError:
        pass  # It parsed, and then could not be turned into JSON.
    return True


def files(random, count, longest):
    texts = (generate(random) for _ in range(count))
    return [text for text in texts if len(text) <= longest]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_code_comes_back_byte_for_byte(seed):
    for text in files(Random(seed), 50, 5000):
        assert check_native(text.encode()), text


@pytest.mark.parametrize("seed", SEEDS)
def test_mutated_code_gets_hashicorps_verdict(seed):
    random = Random(seed)
    sources = [mutate(random, text).encode() for text in files(random, 150, 400) for _ in range(10)]
    verdicts = [check_native(source) for source in sources]
    assert [
        source for source, valid in zip(sources, verdicts, strict=True) if valid != hashicorp_accepts(source)
    ] == []
    assert 0.1 < sum(verdicts) / len(verdicts) < 0.9


def test_mutated_json_gets_pythons_verdict():
    random = Random(0)
    text = json.dumps({"locals": {"a": [1, -2.5e30, None, True, {"b": 'é\n"${c["d"]}'}], "e": {}}}, indent=1)
    for source in (mutate(random, text) for _ in range(1500)):
        try:
            valid = isinstance(json.loads(source), dict)
        except ValueError:
            valid = False
        assert check_json(source.encode(), "a.tfvars.json") == valid, source
        assert check_json(source.encode(), "a.tf.json") <= valid, source


def test_templates_mean_what_they_mean_to_hashicorp():
    random = Random(0)
    pieces = [" ", "  ", "\t", "\xa0", "a", "$a", "$${", "%%{", "\\n", '${"x"}', '${~"x"}', '${"x"~}']
    for _ in range(1000):
        opener, closer = random.choice([('"', '"'), ("<<E\n", "\nE"), ("<<-E\n", "\n E")])
        line_ends = [] if opener == '"' else ["\n", "\n ", "\r\n"]
        code = opener + "".join(random.choices(pieces + line_ends, k=random.randint(0, 8))) + closer
        ours = "".join(part if isinstance(part, str) else "x" for part in parse_expression(code).parts)
        assert ours == pygohcl.attributes_loads(f"a = {code}\n")["a"], code


STRINGS = st.lists(
    st.sampled_from([*'$%{}~\\"\n\r\0', "${", "%{", "$${"]) | st.characters(codec="utf-8")
).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(STRINGS)
def test_any_string_stays_data(text):
    assert parse_expression(quote(text)).literal == text
    # Terraform normalises every string.
    normal = unicodedata.normalize("NFC", text)
    assert pygohcl.attributes_loads(f"a = {to_hcl({text: [text]})}\n") == {"a": {normal: [normal]}}


def random_value(random, depth):
    def some():
        return [random_value(random, depth - 1) for _ in range(random.randint(0, 4))]

    kind = random.choice(["scalar", "list", "map"]) if depth else "scalar"
    if kind == "map":
        return dict(
            zip(random.sample(["a", "long_name", "for", "a b", "名前", "👍🏽", "1"], 4), some(), strict=False)
        )
    return some() if kind == "list" else random.choice([None, True, -1, 2.5, "", "${a}", "[", "a\nb"])


def test_values_are_fmt_clean():
    random = Random(0)
    source = "\n".join(f"a{index} = {to_hcl(random_value(random, 3))}\n" for index in range(200)).encode()
    formatted = subprocess.run([require("tofu"), "fmt", "-"], input=source, capture_output=True, check=True)
    assert formatted.stdout == source
    assert len(parse(source).body.attributes) == 200
