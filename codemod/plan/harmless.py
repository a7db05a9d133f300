"""Says which strings of a free-form map are plainly no credential, by their form and their name together.

It is an allow-list: what it does not know may be a secret.
"""

import json
import re
from functools import lru_cache

from codemod.plan.secrets import looks_secret, name_words

_LONGEST = 400
# Anywhere in a name, as in DBPASS.
_SECRET_STEMS = (
    r"pass|pw|secret|token|key|cred|auth|signat|signing|salt|pepper|seed|dsn|conn|cert|private|hmac|jwt|hook"
    r"|licen[cs]e|cookie|session|bearer|nonce|mnemonic|phrase|crypt|cipher|login|hash|unlock|recovery|totp"
    r"|kennwort|geheim|wachtwoord|senha|contrase|clave|parol|haslo"
)
_INNOCENT = r"key_?vault|bypass|compass|author(?!i[sz])|monkey|keyword|keycloak|connector|concert"
_SECRET_WORDS = r"sk|ak|pk|pat|psk|sas|sig|pin|otp|iv|cs|mdp|pfx|pem|sec|tok|code|access|admin|root|master"
_PUBLIC_CODES = (
    r"cost|country|project|app|application|billing|budget|charge|region|currency|status|center|centre"
)
# The last word of a name that says what its value is.
_NAMING = (
    r"(?:name|host|hostname|server|domain|region|location|zone|env|environment|stage|mode|level|type|tier|sku"
    r"|kind|format|provider|runtime|version|image|tag|branch|queue|topic|container|bucket|database|db|schema"
    r"|table|index|namespace|group|path|dir|directory|file|folder|url|uri|endpoint|scope|audience|issuer|size"
    r"|locale|language|timezone|tz|prefix|suffix|method|policy|protocol|scheme|algorithm|origin|address|class"
    r"|user|username|owner|team|project|app|application|service|cluster|role|authority|email|field|effect)s?"
)
_QUANTITY = (
    r"(?:port|timeout|ttl|size|limit|count|max|min|length|interval|second|minute|hour|day|ms|millis|byte|mb"
    r"|lifetime|duration|expiry|expiration|retries|threshold|percentage|age|period|enabled|disabled)s?"
)
_GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_VAULT_URL = r"https://[\w-]+\.vault\.[a-z.]+/(?:secrets|keys|certificates)/[\w-]+(?:/[0-9a-f]{32})?/?"
_SWITCH = r"(?i:|true|false|yes|no|on|off|enabled|disabled|none|null|[01])"
_UNDER_ANY_NAME = (
    rf"(?i){_SWITCH}|{_VAULT_URL}|@Microsoft\.KeyVault\((?:SecretUri={_VAULT_URL}"
    r"|VaultName=[\w-]+; ?SecretName=[\w-]+(?:; ?SecretVersion=[0-9a-f]{32})?;?)\)"
    rf"|/subscriptions/{_GUID}(?:/[\w.()-]+)*/?|/providers/Microsoft\.[\w.]+(?:/[\w.()-]+)+"
)
_MEASURE = (
    r"-?\d{1,5}(?:\.\d{1,4})? ?(?:%|[mun]?s|[mhd]|[KMGT]i?B?|[kmg]b?)?"
    r"|[~^v]?\d{1,4}(?:\.(?:\d{1,5}|x)){0,3}(?:-(?:alpha|beta|rc|preview|lts)\.?\d{0,3})?"
    r"|(?:\d{1,4}[dhms]){1,4}|P(?:\d{1,4}[YMWD])*(?:T(?:\d{1,5}[HMS])+)?|(?:\d{1,3}\.)?\d\d?:\d\d(?::\d\d)?"
    r"|\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d| UTC)?|-preview)?"
    r"|\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?|:\d{1,5})?|\*|(?:(?:[*?]|\d\d?)(?:[/,-]\d\d?)*(?: |$)){5,6}"
)
_HOST = r"(?:\*\.)?(?:[a-z0-9]{1,24}[.-]+){0,12}[a-z0-9]{1,24}"
_URL = rf"[a-z][a-z0-9+]{{1,11}}://({_HOST})(?::\d{{1,5}})?(/[\w./-]*)?"
_DOMAIN = (
    rf"(?:[a-z][a-z._-]{{0,40}}@)?{_HOST}\.(?:com|net|org|io|ms|dev|cloud|local|internal|gov|edu|[a-z]{{2}})"
)
_REGION = r"(?:north|south|east|west|central)+(?:us|europe)[1-3]"
# Letters that words seldom put together.
_UNSPEAKABLE = (
    r"[^aeiouy]{6}|^[^aeiouy]{5}|q[^ul]|j[^aeiouspd]|[^aeioudnbsr]j|[^aeiounr]x|x[bgjkqrvwz]|z[^aeiouyzl]"
    r"|[^aeiounrtlzh]z|v[bfghjkqwxz]|w[jqvxz]|[bfgkpwh]v|[fgkhpw][kq]|(.)\1\1\1"
)


def is_harmless(text: str, name: str = "", *, is_prose: bool = False) -> bool:
    """`is_prose` is for tags and the like, which hold sentences, names of people and reference numbers."""
    if re.fullmatch(_UNDER_ANY_NAME, text):
        return True
    if (document := json_document(text)) is not None:
        return _is_harmless_data(document, name, is_prose)
    if len(text) > _LONGEST or looks_secret(text):
        return False
    last, is_suspect = _reading(name)
    if re.fullmatch(_QUANTITY, last) and re.fullmatch(rf"\d{{1,12}}|{_MEASURE}", text):
        return True
    if re.fullmatch(_GUID, text):
        is_id = re.fullmatch(r"\w*ids?|tenant|subscription|audience", last) is not None
        return (is_id or is_prose) and not is_suspect
    is_naming = re.fullmatch(_NAMING, last) is not None
    if is_suspect and (not is_naming or "hook" in name.lower()):
        return False
    if is_prose and not is_suspect:
        return all(map(_is_prose_word, text.split()))
    if re.fullmatch(_MEASURE, text):
        return True
    return all(_is_plain_item(item, is_naming) for item in re.split(r", ?", text))


