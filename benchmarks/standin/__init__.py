"""A stand-in for Discord on loopback, with the means to run a bot against it and to play there."""
