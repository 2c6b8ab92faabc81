"""This is one board under `highest`. It always has a result, which the next roll may change."""

from bisect import insort
from collections.abc import Callable, Collection
from itertools import islice, takewhile
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from companion.referee import names
from companion.referee.features import Lulls, RollBoard
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures, Sheet
from companion.referee.kit.reports import shown
from companion.referee.moves import Dice, Entrant, Rolled, Setup
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.refusal import Misworded
from companion.referee.wait import Wait

RUNNERS_UP = 2
MOST_NAMED = 3  # Where more people than this have rolls that do not count, the summary only counts them.
Seconds = Annotated[int, Meta(ge=1, le=1800)]


class Options(Figures, frozen=True):
    wins: Literal["highest", "lowest", "nearest"] = "highest"
    to: Annotated[int, Meta(ge=0, le=999_999_999)] | None = None  # This is the number to be nearest to.

    def __post_init__(self) -> None:
        if self.wins == "nearest" and self.to is None:
            raise Misworded

    @classmethod
    def from_text(cls, text: str) -> dict[str, str]:
        """Reads words such as "lowest" or "nearest to 50"."""
        wins, *rest = [word for word in text.lower().split() if word != "to"] or ["highest"]
        stated = {"wins": wins.replace("closest", "nearest")}
        if rest:
            stated["to"] = rest[0]
        return stated

    def shortfall(self, total: int) -> int:
        """Measures a total so that the smallest measure wins."""
        if self.wins == "nearest":
            return abs(total - (self.to or 0))
        return -total if self.wins == "highest" else total


class House(Figures, frozen=True):
    lull: Seconds = 30  # After this long with no roll, the next one begins a new board.
    repeat_lull: Seconds = 120  # For this long, another roll by someone who is on the board is a second roll.
    tie_lull: Seconds = 120  # The tied have this long to roll again.


class Roller(Fighter[Sheet]):
    def __init__(self, entrant: Entrant, seat: int) -> None:
        super().__init__(entrant, seat)
        self.rolls: list[Rolled] = []  # These are the first roll, and then those that break a tie.
        self.repeats: list[int] = []
        self.was_tied = False  # They have been told to roll again, and have yet to.
        self.stray: Rolled | None = None  # This roll was on another range.

    def full_hp(self) -> int:
        return 0

    @property
    def health(self) -> Text:
        return listed(map(shown, self.rolls), "then_rolled") if self.rolls else Phrase("not_counted")

    def effects(self) -> list[Text]:
        effects: list[Text] = []
        if self.repeats:
            effects.append(phrase("rolled_again", totals=listed(self.repeats[:5])))
        if self.stray:
            effects.append(_on_its_range(self.stray))
        return effects


