"""Addresses and bytes to posts."""
