"""Roles at work. `resolve.py` is the night, `sheet.py` says which actions are legal, and `lineup.py` who has what."""
