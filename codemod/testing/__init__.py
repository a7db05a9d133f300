"""The golden harness, for the built-in rules and for plug-ins.

`pytest -p codemod.testing.plugin` adds the option `--update-golden` and its fixture:

    @pytest.mark.parametrize("case", find_cases(Path("golden")), ids=str)
    def test_golden(case, tmp_path, update_golden):
        check_case(case, tmp_path, update=update_golden)
"""

from codemod.testing.cases import Case, find_cases, missing_cases
from codemod.testing.commands import Result, run_tfmend
from codemod.testing.golden import check_case, compare_with_file

__all__ = ["Case", "Result", "check_case", "compare_with_file", "find_cases", "missing_cases", "run_tfmend"]
