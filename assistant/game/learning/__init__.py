"""Which house rules fit the counts that a game's moderators have posted."""
