"""A post's HTML as lines of styled text."""
