"""What several features use: their base classes, options, choosing a game, and Share."""
