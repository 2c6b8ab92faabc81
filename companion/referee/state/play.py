"""A play is a fight's moves put through its ruleset, from the start. It keeps no record, and can be thrown away."""

from copy import copy, deepcopy
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.referee.features import HasRests, HostCalled, ReadsChat, RollBoard
from companion.referee.fighter import Fighter
from companion.referee.moves import ConsoleEvent, Declared, Modifier, Move, Rolled, Said, Setup
from companion.referee.outcome import Outcome
from companion.referee.phrases import Phrase, listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.referee.state import hosts_moves, prefaces
from companion.referee.state.record import (
    Answered,
    Called,
    Ended,
    Joined,
    OptionsSet,
    SheetStated,
    Skipped,
    TimeUp,
    Unpaused,
)
from companion.referee.wait import Ask, Owed, Wait, ask_for_sheet
from parsers.events import Roll

_NOTHING = Wait()
_IS_VERIFIABLE = attrgetter("verifiable")


class Ruled(Struct, gc=False, eq=False):
    """This move led to a ruling."""

    move: Move
    outcome: Outcome
    round: int
    wait: Wait  # This is what the fight waited for next.

    @property
    def verifiable(self) -> bool:
        return all(map(_IS_VERIFIABLE, self.outcome.rolls))


class Play:
    def __init__(self, rules: Rules, setup: Setup, is_announced: bool = True) -> None:
        self.bout = rules(setup)
        self.hp_at_start = [fighter.hp for fighter in self.bout.fighters]
        unusual = self._unusual()
        self._surprising_seats = [each.seat for each in unusual if each.lost or not each.npc]
        self.starts_on = prefaces.starts_on(self.surprises)
        # In a duel that no real host began, the opening line may never be pasted, so the first ruling says it too.
        self._warns = not is_announced and len(setup.entrants) == 2
        self._preface = prefaces.Preface()
        self._warn(unusual)
        self.wait = _NOTHING
        self.moves: list[Move] = []  # These are the ones that fitted, in the order played.
        # These say for which seat someone has rolled or spoken, who that was, and whether it was at the console.
        self.authors: set[tuple[int | None, str, bool]] = set()
        self.rulings: list[Ruled] = []
        self._latest_serial = self._ruled_by = 0  # These are the newest move played, now and as of the latest ruling.
        self.told: list[Outcome] = []  # These are the outcomes that said anything, be it a ruling or a note.
        self.exchanges = 0  # This counts the rulings before each of which two fighters have rolled.
        self._rolled_since_exchange: set[int] = set()
        self.part_paid: dict[int, list[Rolled]] = {}  # These dice came one to a line, and more are owed by that seat.
        self.missing_sheets: list[Ask] = []
        self._look_at_sheets()
        self._go_on()
        self.opening = self.bout.draft  # A ruleset may have something to say before the first move.

    @property
    def surprises(self) -> list[Fighter[Any]]:
        """Lists those who began with wounds, or with unusual HP."""
        return [self.bout.fighters[seat] for seat in self._surprising_seats]

    def copy(self) -> "Play | None":
        """Returns a play that goes on from here by itself, if the ruleset can make one now."""
        if (bout := self.bout.copy()) is None:
            return None
        other = copy(self)
        vars(other).update({name: copy(each) for name, each in vars(self).items() if type(each) in (list, set, dict)})
        other.bout, other._preface = bout, deepcopy(self._preface)
        other._look_at_sheets()
        other.wait = other._awaited()
        return other

    def _unusual(self) -> list[Fighter[Any]]:
        return [each for each in self.bout.fighters if prefaces.is_unusual(self.bout, each)]

    def _warn(self, unusual: list[Fighter[Any]]) -> None:
        self._preface.sentences = prefaces.starts_on(unusual) if self._warns else []

    def make(self, move: Move, owed: Owed | None = None, fresh: bool = False) -> Outcome:
        """Plays one move. If this raises, the play may be half changed."""
        bout = self.bout
        outcome, number, was_over = Outcome(), bout.round, bout.over
        bout.move, bout.fresh, bout.draft = move, fresh, outcome
        if move.serial > self._latest_serial:
            self._latest_serial = move.serial
        if self._give(move, owed):
            self._go_on()
            is_last_blow = bout.over and not was_over and type(move) is Rolled
            if bout.round != number or is_last_blow:  # The last round counts, though it is cut short.
                hosts_moves.count_down_statuses(bout)
            self._take_outcome(move, outcome, number)
        self.moves.append(move)
        seat = move.seat if type(move) is Rolled or type(move) is Said else None
        self.authors.add((seat, move.event.who, type(move.event) is ConsoleEvent))
        return outcome

    def _give(self, move: Move, owed: Owed | None) -> bool:
        """Carries out a move, and says whether the ruleset has had anything of it."""
        if type(move) is Rolled:
            is_whole = self._roll(move, owed)
            self._rolled_since_exchange.add(move.seat)
            return is_whole
        if type(move) is Unpaused:
            self._preface.sentences.append(Phrase("resumed"))
            return False
        self._other_move(move)
        return True

    def _take_outcome(self, move: Move, outcome: Outcome, number: int) -> None:
        """`number` is that of the round in which the move was made."""
        bout = self.bout
        if bout.hp_changes:
            outcome.hp_changes = bout.hp_changes.copy()
            bout.hp_changes.clear()
        if outcome.sentences or outcome.notes:
            self.told.append(outcome)
        if outcome.sentences:
            self._preface.tell_of_console_rolls(outcome, ends_round=bout.round != number)
            if self._preface.sentences and type(move) is not Ended:
                self._preface.put_before(outcome)
            self._ruled_by = self._latest_serial
            self.rulings.append(Ruled(move, outcome, bout.round if type(move) is Called else number, self.wait))
            if len(self._rolled_since_exchange) > 1:
                self.exchanges += 1
                self._rolled_since_exchange.clear()
        elif self.rulings and move.serial < self._ruled_by:  # It had been made by the time that the ruling was told.
            self.rulings[-1] = replace(self.rulings[-1], wait=self.wait)

    def _roll(self, roll: Rolled, owed: Owed | None) -> bool:
        """Hands a roll to the ruleset. It returns False for a die that still waits for the others of its roll."""
        if owed is None and isinstance(self.bout, RollBoard):
            self.bout.gather(roll)
            return True
        owed = owed or self._owed_for(roll)
        fighter = owed.fighter
        if self.part_paid or (owed.dice and owed.dice != roll.dice):
            whole = self._gather_dice(roll, owed)
            if whole is None:
                return False
            roll = whole
        if fighter.statuses and owed.takes_bonus:
            bonuses = [Modifier(each.amount, each.name) for each in fighter.statuses if each.from_host and each.amount]
            roll = replace(roll, modifiers=(*roll.modifiers, *bonuses))
        if type(line := roll.event) is Roll and line.or_whose:
            said = phrase("bot_named_nobody", name=line.who, other=line.or_whose, total=line.total)
            self._preface.sentences.append(said)
        if roll.by_console:
            self._preface.note_console_roll(fighter.name, roll.natural)
        if roll.otherwise and isinstance(self.bout, HostCalled):
            hosts_moves.rule_otherwise(self.bout, roll, self.fighter)
        else:
            owed.pay(roll)
        return True

    def _gather_dice(self, roll: Rolled, owed: Owed) -> Rolled | None:
        paid = [
            die
            for die in self.part_paid.pop(roll.seat, ())
            if die.dice.sides == roll.dice.sides and die.why in (roll.why, None)
        ]
        if owed.dice is None or owed.dice == roll.dice:
            return roll
        paid.append(roll)
        if len(paid) < owed.dice.number:
            self.part_paid[roll.seat] = paid
            return None
        return replace(
            roll,
            dice=owed.dice,
            natural=sum(die.natural for die in paid),
            faces=tuple(die.natural for die in paid),
            modifiers=tuple(modifier for die in paid for modifier in die.modifiers),
            verifiable=all(die.verifiable for die in paid),
            earlier=tuple(die.serial for die in paid[:-1]),
        )

    def _owed_for(self, roll: Rolled) -> Owed:
        fitting = [
            owed
            for owed in self.wait.rolls
            if owed.fighter.seat == roll.seat and roll.why in (owed.purpose, None) and can_pay(roll.dice, owed)
        ]
        if not fitting:
            raise Refusal("not_owed")
        # The matcher gave it to a roll that was prompted for, if there was one.
        return min(fitting, key=lambda owed: ((owed.against and owed.against.seat) != roll.against, owed.optional))

    def _other_move(self, move: Move) -> None:
        bout = self.bout
        if bout.over and isinstance(move, Called | Joined | Skipped | TimeUp):
            raise Refusal("over")
        if self.missing_sheets and not bout.over and isinstance(move, Declared | Called):
            raise Refusal("sheets_first")
        match move:
            case Declared():
                for seat in move.declaration.targets:
                    self.fighter(seat)
                bout.declare(self.fighter(move.seat), move.declaration)
                return
            case Said() if isinstance(bout, ReadsChat):
                bout.hear(self.fighter(move.seat), move.text)
            case Called() if isinstance(bout, HasRests) and move.call.name in bout.RESTS:
                bout.on_rest(move.call.name)
            case Called() if isinstance(bout, HostCalled):
                if move.call.npc is not None:
                    self.fighter(move.call.npc)
                bout.on_call(move.call)
            case Answered() if move.backdated:
                bout.early_answers.append(move.allowed)
            case Answered() if self.wait.question:
                self.wait.question.answer(move.allowed, move.text)
            case OptionsSet() if isinstance(bout, RollBoard):
                bout.set_options(move.options)
            case Joined():
                friend = None if move.friend is None else self.fighter(move.friend)
                newcomer = bout.admit(move.entrant)
                if friend:
                    bout.say("joins", name=newcomer.marked_name, friend=friend.name)
            case SheetStated():
                for fighter in (self.fighter(move.seat), *self.fighter(move.seat).copies):
                    fighter.restate(move.sheet)
                if not self.rulings:
                    self._warn(self._unusual())
            case Skipped():
                self._skip([self.fighter(seat) for seat in move.seats])
            case TimeUp():
                bout.time_up()
                bout.deadline = None
            case _:
                hosts_moves.make(bout, move, self.fighter)
        self._look_at_sheets()

    def fighter(self, seat: int) -> Fighter[Any]:
        """Returns the fighter in a seat. An undo can take away the move by which they joined."""
        if not 0 <= seat < len(self.bout.fighters):
            raise Refusal("not_owed")
        fighter: Fighter[Any] = self.bout.fighters[seat]
        return fighter

    def _skip(self, fighters: list[Fighter[Any]]) -> None:
        if not fighters:
            raise Refusal("nobody_awaited")
        self.bout.say("skipped", names=listed(fighter.name for fighter in fighters))
        for fighter in fighters:
            fighter.left |= bool(self.missing_sheets)  # The fight could never go on with them in it.
            self.part_paid.pop(fighter.seat, None)
        self.bout.skip(fighters)

    def _go_on(self) -> None:
        bout = self.bout
        if bout.winners is None:
            if self.missing_sheets:
                bout.decide()
            else:
                bout.settle()
        self.wait = self._awaited()

    def _awaited(self) -> Wait:
        if self.bout.winners is not None:
            return _NOTHING
        return Wait(asks=self.missing_sheets) if self.missing_sheets else self.bout.wait()

    def _look_at_sheets(self) -> None:
        """Nothing is ruled while a figure is missing."""
        self.missing_sheets = [
            Ask(fighter, ask_for_sheet(keys))
            for fighter in self.bout.fighters
            if not fighter.left and (keys := self.bout.missing(fighter))
        ]


def can_pay(dice: tuple[int, int, int], owed: Owed) -> bool:
    """Says whether these dice are the owed roll, or one die of it."""
    due = owed.dice
    return due is None or due == dice or dice == (1, due.sides, due.lowest)
