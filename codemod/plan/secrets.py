"""Recognises credentials that nobody marked as sensitive, by their form or by their name."""

import re
from functools import cache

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
_SECRET_LAST_WORDS = {"key", "keys", "sas", "pass", "pat", "psk", "authorization"}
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
