"""The flags of `enactive city`."""
