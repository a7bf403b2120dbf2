"""Commands for a game that is left running."""
