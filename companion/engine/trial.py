"""A trial is a made-up fight on a referee of its own. It touches no log, journal or clipboard."""

import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from companion.engine.autoplayer import Declares, PlainMove, faces_of, plain_moves
from companion.referee.declarations import Call
from companion.referee.features import HostCalled, RollBoard
from companion.referee.hearing.referee import Referee
from companion.referee.moves import Dice
from companion.referee.output.notices import Found, Prompt, Ruling
from companion.referee.state.fight import Fight
from companion.referee.state.table import Between, Table
from companion.referee.state.terms import Terms
from companion.referee.wait import Owed
from parsers.errors import BadInput
from parsers.events import Chat, Game, Roll

HOST, PLAYERS, ENEMY = "Host", ("Ann", "Bob"), "Troll"
SECONDS_APART = 3  # Made-up lines are this far apart, so that no two rolls look like a double click.
GAME = Game(limit=1000, roll="roll {count}d{sides}")
_NUMBERS = re.compile(r"[0-9]{1,9}(?:[\s,+]+[0-9]{1,9})*")


class TrialLine(NamedTuple):
    who: str  # It is empty for the referee.
    text: str


class Trial:
    """Ann fights Bob under the selected rules or, where a host calls the rolls, they both fight a troll."""

    def __init__(self, terms: Terms, seed: int | None = None, sheet: str = "") -> None:
        """Every fighter has the usual sheet, with any figures in `sheet` laid over it, as in "hp=3"."""
        assert terms.selected
        self.rules = terms.selected.rules
        self.lines: list[TrialLine] = []
        self.events: list[Roll | Chat] = []
        self._chance = Random(seed)
        self._table = Table(terms, GAME, Between())
        self._referee = Referee(self._table)
        self._referee.announcer.live = True
        is_event = issubclass(self.rules, HostCalled)
        if is_event:
            self.say(HOST, f"!as {ENEMY}")
        if sheet:
            for name in PLAYERS:
                self.say(name, f"!sheet {sheet}")
        if sheet and is_event:
            self.say(HOST, f"!sheet {ENEMY} {sheet}")
        if not issubclass(self.rules, RollBoard):
            sides = (", ".join(PLAYERS), ENEMY) if is_event else PLAYERS
            self.say(HOST, f"!fight {' vs '.join(sides)}")

    @property
    def fight(self) -> Fight | None:
        return next(reversed(self._table.fights.values()), None)

    @property
    def over(self) -> bool:
        return self.fight is not None and self.fight.bout.over

    def awaited(self) -> str:
        """Names whoever should roll or speak next."""
        if self.fight is None:
            return PLAYERS[len(self.events) % len(PLAYERS)]
        awaited = [] if self.over or self.fight.wait.question else self.fight.wait.awaited()
        return _player_of(awaited[0].name) if awaited else HOST

    def dice_of(self, who: str) -> Dice:
        """Returns the dice that this person owes, or else the dice that they would act with."""
        dice: list[Dice | None] = []
        if fight := self.fight:
            fighters = [each for each in fight.bout.fighters if _player_of(each.name) == who]
            owed = [] if self.over else sorted(fight.wait.rolls, key=lambda each: each.optional)
            dice = [*(each.dice for each in owed if each.fighter in fighters), *map(fight.bout.action_die, fighters)]
        return next(filter(None, dice), Dice(1, self.rules.USUAL_DIE))

    def standing(self) -> str:
        """Says what everyone has left."""
        if (fight := self.fight) is None:
            return ""
        return ", ".join(f"{each.name} {fight.words.text(each.health)}".strip() for each in fight.bout.fighters)

    def suggestion(self, who: str) -> str:
        """Says what this person could type next."""
        if self.fight and not self.over and who == self.awaited():
            plain = next(plain_moves(self.fight.play), None)
            if not isinstance(plain, Owed):
                return _typed(self.fight, plain) if plain else ""
        return "" if self.over else str(self.dice_of(who))

    def enter(self, who: str, typed: str) -> None:
        """Takes numbers as a roll, and anything else as chat. Raises `BadInput` if the dice cannot show the numbers."""
        if not _NUMBERS.fullmatch(typed.strip()):
            return self.say(who, typed.strip())
        dice, faces = self.dice_of(who), [int(number) for number in re.findall("[0-9]+", typed)]
        if len(faces) != dice.number:
            raise BadInput(f"{who} rolls {dice}. Type one number for each die.")
        if not all(dice.lowest <= face <= dice.sides for face in faces):
            raise BadInput(f"{who} rolls {dice}, which shows {dice.lowest} to {dice.sides}.")
        return self.roll(who, dice, faces)

    def play_on(self) -> bool:
        """Makes the plainest next move, with random dice, and says whether there was one."""
        fight, who = self.fight, self.awaited()
        if fight is None:
            self._roll_for(who)
            return True
        moves = len(fight.play.moves)
        for plain in () if self.over else plain_moves(fight.play):
            if isinstance(plain, Owed):
                self._roll_for(who)
                return True
            self.say(who, _typed(fight, plain))
            if len(fight.play.moves) > moves:
                return True
        return False

    def play_to(self, lines: int) -> "Trial":
        """Plays on until the fight has this many lines, or can go no further."""
        while len(self.events) < lines and self.play_on():
            pass
        return self

    def _roll_for(self, who: str) -> None:
        dice = self.dice_of(who)
        self.roll(who, dice, faces_of(self._chance, dice))

    def say(self, who: str, text: str) -> None:
        self.lines.append(TrialLine(who, f"says: {text}"))
        self._take(Chat(*self._place(), who, "say", text, fingerprint=str(len(self.events))))

    def roll(self, who: str, dice: Dice, faces: Sequence[int]) -> None:
        self.lines.append(TrialLine(who, f"rolls {', '.join(map(str, faces))} on {dice}"))
        roll = Roll(
            *self._place(),
            who,
            dice=tuple(faces),
            low=dice.lowest,
            high=dice.sides,
            total=sum(faces),
            verifiable=True,
            count=dice.number,
            fingerprint=str(len(self.events)),
        )
        self._take(roll)

    def _place(self) -> tuple[int, str, float]:
        """Gives the next line's number and time."""
        line = len(self.events) + 1
        at = line * SECONDS_APART
        return line, f"{at // 3600 % 24:02}:{at // 60 % 60:02}:{at % 60:02}", at

    def _take(self, event: Roll | Chat) -> None:
        self.events.append(event)
        self._referee.take(event)
        notices = self._referee.notices()
        said = [" ".join(notice.sentences) for notice in notices if isinstance(notice, Ruling)]
        said += [notice.finding.text for notice in notices if isinstance(notice, Found)]
        said += [notice.text for notice in notices if isinstance(notice, Prompt)]
        if said:
            self.lines.append(TrialLine("", " ".join(dict.fromkeys(said))))


def short_fight(terms: Terms, lines: int) -> list[Roll | Chat]:
    """Makes up a whole fight of about this many lines. Fighters get less HP where that is the only way."""
    for sheet in ("", "hp=4", "hp=2"):
        trials = [Trial(terms, seed, sheet).play_to(lines) for seed in range(12)]
        if finished := [trial.events for trial in trials if trial.over]:
            return max(finished, key=len)
    trial = Trial(terms, seed=0).play_to(lines)
    trial.say(HOST, "!end")
    return trial.events


def _player_of(name: str) -> str:
    return name if name in PLAYERS else HOST


def _typed(fight: Fight, plain: PlainMove) -> str:
    if isinstance(plain, Declares):
        words = [plain.declaration.verb, *(fight.bout.fighters[seat].name for seat in plain.declaration.targets)]
        return f"({' '.join(words).strip()})"
    return f"!{plain.name if isinstance(plain, Call) else plain}"
