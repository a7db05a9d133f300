from tests.lab.table import PAGE, with_current_table


def test_the_page_lists_what_the_scenarios_prove():
    page = PAGE.read_text(encoding="utf-8")
    assert page == with_current_table(page), "run `python -m tests.lab.table`"
