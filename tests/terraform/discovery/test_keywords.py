import random

import pytest

from codemod.terraform.discovery.keywords import Keywords

WORDS = ["demo_disk", "demo_disk_set", "demo_Net", "demo_", "depends_on", "timestamp(", "Vendor/demo_x"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        'resource "demo_disk_set" "a" { depends_on = [DEMO_NETWORK.b] }',
        "my_demo_demo_disk demo_dis k timestamp ()",
        "demo_disk _set vendor/demo_x timestamp()",
    ],
)
def test_it_finds_what_a_search_for_each_word_finds(text):
    assert Keywords(WORDS).found_in(text.encode()) == {word for word in WORDS if word.lower() in text.lower()}


def test_patterns_find_what_a_search_for_each_word_finds():
    chance = random.Random(0)

    def phrase(length):
        return "".join(chance.choices(["a", "ab", "aba", "B", "_", "_", "/", "-", "(", "é", " "], k=length))

    for _ in range(60):
        words = [phrase(chance.randrange(6)) for _ in range(25)]
        keywords = Keywords(words)
        keywords.found_in(b"enough to make patterns worth while" * 2000)
        for _ in range(30):
            text = phrase(10) + chance.choice(words)[:-1] + chance.choice(words) + phrase(10)
            assert keywords.found_in(text.encode()) == {
                word for word in words if word.lower() in text.lower()
            }
