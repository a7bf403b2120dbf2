"""Addresses and bytes to posts."""

from assistant.forums.postsfile import dump_post
from assistant.forums.source import is_url, read_source
from assistant.forums.stable import stable_text

__all__ = ["dump_post", "is_url", "read_source", "stable_text"]
