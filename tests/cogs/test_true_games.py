"""Reads what the bot says will happen in a game, lets it happen, and compares.

Each seed is a table of some kind, whose players do random things. TRUE_SEEDS=300 runs more seeds,
and pytest's -s prints what each one checked.
"""

import os
import random
import re
from collections import Counter

import pytest

from bot.model.pace import DAY, HOUR, MINUTE
from bot.render import notices
from engine.cards import DECK

SEEDS = int(os.environ.get("TRUE_SEEDS", "24"))
# People, seats, and games in a match.
KINDS = [(2, 2, 1), (2, 2, 3), (2, 2, 3), (2, 2, 5), (3, 3, 1), (2, 3, 1), (4, 4, 1), (3, 4, 1)]
KINDS += [(2, 4, 1), (1, 2, 1), (1, 3, 1), (1, 4, 1)]

# What each phrase promises about the seat, the game and the match.
PROMISES = {
    r"The computer would take your seat, and the game would go on": {"stand-in"},
    r"The game would end": {"game over"},
    r"The match would go on": {"game over", "match goes on"},
    r".+ would win the match": {"game over", "match over"},
    r".+ can give your seat to the computer": {"stand-in"},
    r".+ can claim the win, and the match": {"game over", "match over"},
    r".+ can claim the win": {"game over"},
    r".+ can claim the match": {"match over"},
    r"you lose on time, and lose the match": {"game over", "match over"},
    r"you lose on time": {"game over"},
    r"you forfeit the match": {"match over"},
    r"Claim the time-out, and the computer takes over": {"stand-in"},
    r"Claim the time-out, and the game is yours": {"game over"},
    r"Claim the win, and the match is yours": {"match over"},
    r"Claim the win": {"game over"},
}


def promised(words):
    [pattern] = [pattern for pattern in PROMISES if re.fullmatch(pattern, words)]
    return PROMISES[pattern]


