"""The rules that cure a planned change by the kind of its cause, for any resource type."""

from transforms.causes import kinds

RULES = (*kinds.RULES,)
