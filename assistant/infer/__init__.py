"""A thread to a guessed roster and events."""
