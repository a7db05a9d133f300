"""Recognises credentials that nobody marked as sensitive, and strings that are plainly none.

`looks_secret` and `names_secret` go by form or by name. `is_harmless` goes by both together, for the strings
of the user's files and of tags: it admits words. A live setting must also pass `free_form.is_plain`.
"""

import json
import re
from functools import cache, lru_cache

# Each form has words, one of which a text must hold before the slower pattern is tried.
_FORMS = (
    (("private key", "putty-user-key"), r"(?i)-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File"),
    # The same header in base64.
    (("ls0tls1crudjti",), r"LS0tLS1CRUdJTi(?:BQUklWQVRF|BSU0EgUFJJVkFUR|BFQyBQUklWQVRF|BPUEVOU1NI)"),
    (("sig=", "sig%3d", "code="), r"(?i)(?:^|[?&;]|%26|\\u0026)(?:sig(?:=|%3d)[^&\s]|code=[\w%/+=-]{20})"),
    (("@",), r"://[^/\s:@]{0,256}+:[^/\s@]{1,512}+@|://[\w-]{32,256}+@"),
    (("eyj",), r"(?<![\w-])eyJ[\w-]{6,}+\.[\w-]{6,}+\."),
    (("bearer ", "basic "), r"\b(?:[Bb]earer [\w.~+/-]{16}|Basic (?=[a-zA-Z]{0,64}[0-9+/=])[\w+/=]{16})"),
    (
        ("key", "pass", "pwd", "secret", "token", "signature"),
        r"(?i)(?:password|passwd|passphrase|pwd|secret|token|sharedaccesssignature"
        r"|(?:account|access|api|instrumentation|subscription|private|shared|master|primary|secret)[_-]?key)"
        r"""(?:\\?["'])?[ \t]{0,40}[=:][ \t]{0,40}(?!true\b|false\b|null\b)(?:\\?["'])?[^\s"';,&\\{\[]""",
    ),
    # Storage and Cosmos DB keys, then Service Bus and other 256-bit keys.
    (("==",), r"(?<![\w+/])[A-Za-z0-9+/]{86}=="),
    (("=",), r"^[A-Za-z0-9+/]{43}=$"),
    (("q~",), r"[\w~.-]{3}[78]Q~[\w~.-]{31}"),  # Entra ID client secrets
    (("jqqj99",), r"[A-Za-z0-9]{52}JQQJ99"),  # newer Azure keys and Azure DevOps tokens
    (
        ("ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xox", "akia"),
        r"\b(?:gh[posu]_\w{30}|github_pat_\w{30}|glpat-[\w-]{20}|xox[abprs]-[\w-]{10}|AKIA[A-Z0-9]{16})",
    ),
    (
        ("hooks.slack.com/", "webhook"),
        r"hooks\.slack\.com/services/\w|office\.com/webhook\w{0,4}/\w|/api/webhooks/\d+/\w",
    ),
)

_WORDS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"
_SECRET_WORDS = "password passwd passphrase pwd secret token credential apikey connectionstring"
_KINDS_OF_KEY = "account access api instrumentation subscription private shared master primary"
_SECRET_ENDINGS = (*_SECRET_WORDS.split(), *(f"{kind}key" for kind in _KINDS_OF_KEY.split()))
_SECRET_LAST_WORDS = {"key", "keys", "sas", "pass", "pw", "creds", "pat", "psk", "authorization"}
_PUBLIC_KEYS = {"public", "partition", "row", "shard", "sort", "tag", "label", "topology", "routing"}
_ENCODINGS = {"value", "base", "b", "pem", "data", "raw", "text"}
# A name that ends in one of these says something about a secret, and does not hold it.
_ABOUT = (
    "id name uri url endpoint version type enabled disabled required interval policy permission provider "
    "identity length day hour minute second expiry expiration date lifetime ttl mode method path file "
    "audience issuer authentication store scope header sku"
)
_REFERENCE = r"(?i)/subscriptions/|/providers/|@Microsoft\.KeyVault\(|ssh-(?:rsa|ed25519) |(?:true|false)$"


def looks_secret(text: str) -> bool:
    """Whether the text is, or holds, a credential of a known form, such as a SAS URL or a private key."""
    lowered = text.lower()
    if not _any_hint().search(lowered):
        return False
    return any(re.search(form, text) for hints, form in _FORMS if any(hint in lowered for hint in hints))


