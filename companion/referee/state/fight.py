"""A fight keeps its record and its play in step. Every correction is an addition to the record, and then a replay."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import islice, pairwise, takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.referee.declarations import Declaration
from companion.referee.features import HostCalled
from companion.referee.fighter import Fighter
from companion.referee.moves import AnyEvent, Backdate, Declared, Move, NeedsHost, Rolled
from companion.referee.names import key
from companion.referee.outcome import Outcome
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.referee.state.actions import ChangeCall, MakeCall
from companion.referee.state.play import Play, Ruled
from companion.referee.state.record import (
    AnyMove,
    Called,
    Corrected,
    Ended,
    Joined,
    Noted,
    Rearranged,
    Record,
    Seated,
    Skipped,
    Unclear,
    Undone,
    not_struck,
    to_play,
)
from companion.referee.state.replays import Misfit, Replayer, may_have_changed
from companion.referee.state.terms import Ruleset
from companion.referee.wait import Owed, Wait
from parsers.events import Roll

CALL_OFFERED_FOR = 180  # Once a fight has gone on for so many seconds, its host has let the offer pass.
_LASTING = Undone | Noted | Seated  # An undo leaves these moves as they are.


class RulesetFault(Exception):
    """A ruleset raised an error that it should not have. Its fight is as it was before the move."""

    def __init__(self, fight: "Fight") -> None:
        super().__init__(f"the rules called {fight.rules.NAME} failed")
        self.fight = fight


class Change(Struct, gc=False):
    """This is what a move or a correction did to a fight."""

    outcome: Outcome  # This is the outcome of the move itself.
    rulings: Sequence[Ruled] = ()  # These are new, or differ from what they were.
    replayed: bool = False  # The fight's past has changed.
    gone: Sequence[Ruled] = ()  # These rulings no longer stand as they were.
    dropped: Sequence[Rolled] = ()  # These later rolls no longer count, because of the correction.
    changed: Sequence[Fighter[Any]] = ()  # The correction has changed the HP of these fighters.


class OfferedCall(Struct, frozen=True):
    """A host's words may have been this call."""

    call: MakeCall
    described: str
    unread: tuple[int, ...]  # These numbers in it were not understood.
    at: float
    change: ChangeCall | None = None  # The words were more likely this change to the last call.
    likely: bool = True  # Otherwise they were more likely talk, and are offered only once the players answer them.
    sure: bool = False  # They were surely a call, and it waits for the fight's next foes.

    def is_open_at(self, at: float) -> bool:
        return at - self.at < CALL_OFFERED_FOR


class Emote(Struct):
    """A player has written this since the last call, and has yet to roll."""

    emote: str = ""
    hint: Declaration | None = None


