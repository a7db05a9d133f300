"""Reads plans, as JSON or as text, into one model of planned changes."""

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
from codemod.plan.reading import MAX_PLAN_BYTES, parse_plan, read_plan

__all__ = [
    "MAX_PLAN_BYTES",
    "Action",
    "Approximate",
    "AttributeChange",
    "Hidden",
    "Plan",
    "PlanError",
    "PlanValue",
    "ResourceAddress",
    "ResourceChange",
    "holds_hidden",
    "looks_secret",
    "parse_address",
    "parse_plan",
    "read_plan",
]
