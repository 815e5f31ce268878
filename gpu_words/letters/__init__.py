"""Statistics of a list's letters."""
