"""Commands that start a game or the desk."""
