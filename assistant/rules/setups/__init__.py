"""One file for each setup."""
