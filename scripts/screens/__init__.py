"""The occasions that scripts/screenshots.py plays, and the camera that photographs them."""
