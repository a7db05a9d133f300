"""Resource addresses and quoted strings, as Terraform prints them."""

import re

from codemod.plan.model import ResourceAddress
from codemod.syntax.patterns import portable

QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_STEP = rf"([\w-]++)(?:\[([0-9]{{1,18}}|{QUOTED})\])?"
ADDRESS = portable(rf"[\w-]++(?:\.[\w-]++|\[(?:[0-9]{{1,18}}|{QUOTED})\])++")
_STEPS = portable(rf"{_STEP}(?:\.{_STEP})*+")

_ESCAPE = r"\\(x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)"
_SHORT_ESCAPES = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))


def unquote(quoted: str) -> str:
    """Undo Go's quoting. Raises ValueError for an escape that Terraform does not print."""
    text = quoted[1:-1]
    return re.sub(_ESCAPE, _unescape, text) if "\\" in text else text


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[code]
    if len(code) == 1 or 0xD800 <= int(code[1:], 16) <= 0xDFFF:
        raise ValueError("a quoted string holds an unknown escape")
    return chr(int(code[1:], 16))


def parse_address(text: str) -> ResourceAddress:
    """Read an address such as `module.net["a"].azurerm_subnet.main[0]`. Raises ValueError."""
    steps = _steps(text)
    modules = []
    start = 0
    while len(steps) - start > 2 and steps[start] == ("module", None):
        modules.append(steps[start + 1])
        start += 2
    is_data = steps[start : start + 1] == [("data", None)]
    match steps[start + is_data :]:
        case [(resource_type, None), (name, key)] if resource_type != "module":
            return ResourceAddress(
                tuple(modules), "data" if is_data else "resource", resource_type, name, key
            )
    raise ValueError('expected a resource address, such as module.network.azurerm_subnet.main["a"]')


def _steps(text: str) -> list[tuple[str, str | int | None]]:
    if not re.fullmatch(_STEPS, text):
        return []
    return [(name, _key(key)) for name, key in re.findall(_STEP, text)]


def _key(text: str) -> str | int | None:
    if text.startswith('"'):
        return unquote(text).replace("$${", "${").replace("%%{", "%{")
    return int(text) if text else None
