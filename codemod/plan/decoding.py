"""Bytes to text, as shells and editors save plans."""

import codecs
import re

from codemod.plan.errors import HOW_TO_PLAN, PlanError

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONSOLE_CODE_PAGES = ("cp437", "cp850", "cp1252", "cp866", "cp852")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_SAMPLE = 4096


def decode(data: bytes | bytearray, name: str) -> str:
    """Bytes that do not decode become U+FFFD, which makes the value that holds them unreadable."""
    if data.startswith((b"PK\x03\x04", b"tfplan")):
        raise PlanError(
            name, "this is a binary plan; convert it with `terraform show -json FILE > plan.json`"
        )
    encoding = _encoding(data)
    text = data.decode(encoding, "replace")
    if data.startswith(b"\x1f\x8b") or text.count("\0", 0, _SAMPLE) > 2:
        raise PlanError(name, f"this is a binary or compressed file, not a plan; {HOW_TO_PLAN}")
    return text if text.isascii() else _undo_console(text, from_powershell=encoding.startswith("utf-16"))


def _encoding(data: bytes | bytearray) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) * 4 > len(sample):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _undo_console(text: str, *, from_powershell: bool) -> str:
    """Windows PowerShell reads a program's UTF-8 in the console's code page before it saves it."""
    pages = [page for page in _CONSOLE_CODE_PAGES if ("─" * 8).encode().decode(page) in text]
    if not pages and not from_powershell:
        return text
    runs = set(_NON_ASCII.findall(text))
    readings = [{run: _reread(run, page) for run in runs} for page in pages or _CONSOLE_CODE_PAGES]
    # With no garbled rule to name the code page, it has to explain everything that is not ASCII.
    sound = [reading for reading in readings if "\ufffd" not in reading.values()]
    if not sound and not pages:
        return text
    readings = sound or readings
    agreed = {run: meant for run, meant in readings[0].items() if all(r[run] == meant for r in readings)}
    return _NON_ASCII.sub(lambda run: agreed.get(run[0], "\ufffd"), text)


def _reread(run: str, page: str) -> str:
    try:
        return run.encode(page).decode("utf-8")
    except UnicodeError:
        return "\ufffd"
