"""Turns the arguments that name an object into one that takes its id."""
