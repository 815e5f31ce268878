"""Compiles numba kernels to machine code, and loads and calls that."""
