"""Reads Markdown and logs as forges and CI systems would."""

import re

from markdown_it import MarkdownIt


def assert_no_logging_command(text):
    assert not re.search(r"##(vso)?\[|^\s*::|\x1b|\r", text, re.MULTILINE | re.IGNORECASE)


def assert_inert(markdown, links=()):
    """Nothing in it mentions, refers, runs, hides or links, but for a leading marker and `links`."""
    assert_no_logging_command(markdown)
    assert not re.search(r"^\s*/|@<|closes #\d", markdown, re.MULTILINE)
    blocks = MarkdownIt().parse(re.sub(r"\A<!-- tfmend:v1 [ a-z0-9=,]* -->", "", markdown))
    assert not {"html_block", "fence", "code_block"} & {block.type for block in blocks}
    inline = [token for block in blocks for token in block.children or ()]
    assert not {"html_inline", "image"} & {token.type for token in inline}
    assert {token.attrs["href"] for token in inline if token.type == "link_open"} <= set(links)
    for token in inline:
        if token.type == "text" and token.content not in links:
            assert not re.search(r"@\w|[#!]\d|GH-\d|://\w|www\.\w", token.content), token.content
