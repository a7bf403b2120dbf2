"""Every version of every post, and what was already announced."""