def is_trivial(text: str) -> bool:
    """A switch, a small number, a version or the like."""
    return re.fullmatch(rf"{_SWITCH}|{_MEASURE}", text) is not None


def json_document(text: str) -> object:
    """The object or array that the text holds, or None."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=tuple)
    except (ValueError, RecursionError):
        return None


def _is_harmless_data(document: object, name: str, is_prose: bool) -> bool:
    """An object is a tuple of pairs, so that a repeated key hides nothing."""
    waiting = [(document, name)]
    while waiting:
        data, name = waiting.pop()
        if isinstance(data, list):
            waiting += ((item, name) for item in data)
        elif isinstance(data, tuple):
            label = next((item for key, item in data if key.lower() in ("name", "key")), None)
            for key, item in data:
                if not all(map(_is_prose_word, key.split())):
                    return False
                waiting.append((item, inner_name(name, key, label)))
        elif isinstance(data, str):
            is_text = is_prose or name.lower() in ("description", "displayname", "$schema")
            # A reference in a policy or a template, such as [parameters('effect')].
            text = re.sub(r"^\[(?:parameters|variables|field)\('([\w.]+)'\)\]$", r"\1", data)
            if not is_harmless(text, name, is_prose=is_text):
                return False
    return True


def inner_name(outer: str, key: str, label: object) -> str:
    """What speaks for an entry: its key, the `name` beside a `value`, or a secret's name above it."""
    if key.lower() in ("value", "values", "defaultvalue", "default_value"):
        key = label if isinstance(label, str) else outer
    last, is_suspect = _reading(outer)
    return outer if is_suspect and not re.fullmatch(_NAMING, last) else key


@lru_cache(maxsize=4096)
def _reading(name: str) -> tuple[str, bool]:
    """A name's last word, and whether the name hints at a secret."""
    words = name_words(name)
    stems = re.search(_SECRET_STEMS, re.sub(_INNOCENT, "", "_".join(words)))
    is_code = len(words) > 1 and words[-1] == "code" and re.fullmatch(_PUBLIC_CODES, words[-2])
    hints = not is_code and any(re.fullmatch(_SECRET_WORDS, word) for word in words)
    return words[-1] if words else "", bool(stems or hints)


def _is_plain_item(text: str, is_naming: bool) -> bool:
    if re.fullmatch(rf"{_MEASURE}|{_REGION}|{_DOMAIN}(?::\d{{1,5}})?", text):
        return True
    if url := re.fullmatch(_URL, text):
        path = url[2] or ""
        if url[1].startswith(("login.", "sts.")):
            path = re.sub(_GUID, "", path)
        return all(_is_plain_part(part, numbered=True) for part in re.split(r"[/._-]", path))
    parts = [part for part in re.split(r"[ /._|-]" + "|:" * is_naming, text) if part]
    if len(parts) > (10 if is_naming or "/" in text else 3) or not re.search("[A-Za-z]", text):
        return False
    # Summer-2024 is a password more often than not.
    if not is_naming and re.search(r"\d{4}", text):
        return False
    numbered = is_naming or (len(parts) > 1 and len(set(parts)) == len(parts))
    return all(_is_plain_part(part, numbered=numbered) for part in parts) and (
        sum(bool(re.search(r"\d", part)) and not part.isdigit() for part in parts) <= 2
    )


def _is_plain_part(part: str, *, numbered: bool) -> bool:
    """Words, a small number, or with `numbered` also the likes of web01, D2s and 5G."""
    if re.fullmatch(r"\d{0,4}", part):
        return True
    if numbered and re.fullmatch(r"[A-Za-z]{1,2}\d{1,2}(?:[a-z]{1,3}\d?)?|\d{1,3}[A-Za-z]{1,2}", part):
        return True
    if numbered and (stem := re.fullmatch(r"([a-z]+|[A-Z]{1,4})\d{1,3}", part)):
        part = stem[1]
    if not re.fullmatch(r"[A-Za-z]{1,40}", part):
        return False
    words = name_words(part)
    is_choppy = len(words) > 2 and 4 < len(part) < 3.5 * len(words)
    return not is_choppy and all(map(_is_word, words))


def _is_word(word: str) -> bool:
    if len(word) <= 4:
        return True
    word = re.sub("sql|json|jdbc|https?", "a", word)
    vowels = len(re.findall("[aeiouy]", word))
    is_counting = len(word) > 4 and word in "abcdefghijklmnopqrstuvwxyz qwertyuiop asdfghjkl"
    return len(word) <= 20 and vowels * 6 >= len(word) and not (is_counting or re.search(_UNSPEAKABLE, word))


def _is_prose_word(word: str) -> bool:
    if re.fullmatch(rf"{_MEASURE}|{_REGION}|{_DOMAIN}|{_GUID}", word):
        return True
    # A sign within a word, or after its digits, is how passwords are made.
    if re.search(r"[A-Za-z][!$*^?]+\w|[A-Za-z]\d+[!$#*@%]|://[^/]*@|\?\w+=", word):
        return False
    parts = re.findall(r"[A-Za-z0-9]+", word)
    return sum(map(str.isdigit, parts)) <= 6 and all(
        re.fullmatch(r"\d{1,10}|[A-Z]{1,4}\d{1,8}", part) or _is_plain_part(part, numbered=True)
        for part in parts
    )
