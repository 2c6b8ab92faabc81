"""Roll boards: the rolls that no fight has taken, grouped by range and by lulls."""

from typing import Any, cast

from companion.referee import figures, matcher
from companion.referee.board import Board
from companion.referee.commands import Order
from companion.referee.fight import Fight
from companion.referee.figures import Figures
from companion.referee.moves import Dice, Move
from companion.referee.refusal import Refusal
from companion.referee.voice import Voice
from parsers.events import Event, Roll

OPEN_RANGES = 50
SAID_AHEAD = 300  # seconds for which `!board` waits for the first roll


class Gallery:
    """With a board's ruleset selected, boards are ruled on. With any other, they are only shown."""

    def __init__(self, voice: Voice) -> None:
        self._voice, self._table = voice, voice.table
        selected = self._table.selected
        self.rules_on = bool(selected and issubclass(selected, Board))
        known = [
            rules for rules in [selected, *self._table.terms.rulesets.values()] if rules and issubclass(rules, Board)
        ]
        self._rules: type[Board[Any]] = known[0]
        self._latest: dict[str, Fight] = {}  # by range
        self._next: tuple[Figures, float] | None = None

    def hear(self, roll: Roll) -> None:
        if not matcher.is_possible(roll):
            return None
        table, dice = self._table, Dice(roll.count, roll.high)
        span = f"{roll.low}-{roll.high}" if roll.count == 1 else str(dice)
        board = self._latest.pop(span, None)
        if not (board and _is_open(board, roll)):
            options, said_at = self._next or (self._rules.usual_options(), roll.at)
            board = table.prepare(
                roll, self._rules, [], options if roll.at - said_at < SAID_AHEAD else self._rules.usual_options()
            )
            board.number, self._next = 0, None
        self._latest[span] = board
        if len(self._latest) > OPEN_RANGES:
            del self._latest[next(iter(self._latest))]
        move = Move(roll.line, roll.at, roll.who, "roll", 0, span, roll.total, dice, verifiable=roll.verifiable)
        if board.number and self.rules_on:
            return self._voice.play(board, move)
        self._voice.play_quietly(board, move)
        if not board.number and len(board.bout.fighters) > 1:  # one person rolling alone is no board
            table.put_up(board, on_record=self.rules_on)
            if self.rules_on:
                self._voice.announce(board, board.rulings, by_round=True)
        return None

    def say_how(self, event: Event, args: str) -> None:
        """`!board lowest`. Only a host's word changes a board that has begun."""
        table, voice = self._table, self._voice
        if not table.may_host(event):
            raise Refusal("hosts_only")
        options = figures.read(self._rules.OPTIONS, self._rules.OPTIONS.from_text(args))
        chosen = table.find(event.scope) if isinstance(event, Order) else None
        begun = [board for board in self._latest.values() if board.number and _is_open(board, event)]
        boards = [chosen] if chosen and isinstance(chosen.bout, Board) else begun * table.is_host(event)
        for board in boards:
            voice.play(board, Move(event.line, event.at, event.who, "restate", args=args))
            voice.override(board, event, f"board {args}.")
        if not boards:
            self._next = options, event.at
            voice.tell(event, voice.word(None, "next_board", how=args or "highest"))


def _is_open(board: Fight, event: Event) -> bool:
    return cast(Board[Any], board.bout).is_open(event.who, abs(event.at - board.last_at))
