"""How much is read before a source is refused. Each is far above the largest real game."""

MB = 1024 * 1024

MAX_PAGE_BYTES = 32 * MB
"""One page, saved or fetched, after decompression."""
MAX_POSTS_FILE_BYTES = 256 * MB
"""One posts file, after decompression."""
MAX_POSTS = 500_000
"""In one posts file."""
MAX_PAGES = 20_000
"""Pages of one thread, or files in one folder."""
MAX_REDIRECTS = 8
MAX_NESTING = 1000
"""What is kept of a post nested so deeply that libxml2 would stop reading, and say nothing."""
MAX_PAGE_POSTS = 20_000
