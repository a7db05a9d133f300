"""What rules are built from: definitions, ignores, live values, and the guard."""
