"""What the engines read a page with, and what they make of it."""
