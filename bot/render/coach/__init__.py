"""Writes the coach's messages: hints, answers, reviews, rules and the daily problem."""
