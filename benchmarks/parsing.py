"""Parses the files that a list names, and prints the seconds that it took, without the imports.

python parsing.py tfmend|hcl2 LIST
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def parser(name: str) -> Callable[[bytes], object]:
    if name == "hcl2":
        import hcl2

        return lambda data: hcl2.parses(data.decode("utf-8"))
    from codemod import parse

    return parse


def main(name: str, listing: str) -> None:
    parse = parser(name)
    parse(b"warm = true\n")
    sources = [Path(line).read_bytes() for line in Path(listing).read_text("utf-8").splitlines()]
    start = time.perf_counter()
    for source in sources:
        # A file that is rejected counts as read, which flatters the parser that rejects more.
        with suppress(Exception):
            parse(source)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
