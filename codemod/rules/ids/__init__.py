"""Turns the arguments that name an object into one that takes its id."""

from codemod.rules.ids.step import NamesToIds
