"""Whole threads: from the web, from saved pages or from a posts file."""
