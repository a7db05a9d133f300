"""One model of planned changes. reading.py makes it from a plan in JSON or text."""

from codemod.plan.address import parse_address
from codemod.plan.credentials import looks_secret
from codemod.plan.model import (
    Action,
    Approximate,
    AttributeChange,
    Hidden,
    Plan,
    PlanError,
    PlanValue,
    ResourceAddress,
    ResourceChange,
    holds_hidden,
)