class Table:
    """Some players, who know only what is on their screens."""

    def __init__(self, club, seed, refusals):
        self.club = club
        self.chance = club.chance = random.Random(seed)
        self.refusals = refusals
        people, self.seats, self.best_of = KINDS[seed % len(KINDS)]
        everyone = [club.alice, club.bob, club.carol, club.join("Dave")]
        self.players = dict(zip(["Alice", "Bob", "Carol", "Dave"][:people], everyone, strict=False))
        self.by_dm = {name for name in self.players if self.chance.random() < 0.3}
        self.pace = self.chance.choice(["relaxed", "live", "brisk"])
        self.checked = Counter()

    def screen(self, name):
        return self.players[name].dm if name in self.by_dm else self.players[name]

    @property
    def still_in(self):
        gone = "".join(table.text for table in self.club.having("My hand"))
        return [name for name in self.players if f"plays for {name}" not in gone]

    async def find_hands(self):
        for name in self.still_in:
            if name not in self.by_dm and self.club.having("My hand"):
                await self.players[name].press("My hand", self.club.table)

    async def move(self):
        names = self.chance.sample(self.still_in, len(self.still_in))
        await self.club.move(*(self.screen(name) for name in names))

    async def wait(self, seconds):
        await self.club.wait(seconds)
        if seconds > 5 * MINUTE:
            await self.find_hands()

    async def wait_until(self, moment):
        await self.wait(moment - self.club.env.now().timestamp())

    async def sit_down(self):
        host, *guests = self.players.values()
        for name in self.by_dm:
            await self.players[name].type("preferences", hand="dm")
        options = {"length": 61, "players": self.seats}
        if self.seats == 2:
            options["muggins"] = self.chance.random() < 0.2
        if not guests:
            offer = await host.type("practice", level="easy", **options)
        else:
            options |= {"pace": self.pace, "best_of": self.best_of, "opponent": guests[0]}
            offer = await host.type("cribbage", **options)
        for guest in guests:
            await self.try_a_button(spare=("Withdraw", "Leave", "Decline", "Join", "Accept"))
            await guest.press("Accept" if self.seats == 2 else "Join", offer)
        for _ in range(self.seats - len(self.players) if guests else 0):
            await host.press("Add computer", offer)

    @property
    def going(self):
        return self.club.having("My hand") or self.club.having("Ready")

    def news_since(self, mark):
        return "\n".join(seen.text for seen in self.club.public() if seen.id > mark)

    def what_became_of(self, name, mark):
        """Return what the channel has shown since `mark`, in the terms of PROMISES."""
        news = self.news_since(mark).replace(f"<@{self.players[name].id}>", name)
        lost = rf"{name} (resigned|ran out of time|concedes|wasn't there)|both forfeit"
        assert re.search(lost, news), news
        ended_by_it = re.search(r"🏆 .* wins? (by resignation|on time)", news)
        found = {"game over"} if ended_by_it else set()
        if not ended_by_it and "The computer plays that seat" in news:
            found.add("stand-in")
        if re.search("wins the match|both forfeit the match", news):
            assert f"{name} wins the match" not in news
            found.add("match over")
        elif self.club.having("Ready"):
            found.add("match goes on")
        return found

    def compare(self, words, name, mark):
        said, found = promised(words), self.what_became_of(name, mark)
        # Losing the match is never left unsaid.
        assert said <= found and ("match over" in said) == ("match over" in found), (words, found)
        self.checked[re.sub(r"^.+ (can|would win)", r"X \1", words)] += 1

    async def play(self):
        for _ in range(self.chance.choice([1, 1, 3, 8, 20])):
            if self.club.having("Ready"):
                for name in self.chance.sample(list(self.players), self.chance.choice([1, 2, 2])):
                    if seen := self.screen(name).find("Ready"):
                        await self.screen(name).press("Ready", seen)
                return
            if self.going:
                await self.move()

    async def resign(self):
        name = self.chance.choice(list(self.players))
        player = self.screen(name)
        question = await player.type("resign")
        if "Concede" in question.live:
            assert (
                "would win the match" in question.text and "no rating would change" in question.text
            )
            ratings, mark = self.club.sql("SELECT rating FROM players"), self.club.public()[-1].id
            await player.press("Concede", question)
            assert self.what_became_of(name, mark) == {"match over"}
            assert self.club.sql("SELECT rating FROM players") == ratings
            self.checked["Concede"] += 1
            return
        if "Resign" not in question.live:
            assert "no game going" in question.text and name not in self.still_in
            return
        mark = self.club.public()[-1].id
        counts_as, effect = re.search(r"count as a ([\w ]+)\. ?(.*?)\.?$", question.text).groups()
        answer = await player.press("Resign", question)
        self.compare(effect or "The game would end", name, mark)
        assert f"counts as a {counts_as}" in answer.text
        if "stand-in" not in promised(effect or "The game would end"):
            winners = re.search(r"🏆 (.*) wins? by", self.news_since(mark))[1]
            skunked = "That's a skunk" in self.news_since(mark) and name not in winners
            assert skunked == (counts_as == "skunk")
            self.checked[counts_as] += 1

    def threats(self):
        """Return each player's deadline and threat, from their reminder or the hand in their DM."""
        found = {}
        for name, player in self.players.items():
            for seen in self.screen(name).sees():
                if player.id in seen.pinged and (
                    said := re.search(r"You have .*?, then (.*)\.\n.*<t:(\d+)", seen.text)
                ):
                    found[name] = int(said[2]), said[1]
                elif said := re.search(r"Move by <t:(\d+):f>, or (.*)\.", seen.text):
                    found[name] = int(said[1]), said[2]
        return found

    async def run_out_of_time(self):
        between_games = bool(self.club.having("Ready"))
        reminders = {"relaxed": (2 * MINUTE, 2 * DAY), "live": (2 * MINUTE, 10 * MINUTE)}
        await self.wait(reminders.get(self.pace, (MINUTE, 3 * MINUTE))[between_games])
        threats = self.threats()
        mark = self.club.public()[-1].id
        if not threats:
            await self.wait(3 * DAY + HOUR)
            assert not re.search("out of time|forfeit|Claim", self.news_since(mark))
            await self.move()
            self.checked["no threat"] += 1
            return
        deadlines = [deadline for deadline, _ in threats.values()]
        await self.wait_until(min(deadlines) - 2)
        assert not re.search("out of time|forfeit|in time", self.news_since(mark))
        await self.wait_until(max(deadlines) + 2)
        if any("can " in words for _, words in threats.values()):
            await self.claim(threats)
            return
        for name, (_, words) in threats.items():
            alone, _, together = words.partition(". If neither of you throws, you both ")
            self.compare(f"you {together}" if together and len(threats) > 1 else alone, name, mark)

    async def claim(self, threats):
        """Claim the time-out, after one player has caught up if all of them are late."""
        if not self.offers():
            name = self.chance.choice(list(threats))
            del threats[name]
            if ready := self.screen(name).find("Ready"):
                await self.screen(name).press("Ready", ready)
            else:
                assert await self.club.move(self.screen(name))
            await self.wait(1)
        claimant, offer = self.chance.choice(self.offers())
        mark = self.club.public()[-1].id
        await self.screen(claimant).press(offer.live[0], offer)
        for name, (_, words) in threats.items():
            if re.search(f"🏆 [^']*{name}[^']* wins? on time", self.news_since(mark)):
                continue  # the others' time-outs ended the game first
            self.compare(re.search(r"\n(Claim.*?)\. Or wait", offer.text)[1], name, mark)
            if len(threats) == 1:  # a threat is about its own player's time
                assert words.startswith((claimant, "the others"))
                self.compare(words, name, mark)

    def offers(self):
        return [
            (name, seen)
            for name, player in self.players.items()
            for seen in self.screen(name).sees()
            if seen.label("Claim the") and player.id in seen.pinged
        ]

    async def try_a_button(self, spare=("Resign", "Concede", "Rematch", "Count")):
        """Ask for something privately, and follow its buttons. None of them may be refused."""
        name = self.chance.choice(list(self.players))
        player = self.chance.choice([self.players[name], self.players[name].dm])
        seen = await player.type(self.chance.choice(["hand", "resign", "history"]))
        if options := [
            each for part in (seen.parts if seen else []) for each in part.get("options", [])
        ]:
            seen = await player.choose(self.chance.choice(options)["value"], seen)
        for _ in range(3):
            # A card that was left picked would spoil the next throw.
            labels = sorted(set(seen.live) - {*spare, *seen.cards}) if seen else []
            if not labels or not seen.private:
                break
            label = self.chance.choice(labels)
            self.refusals.clear()
            before, seen = seen, await player.press(label, seen)
            assert not self.refusals, (name, before, label, self.refusals)
            self.checked["button"] += 1
        await self.find_hands()


@pytest.fixture
def refusals(monkeypatch):
    heard = []
    refused = notices.refused

    def note(refusal, user_id):
        heard.append(str(refusal))
        return refused(refusal, user_id)

    monkeypatch.setattr(notices, "refused", note)
    return heard


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_what_is_promised_comes_to_pass(club, seeded, stack, refusals, seed):
    seeded.seed(seed)
    table = Table(club, seed, refusals)
    if table.chance.random() < 0.5:
        # The first seat scores so much that a skunk is soon in sight.
        rich = "5C 5D 5H JS TC QC" if table.seats == 2 else "5C 5D 5H JS TC"
        poor = [card.code for card in DECK if card.rank not in (5, 10, 11, 12)]
        others = table.chance.sample(poor, 6 if table.seats == 2 else 5 * (table.seats - 1))
        stack(rich, " ".join(others), "5S")
    await table.sit_down()
    steps = [table.play] * 3 + [table.try_a_button, table.resign, table.run_out_of_time]
    for _ in range(30):
        if not table.going:
            break
        await table.chance.choice(steps)()
    await table.try_a_button()
    print("checked:", dict(table.checked))
