"""The constraints between the arguments of a type that its schema declares."""

from collections.abc import Iterator

from scripts.provider.resources import Release
from scripts.tables import Row

_KINDS = ("ConflictsWith", "RequiredWith", "ExactlyOneOf", "AtLeastOneOf")


def rows(release: Release) -> Iterator[Row]:
    for resource in (*release.resources, *release.data_sources):
        for path, fields in resource.members.items():
            for kind in _KINDS:
                others = fields.get(kind)
                # A part of a list would make another constraint.
                if others and isinstance(others, list) and all(isinstance(other, str) for other in others):
                    paths = {other.replace(".0.", ".") for other in others} - {path}
                    if kind.endswith("OneOf"):
                        # Each of its members declares the same group, which holds where their block is.
                        block = path.rpartition(".")[0] or "."
                        yield Row(
                            resource.type,
                            f"{kind} {block}",
                            ",".join(sorted({path, *paths})),
                            resource.source,
                        )
                    else:
                        yield from (
                            Row(resource.type, f"{kind} {path}", other, resource.source) for other in paths
                        )
