"""The Python API that every shell calls."""