class Highest(RollBoard[Roller]):
    NAME = "highest"
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    USUAL_DIE = 100

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.options: Options = setup.options
        self.dice: Dice | None = None  # The first roll sets the board's range.
        self._by_name: dict[str, Roller] = {}
        self._ranked: list[Roller] = []  # These are in the order of their first rolls, with the best in front.
        self._leaders: list[Roller] = []  # There are several of these in a tie.
        self._owing: list[Roller] = []  # These have yet to roll to break the tie.
        self._repeaters: dict[Roller, None] = {}
        self._strays: dict[Roller, Rolled] = {}

    def enlist(self, entrant: Entrant, seat: int) -> Roller:
        return Roller(entrant, seat)

    def wait(self) -> Wait:
        return Wait()

    @classmethod
    def lulls(cls) -> Lulls:
        return Lulls(cls.HOUSE.lull, cls.HOUSE.repeat_lull, cls.HOUSE.tie_lull)

    @classmethod
    def shortfall(cls, options: Options, total: int) -> int:
        return options.shortfall(total)

    def gather(self, roll: Rolled) -> None:
        roller = self._by_name.get(names.key(roll.event.who))
        if roller is None:
            roller = self._by_name[names.key(roll.event.who)] = self.admit(Entrant(roll.event.who, 0, Sheet()))
        roll.seat = roller.seat
        self.dice = self.dice or roll.dice
        self.draft.rolls = [roll]
        self.act(roller, "roll", None, roller.sum_of(roll, "roll"))
        if roll.dice != self.dice:
            roller.stray = self._strays[roller] = roll
            self.say("other_range", name=roller.name, total=roll.total, span=_span(roll.dice))
        elif roller.was_tied and roller not in self._owing:
            roller.was_tied = False
            self.say("tie_overtaken", name=roller.name, total=roll.total)
        elif roller.rolls and roller not in self._owing:
            roller.repeats.append(roll.total)
            self._repeaters[roller] = None
            if not getattr(roll.event, "namesake", False):
                self.find("extra-roll", roller, "extra_roll", total=roll.total)
            self.say("extra_roll", name=roller.name, total=roll.total)
        else:
            self._count(roller, roll)
        self.draft.paste = self.summary()

    def _count(self, roller: Roller, roll: Rolled) -> None:
        roller.rolls.append(roll)
        roller.was_tied = False
        self._strays.pop(roller, None)
        if len(roller.rolls) == 1:
            insort(self._ranked, roller, key=self._place)
        self.say("rolls", name=roller.name, total=roller.health)
        before = self._leaders
        self._find_leaders()
        if len(self._ranked) > 1 and self._leaders != before:
            self.draft.sentences.append(self._verdict("leads"))

    def set_options(self, options: Options) -> None:
        self.options = options
        self._ranked.sort(key=self._place)
        self._find_leaders()
        self.draft.sentences += self.summary()

    def in_order(self) -> list[Roller]:
        return list(dict.fromkeys([*self._leaders, *self._ranked, *self.fighters]))

    def summary(self) -> list[Text]:
        if not (self._ranked and self.dice):
            return []
        span, count = _span(self.dice), len(self._ranked)
        said: list[Text] = []
        if count == 1:
            said.append(phrase("alone", name=self._ranked[0].name, total=self._ranked[0].health, span=span))
        else:
            said.append(phrase(f"heading_{self.options.wins}", span=span, count=count, to=self.options.to or 0))
            said.append(self._verdict("wins_with"))
        others = (roller for roller in self._ranked if roller not in self._leaders)
        if runners_up := list(islice(others, RUNNERS_UP)):
            said.append(phrase("then", names=listed(listed((r.name, r.health), "space") for r in runners_up)))
        if self._repeaters:
            said.append(phrase("repeats", names=_named_or_counted(self._repeaters, lambda roller: roller.name)))
        if self._strays:
            said.append(phrase("other_ranges", names=_named_or_counted(self._strays, self._stray_roll)))
        return said

    def _stray_roll(self, roller: Roller) -> Text:
        return listed((roller.name, _on_its_range(self._strays[roller])), "space")

    def _verdict(self, won: str) -> Text:
        if self.winners:
            return phrase(won, name=self.winners[0].name, total=self.winners[0].health)
        return phrase("tied", names=listed(roller.name for roller in self._owing), total=self._owing[0].rolls[-1].total)

    def _place(self, roller: Roller) -> tuple[int, int]:
        return self.options.shortfall(roller.rolls[0].total), roller.seat

    def _find_leaders(self) -> None:
        """A tie is rolled again among the tied, as often as it takes."""
        if not self._ranked:
            return
        best = self._place(self._ranked[0])[0]
        tied = list(takewhile(lambda roller: self._place(roller)[0] == best, self._ranked))
        turn = 1
        while len(tied) > 1 and all(len(roller.rolls) > turn for roller in tied):
            shortfalls = {roller: self.options.shortfall(roller.rolls[turn].total) for roller in tied}
            least = min(shortfalls.values())
            tied = [roller for roller in tied if shortfalls[roller] == least]
            turn += 1
        self._leaders = tied
        is_in_doubt = len(self._ranked) == 1 and tied[0].rolls[0].why == self.STRAY
        self.winners = tied if len(tied) == 1 and not is_in_doubt else []
        self._owing = [] if len(tied) == 1 else [roller for roller in tied if len(roller.rolls) <= turn]
        for roller in self._owing:
            roller.was_tied = True


def _span(dice: Dice) -> str:
    return f"{dice.lowest}-{dice.sides}" if dice.number == 1 else str(dice)


def _on_its_range(roll: Rolled) -> Text:
    return phrase("on_range", total=roll.total, span=_span(roll.dice))


def _named_or_counted(rollers: Collection[Roller], name: Callable[[Roller], Text]) -> Text:
    return listed(map(name, rollers)) if len(rollers) <= MOST_NAMED else len(rollers)
