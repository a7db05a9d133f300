"""The arguments of `make demo`, for a run in the repository's root."""

import re
from pathlib import Path

_MAKEFILE = (Path(__file__).parents[2] / "Makefile").read_text("utf-8")
DEMO = " ".join(re.findall(r"(?m)^DEMO [:+]= (.*)", _MAKEFILE)).split()
