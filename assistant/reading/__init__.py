"""A post's markup to commands, and typed names to seats."""
