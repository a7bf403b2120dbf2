"""State to views, and views to text."""
