"""Roles as moderators write them."""
