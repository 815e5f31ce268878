"""The CUDA backend: host code for the files in kernels/, launched through CuPy."""
