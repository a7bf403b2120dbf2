"""Commands and events to the log and the state."""
