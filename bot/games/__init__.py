"""Policy for playing one game: offers, moves, clocks and endings. It knows nothing of Discord."""
