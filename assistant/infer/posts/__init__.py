"""What each post seems to say, before anything is known about the game."""
