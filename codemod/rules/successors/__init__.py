"""Gives a live object a new address: a type's successor, or a resource in place of a nested block."""
