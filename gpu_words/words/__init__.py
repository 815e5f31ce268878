"""Turns a LIST into a WordList, and words into arrays."""
