"""A page of whatever engine to its posts, or to the reason why it has none."""
