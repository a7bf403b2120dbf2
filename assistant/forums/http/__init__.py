"""Fetching pages politely, as a guest or as a member."""
