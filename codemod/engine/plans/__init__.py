"""Ties a plan to the code: its root, its instances, and what becomes of each change."""
