"""Opens and maintains pull requests. All of its state is on the forge, in branches and markers."""
