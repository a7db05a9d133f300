"""The `[[custom-rules]]` of tfmend.toml."""