class Fight:
    play: Play

    def __init__(self, record: Record, ruleset: Ruleset) -> None:
        """Raises a `Refusal` if the rules do not allow the fight."""
        self.record = record
        self.id = record.id
        self.rules, self.words, self.language = ruleset.rules, ruleset.words, ruleset.language
        self.situation, self.arrangement = record.situation, record.arrangement()
        self.number = 0  # The table numbers its fights in the order in which it takes them.
        self.revision = 0  # This goes up with each change, so that a view of the fight can be kept until then.
        self.offered_call: OfferedCall | None = None  # It is only a guess, so it is not in the record.
        self.emotes: dict[int, Emote] = {}  # These are by seat.
        self._read_seating()
        self._play_afresh()
        counted = (move for move in reversed(record.moves) if not isinstance(move, Noted))
        self.last_event: AnyEvent = next((move.event for move in counted), record.opening)

    @property
    def bout(self) -> Bout[Any]:
        return self.play.bout

    @property
    def wait(self) -> Wait:
        return self.play.wait

    @property
    def running(self) -> bool:
        return self.play.bout.winners is None and not self.situation.paused

    @property
    def has_roll(self) -> bool:
        return any(type(move) is Rolled for move in self.play.moves)

    @property
    def has_real_host(self) -> bool:
        return bool(self.record.terms.hosts) or self.arrangement.by_real_host

    @property
    def is_called_off(self) -> bool:
        """Says whether another fight took this one's place before it had a ruling."""
        last = self.play.moves[-1] if self.play.moves else None
        return isinstance(last, Ended) and last.how == "called off"

    @property
    def ruled_at(self) -> tuple[float, int]:
        """Gives the time and the line of the latest ruling or correction."""
        changes = (move for move in reversed(self.record.moves) if move.strikes or move.before)
        events = [move.event for move in [*islice(changes, 1), *(ruled.move for ruled in self.play.rulings[-1:])]]
        return max(((event.at, event.line) for event in events), default=(0, 0))

    @property
    def sides(self) -> list[list[str]]:
        """Lists the names on each side. An army has its one name."""
        sides: dict[int, dict[str, None]] = {}
        for fighter in self.bout.fighters:
            sides.setdefault(fighter.side, {})[fighter.entrant.name] = None
        return [list(sides[side]) for side in sorted(sides)]

    def fighters_of(self, person: str) -> list[Fighter[Any]]:
        """Lists the fighters whom this person plays."""
        return [fighter for fighter in self.bout.fighters if person in self.players.get(fighter.character, ())]

    def counts_for(self, fighter: Fighter[Any]) -> bool:
        """Says whether the fight may change what is saved about a fighter: their wounds, EXP, wins and losses.

        That takes a real host's act, or else their own player's roll against someone else.
        """
        if not self.situation.confirmed or self.is_called_off:
            return False
        if self.arrangement.by_real_host:
            return True
        hosts = self.record.terms.hosts
        if any(at_console or (hosts and key(who) in hosts) for _, who, at_console in self.play.authors):
            return True
        fighters, own = self.bout.fighters, self.own_players(fighter)
        if not (own or fighter.npc):
            return False
        if any(self.own_players(each) - own for each in fighters if each.side != fighter.side):
            return True
        is_against_host = isinstance(self.bout, HostCalled) or any(each.npc for each in fighters)
        return is_against_host and self.arrangement.host not in ("", *own)

    def own_players(self, fighter: Fighter[Any]) -> set[str]:
        """Returns those of a fighter's players who have rolled or spoken for them. A host who stands in is none."""
        players = self.players.get(fighter.character, [])
        seats = [each.seat for each in (fighter, *fighter.copies)]
        moved = {key(who) for seat, who, _ in self.play.authors if seat in seats}
        return {each for each in players if each in moved and (each != self.arrangement.host or each == players[0])}

    def unclear(self, seat: int) -> Unclear | None:
        """Returns the question that is open on a fighter's declaration, if there is one."""
        return next((each for each in self.situation.unclear if each.seat == seat), None)

    def has_rolled(self, person: str) -> bool:
        return any(type(move) is Rolled and key(move.event.who) == person for move in self.record.moves)

    def unruled_rolls(self) -> list[AnyMove]:
        """Lists the moves of the rolls that have been made since the latest ruling, whether or not they count."""
        since = self.record.moves[self.play.rulings[-1].move.serial if self.play.rulings else 0 :]
        return [move for move in not_struck(since) if isinstance(move.event, Roll)]

    def make(self, move: AnyMove, owed: Owed | None = None) -> Change:
        """Makes a move. If it raises a `Refusal`, `NeedsHost` or `RulesetFault`, the fight is as it was."""
        play = self.play
        move.serial = len(self.record.moves) + 1
        try:
            outcome = play.make(move, owed, fresh=True)
        except Backdate as backdate:
            slips = play.bout.draft.slips
            if may_have_changed(play):
                self.play, _ = self._replay(play.moves)
            backdated = replace(move, before=backdate.before.serial, **backdate.changes)
            change = self.correct(*self.joins_needed_by(backdated), backdated)
            change.outcome.slips += slips
            return change
        except (Refusal, NeedsHost):
            if may_have_changed(play):
                self.play, _ = self._replay(play.moves)
            raise
        except Exception as error:
            self.play, _ = self._replay(play.moves)
            raise RulesetFault(self) from error
        self.record.moves.append(move)
        self.last_event = move.event
        if type(move) is Joined:
            self._read_seating()
        elif type(move) is Called:
            self.emotes = {}
        return Change(outcome, play.rulings[-1:] if outcome.sentences else ())

    def joins_needed_by(self, backdated: AnyMove) -> list[AnyMove]:
        """A declaration that goes before its roll may name someone who has joined since. They then join before it."""
        if not (isinstance(backdated, Declared) and backdated.declaration.targets):
            return []
        since = takewhile(lambda move: move.serial != backdated.before, reversed(self.play.moves))
        joins = [move for move in since if isinstance(move, Joined)][::-1]
        named = {self.bout.fighters[seat].character for seat in backdated.declaration.targets}
        while joins and key(joins[-1].entrant.name) not in named:
            joins.pop()
        return [replace(join, event=backdated.event, before=backdated.before, strikes=(join.serial,)) for join in joins]

    def note(self, event: AnyEvent, seat: int | None = None) -> int:
        """Puts a line that changed nothing on the record, unless it is there already. It returns its serial."""
        moves = self.record.moves
        if not (moves and moves[-1].event is event):
            moves.append(Noted(event=event, seat=seat, serial=len(moves) + 1))
        return len(moves)

    def correct(self, *moves: AnyMove) -> Change:
        """Adds moves that strike earlier ones or go before them, and replays. They stand, or are undone, as one."""
        if self.situation.sealed:
            raise Refusal("moved_on")
        for serial, move in enumerate(moves, len(self.record.moves) + 1):
            move.serial = serial
            if not isinstance(move, Undone):
                move.strikes = self._with_replaced(move.strikes)
        before = self.play
        after, misfits = self._replay(to_play([*self.record.moves, *moves]))
        for misfit, refusal in misfits:
            if any(misfit is move for move in moves):
                raise refusal
        # What no longer fits is struck too, so that it cannot come back by itself after some later correction.
        moves[-1].strikes += self._with_replaced(move.serial for move, _ in misfits)
        self.record.moves += moves
        self.play, self.last_event = after, moves[-1].event
        self._read_seating()
        self.situation.unclear = [each for each in self.situation.unclear if each.seat < len(after.bout.fighters)]
        shared = set(before.rulings).intersection(after.rulings)  # These came before the replay's start.
        old, new = before.rulings[len(shared) :], after.rulings[len(shared) :]
        rulings, gone = _differing(new, old), _differing(old, new)
        self.situation.ruled_again |= {ruled.move.serial: moves[-1].serial for ruled in rulings}
        dropped = [move for move, _ in misfits if isinstance(move, Rolled)]
        # A backdated claim is checked in the ruling that it amends.
        slips = [slip for ruled in new for slip in ruled.outcome.slips if slip.serial >= moves[0].serial]
        pairs = zip(before.bout.fighters, after.bout.fighters, strict=False)
        changed = [now for was, now in pairs if was.health != now.health]
        return Change(Outcome(slips=slips), rulings, replayed=True, gone=gone, dropped=dropped, changed=changed)

    def _with_replaced(self, serials: Iterable[int]) -> tuple[int, ...]:
        """Adds the moves that these had replaced, which would otherwise come back when these are struck."""
        struck = [each for serial in serials for each in (serial, *self.record.moves[serial - 1].strikes)]
        return tuple(dict.fromkeys(struck))

    def undo(self, event: AnyEvent) -> Change:
        """Takes back the last ruling or correction, the rolls that it rests on, and whatever came after it."""
        undoable = (ruled for ruled in reversed(self.play.rulings) if not ruled.outcome.aside)
        ruled = next((each for each in undoable if not _is_correction(each.move)), None)
        since = not_struck(self.record.moves[ruled.move.serial if ruled else 0 :])
        if correction := next(filter(_is_correction, reversed(since)), None):
            last: Move = correction
            taken_back = {move.serial for move in since if _is_correction(move) and move.event == last.event}
        elif ruled:
            last = ruled.move
            rolls = [serial for roll in ruled.outcome.rolls for serial in (roll.serial, *roll.earlier)]
            taken_back = set(self._with_replaced([last.serial, *rolls]))
        else:
            raise Refusal("nothing_to_undo")
        later = [move for move in since if move.serial > last.serial and not isinstance(move, _LASTING)]
        change = self.correct(Undone(event=event, strikes=(*sorted(taken_back), *(move.serial for move in later))))
        change.dropped = [*(move for move in later if isinstance(move, Rolled)), *change.dropped]
        return change

    def calls(self) -> list[Called]:
        return [move for move in self.play.moves if type(move) is Called]

    def skipped(self, seat: int) -> tuple[Skipped, Owed] | None:
        """If the host has gone on without a fighter since the last call, returns that move and the roll then owed."""
        rulings = reversed(self.play.rulings) if isinstance(self.bout, HostCalled) else ()
        for ruled, before in pairwise(rulings):
            if type(move := ruled.move) is Called:
                break
            if type(move) is Skipped and seat in move.seats:
                return next(((move, owed) for owed in before.wait.rolls if owed.fighter.seat == seat), None)
        return None

    def first_made(self, move: Move) -> Move:
        """Returns the move whose place this one has, which is itself unless it is a correction."""
        while move.before:
            move = self.record.moves[move.before - 1]
        return move

    def last_roll(self, fighter: Fighter[Any]) -> Rolled:
        for move in reversed(self.play.moves):
            if isinstance(move, Rolled) and move.seat == fighter.seat:
                return move
        raise Refusal("no_roll", name=fighter.name)

    def lines_of(self, roll: Rolled) -> list[Rolled]:
        """Returns the moves that make up a roll. There are several where its dice came one to a line."""
        waiting = self.play.part_paid.get(roll.seat, [])
        if roll in waiting:
            return list(waiting)
        wholes = (whole for ruled in reversed(self.play.rulings) for whole in ruled.outcome.rolls)
        serials = next(((w.serial, *w.earlier) for w in wholes if roll.serial in (w.serial, *w.earlier)), ())
        return [move for move in self.play.moves if isinstance(move, Rolled) and move.serial in serials] or [roll]

    def copies_of(self, roll: Rolled) -> list[Rolled]:
        """Returns each move that a roll has made. There are several where it stands against everyone."""
        known_by = roll.fingerprint, roll.seat, roll.natural
        rolls = (move for move in self.play.moves if isinstance(move, Rolled))
        return [move for move in rolls if (move.fingerprint, move.seat, move.natural) == known_by]

    def seat(self, move: Seated) -> None:
        """Puts on the record who is in a seat, and plays the fight again if that is another entrant."""
        move.serial = len(self.record.moves) + 1
        self.record.moves.append(move)
        self._read_seating()
        if move.entrant:
            self._play_afresh()

    def rearrange(self, event: AnyEvent, **changes: object) -> None:
        """Puts on the record that these parts of the fight's arrangement have changed."""
        if (changed := replace(self.arrangement, **changes)) != self.arrangement:
            self.arrangement = changed
            self.record.moves.append(Rearranged(event=event, arrangement=changed, serial=len(self.record.moves) + 1))

    def copy(self) -> "Fight":
        """Returns a fight in which moves can be tried, without any change to this one."""
        record = self.record
        situation = deepcopy(record.situation)
        record = replace(record, situation=situation, moves=record.moves.copy(), findings=record.findings.copy())
        return Fight(record, Ruleset(rules=self.rules, words=self.words, language=self.language))

    def go_on_as(self, copy: "Fight") -> None:
        """Takes over the moves that were tried in a copy."""
        self.record, self.situation = copy.record, copy.situation
        self.play, self.last_event = copy.play, copy.last_event

    def _read_seating(self) -> None:
        self.setup, self.players = self.record.seating()
        self.people = {person for some in self.players.values() for person in some}

    def _play_afresh(self) -> None:
        self._replayer = Replayer(self.rules, self.setup, is_announced=self.arrangement.by_real_host)
        self.play, _ = self._replay(to_play(self.record.moves))

    def _replay(self, moves: list[Move]) -> tuple[Play, Sequence[Misfit]]:
        try:
            return self._replayer.replay(moves)
        except Refusal:
            raise
        except Exception as error:
            raise RulesetFault(self) from error


def _is_correction(move: Move) -> bool:
    return isinstance(move, Corrected) or (bool(move.before or move.strikes) and not isinstance(move, Undone))


def _differing(rulings: list[Ruled], others: list[Ruled]) -> list[Ruled]:
    said = {ruled.move.serial: ruled.outcome.sentences for ruled in others}
    return [ruled for ruled in rulings if said.get(ruled.move.serial) != ruled.outcome.sentences]
