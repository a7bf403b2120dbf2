"""Making a game, taking one over, and changing how it is run."""
