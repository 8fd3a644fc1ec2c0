"""The plain values that policy, the store and rendering pass to each other."""
