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
