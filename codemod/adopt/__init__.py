"""Turns the live values of a plan into fixes."""

from codemod.adopt.adoption import adopt
from codemod.adopt.drift import Agreement, Drift
from codemod.adopt.ignore_fixes import ignore_change
from codemod.adopt.live_fixes import write_live_value
