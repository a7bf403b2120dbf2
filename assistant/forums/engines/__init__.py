"""One file for each forum engine."""