@cache
def _any_hint() -> re.Pattern[str]:
    return re.compile("|".join(re.escape(hint) for hints, _ in _FORMS for hint in hints))


def looks_random(text: str) -> bool:
    """Whether all of it reads like a generated token: both cases and digits, changing every few letters."""
    if len(text) < 16 or not re.fullmatch(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z0-9+/=_~-]+", text):
        return False
    runs = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]+|[a-z]+|\d+", text)
    is_choppy = len(runs) * 2.5 >= len(text)
    return is_choppy and len(re.findall("[/_-]", text)) * 8 <= len(text)


def is_secret_key(key: str) -> bool:
    """Of a map or of `for_each`. Keys are names as a rule, so it takes a sign of a credential."""
    return looks_secret(key) or looks_random(key)


def is_url_with_token(text: str) -> bool:
    """As a webhook's, where to know the address is all that it takes."""
    if not text.startswith(("http://", "https://")):
        return False
    host, _, rest = text.partition("//")[2].partition("/")
    if re.search(r"\.(?:vault|managedhsm)\.", host):
        return False
    token = rf"[0-9a-f]{{32,}}|{GUID}" if re.search(r"hook|\?", text) else "[0-9a-f]{32}"
    return any(looks_random(part) or re.fullmatch(token, part) for part in re.split("[/?&=:#]", rest))


def name_words(name: str) -> list[str]:
    """The words of a name in any style, in lower case."""
    return [word.lower() for word in re.findall(_WORDS, name)]


def names_secret(name: str) -> bool:
    """Whether an argument or map key is named like one that holds a credential."""
    words = name_words(name)
    while len(words) > 1 and words[-1] in _ENCODINGS:
        words.pop()
    if not words or words[-1].removesuffix("s") in _ABOUT.split():
        return False
    if words[-1] in _SECRET_LAST_WORDS:
        return _PUBLIC_KEYS.isdisjoint(words[-3:-1])
    pairs = map("".join, zip(["", *words], words, strict=False))
    return any(pair.removesuffix("s").endswith(_SECRET_ENDINGS) for pair in pairs)


def is_public(text: str) -> bool:
    """Whether a text is harmless even under a secret's name: an id, a reference, a public key, a flag."""
    return not text or re.match(_REFERENCE, text) is not None


