"""Gives a live object a new address: a type's successor, or a resource in place of a nested block."""

from codemod.rules.successors.step import Successors
from codemod.rules.successors.table import Arguments, TypeRow
