"""A bracket is a single-elimination tournament. It only watches fights, so an undo moves it back too."""

from typing import Any

from msgspec import Struct

from companion.referee.moves import AnyEvent
from companion.referee.names import key
from companion.referee.state.fight import Fight
from companion.referee.state.record import Finding

MOST_ENTRANTS = 128


class Match(Struct, frozen=True):
    one: str  # A name is empty until it is known.
    other: str
    winner: str
    bye: bool


class Bracket(Struct, kw_only=True, omit_defaults=True, eq=False):
    id: str
    opening: AnyEvent
    names: list[str]  # The first names are the top seeds, who get the byes and meet last.
    rules: str
    options: dict[str, Any] = {}
    host: str
    by_real_host: bool = False
    closed: bool = False
    fights: dict[str, str] = {}  # This gives the id of the latest fight between each pair.
    winners: dict[str, str] = {}  # This gives the winner of each pair that is decided.
    findings: list[Finding] = []  # These record whom its host has advanced without a fight.

    def rounds(self) -> list[list[Match]]:
        seeds = [0]
        while len(seeds) < len(self.names):
            seeds = [seed for top in seeds for seed in (top, 2 * len(seeds) - 1 - top)]
        rounds: list[list[Match]] = []
        left = [self.names[seed] if seed < len(self.names) else "" for seed in seeds]
        while len(left) > 1:
            pairs = zip(left[::2], left[1::2], strict=True)
            rounds.append([self._match(one, other, is_first_round=not rounds) for one, other in pairs])
            left = [match.winner for match in rounds[-1]]
        return rounds

    def _match(self, one: str, other: str, is_first_round: bool) -> Match:
        if is_first_round and not other:
            return Match(one, other, winner=one, bye=True)
        winner = self.winners.get(pair(one, other))
        return Match(one, other, next((name for name in (one, other) if name and key(name) == winner), ""), bye=False)

    @property
    def champion(self) -> str:
        return self.rounds()[-1][0].winner

    def undecided(self) -> list[Match]:
        """Lists the matches whose two fighters are known, the earliest round first."""
        matches = (match for matches in self.rounds() for match in matches)
        return [match for match in matches if match.one and match.other and not match.winner]

    def opponent_of(self, character: str) -> str | None:
        for match in self.undecided():
            if character in (key(match.one), key(match.other)):
                return match.other if character == key(match.one) else match.one
        return None

    def take(self, fight: Fight) -> bool:
        """Makes the fight one of the matches if it is one, and says whether it is. A stranger must not host it."""
        fighters, arrangement = fight.bout.fighters, fight.arrangement
        if self.closed or self.rules != fight.rules.NAME or len(fighters) != 2:
            return False
        if arrangement.host not in ("", self.host) and not arrangement.by_real_host:
            return False
        if key(self.opponent_of(fighters[0].character) or "") != fighters[1].character:
            return False
        self.fights[pair(fighters[0].character, fighters[1].character)] = fight.id
        return True

    def note(self, fight: Fight) -> None:
        """Brings the bracket up to date with one of its fights."""
        for match in [match for match, fight_id in self.fights.items() if fight_id == fight.id]:
            winners = [each.character for each in fight.bout.winners or () if each.character in match.split("|")]
            self.winners[match] = winners[0] if winners else ""

    def rename(self, typed: str, name: str) -> None:
        """Spells an entrant's name as the log does, unless that name is in the bracket already."""
        if key(name) != key(typed) and key(name) in map(key, self.names):
            return
        self.names = [name if key(each) == key(typed) else each for each in self.names]

        def renamed(match: str) -> str:
            return pair(*(name if each == key(typed) else each for each in match.split("|")))

        self.fights = {renamed(match): fight for match, fight in self.fights.items()}
        self.winners = {renamed(match): key(name) if won == key(typed) else won for match, won in self.winners.items()}

    def award(self, match: Match, winner: str) -> None:
        self.fights.pop(pair(match.one, match.other), None)
        self.winners[pair(match.one, match.other)] = key(winner)


def pair(one: str, other: str) -> str:
    return "|".join(sorted([key(one), key(other)]))
