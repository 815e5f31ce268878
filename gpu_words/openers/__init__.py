"""Ranks openers: single guesses, and pairs and triples that are played blind."""
