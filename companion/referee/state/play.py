"""A play is a fight's moves put through its ruleset, from the start. It keeps no record, and can be thrown away."""

from copy import copy
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.referee.features import HasRests, HostCalled, ReadsChat, RollBoard
from companion.referee.fighter import Fighter
from companion.referee.moves import ConsoleEvent, Declared, Entrant, Modifier, Move, Rolled, Said, Setup
from companion.referee.outcome import Outcome
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout, Rules
from companion.referee.state import hosts_moves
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


class Ruled(Struct, gc=False, eq=False):
    """This move led to a ruling."""

    move: Move
    outcome: Outcome
    round: int
    wait: Wait  # This is what the fight waited for next.

    @property
    def verifiable(self) -> bool:
        return all(roll.verifiable for roll in self.outcome.rolls)


class Play:
    def __init__(self, rules: Rules, setup: Setup, is_announced: bool = True) -> None:
        self.bout = rules(setup)
        self.hp_at_start = [fighter.hp for fighter in self.bout.fighters]
        self._surprising_seats = [each.seat for each in self.bout.fighters if _is_surprising(self.bout, each)]
        self.starts_on = _starts_on(self.surprises)
        # In a duel that no real host began, the opening line may never be pasted, so the first ruling says it too.
        self._warns = not is_announced and len(setup.entrants) == 2
        self._preface = self._warning()  # The next ruling begins with these sentences.
        self._console_rolls: list[Text] = []  # The next ruling says that the console made these.
        self._rolled_for: dict[str, None] = {}  # The round's summary says that the console rolled for these fighters.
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
        other.bout = bout
        other._look_at_sheets()
        other.wait = other._awaited()
        return other

    def _warning(self) -> list[Text]:
        fighters = self.bout.fighters if self._warns else []
        return _starts_on([each for each in fighters if each.lost or _has_unusual_hp(self.bout, each)])

    def make(self, move: Move, owed: Owed | None = None, fresh: bool = False) -> Outcome:
        """Plays one move. If this raises, the play may be half changed."""
        bout = self.bout
        outcome, number, was_over = Outcome(), bout.round, bout.over
        bout.move, bout.fresh, bout.draft = move, fresh, outcome
        if move.serial > self._latest_serial:
            self._latest_serial = move.serial
        if type(move) is Rolled:
            is_whole = self._roll(move, owed)
            self._rolled_since_exchange.add(move.seat)
            if not is_whole:
                self._keep(move)
                return outcome
        elif isinstance(move, Unpaused):
            self._preface.append(Phrase("resumed"))
            self._keep(move)
            return outcome
        else:
            self._other_move(move)
        self._go_on()
        is_last_blow = bout.over and not was_over and type(move) is Rolled
        if bout.round != number or is_last_blow:  # The last round counts, though it is cut short.
            hosts_moves.count_down_statuses(bout)
        if bout.hp_changes:
            outcome.hp_changes = bout.hp_changes.copy()
            bout.hp_changes.clear()
        self._keep(move)
        if outcome.sentences or outcome.notes:
            self.told.append(outcome)
        if outcome.sentences:
            if self._rolled_for:
                self._mark_console_rolls(outcome, ends_round=bout.round != number)
            if self._preface and not isinstance(move, Ended):
                outcome.sentences[:0] = self._preface
                outcome.paste = outcome.paste and [*self._preface, *outcome.paste]
                self._preface = []
            self._ruled_by = self._latest_serial
            self.rulings.append(Ruled(move, outcome, bout.round if type(move) is Called else number, self.wait))
            if len(self._rolled_since_exchange) > 1:
                self.exchanges += 1
                self._rolled_since_exchange.clear()
        elif self.rulings and move.serial < self._ruled_by:  # It had been made by the time that the ruling was told.
            self.rulings[-1] = replace(self.rulings[-1], wait=self.wait)
        return outcome

    def _keep(self, move: Move) -> None:
        self.moves.append(move)
        seat = move.seat if type(move) is Rolled or type(move) is Said else None
        self.authors.add((seat, move.event.who, type(move.event) is ConsoleEvent))

    def _mark_console_rolls(self, outcome: Outcome, ends_round: bool) -> None:
        """The players see only what is pasted, so a round's summary says so too."""
        outcome.sentences[:0], self._console_rolls = self._console_rolls, []
        if outcome.paste:
            outcome.paste = [phrase("console_rolled_for", names=listed(self._rolled_for)), *outcome.paste]
        if outcome.paste or ends_round:
            self._rolled_for = {}

    def _roll(self, roll: Rolled, owed: Owed | None) -> bool:
        """Hands a roll to the ruleset. It returns False for a die that still waits for the others of its roll."""
        if isinstance(self.bout, RollBoard):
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
            self._preface.append(phrase("bot_named_nobody", name=line.who, other=line.or_whose, total=line.total))
        if roll.by_console:
            self._console_rolls.append(phrase("console_rolled", name=fighter.name, total=roll.natural))
            self._rolled_for[fighter.name] = None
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
                    self._preface = self._warning()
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


def _starts_on(fighters: list[Fighter[Any]]) -> list[Text]:
    if len(fighters) > 3:  # A sentence each would not fit one line of chat.
        healths = listed(phrase("name_and_health", name=fighter.name, health=fighter.health) for fighter in fighters)
        return [phrase("many_start_on", healths=healths)]
    return list(map(_how_they_start, fighters))


def _how_they_start(fighter: Fighter[Any]) -> Text:
    if fighter.max_hp:
        return phrase("starts_on", name=fighter.name, health=fighter.health)
    return phrase("starts_short", name=fighter.name, lost=fighter.lost)


def _is_surprising(bout: Bout[Any], fighter: Fighter[Any]) -> bool:
    """Says whether a fighter starts with wounds, or is a player with other HP than these rules usually give."""
    return bool(fighter.lost) or (not fighter.npc and _has_unusual_hp(bout, fighter))


def _has_unusual_hp(bout: Bout[Any], fighter: Fighter[Any]) -> bool:
    usual = bout.usual_sheet()
    if fighter.sheet == usual:
        return False
    try:
        return bout.enlist(Entrant(fighter.name, fighter.side, usual), fighter.seat).max_hp not in (0, fighter.max_hp)
    except Refusal:
        return False
