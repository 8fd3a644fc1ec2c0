"""Reads a reason back from its words, and hands each claim in it to its check."""

import re

CARD = r"(?:10|[2-9AJQK])[♣♦♥♠]"
CARDS = rf"{CARD}(?: {CARD})*"
FIGURE = r"(\d+\.\d)"

# Each pattern, with the check that gets the position and the pattern's groups.
CLAIMS = {}


def claim(pattern):
    return lambda check: CLAIMS.setdefault(re.compile(pattern), check)


def read(at, reason):
    """Return the names of the claims that a reason makes, and of those that are untrue.

    Each sentence must be one claim from end to end. Any other is the fault "unreadable".
    """
    made, faults = [], []
    for sentence in reason.split(". "):
        sentence = re.sub(r"^[A-Z](?=[a-z ])", lambda match: match[0].lower(), sentence)
        found = [(m, check) for each, check in CLAIMS.items() if (m := each.fullmatch(sentence))]
        if len(found) != 1:
            faults.append("unreadable")
            continue
        [(match, check)] = found
        made.append(check.__name__)
        try:
            check(at, *match.groups())
        except AssertionError as error:
            label = str(error).partition("\n")[0]
            is_label = label and not label.startswith("assert")
            faults.append(f"{check.__name__}: {label}" if is_label else check.__name__)
    return made, faults
