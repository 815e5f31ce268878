"""The numba kernels of the CPU backend. Only the compiler imports them."""
