"""A fast, exact engine for word-game mathematics."""

__version__ = "0.1.0"
