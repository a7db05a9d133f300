"""How much of the files a report or an error may repeat."""

import re
from functools import partial
from pathlib import Path

from codemod.engine.privacy.confidential import Confidential, Level, literals
from codemod.plan.credentials import is_secret_key, is_trivial, looks_secret, names_secret
from codemod.terraform import Step

_CUT = "(not shown)"
# Such words may be a part of an argument's name.
_NAME_PART = "[a-z_]+"
_HIDDEN = "(not shown: it may hold a credential)"
_KEY = r'\["((?:[^"\\]|\\.)*)"\]'
# A name before "=" or ":", or first on a line whose "=" may be what is missing.
_ASSIGNED = r"""(?<![\w.-])[\w.-]++(?=["']?[ \t]*+[=:])|^[ \t]*+[\w-]++"""
_HEADER = r'^\W*?(?:resource|data|module|variable|output|provider)(?:[ \t]+"[\w-]*"){1,2}'


class Quoting:
    def __init__(self, confidential: Confidential) -> None:
        self._confidential = confidential

    def message(self, text: str) -> str:
        """The text without the secrets of the files."""
        text = without_keys(text, self.secret_keys(text))
        found = {each.literal.text for each in self._confidential.guarded.within(text) if each.is_secret}
        for secret in sorted(found, key=lambda secret: (-len(secret), secret)):
            # A plain word may be the message's own.
            is_word = secret.isalpha() and secret.islower()
            if re.fullmatch(_NAME_PART, secret) and not is_word:
                text = re.sub(rf'"[^"]*"|[\w-]*{secret}[\w-]*', partial(_outside_names, secret), text)
            else:
                text = text.replace(f'"{secret}"' if is_word else secret, _CUT)
        return text

    def secret_keys(self, text: str) -> frozenset[str]:
        """Those in an address or a path. A var-file's keys are names, unless git withholds the file."""
        return frozenset(
            key
            for key in re.findall(_KEY, text)
            if is_secret_key(key)
            or any(
                each.level > Level.VAR_FILE and each.literal.text == key and each.is_secret
                for each in self._confidential.guarded.within(key)
            )
        )

    def line(self, path: Path, line: str) -> str:
        """The line, or nothing."""
        if self._confidential.level(path):
            return ""
        rest = re.sub(_HEADER, "", line)
        if rest.strip() == "{":
            return line
        is_named = any(map(names_secret, re.findall(_ASSIGNED, rest)))
        return "" if is_named or looks_secret(line) or not self._is_plain(rest) else line

    def faulty_line(self, path: Path, line: str, number: int) -> str:
        """The file does not parse, so the indentation has to tell what the line is a part of."""
        if not self.line(path, line):
            return ""
        known = self._confidential
        for outer in (line, *_outer_lines(known.text(path), number)):
            header = re.match(r'\W*?variable[ \t]+"?([\w-]+)', outer)
            names = [name.strip() for name in re.findall(_ASSIGNED, outer)]
            if header and outer is not line:
                names.append(header[1])
            if any(name in known.sensitive_names or names_secret(name) for name in names):
                return ""
            if "sensitive" in outer or ("<<" in outer and outer is not line):
                return ""
        # What is wrong may be just that a secret lacks its quotes.
        bare = re.sub(r"[^\w\s\"!$*^?@#%]", " ", re.sub(_HEADER, "", line)).replace('"', " ")
        words = " ".join(word for word in bare.split() if re.search(r"\d", word))
        return line if self._is_plain(f'"{words}"') else ""

    def label(self, step: Step) -> str:
        """A hop of a chain: a reference, or the literal at its end."""
        label = step.label
        if looks_secret(label):
            return _HIDDEN
        is_private = step.site is not None and self._confidential.level(step.site.path)
        if label.startswith(('"', "<<")) or label[:1].isdigit():
            is_plain = is_trivial(label.strip('"')) if is_private else self._is_plain(label)
            return label if is_plain else "its value"
        return self.message(label)

    def may_show_edit(self, path: Path, code: str) -> bool:
        """New code may repeat its neighbours, as when it is laid out anew."""
        code = self._confidential.as_code(path, code)
        if looks_secret(code) or not self._is_plain(code):
            return False
        if self._confidential.level(path) is Level.PUBLIC:
            return True
        old = self._confidential.text(path)
        return not any(each.text in old and not is_trivial(each.text) for each in literals(code))

    def may_show_value(self, names: list[str], code: str) -> bool:
        """`names` are those of the argument and of the keys that lead to the value."""
        if not self._confidential.sensitive_names.isdisjoint(names) or looks_secret(code):
            return False
        is_named = any(map(names_secret, [*names, *re.findall(_ASSIGNED, code)]))
        name = re.sub(r"[^\w.-]", "_", "".join(names[-1:])) or "value"
        return (not is_named or is_trivial(code)) and self._is_plain(f"{name} = {code}")

    def _is_plain(self, code: str) -> bool:
        within = self._confidential.guarded.within
        return not any(
            found.may_be_secret or any(source.is_secret for source in within(found.text))
            for found in literals(code)
        )


def without_keys(text: str, keys: frozenset[str]) -> str:
    return re.sub(_KEY, lambda key: f"[{_CUT}]" if key[1] in keys else key[0], text) if keys else text


def _outside_names(secret: str, found: re.Match[str]) -> str:
    is_longer_name = found[0] != secret and re.fullmatch(r"[a-z0-9_]+", found[0])
    return found[0] if is_longer_name else found[0].replace(secret, _CUT)


def _outer_lines(text: str, number: int) -> list[str]:
    """The lines above that are indented less, and the one just above, whose value may run on."""
    *above, line = [each for each in text.split("\n")[:number] if each.strip()] or [""]
    outer, depth = above[-1:], _indent(line)
    for each in reversed(above):
        if _indent(each) < depth:
            outer.append(each)
            depth = _indent(each)
    return outer


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
