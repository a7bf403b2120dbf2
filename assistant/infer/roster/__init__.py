"""Who runs the game, and who holds which seat when."""
