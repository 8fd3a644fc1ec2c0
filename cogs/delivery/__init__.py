"""Keeps messages in step with what is stored."""
