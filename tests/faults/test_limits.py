"""Past a limit comes a clear refusal, within the caps of `run_capped`, and other roots are still fixed."""

import pytest

from tests.support.faults import MEMORY_CAP, cluster, posix, run_capped, tree, write

pytestmark = posix

PAST_THE_BUDGET = "past the evaluation limit"
# A tenth of the budget shows as well that each step is counted. One test spends all of it.
SMALL_BUDGET = "from codemod.terraform.eval import budget\nbudget.BASE_STEPS //= 10"


def chain(length, first, step):
    lines = (
        f"  v{number} = {step.replace('@', f'local.v{number - 1}')}\n" for number in range(1, length + 1)
    )
    return f"locals {{\n  v0 = {first}\n{''.join(lines)}}}\n"


def diamond(levels):
    calls = 'module "left" {{ source = "../m{0}" }}\nmodule "right" {{ source = "../m{0}" }}\n'
    files = {f"m{level}/main.tf": calls.format(level + 1) for level in range(levels)}
    return files | {f"m{levels}/main.tf": cluster()}


def nested_for_each(levels):
    call = 'module "m" {{\nsource = "../m{0}"\nfor_each = toset(formatlist("k%d", range(200)))\n}}\n'
    files = {f"m{level}/main.tf": call.format(level + 1) for level in range(levels)}
    return files | {f"m{levels}/main.tf": cluster()}


def main(text):
    return {"main.tf": text}


REFUSED = {
    "large file": (main(cluster() + "#" * 2**24), "16 MiB"),
    "deep brackets": (main(cluster("[" * 100_000 + "]" * 100_000)), "200 levels"),
    "deep blocks": (main(cluster(extra="a {\n" * 201 + "}\n" * 201)), "200 levels"),
    "deep templates": (main(cluster('"${' * 5000 + "1" + '}"' * 5000)), "200 levels"),
    "deep JSON": (
        main(cluster("var.v") + 'variable "v" {}\n') | {"terraform.tfvars.json": '{"v":' + "[" * 100_000},
        "200 levels",
    ),
    "unclosed comments": (main(cluster() + "/* " * 300_000), "comment"),
    "unclosed strings": (main(cluster() + 'a = "b\n' * 100_000), 'closing "'),
    "huge count": (main(cluster(extra="  count = 1e12\n")), PAST_THE_BUDGET),
    "nested for_each": (nested_for_each(4), PAST_THE_BUDGET),
    "nested for": (
        main(
            cluster('length(flatten(local.v4)) > 0 ? "1.25.6" : "1.25.7"')
            + chain(4, "range(1000)", "[for x in range(1000) : [for y in range(1000) : @]]")
        ),
        PAST_THE_BUDGET,
    ),
    "doubling string": (main(cluster("local.v60") + chain(60, '"1.25.6"', '"${@}${@}"')), PAST_THE_BUDGET),
    "doubling list": (
        main(cluster("local.v60[0]") + chain(60, '["1.25.6"]', "concat(@, @)")),
        PAST_THE_BUDGET,
    ),
    "diamond of modules": (diamond(40), PAST_THE_BUDGET),
}

UNKNOWN = {
    "cycle of locals": main(cluster("local.a") + "locals {\n  a = local.b\n  b = local.a\n}\n"),
    "cycle through a list": main(cluster("local.a[0]") + "locals {\n  a = [local.a[0]]\n}\n"),
    "cycle of variables": {
        "main.tf": 'module "m" {\n  source = "./m"\n  v      = module.m.v\n}\n',
        "m/main.tf": cluster("var.v") + 'variable "v" {}\noutput "v" { value = var.v }\n',
    },
    "cycle of modules": {
        "main.tf": 'module "a" { source = "./a" }\n',
        "a/main.tf": cluster("module.b.v")
        + 'module "b" { source = "../b" }\noutput "v" { value = module.b.v }\n',
        "b/main.tf": 'module "a" { source = "../a" }\noutput "v" { value = module.a.v }\n',
    },
    "long chain of locals": main(cluster("local.v10000") + chain(10_000, '"1.25.6"', "@")),
    "long chain of operators": main(cluster("true && " * 10_000 + "true ? var.a : var.b")),
    "long chain of conditionals": main(cluster('false ? "" : ' * 10_000 + '"1.25.6"')),
    "long chain of negations": main(cluster("!" * 10_000 + "true ? var.a : var.b")),
    "doubling nest": main(cluster("jsonencode(local.v60)") + chain(60, '"1.25.6"', "[@, @]")),
    "doubling comparison": main(
        cluster("local.v60 == local.v60 ? var.a : var.b") + chain(60, '"1.25.6"', "[@, @]")
    ),
}


def fix_beside_a_sound_root(folder, files, setup=SMALL_BUDGET):
    write(folder, {f"bad/{name}": text for name, text in files.items()} | {"good/main.tf": cluster()})
    before = tree(folder / "bad")
    result = run_capped(folder, "fix", setup=setup)
    assert tree(folder / "bad") == before
    assert tree(folder / "good") == {"main.tf": cluster('"1.25"').encode()}, result.stderr
    assert len(result.stdout + result.stderr) < 5000
    return result


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_place_and_the_limit(tmp_path, name):
    files, cause = REFUSED[name]
    result = fix_beside_a_sound_root(tmp_path, files)
    assert result.returncode == 2
    assert any("bad" in line and cause in line for line in (result.stdout + result.stderr).splitlines())


@pytest.mark.parametrize("name", UNKNOWN)
def test_what_cannot_be_followed_is_left(tmp_path, name):
    result = fix_beside_a_sound_root(tmp_path, UNKNOWN[name])
    assert result.returncode == 0 or "bad" in result.stderr


def test_the_whole_budget_is_spent_within_the_caps(tmp_path):
    result = fix_beside_a_sound_root(tmp_path, REFUSED["doubling list"][0], setup="")
    assert PAST_THE_BUDGET in result.stderr


def test_a_plan_past_the_limit_is_not_read(tmp_path):
    write(tmp_path, main(cluster()))
    with (tmp_path / "plan.json").open("wb") as plan:
        plan.truncate(512 * 2**20 + 1)
    result = run_capped(tmp_path, "fix", "--plan", "plan.json")
    assert result.returncode == 2
    assert "plan.json" in result.stderr and "512 MiB" in result.stderr
    assert (tmp_path / "main.tf").read_text("utf-8") == cluster()


def test_a_plan_that_never_ends_is_refused(tmp_path):
    write(tmp_path, main(cluster()))
    # The real limit would not fit under the cap.
    setup = "from codemod.plan import reading\nreading.MAX_PLAN_BYTES = 8 * 2**20"
    result = run_capped(tmp_path, "fix", "--plan", "/dev/zero", setup=setup)
    assert result.returncode == 2 and "the limit of 8 MiB" in result.stderr


@pytest.mark.parametrize(
    "name",
    [
        "terraform.tfvars",
        "more.tf.json",
        "terragrunt.hcl",
        ".terraform.lock.hcl",
        ".gitignore",
        "tfmend.toml",
    ],
)
def test_every_kind_of_file_has_the_limit_on_size(tmp_path, name):
    write(tmp_path, main(cluster("var.v") + 'variable "v" { default = "1.25.6" }\n'))
    with (tmp_path / name).open("wb") as file:
        file.truncate(2 * MEMORY_CAP)
    result = run_capped(tmp_path, "check")
    assert result.returncode == 2
    assert any(name in line and "16 MiB" in line for line in result.stderr.splitlines())
