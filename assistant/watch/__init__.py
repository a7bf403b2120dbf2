"""The schedule, the alerts and the drafts that are written to files."""
