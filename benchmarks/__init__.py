"""Measurements of strength, speed and size."""
