"""The numba kernels of host/. Only the compiler imports them."""
