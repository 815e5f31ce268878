"""The search for optimal play. kernels/search.cu is the same search, with a warp for a thread.

The cost of some candidates is their weight, by default 1 each, plus the costs of the groups that a
guess leaves, the all-green one aside. A function that takes a `bound` returns the cost if it is
lower than that, and otherwise some number from the bound up to the cost.
"""
