"""Commands that draft a post or a message."""
