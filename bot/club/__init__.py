"""Policy for a club's records and members: results, leaderboards, history and privacy."""
