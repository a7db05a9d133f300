"""Evaluates a configuration from its files, keeping the origin of each value."""
