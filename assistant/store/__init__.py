"""Every version of every post, and what was already announced: one SQLite file beside each game file."""
