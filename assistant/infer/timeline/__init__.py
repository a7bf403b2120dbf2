"""When days start and end, and who dies."""
