"""One board under `highest`. It always has a result, which the next roll may change."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from companion.referee import figures
from companion.referee.board import Board
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures
from companion.referee.moves import Entrant, Move, Setup
from companion.referee.names import key
from companion.referee.refusal import Misworded
from companion.referee.wait import Wait

RUNNERS_UP = 2
Seconds = Annotated[int, Meta(ge=1, le=1800)]


class Options(Figures, frozen=True):
    wins: Literal["highest", "lowest", "nearest"] = "highest"
    to: Annotated[int, Meta(ge=0, le=999_999_999)] | None = None  # the number to be nearest to

    def __post_init__(self) -> None:
        if self.wins == "nearest" and self.to is None:
            raise Misworded

    @classmethod
    def from_text(cls, text: str) -> dict[str, str]:
        """As in "lowest" or "nearest to 50"."""
        words = [word for word in text.split() if word.lower() != "to"] or ["highest"]
        return {"wins": words[0].lower().replace("closest", "nearest")} | ({"to": words[1]} if words[1:] else {})

    def shortfall(self, total: int) -> int:
        """The smallest wins."""
        return -total if self.wins == "highest" else abs(total - (self.to or 0) * (self.wins == "nearest"))


class House(Figures, frozen=True):
    lull: Seconds = 30  # with no roll, after which the next begins a new board
    repeat_lull: Seconds = 20  # for someone who is on this one
    tie_lull: Seconds = 120


class Roller(Fighter[Figures]):
    def __init__(self, entrant: Entrant, seat: int) -> None:
        super().__init__(entrant, seat)
        self.totals: list[int] = []  # the first, then those that break a tie
        self.repeats: list[int] = []

    def full_hp(self) -> int:
        return 0

    @property
    def health(self) -> str:
        return " then ".join(map(str, self.totals))

    def effects(self) -> list[str]:
        return [f"again: {', '.join(map(str, self.repeats[:5]))}"] if self.repeats else []


class Highest(Board[Roller]):
    NAME = "highest"
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    USUAL_DIE = 100

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.options: Options = setup.options
        self.span = ""
        self._rollers: dict[str, Roller] = {}
        self._best: list[Roller] = []  # by their first rolls
        self._tied: list[Roller] = []
        self._owing: list[Roller] = []

    def enlist(self, entrant: Entrant, seat: int) -> Roller:
        return Roller(entrant, seat)

    def wait(self) -> Wait:
        return Wait()

    def is_open(self, name: str, quiet: float) -> bool:
        roller, house = self._rollers.get(key(name)), self.HOUSE
        return quiet <= (
            house.lull if roller is None else house.tie_lull if roller in self._owing else house.repeat_lull
        )

    def gather(self, roll: Move) -> None:
        if (roller := self._rollers.get(key(roll.by))) is None:
            roller = self._rollers[key(roll.by)] = self.admit(Entrant(roll.by, 0, Figures()))
        roll.seat, self.span, self.draft.rolls = roller.seat, roll.args, [roll]
        if roller.totals and roller not in self._owing:
            roller.repeats.append(roll.total)
            self.find("extra-roll", roller, "extra_roll", total=roll.total)
            self.say("extra_roll", name=roller.name, total=roll.total)
        else:
            roller.totals.append(roll.total)
            self.say("rolls", name=roller.name, total=roller.health)
        leaders = self.winners or self._tied
        self._rank([*dict.fromkeys([*self._best, roller])])
        if (self.winners or self._tied) != leaders and len(self.fighters) > 1:
            self.draft.sentences.append(self._verdict("leads"))

    def restate(self, text: str) -> None:
        self.options = figures.read(Options, Options.from_text(text))
        self._rank(self.fighters)
        self.draft.sentences += self.status()

    def listed(self) -> list[Roller]:
        by_first = sorted(self.fighters, key=lambda roller: self.options.shortfall(roller.totals[0]))
        return sorted(by_first, key=lambda roller: roller not in (self.winners or self._tied))

    def status(self) -> list[str]:
        if not self.fighters:
            return []
        rest = self.listed()[len(self._tied) or 1 :][:RUNNERS_UP]
        said = [self.word(f"heading_{self.options.wins}", span=self.span, count=len(self.fighters), to=self.options.to)]
        said.append(self._verdict("wins_with"))
        if rest:
            said.append(self.word("then", names=", ".join(f"{roller.name} {roller.health}" for roller in rest)))
        if repeaters := [roller.name for roller in self.fighters if roller.repeats]:
            said.append(self.word("repeats", names=", ".join(repeaters) if len(repeaters) < 4 else len(repeaters)))
        return said

    def _verdict(self, won: str) -> str:
        if self.winners:
            return self.word(won, name=self.winners[0].name, total=self.winners[0].health)
        return self.word(
            "tied", names=", ".join(roller.name for roller in self._owing), total=self._owing[0].totals[-1]
        )

    def _rank(self, rollers: list[Roller]) -> None:
        """A tie is rolled again among the tied, as often as it takes."""
        self._best = tied = self._nearest(rollers, 0)
        turn = 1
        while len(tied) > 1 and all(len(roller.totals) > turn for roller in tied):
            tied, turn = self._nearest(tied, turn), turn + 1
        self.winners, self._tied = (tied, []) if len(tied) == 1 else ([], tied)
        self._owing = [roller for roller in self._tied if len(roller.totals) <= turn]
        self.draft.summary, self.draft.restates = self.status, True

    def _nearest(self, rollers: list[Roller], turn: int) -> list[Roller]:
        shortfalls = {roller: self.options.shortfall(roller.totals[turn]) for roller in rollers}
        least = min(shortfalls.values(), default=0)
        return [roller for roller in rollers if shortfalls[roller] == least]
