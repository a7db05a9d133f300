"""Turns the live values of a plan into fixes."""

from codemod.adopt.adoption import adopt

__all__ = ["adopt"]
