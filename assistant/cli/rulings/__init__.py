"""Commands that write a ruling."""
