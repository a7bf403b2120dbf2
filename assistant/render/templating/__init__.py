"""Views to a forum's markup: the sandbox, its bounds, escaping, and the preview."""
