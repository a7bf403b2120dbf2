"""A commented example game for each setup."""
