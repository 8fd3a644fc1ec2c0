"""Routes each interaction to its handler, and sees that every one gets an answer."""
