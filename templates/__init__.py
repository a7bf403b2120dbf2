"""Jinja templates: `posts` for the forum, `pages` for the web."""
