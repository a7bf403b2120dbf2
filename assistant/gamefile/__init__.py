"""Load, check and amend the game file."""
