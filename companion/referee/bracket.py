"""A single-elimination bracket. It only watches fights, so an undo moves it back too."""

from typing import Any, NamedTuple

from companion.referee.fight import Fight
from companion.referee.names import key
from companion.referee.ruleset import Bout

MOST_ENTRANTS = 128


class Match(NamedTuple):
    one: str  # "" until it is known
    other: str
    winner: str
    bye: bool


class Bracket:
    def __init__(self, names: list[str], rules: type[Bout[Any]], options: str, host: str, line: int) -> None:
        self.names, self.rules, self.options, self.host, self.line = names, rules, options, host, line
        self.closed = False
        self._results: dict[frozenset[str], Fight | str] = {}  # a name is a host's word

    def rounds(self) -> list[list[Match]]:
        """The first names are the top seeds: they get the byes, and meet last."""
        seeds = [0]
        while len(seeds) < len(self.names):
            seeds = [seed for top in seeds for seed in (top, 2 * len(seeds) - 1 - top)]
        rounds: list[list[Match]] = []
        left = [self.names[seed] if seed < len(self.names) else "" for seed in seeds]
        while len(left) > 1:
            pairs = zip(left[::2], left[1::2], strict=True)
            rounds.append(
                [
                    Match(a, b, a, True) if not (rounds or b) else Match(a, b, self._winner(a, b), False)
                    for a, b in pairs
                ]
            )
            left = [match.winner for match in rounds[-1]]
        return rounds

    @property
    def champion(self) -> str:
        return self.rounds()[-1][0].winner

    @property
    def begun(self) -> bool:
        return bool(self._results)

    def undecided(self) -> list[Match]:
        """The matches whose two fighters are known, the earliest round first."""
        return [
            match for matches in self.rounds() for match in matches if match.one and match.other and not match.winner
        ]

    def claim(self, fight: Fight) -> None:
        pair = frozenset(fighter.character for fighter in fight.bout.fighters)
        if not self.closed and fight.rules is self.rules and pair in (_pair(m.one, m.other) for m in self.undecided()):
            self._results[pair] = fight

    def holds(self, fight: Fight) -> bool:
        return fight in self._results.values()

    def award(self, match: Match, winner: str) -> None:
        self._results[_pair(match.one, match.other)] = winner

    def _winner(self, one: str, other: str) -> str:
        result = self._results.get(_pair(one, other), "")
        winners = (
            [fighter.character for fighter in result.bout.winners or ()] if isinstance(result, Fight) else [key(result)]
        )
        return next((name for name in (one, other) if name and key(name) in winners), "")


def _pair(one: str, other: str) -> frozenset[str]:
    return frozenset([key(one), key(other)])
