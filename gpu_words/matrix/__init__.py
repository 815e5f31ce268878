"""The guesses × answers matrix of patterns: in memory, on the device, or in a file."""
