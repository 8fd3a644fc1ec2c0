"""The messages about a club's records: leaderboards, stats and past games."""
