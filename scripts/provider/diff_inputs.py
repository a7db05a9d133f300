"""The optional, computed arguments that a CustomizeDiff names. Left out, these may not keep their value."""

import re
from collections.abc import Iterator

from scripts.provider.reading_back import reached
from scripts.provider.resources import Release
from scripts.tables import Row


def rows(release: Release) -> Iterator[Row]:
    for resource in release.resources:
        text = " ".join(reached(release.packages, resource.customize_diff)) if resource.customize_diff else ""
        # A typed resource names it as a field of its model.
        words = set(re.findall(r"\w+", text.replace("_", "").lower()))
        for path, fields in resource.members.items():
            is_computed = fields.get("Optional") is True and fields.get("Computed") is True
            if is_computed and path.rpartition(".")[2].replace("_", "") in words:
                yield Row(resource.type, "named", path, resource.source)
