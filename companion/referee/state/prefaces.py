"""The referee's own sentences go before a ruleset's: who starts with wounds, and what the console rolled."""

from typing import Any

from companion.referee.fighter import Fighter
from companion.referee.moves import Entrant
from companion.referee.outcome import Outcome
from companion.referee.phrases import Text, listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout

MOST_SENTENCES = 3  # With more, a sentence for each fighter would not fit one line of chat.


class Preface:
    """This is what the next ruling begins with."""

    def __init__(self) -> None:
        self.sentences: list[Text] = []
        self._console_rolls: list[Text] = []
        self._rolled_for: dict[str, None] = {}  # The console has rolled for these fighters since the last summary.

    def note_console_roll(self, name: str, total: int) -> None:
        self._console_rolls.append(phrase("console_rolled", name=name, total=total))
        self._rolled_for[name] = None

    def tell_of_console_rolls(self, outcome: Outcome, ends_round: bool) -> None:
        """The players see only what is pasted, so a round's summary says so too."""
        if self._rolled_for:
            outcome.sentences[:0], self._console_rolls = self._console_rolls, []
            if outcome.paste:
                outcome.paste = [phrase("console_rolled_for", names=listed(self._rolled_for)), *outcome.paste]
            if outcome.paste or ends_round:
                self._rolled_for = {}

    def put_before(self, outcome: Outcome) -> None:
        outcome.sentences[:0] = self.sentences
        outcome.paste = outcome.paste and [*self.sentences, *outcome.paste]
        self.sentences = []


def starts_on(fighters: list[Fighter[Any]]) -> list[Text]:
    if len(fighters) > MOST_SENTENCES:
        healths = listed(phrase("name_and_health", name=fighter.name, health=fighter.health) for fighter in fighters)
        return [phrase("many_start_on", healths=healths)]
    return [
        phrase("starts_on", name=each.name, health=each.health)
        if each.max_hp
        else phrase("starts_short", name=each.name, lost=each.lost)
        for each in fighters
    ]


def is_unusual(bout: Bout[Any], fighter: Fighter[Any]) -> bool:
    """Says whether a fighter has wounds, or other HP than these rules usually give."""
    usual = bout.usual_sheet()
    if fighter.lost or fighter.sheet == usual:
        return bool(fighter.lost)
    try:
        return bout.enlist(Entrant(fighter.name, fighter.side, usual), fighter.seat).max_hp not in (0, fighter.max_hp)
    except Refusal:
        return False
