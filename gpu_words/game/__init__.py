"""The game: its lists, colours, rules and metrics, and how a guess splits the candidates."""
