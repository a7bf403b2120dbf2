"""Commands that show how a game stands."""
