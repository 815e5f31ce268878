"""Ranks pairs and triples. All but one guess of a set are its prefix, and that one its partner.

best.py lists the sets and keeps the best. blocks.py and sieve.py rule most out, and groups.py
scores the rest.
"""
