"""The votes, unvotes and signups in a player's post."""
