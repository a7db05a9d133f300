"""What the rows of the TOML file beside this one cannot say."""

from collections.abc import Iterator
from pathlib import Path

from codemod import Instance
from codemod.rules import built_in_rule


def _host_pools(plan: Instance) -> Iterator[Instance]:
    for block in plan.nested("host_pool"):
        if (
            block.certain
            and block["scaling_plan_enabled"].boolean
            and (pool := block["hostpool_id"].target())
        ):
            yield pool


RULE = built_in_rule(Path(__file__).with_suffix(".toml"), host_pools=_host_pools)
