"""The way in: limits, and the choice of reader."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from codemod.plan.json_plan import read_json_plan
from codemod.plan.masks import MASKED, MASKED_JSON
from codemod.plan.model import HOW_TO_PLAN, TOO_DEEP, Plan, PlanError
from codemod.plan.text_plan import read_text_plan
from codemod.syntax.decoding import decode, encoding_name

MAX_PLAN_BYTES = 512 * 2**20
_CHUNK_BYTES = 2**20

_CONSOLE_CODE_PAGES = ("cp437", "cp850", "cp1252", "cp866", "cp852")
# Terraform draws rules and frames with these. They are no part of the plan.
_DRAWING = "─│╷╵├"
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_GARBLED = (
    "PowerShell garbled the characters here that are not ASCII; run "
    "`[Console]::OutputEncoding = [Text.Encoding]::UTF8`, then save the plan again"
)


def read_plan(path: Path, *, unchanged: bool = False) -> Plan:
    """Read a plan from a file or a pipe, whatever its format. Raises PlanError.

    With `unchanged`, a resource that a JSON plan leaves alone is kept, as an update with no change.
    """
    name = str(path)
    # The bytes are released before the text is parsed.
    return _parse(_text(_read(path, name), name), name, unchanged)


def parse_plan(data: bytes, name: str, *, unchanged: bool = False) -> Plan:
    """Read a plan that is already in memory; `name` stands for it in messages. Raises PlanError."""
    return _parse(_text(data, name), name, unchanged)


def _read(path: Path, name: str) -> bytearray:
    data = bytearray()
    try:
        _check_size(path.stat().st_size, name)
        with path.open("rb") as file:
            # A pipe has no size to ask for.
            while chunk := file.read(_CHUNK_BYTES):
                data += chunk
                _check_size(len(data), name)
    except OSError as error:
        raise PlanError(name, f"cannot read the plan: {error.strerror}") from None
    return data


def _check_size(size: int, name: str) -> None:
    if size > MAX_PLAN_BYTES:
        limit = MAX_PLAN_BYTES // 2**20
        raise PlanError(name, f"the plan is larger than the limit of {limit} MiB; narrow it with -target")


def _text(data: bytes | bytearray, name: str) -> str:
    _check_size(len(data), name)
    if data.startswith((b"PK\x03\x04", b"tfplan")):
        raise PlanError(
            name, "this is a binary plan; convert it with `terraform show -json FILE > plan.json`"
        )
    # Bytes that do not decode become U+FFFD, which makes the value that holds them unreadable.
    text = decode(data, "replace")
    if data.startswith(b"\x1f\x8b") or text.count("\0", 0, 4096) > 2:
        raise PlanError(name, f"this is a binary or compressed file, not a plan; {HOW_TO_PLAN}")
    if not text or text.isspace():
        raise PlanError(name, f"the plan is empty; {HOW_TO_PLAN}")
    if not text.isascii():
        _refuse_garbled(text, name, from_powershell=encoding_name(data) == "UTF-16")
    return text


def _refuse_garbled(text: str, name: str, *, from_powershell: bool) -> None:
    """PowerShell reads a program's UTF-8 in the console's code page, and no such value may reach the code."""
    pages = [
        page
        for page in _CONSOLE_CODE_PAGES
        if ("─" * 8).encode().decode(page) in text or (from_powershell and _is_misread(text, page))
    ]
    if not pages:
        return
    drawing = (re.escape(character.encode().decode(page)) for page in pages for character in _DRAWING)
    rest = re.sub("|".join(drawing), "", text)
    if found := _NON_ASCII.search(rest):
        raise PlanError(name, _GARBLED, rest.count("\n", 0, found.start()) + 1)


def _is_misread(text: str, page: str) -> bool:
    try:
        text.encode(page).decode("utf-8")
    except UnicodeError:
        return False
    return True


def _parse(text: str, name: str, unchanged: bool) -> Plan:
    refusal = None
    with _collector_paused():
        for reader in (partial(read_json_plan, unchanged=unchanged), read_text_plan):
            try:
                if plan := reader(text, name):
                    return plan
            except RecursionError:
                refusal = PlanError(name, TOO_DEEP)
            except PlanError as error:
                # A log can hold unusable JSON beside good plan text.
                refusal = refusal or error
    if MASKED_JSON.search(text):
        raise PlanError(name, f"this JSON plan cannot be read: {MASKED}")
    raise refusal or PlanError(name, f"found no Terraform 0.12+ or OpenTofu plan here; {HOW_TO_PLAN}")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large plan is millions of objects without cycles: looking for cycles would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
