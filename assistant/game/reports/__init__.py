"""What a moderator or a player can look up about a game."""
