"""No fix moves what may be a secret into another file."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from codemod.engine.privacy.confidential import (
    Confidential,
    FoundString,
    Level,
    Source,
    confidential,
    literals,
)
from codemod.engine.safety.trial import Objection, Trial, Weight


def objections(trial: Trial, *, writes_ids: bool = False) -> Iterator[Objection]:
    """With `writes_ids`, a plain word between slashes, such as `default`, is taken for a part of an id."""
    if trial.fix.only_ignores:
        return
    known = confidential(trial.before)
    for path, parts in trial.replacements.items():
        for written in (found for part in parts for found in literals(known.as_code(path, part.text))):
            parts_of_id = re.findall(r"(?<=/)[a-z]+(?=/)", written.text) if writes_ids else ()
            if source := _secret_source(known, written, path, parts_of_id):
                line, _ = source.document.position(source.literal.offset)
                place = f"{source.document.path.name}:{line}"
                yield Objection(
                    f"it would copy what may be a secret from {place} to {path.name}", Weight.FATAL
                )


def _secret_source(
    known: Confidential, written: FoundString, target: Path, harmless: Collection[str]
) -> Source | None:
    """Where the string, or a part of it, stands as a secret, unless the target has it already."""
    sources = list(known.guarded.within(written.text))
    if written.may_be_secret:
        sources += known.public.within(written.text)
    for source in sources:
        text = source.literal.text
        if text in harmless and source.level is not Level.SENSITIVE:
            continue
        is_secret = source.is_secret or (text == written.text and written.is_credential)
        if is_secret and not any(text in found.text for found in known.strings(target)):
            return source
    return None
