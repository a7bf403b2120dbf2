"""What knows nothing of forums or of Mafia."""
