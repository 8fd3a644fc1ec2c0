"""Words a `Threat`: what will happen to a player whose time runs out."""

from bot.model.consequence import Stake, Threat
from bot.model.game import GameInfo
from bot.render.names import Names


def threat_text(info: GameInfo, threat: Threat, *, to_both: bool = False) -> str:
    """Say what follows when the reader's time is up, in words that can end a sentence.

    With `to_both`, either of two players may be the reader.
    """
    if not threat.claimants:
        return _settled_by_the_bot(info, threat)
    if to_both:
        claimant = "your opponent"
    elif len(threat.claimants) == 1:
        claimant = Names(info)[threat.claimants[0]]
    else:
        claimant = "the others"
    if threat.stake is Stake.SEAT:
        return f"{claimant} can give your seat to the computer"
    if info.awaits_ready:
        return f"{claimant} can claim {_name(threat.stake)}"
    the_match_too = ", and the match" if threat.stake is Stake.MATCH else ""
    return f"{claimant} can claim the win{the_match_too}"


def _settled_by_the_bot(info: GameInfo, threat: Threat) -> str:
    if info.awaits_ready:
        return f"you forfeit {_name(threat.stake)}"
    text = "you lose on time"
    if threat.stake is Stake.MATCH:
        text += ", and lose the match"
    if threat.both_forfeit:
        text += f". If neither of you throws, you both forfeit {_name(threat.both_forfeit)}"
    return text


def _name(stake: Stake) -> str:
    return "the match" if stake is Stake.MATCH else "the game"