_LONGEST = 400
# Anywhere in a name, as in DBPASS.
_SECRET_STEMS = (
    r"pass|pw|secret|token|key|cred|auth|signat|signing|salt|pepper|seed|dsn|conn|cert|private|hmac|jwt|hook"
    r"|licen[cs]e|cookie|session|bearer|nonce|mnemonic|phrase|crypt|cipher|login|hash|unlock|recovery|totp"
    r"|kennwort|geheim|wachtwoord|senha|contrase|clave|parol|haslo"
)
_INNOCENT = r"key_?vault|bypass|compass|author(?!i[sz])|monkey|keyword|keycloak|connector|concert"
_SUSPECT_WORDS = r"sk|ak|pk|pat|psk|sas|sig|pin|otp|iv|cs|mdp|pfx|pem|sec|tok|code|access|admin|root|master"
_SECRET_NOUNS = (
    r"\w*(?:pass|passcode|pw|salt|pepper|seed|dsn|hmac|jwt|nonce|mnemonic|phrase|cred|auth|signature|bearer|otp"
    r"|connstr|conn|kennwort|passwort|wachtwoord|senha)s?|\w+key|pin|sk|sig"
)
_FILLERS = _ENCODINGS | {
    "string",
    "str",
    "code",
    "hash",
    "hex",
    "plain",
    "primary",
    "secondary",
    "old",
    "new",
}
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
GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_VAULT_URL = r"https://[\w-]+\.vault\.[a-z.]+/(?:secrets|keys|certificates)/[\w-]+(?:/[0-9a-f]{32})?/?"
_SWITCH = r"(?i:|true|false|yes|no|on|off|enabled|disabled|none|null|default|[01])"
_UNDER_ANY_NAME = (
    rf"(?i){_SWITCH}|{_VAULT_URL}|@Microsoft\.KeyVault\((?:SecretUri={_VAULT_URL}"
    r"|VaultName=[\w-]+; ?SecretName=[\w-]+(?:; ?SecretVersion=[0-9a-f]{32})?;?)\)"
    rf"|/subscriptions/{GUID}(?:/[\w.()-]+)*/?|/providers/Microsoft\.[\w.]+(?:/[\w.()-]+)+"
)
_MEASURE = (
    r"-?\d{1,5}(?:\.\d{1,4})? ?(?:%|[mun]?s|[mhd]|[KMGT]i?B?|[kmg]b?)?"
    r"|[~^v]?\d{1,4}(?:\.(?:\d{1,5}|x)){0,3}(?:-(?:alpha|beta|rc|preview|lts)\.?\d{0,3})?"
    r"|(?:\d{1,4}[dhms]){1,4}|P(?:\d{1,4}[YMWD])*(?:T(?:\d{1,5}[HMS])+)?|(?:\d{1,3}\.)?\d\d?:\d\d(?::\d\d)?"
    r"|\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d| UTC)?|-preview)?"
    r"|\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?|:\d{1,5})?|\*|(?:(?:[*?]|\d\d?)(?:[/,-]\d\d?)*(?: |$)){5,6}"
)
_PROTOCOL_VERSION = r"(?i:(?:tls|ssl|http|smb|nfs|ip|ike)[ _/-]?v?\d(?:[._]\d){0,2})"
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
    if is_reference(text):
        return True
    if (document := json_document(text)) is not None:
        return _is_harmless_data(document, name, is_prose)
    if len(text) > _LONGEST or looks_secret(text):
        return False
    last, is_suspect = _reading(name)
    if re.fullmatch(_QUANTITY, last) and re.fullmatch(rf"\d{{1,12}}|{_MEASURE}", text):
        return True
    if re.fullmatch(GUID, text):
        is_id = re.fullmatch(r"\w*ids?|tenant|subscription|audience", last) is not None
        return (is_id or is_prose) and not is_suspect
    is_naming = re.fullmatch(_NAMING, last) is not None
    if is_suspect and (not is_naming or "hook" in name.lower()):
        return False
    if is_prose and not is_suspect:
        return reads_as_words(text)
    if re.fullmatch(_MEASURE, text):
        return True
    return all(_is_plain_item(item, is_naming) for item in re.split(r", ?", text))


def hints_at_secret(name: str) -> bool:
    return _reading(name)[1]


def may_name_secret(name: str) -> bool:
    """Of a provider's argument. Many have a hint somewhere, as `auth_mode` has, so only the noun counts."""
    words = name_words(name)
    while len(words) > 1 and words[-1] in _FILLERS:
        words.pop()
    noun = re.sub(_INNOCENT, "", "".join(words[-1:]))
    return re.fullmatch(_SECRET_NOUNS, noun) is not None


def is_reference(text: str) -> bool:
    """A resource's id, a secret's address in a vault, or a switch. These are harmless under any name."""
    return re.fullmatch(_UNDER_ANY_NAME, text) is not None


def reads_as_words(text: str) -> bool:
    return all(map(_is_prose_word, text.split()))


def is_trivial(text: str) -> bool:
    """A switch, a small number, a version or the like."""
    return re.fullmatch(rf"{_SWITCH}|{_MEASURE}|{_PROTOCOL_VERSION}", text) is not None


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
                if not reads_as_words(key):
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
    hints = not is_code and any(re.fullmatch(_SUSPECT_WORDS, word) for word in words)
    return words[-1] if words else "", bool(stems or hints)


def _is_plain_item(text: str, is_naming: bool) -> bool:
    if re.fullmatch(rf"{_MEASURE}|{_REGION}|{_DOMAIN}(?::\d{{1,5}})?", text):
        return True
    if url := re.fullmatch(_URL, text):
        path = url[2] or ""
        if url[1].startswith(("login.", "sts.")):
            path = re.sub(GUID, "", path)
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
    if re.fullmatch(rf"{_MEASURE}|{_REGION}|{_DOMAIN}|{GUID}", word):
        return True
    # A sign within a word, or after its digits, is how passwords are made.
    if re.search(r"[A-Za-z][!$*^?]+\w|[A-Za-z]\d+[!$#*@%]|://[^/]*@|\?\w+=", word):
        return False
    parts = re.findall(r"[A-Za-z0-9]+", word)
    return sum(map(str.isdigit, parts)) <= 6 and all(
        re.fullmatch(r"\d{1,10}|[A-Z]{1,4}\d{1,8}", part) or _is_plain_part(part, numbered=True)
        for part in parts
    )
