"""The schedule and the alerts."""
