"""Says which module calls were not read."""

from collections.abc import Iterator

from codemod.report.display import View, plural
from codemod.terraform.config.coverage import Coverage


def coverage_data(coverage: Coverage, view: View) -> dict[str, object]:
    return {
        "module_calls": coverage.module_calls,
        "read": coverage.read,
        "unseen": [
            {
                "path": view.path(each.path),
                "line": each.line,
                "address": each.address,
                "source": each.source,
                "reason": each.reason,
            }
            for each in coverage.unseen
        ],
    }


def coverage_lines(coverage: Coverage, view: View) -> Iterator[str]:
    """Nothing if all were read. The calls are listed with `verbose`, or if they can fail the run."""
    if not coverage.unseen:
        return
    is_listed = view.verbose or coverage.is_required or coverage.has_failed_downloads
    for each in coverage.unseen if is_listed else ():
        source = f" ({each.source})" if each.source else ""
        yield view.paint(
            f"not read: {view.place(each.path, each.line)}: {each.address}{source}: {each.reason}"
        )
    read = f"Read {coverage.read:,} of {plural(coverage.module_calls, 'module call')}"
    if not coverage.is_fetched and any(each.is_remote for each in coverage.unseen):
        remote = (each for each in coverage.unseen if each.is_remote)
        commands = sorted({"`terragrunt init`" if each.is_unit else "`terraform get`" for each in remote})
        yield f"{read}; run {' and '.join(commands)} or pass --fetch-modules for the rest."
    else:
        yield f"{read}." if is_listed else f"{read}; --verbose lists the rest."
