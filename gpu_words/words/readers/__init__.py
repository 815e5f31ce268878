"""Turns the bytes of a file into rows of an entry and its number."""
