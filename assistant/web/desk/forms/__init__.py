"""What each of the desk's forms does."""
