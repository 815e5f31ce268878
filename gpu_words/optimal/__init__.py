"""Play with the least total of guesses, and the proof that none is less."""
