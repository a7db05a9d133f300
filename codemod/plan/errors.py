"""Why a plan cannot be used."""

from codemod.syntax import MAX_NESTING

HOW_TO_PLAN = "run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`"
FAILED = f"this plan failed, so it is not the whole picture; fix the error that it reports, {HOW_TO_PLAN}"
REFRESH_ONLY = f"a refresh-only plan does not compare anything with the code; {HOW_TO_PLAN}"
TOO_DEEP = f"a value is nested too deeply; the limit is {MAX_NESTING} levels"


class PlanError(Exception):
    """Names the file, the place and the cause. It never quotes a value, which could be a secret."""

    def __init__(self, name: str, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(name, message, line, column)
        self.name = name
        self.message = message
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.name, self.line, self.column) if part is not None)
        return f"{place}: {self.message}"
