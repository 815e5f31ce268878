"""Decision trees: a game for each answer. Nothing here shares code with the search."""
