"""Playing the game: strategies, whole simulations, advice and reviews."""
