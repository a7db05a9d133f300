"""The way in: limits, and the choice of reader."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codemod.plan.errors import HOW_TO_PLAN, TOO_DEEP, PlanError
from codemod.plan.model import Plan

MAX_PLAN_BYTES = 512 * 2**20
_CHUNK_BYTES = 2**20


def read_plan(path: Path) -> Plan:
    """Read a plan from a file or a pipe, whatever its format. Raises PlanError."""
    name = str(path)
    # The bytes are released before the text is parsed.
    return _parse(_text(_read(path, name), name), name)


def parse_plan(data: bytes, name: str) -> Plan:
    """Read a plan that is already in memory; `name` stands for it in messages. Raises PlanError."""
    return _parse(_text(data, name), name)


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
    from codemod.plan.decoding import decode

    _check_size(len(data), name)
    text = decode(data, name)
    if not text or text.isspace():
        raise PlanError(name, f"the plan is empty; {HOW_TO_PLAN}")
    return text


def _parse(text: str, name: str) -> Plan:
    from codemod.plan.json_plan import read_json_plan
    from codemod.plan.text_plan import read_text_plan

    refusal = None
    with _collector_paused():
        for reader in (read_json_plan, read_text_plan):
            try:
                if plan := reader(text, name):
                    return plan
            except RecursionError:
                refusal = PlanError(name, TOO_DEEP)
            except PlanError as error:
                # A log can hold unusable JSON beside good plan text.
                refusal = refusal or error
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
