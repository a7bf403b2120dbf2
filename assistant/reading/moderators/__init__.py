"""What a moderator's post says: announcements, last lines and counts."""
