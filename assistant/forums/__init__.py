"""Addresses and bytes to posts."""

from assistant.forums.postsfile import dump_post
from assistant.forums.source import is_url, read_source

__all__ = ["dump_post", "is_url", "read_source"]
