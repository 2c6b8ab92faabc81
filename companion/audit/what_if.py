"""This works out whether a finding could have changed a result, by playing the fight again without it."""

import re
from collections.abc import Iterable
from math import inf

from msgspec.structs import replace

from companion.audit.report import FindingRecord
from companion.referee.features import HostCalled
from companion.referee.moves import Rolled
from companion.referee.refusal import Refusal
from companion.referee.state.fight import Fight, RulesetFault
from companion.referee.state.record import AnyMove, Finding, Noted, Record, Seated
from companion.referee.state.terms import Ruleset
from companion.rulesets.highest.bout import Highest
from parsers.events import Chat, Event, Roll

MOST_REPLAYED = 10_000  # After this many moves of one fight, its other findings are not weighed.
_UNCOUNTED_ROLLS = ("extra-roll", "out-of-turn", "wrong-die", "impossible-roll", "forged-roll")
_CAN_MATTER = (*_UNCOUNTED_ROLLS, "override", "bad-sheet")
_RANGE = re.compile(r"\(.*?\)|\d+-\w+")


def weighed(finding: FindingRecord, matters: bool | None) -> FindingRecord:
    finding.decisive, finding.unweighed = bool(matters), matters is None
    return finding


class WhatIf:
    """Each question has None for its answer once the fight has been played again too often."""

    def __init__(self, fight: Fight | None) -> None:
        """There is no fight where its rules can no longer replay it. Whatever could matter is then taken to."""
        self._fight, self._moves_left = fight, MOST_REPLAYED

    def matters(self, finding: Finding) -> bool | None:
        if finding.routine or finding.kind not in _CAN_MATTER:
            return False
        if (fight := self._fight) is None:
            return True
        if self._moves_left <= 0:
            return None
        if finding.kind == "override":
            return self.line_matters(finding.event)
        if finding.kind == "bad-sheet":
            return self._differs(fight, _with_usual_sheet(fight, finding.who))
        if isinstance(fight.bout, Highest):
            return finding.kind == "extra-roll" and self._second_roll_matters(fight, fight.bout, finding)
        if isinstance(fight.bout, HostCalled) and not fight.bout.rolls_can_win():
            return False
        return self._differs(fight, _with_roll_counted(fight, finding))

    def line_matters(self, event: Event, total: int | None = None) -> bool | None:
        """Says whether the fight has other winners if this line rolled this total or, with none, were left out."""
        if (fight := self._fight) is None:
            return True
        if total is None:
            moves = [move for move in fight.record.moves if move.event.fingerprint == event.fingerprint]
            return self._differs(fight, _without(fight.record, moves))
        rolls = [move for move in fight.play.moves if type(move) is Rolled and move.fingerprint == event.fingerprint]
        answers = {self._differs(fight, _with_total(fight.record, roll, total)) for roll in rolls}
        return True in answers or (None if None in answers else False)

    def _second_roll_matters(self, fight: Fight, board: Highest, finding: Finding) -> bool | None:
        """It takes the place of the roller's first. The board is played again only where there could be a tie."""
        moves, shortfall = fight.record.moves[: finding.serial], board.options.shortfall
        own = [move for move in moves if isinstance(move, Rolled) and move.event.who == finding.event.who]
        roller = board.fighters[own[-1].seat]
        rivals = (shortfall(each.rolls[0].total) for each in board.fighters if each.rolls and each is not roller)
        best, first, second = min(rivals, default=inf), shortfall(roller.rolls[0].total), shortfall(own[-1].total)
        if best in (first, second):
            return self._differs(fight, _without(fight.record, own[:-1]))
        return (first < best) != (second < best)

    def _differs(self, fight: Fight, changed: Record) -> bool | None:
        if changed == fight.record:
            return False
        if self._moves_left <= 0:
            return None
        self._moves_left -= len(changed.moves)
        try:
            return _winners(replayed(fight, changed)) != _winners(fight)
        except (Refusal, RulesetFault):
            return True


def _with_roll_counted(fight: Fight, finding: Finding) -> Record:
    """A second roll takes the place of the one before it, and any other that of the one after it."""
    noted, event = fight.record.moves[finding.serial - 1], finding.event
    total, faces = (event.total, event.dice) if isinstance(event, Roll) else (_typed_total(event), ())
    if total is None or not isinstance(noted, Noted | Seated):  # If it is no mere note, the roll counted all the same.
        return fight.record
    rolls = (move for move in fight.play.moves if isinstance(move, Rolled))
    own = [roll for roll in rolls if roll.seat == noted.seat or roll.event.who == event.who]
    earlier = [roll for roll in own if roll.serial < noted.serial][-1:]
    later = [roll for roll in own if roll.serial > noted.serial][:1]
    replaced = earlier if finding.kind == "extra-roll" else later or earlier
    return _with_total(fight.record, replaced[0], total, faces) if replaced else fight.record


def _with_total(record: Record, roll: Rolled, total: int, faces: tuple[int, ...] = ()) -> Record:
    if len(faces) != roll.dice.number:
        faces = (total,) if roll.dice.number == 1 else ()
    instead = replace(roll, natural=total, faces=faces)
    return replace(record, moves=[instead if move is roll else move for move in record.moves])


def _without(record: Record, left_out: Iterable[AnyMove]) -> Record:
    notes = {
        move.serial: Noted(event=move.event, serial=move.serial) for move in left_out if not isinstance(move, Noted)
    }
    return replace(record, moves=[notes.get(move.serial, move) for move in record.moves])


def _with_usual_sheet(fight: Fight, name: str) -> Record:
    """A sheet can matter only if its owner won with it."""
    entrants = list(fight.setup.entrants)
    for fighter in fight.bout.winners or ():
        is_theirs = fighter.name == name and fighter.seat < len(entrants)
        if is_theirs and (fighter in fight.play.surprises or fight.rules.faults(fighter.entrant)):
            entrants[fighter.seat] = replace(fighter.entrant, sheet=fight.rules.usual_sheet(), condition=None)
            setup = replace(fight.setup, entrants=entrants)
            return replace(fight.record, terms=replace(fight.record.terms, setup=setup))
    return fight.record


def replayed(fight: Fight, record: Record) -> Fight:
    """Plays another record under a fight's rules. Its moves are copied, since a ruleset may write on a move."""
    record = replace(record, moves=list(map(replace, record.moves)))
    return Fight(record, Ruleset(rules=fight.rules, words=fight.words, language=fight.language))


def _winners(fight: Fight) -> set[str]:
    return {fighter.character for fighter in fight.bout.winners or ()}


def _typed_total(event: Event) -> int | None:
    """Reads the number that a typed roll claims. In every game it is the last one that is no range."""
    numbers = re.findall(r"[0-9]{1,9}", _RANGE.sub("", event.text)) if isinstance(event, Chat) else []
    return int(numbers[-1]) if numbers else None
