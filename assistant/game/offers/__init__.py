"""Night actions that players have sent in private, found and offered to the moderator."""
