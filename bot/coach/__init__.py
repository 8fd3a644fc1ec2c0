"""Policy for the coach: questions, lessons, reviews and the daily problem."""
