"""One fight: its accepted moves, and the replay that every correction comes down to."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.referee import lines
from companion.referee.board import Board
from companion.referee.checkpoint import BEHIND, LONG, Checkpoint
from companion.referee.fighter import Fighter
from companion.referee.moves import Backdate, Dice, Move, NeedsHost, Setup
from companion.referee.notices import Ruling
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout, Draft
from companion.referee.wait import Ask, Owed, Wait
from parsers.events import Event


class Request(NamedTuple):
    """Something that waits for `!allow`."""

    who: str
    side: int  # without a host, anyone on another side may answer
    grant: Callable[[Event, str], None]
    lapses: bool = False  # it is about the latest ruling, and goes with the next one
    sides_may_answer: bool = False  # even where there is a host
    wish: str = ""  # as it was typed


class _Before(Struct, gc=False):
    """The moves as they were before a ruling. The list is shared: it is only ever appended to."""

    moves: list[Move]
    length: int
    rolls: list[Move]


class Fight:
    def __init__(self, number: int, rules: type[Bout[Any]], setup: Setup, line: int) -> None:
        self.number = number
        self.tag = ""  # unlike its number, the same wherever the reading began
        self.rules = rules
        self.setup = setup
        self.line = self.last_line = self.ruled_line = line
        self.last_at = setup.at
        self.host: str | None = None
        self.called_by_host = False  # by one of the roster's, whom fighters cannot overrule
        self.guessed = False  # it started by itself
        self.opening: Dice | None = None  # the roll that it started with, if so
        self.witnessed = self.told_unwitnessed = False
        self.sealed = False  # a fighter has moved on, so it cannot reopen
        self.requests: dict[str, Request] = {}
        self.part_paid: dict[int, list[Move]] = {}  # dice rolled one to a line, by seat
        self.moves: list[Move] = []
        self.draft = Draft()  # of the newest move
        self._serial = 0
        self._undo: list[_Before] = []
        self._undone: set[int] = set()
        self._known: dict[object, Ruling] = {}
        self._checkpoint: Checkpoint[Any] | None = None
        self._begin()

    @property
    def title(self) -> str:
        sides: dict[int, dict[str, None]] = {}
        for fighter in self.bout.fighters:
            sides.setdefault(fighter.side, {})[fighter.entrant.name] = None
        return " vs ".join([", ".join(sides[side]) for side in sorted(sides)]) or self.rules.NAME

    @property
    def lacks_sheets(self) -> bool:
        return bool(self._lacking)

    @property
    def has_roll(self) -> bool:
        return bool(self.part_paid) or any(move.verb == "roll" for move in self.moves)

    def play(self, move: Move, owed: Owed | None = None) -> list[Ruling]:
        """Returns the rulings that are new. Raises a `Refusal` or `NeedsHost` having changed nothing."""
        self._serial = move.serial = self._serial + 1
        moves, length = self.moves, len(self.moves)
        try:
            ruling = self._apply(move, owed, fresh=True)
        except Backdate as backdate:
            self.draft = self.bout.draft
            place = self.moves.index(backdate.before)
            early = replace(move, **backdate.changes, backdated=True)
            return self.amend([*self.moves[:place], early, *self.moves[place:]], move)
        except Refusal:
            if self.bout.draft.sentences:  # refused halfway, as by the second figure of a `!set`
                self._replay(self.moves)
            raise
        self.draft = self.bout.draft
        self.last_line, self.last_at = move.line, move.at
        if not ruling:
            return []
        if not self.draft.aside:
            self._ruled(_Before(moves, length, self.draft.rolls), move)
        return [ruling]

    def amend(self, moves: list[Move], cause: Move) -> list[Ruling]:
        """Replay with other moves. Returns the rulings that differ."""
        if cause.granted:
            self._serial = cause.serial = self._serial + 1
        before = _Before(self.moves, len(self.moves), [])
        changed = self._rewrite(moves, cause)
        self._ruled(before, cause)
        return changed

    def undo(self, cause: Move) -> None:
        """Take back the last ruling, the rolls that it rests on, and whatever came after it."""
        if not self._undo:
            raise Refusal("nothing_to_undo")
        before = self._undo[-1]
        undone = self._undone | {roll.serial for roll in before.rolls}
        self._rewrite([move for move in before.moves[: before.length] if move.serial not in undone], cause)
        self._undo.pop()
        self._undone = undone

    def retrace(self) -> Iterator[tuple[Ruling, int, Bout[Any]]]:
        """Each ruling, with its round and the fight as it then stood. The rolls behind it are in the draft."""
        twin, rulings = Fight(self.number, self.rules, self.setup, self.line), iter(self.rulings)
        for move in self.moves:
            number = twin.bout.round
            if twin._apply(move, None, fresh=False) and (ruling := next(rulings, None)):
                yield ruling, twin.bout.round if move.verb in self.rules.CALLS else number, twin.bout

    def last_roll(self, fighter: Fighter[Any]) -> Move:
        for move in reversed(self.moves):
            if move.verb == "roll" and move.seat == fighter.seat:
                return move
        raise Refusal("no_roll", name=fighter.name)

    def rename(self, seat: int, name: str, sheet: Any) -> None:
        entrant = self.setup.entrants[seat]
        entrant.name = name
        self.resheet(seat, sheet or entrant.sheet)
        self._replay(self.moves)

    def resheet(self, seat: int, sheet: Any) -> None:
        """From the start, as of the next replay."""
        self.setup.entrants[seat].sheet, self._checkpoint = sheet, None

    def _ruled(self, before: _Before, cause: Move) -> None:
        self._undo.append(before)
        self.ruled_line = cause.line
        if self.requests:
            self.requests = {who: request for who, request in self.requests.items() if not request.lapses}

    def _rewrite(self, moves: list[Move], cause: Move) -> list[Ruling]:
        if self.sealed:
            raise Refusal("moved_on")
        standing = set(map(id, self.rulings))
        self.part_paid.clear()
        self.last_line, self.last_at = cause.line, cause.at
        self._replay(moves)
        return [ruling for ruling in self.rulings if id(ruling) not in standing]

    def _begin(self) -> None:
        self.bout = self.rules(self.setup)
        self.wait: Wait
        self._lacking: list[Ask] = []
        self._look_at_sheets()
        self._go_on()
        self.moves = []
        self.rulings: list[Ruling] = []
        self.summary: Callable[[], list[str]] | None = None  # of the latest ruling
        self.second_round_begun = False

    def _replay(self, moves: list[Move]) -> None:
        if (saved := self._checkpoint) and saved.leads_to(moves):
            self.bout, self.wait, self._lacking, self.summary = saved.state()
            self.moves, self.rulings = list(saved.moves), list(saved.rulings)
        else:
            self._begin()
        start = len(self.moves)
        for place, move in enumerate(moves[start:], start):
            if place == len(moves) - BEHIND >= max(LONG, start + BEHIND):
                state = self.bout, self.wait, self._lacking, self.summary
                self._checkpoint = Checkpoint(state, self.setup, self.moves, self.rulings)
            with suppress(Refusal, NeedsHost):  # a move that no longer fits is dropped
                self._apply(move, None, fresh=False)

    def _apply(self, move: Move, owed: Owed | None, fresh: bool) -> Ruling | None:
        bout = self.bout
        bout.move, bout.fresh, bout.draft = move, fresh, Draft()
        if move.verb == "roll":
            self.second_round_begun = bout.round > 1
            if owed:
                owed.pay(move)
            elif isinstance(bout, Board):
                bout.gather(move)
            else:
                self._owed_for(move).pay(move)
        else:
            self._command(move)
        self._go_on()
        self.moves.append(move)
        return self._ruling(move, fresh) if bout.draft.sentences else None

    def _go_on(self) -> None:
        bout = self.bout
        if bout.winners is None:
            bout.decide() if self._lacking else bout.settle()
        self.wait = Wait() if bout.winners is not None else Wait(asks=self._lacking) if self._lacking else bout.wait()

    def _look_at_sheets(self) -> None:
        """Nothing is ruled while a figure is missing."""
        bout = self.bout
        lacks = {fighter: keys for fighter in bout.fighters if not fighter.left and (keys := bout.missing(fighter))}
        self._lacking = [
            Ask(fighter, bout.word("ask_sheet", keys=" ".join(f"{key}=?" for key in keys)))
            for fighter, keys in lacks.items()
        ]

    def _ruling(self, move: Move, fresh: bool) -> Ruling:
        draft = self.bout.draft
        sentences, self.summary = tuple(draft.sentences), draft.summary
        # A ruling that a replay leaves as it was stays the same ruling, with its own line.
        ruling = self._known.get(identity := (move.serial, sentences))
        if ruling is None:
            verifiable = False not in [roll.verifiable for roll in draft.rolls]
            ruling = Ruling(move.line if fresh else self.last_line, sentences, draft.damage, verifiable)
            ruling.parts = () if fresh else lines.fit(sentences, self.setup.game)
            self._known[identity] = ruling
        self.rulings.append(ruling)
        return ruling

    def _owed_for(self, roll: Move) -> Owed:
        fitting = [
            owed
            for owed in self.wait.rolls
            if owed.fighter.seat == roll.seat and owed.why == roll.why and owed.dice in (roll.dice, None)
        ]
        if not fitting:
            raise Refusal("not_owed")
        return next((owed for owed in fitting if owed.against and owed.against.seat == roll.against), fitting[0])

    def _command(self, move: Move) -> None:
        bout = self.bout
        if bout.over and move.verb in ("skip", "join", "enter", "leave", "end", "idle", "time", *bout.CALLS):
            raise Refusal("over")
        if move.verb in bout.VERBS and move.seat < len(bout.fighters):
            if self._lacking and not bout.over:
                raise Refusal("sheets_first")
            getattr(bout, f"on_{move.verb}")(bout.fighters[move.seat], move.args)
            return None
        match move.verb:
            case verb if verb in bout.CALLS:
                if self._lacking:
                    raise Refusal("sheets_first")
                bout.on_call(verb, move.args)
            case "restate" if isinstance(bout, Board):
                bout.restate(move.args)
            case "enter":
                bout.admit(move.extra)
            case "skip":
                skipped = [other for other in bout.fighters if other.seat in move.extra]
                if not skipped:
                    raise Refusal("owes_nothing", name="anyone")
                bout.say("skipped", names=", ".join(other.name for other in skipped))
                for unready in skipped if self._lacking else ():
                    unready.left = True
                bout.skip(skipped)
            case "end":
                bout.finish(None, "ended")
            case "idle":
                bout.winners = []
            case "resume":
                bout.winners = None
                bout.say("resumed")
            case "time":
                bout.time_up()
                bout.deadline = None
            case _ if move.seat < len(bout.fighters):
                return self._fighters_command(bout.fighters[move.seat], move)
            case _:
                raise Refusal("not_owed")
        return self._look_at_sheets()

    def _fighters_command(self, fighter: Fighter[Any], move: Move) -> None:
        bout = self.bout
        match move.verb:
            case "say":
                bout.hear(fighter, move.args)
                return
            case "sheet":
                for each in (fighter, *fighter.copies):
                    each.restate(move.extra)
            case "set":
                bout.set_figures(fighter, move.extra)
            case "join":
                bout.say("joins", name=bout.admit(move.extra).name, friend=fighter.name)
            case "leave":
                fighter.left = True
                bout.say("leaves", name=fighter.name)
                bout.skip([fighter])
        self._look_at_sheets()
