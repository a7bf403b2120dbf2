"""A day: its start and end, and what each post does in it."""
