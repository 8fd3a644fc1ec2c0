"""Draws the bot's PNG pictures: the table, a hand, a bracket, charts and emojis.

Each is drawn by an ordinary function that keeps the CPU busy, so call it off the event loop. All
but the emojis are put together on a canvas (canvas.py) in one fixed palette (palette.py), from
shapes (pen.py) and text (lettering.py). Sizes are in pixels, and y grows downwards.
"""

from bot.render.pictures.bracket import bracket_picture
from bot.render.pictures.canvas import Picture
from bot.render.pictures.charts import chances_chart, points_given_up_chart, rating_chart
from bot.render.pictures.emoji import card_emoji
from bot.render.pictures.hand import hand_picture
from bot.render.pictures.table import table_picture

__all__ = [
    "Picture",
    "bracket_picture",
    "card_emoji",
    "chances_chart",
    "hand_picture",
    "points_given_up_chart",
    "rating_chart",
    "table_picture",
]
