"""Runs the rules over a project in passes, and checks their work."""
