"""A typed name to a seat."""
