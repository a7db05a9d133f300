"""No fix moves what may be a secret into another file."""

from collections.abc import Iterator
from pathlib import Path

from codemod.engine.privacy.confidential import Confidential, FoundString, Occurrence, confidential, literals
from codemod.engine.safety.trial import Objection, Trial, Weight


def objections(trial: Trial) -> Iterator[Objection]:
    if trial.fix.only_ignores:
        return
    known = confidential(trial.before)
    for path, parts in trial.replacements.items():
        for written in (found for part in parts for found in literals(known.as_code(path, part.text))):
            if source := _secret_source(known, written, path):
                reason = f"it would copy what may be a secret from {source.place} to {path.name}"
                yield Objection(reason, Weight.FATAL)


def _secret_source(known: Confidential, written: FoundString, target: Path) -> Occurrence | None:
    """Where the string, or a part of it, stands as a secret, unless the target has it already."""
    sources = list(known.guarded.within(written.text))
    if written.may_be_secret:
        sources += known.public.within(written.text)
    for source in sources:
        text = source.literal.text
        is_secret = source.is_secret or (text == written.text and written.is_credential)
        if is_secret and not any(text in found.text for found in known.strings(target)):
            return source
    return None
