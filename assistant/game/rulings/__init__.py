"""What a moderator rules: built as events, tried in a replay, and written to the game file."""
