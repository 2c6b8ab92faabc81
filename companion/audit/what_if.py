"""This works out whether a finding could have changed a result, by playing the fight again without it."""

import re
from collections.abc import Iterable, Sequence
from math import inf

from msgspec.structs import replace

from companion.audit.report import FindingRecord
from companion.referee.moves import Rolled
from companion.referee.refusal import Refusal
from companion.referee.state.fight import Fight, RulesetFault
from companion.referee.state.record import AnyMove, Finding, Noted, Record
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
        if self._fight is None:
            return True
        if self._moves_left <= 0:
            return None
        if finding.kind == "override":
            return self.matters_if_left_out(finding.event)
        if finding.kind == "bad-sheet":
            return self._sheet_matters(self._fight, finding.who)
        if isinstance(board := self._fight.bout, Highest):
            return finding.kind == "extra-roll" and self._second_roll_matters(self._fight, board, finding)
        return self._roll_matters(self._fight, finding)

    def matters_if_left_out(self, event: Event) -> bool | None:
        if self._fight is None:
            return True
        return self._without(move for move in self._fight.record.moves if move.event.fingerprint == event.fingerprint)

    def matters_if_it_were(self, event: Event, total: int) -> bool | None:
        """Says whether the fight has other winners if the roll on this line had this total."""
        if self._fight is None:
            return True
        rolls = (move for move in self._fight.play.moves if isinstance(move, Rolled))
        answers = {self._with_total(roll, total, ()) for roll in rolls if roll.fingerprint == event.fingerprint}
        return True in answers or (None if None in answers else False)

    def _second_roll_matters(self, fight: Fight, board: Highest, finding: Finding) -> bool | None:
        """It takes the place of the roller's first. The board is played again only where there could be a tie."""
        moves, shortfall = fight.record.moves[: finding.serial], board.options.shortfall
        own = [move for move in moves if isinstance(move, Rolled) and move.event.who == finding.event.who]
        roller = board.fighters[own[-1].seat]
        rivals = (shortfall(each.rolls[0].total) for each in board.fighters if each.rolls and each is not roller)
        best, first, second = min(rivals, default=inf), shortfall(roller.rolls[0].total), shortfall(own[-1].total)
        return self._without(own[:-1]) if best in (first, second) else (first < best) != (second < best)

    def _roll_matters(self, fight: Fight, finding: Finding) -> bool | None:
        """A second roll takes the place of the one before it, and any other that of the one after it."""
        noted, event = fight.record.moves[finding.serial - 1], finding.event
        if not isinstance(noted, Noted):  # The roll counted all the same.
            return False
        total = event.total if isinstance(event, Roll) else _typed_total(event)
        own = [
            move
            for move in fight.play.moves
            if isinstance(move, Rolled) and (move.seat == noted.seat or move.event.who == event.who)
        ]
        earlier = [move for move in own if move.serial < noted.serial][-1:]
        later = [move for move in own if move.serial > noted.serial][:1]
        faces = event.dice if isinstance(event, Roll) else ()
        for roll in earlier if finding.kind == "extra-roll" else later or earlier:
            return total is not None and self._with_total(roll, total, faces)
        return False

    def _with_total(self, roll: Rolled, total: int, faces: tuple[int, ...]) -> bool | None:
        assert self._fight
        if len(faces) != roll.dice.number:
            faces = (total,) if roll.dice.number == 1 else ()
        instead = replace(roll, natural=total, faces=faces)
        return self._has_other_winners([instead if move is roll else move for move in self._fight.record.moves])

    def _without(self, left_out: Iterable[AnyMove]) -> bool | None:
        assert self._fight
        serials = {move.serial for move in left_out if not isinstance(move, Noted)}
        moves = [
            Noted(event=move.event, serial=move.serial) if move.serial in serials else move
            for move in self._fight.record.moves
        ]
        return bool(serials) and self._has_other_winners(moves)

    def _sheet_matters(self, fight: Fight, name: str) -> bool | None:
        """A sheet matters if its owner won with it, and would not have with the usual one."""
        setup, winners = fight.setup, fight.bout.winners or ()
        for fighter in (each for each in winners if each.name == name and each.seat < len(setup.entrants)):
            if fighter in fight.play.surprises or fight.rules.faults(fighter.entrant):
                entrants = list(setup.entrants)
                entrants[fighter.seat] = replace(fighter.entrant, sheet=fight.rules.usual_sheet(), condition=None)
                terms = replace(fight.record.terms, setup=replace(setup, entrants=entrants))
                return self._has_other_winners(fight.record.moves, replace(fight.record, terms=terms))
        return False

    def _has_other_winners(self, moves: Sequence[AnyMove], record: Record | None = None) -> bool | None:
        assert self._fight
        if self._moves_left <= 0:
            return None
        self._moves_left -= len(moves)
        try:
            return _winners(replayed(self._fight, moves, record)) != _winners(self._fight)
        except (Refusal, RulesetFault):
            return True


def replayed(fight: Fight, moves: Sequence[AnyMove], record: Record | None = None) -> Fight:
    """Plays these moves under a fight's rules. They are copied, since a ruleset may write on a move."""
    record = replace(record or fight.record, moves=[replace(move) for move in moves])
    return Fight(record, Ruleset(rules=fight.rules, words=fight.words, language=fight.language))


def _winners(fight: Fight) -> set[str]:
    return {fighter.character for fighter in fight.bout.winners or ()}


def _typed_total(event: Event) -> int | None:
    """Reads the number that a typed roll claims. In every game it is the last one that is no range."""
    numbers = re.findall(r"[0-9]{1,9}", _RANGE.sub("", event.text)) if isinstance(event, Chat) else []
    return int(numbers[-1]) if numbers else None
