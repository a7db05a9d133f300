"""Turns the live values of a plan into fixes."""

from codemod.adopt.run import adopt

__all__ = ["adopt"]
