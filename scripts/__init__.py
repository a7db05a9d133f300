"""Generators and checks of the data in transforms/azure. Run them as `python -m scripts.NAME`."""
