"""The revision that was last applied: read from git, evaluated, and compared with the code."""
