"""The fake forum and its games."""
