"""Ranks pairs and triples. All but the last guess of a set are its prefix, and that its partner.

best.py lists the sets and keeps the best, sieve.py rules most out, and groups.py scores the rest.
"""
