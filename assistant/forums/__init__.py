"""Addresses and bytes to posts."""

from assistant.forums.sources.any_source import is_url, read_source
from assistant.forums.sources.posts_file import dump_post
from assistant.forums.stable import stable_text

__all__ = ["dump_post", "is_url", "read_source", "stable_text"]
