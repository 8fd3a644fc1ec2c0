"""Builds the show: the message after each deal that counts every point of every hand."""

from bot.model.game import GameInfo
from bot.render.games.commentary import breakdown, muggins_verdict, patter
from bot.render.message import Accent, Message, divided, lines, message
from bot.render.names import Names
from bot.render.pictures import Picture
from bot.render.words import FEATS, hand_line
from engine.feats import Feat, feats_in
from engine.happenings import Shown
from engine.views import TableView


def show(info: GameInfo, view: TableView, picture: Picture | None) -> Message:
    """Build a deal's show: any feats, then the hands and the crib as they were counted."""
    names = Names(info)
    feats = [feat_line(names[seat], feat) for seat, feat in feats_in(view.happenings)]
    heading = lines(f"**The show** · deal {view.deal}", *feats)
    hands = [_counted_hand(shown, names) for shown in view.show]
    return message(
        *divided(heading, *hands),
        picture,
        accent=Accent.GOLD if feats else Accent.WOOD,
    )


def feat_line(name: str, feat: Feat) -> str:
    """Announce that a player has done something rare, such as holding a perfect 29."""
    return f"🌟 **{name}**: {FEATS[feat]}!"


def _counted_hand(shown: Shown, names: Names) -> str:
    """Describe one hand or crib: its cards, its points one by one, and the scores after it."""
    title = f"{names[shown.seat]}'s {'crib' if shown.crib else 'hand'}"
    scores = [f"-# {line}" for line in names.scores(shown.scores).splitlines()]
    return lines(
        f"{names.peg(shown.seat)} **{title}**:",
        hand_line(shown.cards, shown.starter, shown.score.points),
        f"*{patter(shown.score)}*",
        *breakdown(shown.score),
        muggins_verdict(shown, names),
        *scores,
    )
