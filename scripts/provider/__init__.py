"""Reads the azurerm provider's schema declarations from its Go source, at any tag."""
