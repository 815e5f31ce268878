"""The arrays that kernels take, laid out alike for every backend. A file for each kernel family."""
