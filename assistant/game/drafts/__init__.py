"""The posts and private messages that are ready to paste, and which of them are due."""
