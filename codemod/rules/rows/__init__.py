"""Rules as rows of data: each row is a condition and an action. docs/custom-rules.md has their TOML form."""
