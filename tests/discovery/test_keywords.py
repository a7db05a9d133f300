import random

import pytest

from codemod.discovery.probes import Keywords

WORDS = ["demo_disk", "demo_disk_set", "demo_Net", "demo_", "depends_on", "timestamp(", "Vendor/demo_x"]


def searched_for_each(words, data):
    return sorted(word for word in words if word.lower().encode() in data.lower())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ('resource "demo_disk_set" "a" { depends_on = [DEMO_NETWORK.b] }', WORDS[:5]),
        ("my_demo_demo_disk demo_dis k timestamp ()", ["demo_", "demo_disk"]),
        ("demo_dis _set vendor/demo_x timestamp()", ["demo_", "timestamp(", "Vendor/demo_x"]),
    ],
)
def test_words_are_found_anywhere_and_in_any_case(text, expected):
    keywords = Keywords(WORDS)
    assert sorted(keywords.found_in(text.encode())) == sorted(expected)


def test_one_pass_finds_what_a_search_for_each_word_finds():
    chance = random.Random(0)

    def phrase(length):
        return "".join(
            chance.choices(["a", "ab", "aba", "B", "_", "\\", ".", "(", "é", "\n", "\0"], k=length)
        )

    for _ in range(60):
        words = {phrase(chance.randrange(6)) for _ in range(25)}
        keywords = Keywords(words)
        for _ in range(30):
            data = (phrase(10) + chance.choice(sorted(words)) + phrase(10)).encode()
            # In Latin-1, these two bytes are one letter in two cases.
            data = data.replace(b"\xc3", b"\xe3", chance.randrange(2))
            assert sorted(keywords.found_in(data)) == searched_for_each(words, data)


def test_no_words():
    assert Keywords([]).found_in(b"a") == []


def test_thousands_of_words():
    chance = random.Random(0)
    words = [chance.randbytes(20).hex() for _ in range(3000)]
    data = " ".join(words[::2]).encode()
    assert sorted(Keywords(words).found_in(data)) == sorted(words[::2])
