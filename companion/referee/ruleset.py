"""A ruleset is a subclass of `Bout`, and each instance of it plays one fight.

It says what it waits for, and is handed each roll and declaration that fits. The referee does the rest: who rolled for
whom, prompts, findings, hosts and undo. A fight is replayed from its record after a correction or a fault, so a ruleset
must give the same outcomes for the same moves. What only some rulesets need is in `features.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

from companion.referee import names
from companion.referee.declarations import Declaration, Option
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures, Sheet
from companion.referee.moves import Dice, Entrant, Move, Setup
from companion.referee.outcome import Act, HpChange, Outcome, Slip, Sum
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.refusal import FindingKind, Misaimed, Refusal, illegal
from companion.referee.wait import Wait
from parsers.events import Event

F = TypeVar("F", bound=Fighter[Any])


class Bout(ABC, Generic[F]):
    NAME: ClassVar[str]
    SHEET: ClassVar[type[Sheet]] = Sheet
    OPTIONS: ClassVar[type[Figures]] = Figures
    HOUSE: ClassVar[Figures] = Figures()  # House rules can change these numbers and readings.
    WORDING: ClassVar[Mapping[str, str]] = {}  # These sentences are laid over the wording.toml beside the ruleset.
    VERBS: ClassVar[tuple[str, ...]] = ()  # Fighters can give these commands. Each has a method called `on_VERB`.
    AGREED: ClassVar[Mapping[str, type[Figures]]] = {}  # A roster may hold named things of these kinds, such as maps.
    REFUSES_FIRST: ClassVar[bool] = False  # It changes nothing before it refuses a move, which saves a replay.
    IS_PLAIN: ClassVar[bool] = (
        False  # It keeps no generator or closure, so a long fight's replay can start from a copy.
    )
    NEEDS_WITNESS: ClassVar[bool] = False  # A host must be about during the fight.
    USUAL_DIE: ClassVar[int] = 20  # An invitation names this die, where the opening roll depends on the sheet.

    def __init__(self, setup: Setup) -> None:
        """Raises a `Refusal` if the fight cannot be held as it was declared."""
        self.setup = setup
        self.fighters: list[F] = []
        self.round = 1
        self.winners: list[F] | None = None  # It is None until the fight is over.
        self.result: Text = ""
        self.ended_at = 0.0
        self.deadline: float | None = None  # When the log's time passes this, the referee calls `time_up`.
        self.move = Move(event=Event(0, None, setup.at, ""))  # This is the move in hand.
        self.fresh = False  # The move in hand has just been made, and is not being replayed.
        self.draft = Outcome()  # This is what the move in hand has led to so far.
        self.hp_changes: list[HpChange] = []
        self.early_answers: list[bool] = []  # These were backdated to just before their questions arise.
        for entrant in setup.entrants:
            self.admit(entrant)

    # Every ruleset supplies these four.

    @abstractmethod
    def enlist(self, entrant: Entrant, seat: int) -> F:
        """Makes the fighter for an entrant. It raises a `Refusal` if the fight has no room for them."""

    @abstractmethod
    def wait(self) -> Wait:
        """Says what the fight is waiting for. It changes nothing."""

    @abstractmethod
    def settle(self) -> None:
        """Goes on to the next thing that needs a player. The referee calls it at the start and after each move."""

    @abstractmethod
    def skip(self, fighters: list[F]) -> None:
        """Goes on without whatever is awaited from these fighters, who may have left or been benched."""

    # These say how a duel starts with no command.

    @classmethod
    def opening(cls, sheet: Any) -> Dice | None:
        """Returns the roll with which this sheet's owner starts a duel, if they can."""
        return None

    @classmethod
    def opens(cls, sheet: Any, dice: Dice) -> bool:
        return dice == cls.opening(sheet)

    @classmethod
    def answers(cls, sheet: Any, dice: Dice, opening: Dice, opening_total: int) -> bool:
        """Says whether this roll takes up someone else's opening roll."""
        return cls.opens(sheet, dice) and dice == opening

    # These are about sheets.

    @classmethod
    def usual_sheet(cls) -> Figures:
        return cls.SHEET()

    @classmethod
    def usual_options(cls) -> Figures:
        return cls.OPTIONS()

    @classmethod
    def faults(cls, entrant: Entrant) -> list[Refusal]:
        """Lists the limits that an entrant's sheet breaks. An NPC, or a character with EXP, may have other limits."""
        return []

    def missing(self, fighter: F) -> list[str]:
        """Lists the keys of the sheet without which the fight cannot go on. The referee asks for them."""
        return []

    def may_state_late(self, fighter: F, key: str, unstated: bool) -> bool:
        """Says whether a figure can still be given after the first roll."""
        missing = self.missing(fighter)
        return key in missing or (unstated and bool(missing))

    # These are about what fighters declare.

    def options_of(self, fighter: F) -> Sequence[Option]:
        """Lists all that the fighter could ever declare in this fight, whether or not they may do so now."""
        return [Option(verb) for verb in self.VERBS]

    def declare(self, fighter: F, declaration: Declaration) -> None:
        """Carries out a declaration. One with no verb only names targets, and goes to `aim`."""
        if declaration.verb:
            getattr(self, f"on_{declaration.verb}")(fighter, declaration)
        else:
            self.aim(fighter, declaration)

    def aim(self, fighter: F, declaration: Declaration) -> None:
        """Takes a target that was named with no action. The referee checks a signed result's amounts by `counts`."""

    def could(self, fighter: F, declaration: Declaration) -> bool:
        """Says whether this is the fighter who is meant, when the speaker plays several."""
        return fighter in self.wait().awaited()

    def counts(self, fighter: F) -> Mapping[str, Sequence[int]]:
        """Gives what the fighter could rightly claim in brackets, by "hp", "taken", "dealt", "attack" and "defence"."""
        return {"hp": [fighter.hp]} if fighter.max_hp else {}

    def action_die(self, fighter: F) -> Dice | None:
        """Returns the roll that would open an action, by which the referee knows a roll that is out of turn."""
        return self.opening(fighter.sheet)

    def plain_actions(self, fighter: F) -> Iterator[Declaration]:
        """Gives what to try, in order, when the odds are being worked out and a declaration is awaited."""
        yield Declaration("attack", targets=(self.enemies(fighter)[0].seat,))

    def may_reopen(self, at: float) -> bool:
        """Says whether a fighter has been told that they can still change the result."""
        return False

    def time_up(self) -> None:
        self.finish(None, "ended")

    def in_order(self) -> list[F]:
        """Lists the fighters in the order in which to show them."""
        return self.fighters

    # A ruleset uses the rest, and seldom overrides it.

    @property
    def over(self) -> bool:
        return self.winners is not None

    def copy(self) -> Self | None:
        """Returns a bout that goes on from here by itself, or None if this one cannot be copied now."""
        if not self.IS_PLAIN:
            return None
        sheets = [part for fighter in self.fighters for part in (fighter.entrant, fighter.sheet)]
        return deepcopy(self, {id(shared): shared for shared in (self.setup, self.move, self.draft, *sheets)})

    def admit(self, entrant: Entrant) -> F:
        fighter = self.enlist(entrant, len(self.fighters))
        fighter.hp_changes = self.hp_changes
        if entrant.condition:
            fighter.take_on(entrant.condition)
        self.fighters.append(fighter)
        return fighter

    def named(self, typed: str) -> F:
        fighters = {fighter.name: fighter for fighter in self.fighters}
        return fighters.get(typed) or fighters[names.pick(typed, fighters)]

    def enemies(self, fighter: F) -> list[F]:
        return [other for other in self.fighters if other.side != fighter.side and other.standing]

    def likely_targets(self, fighter: F) -> list[F]:
        """Lists the enemies, or only the one whom the fighter has named for their next action."""
        enemies = self.enemies(fighter)
        named = [enemy for enemy in enemies if enemy is fighter.target] if fighter.named_target else []
        return named or enemies

    def targets(self, declaration: Declaration) -> list[F]:
        """Returns the fighters whom a declaration names. Any text that is left over is taken for a mistyped name."""
        if declaration.text:
            return [self.named(declaration.text)]
        return [self.fighters[seat] for seat in declaration.targets]

    def target(self, fighter: F, declaration: Declaration) -> F:
        """Returns the standing fighter whom a declaration names, or else the only likely target."""
        named = self.targets(declaration)
        if not named:
            enemies = self.likely_targets(fighter)
            if len(enemies) != 1:
                raise Refusal("name_target", names=listed(enemy.name for enemy in enemies[:6]))
            return enemies[0]
        if named[0] is fighter or not named[0].standing:
            raise Misaimed("no_target", name=named[0].name)
        return named[0]

    def thing(self, declaration: Declaration, owned: Iterable[str]) -> str:
        """Returns the weapon, spell or special that a declaration names, and refuses one that is not among these."""
        try:
            return names.pick(declaration.thing or declaration.text.partition(" ")[0], owned)
        except Refusal as refusal:
            refusal.kind = "illegal-action"
            raise

    def must_stand(self, fighter: F) -> None:
        if self.over:
            raise Refusal("over")
        if fighter.down:
            raise illegal("you_are_down")

    def say(self, key: str, /, **blanks: Text) -> None:
        """Adds a sentence of the wording to the ruling."""
        self.draft.sentences.append(Phrase(key, tuple(blanks.items())))

    def act(self, fighter: F, action: str, whom: F | None, *sums: Sum) -> None:
        """Puts on the record who did what to whom, and how each number came about."""
        self.draft.acts.append(Act(fighter.name, action, whom.name if whom else "", sums))

    def critical(self, fighter: F) -> None:
        fighter.crits += 1
        self.say("critical")

    def note(self, key: str, /, **blanks: Text) -> None:
        """Tells the players something that is no ruling."""
        self.draft.notes.append(phrase(key, **blanks))

    def find(self, kind: FindingKind, fighter: F, key: str, /, serial: int = 0, **blanks: Text) -> None:
        """Raises a finding on a move that counts all the same. That is the move in hand, unless a serial is given."""
        text = phrase(key, name=fighter.name, **blanks)
        self.draft.slips.append(Slip(kind, fighter.name, text, serial or self.move.serial))

    def decide(self) -> bool:
        """Ends the fight if at most one side is still in it, and says whether it has."""
        for fighter in self.fighters:
            # A side that has only benched fighters left could neither act nor lose, so they come back in.
            if fighter.benched and not fighter.out:
                fighter.benched = any(f.side == fighter.side and not (f.out or f.benched) for f in self.fighters)
                if not fighter.benched:
                    self.say("back_in", name=fighter.name)
        side = None
        for fighter in self.fighters:
            if fighter.side != side and not fighter.out:
                if side is not None:
                    return False
                side = fighter.side
        self.finish(side)
        return True

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        """Ends the fight with this side as its winners. With no side, the ruling has the sentence `otherwise`."""
        self.winners = [fighter for fighter in self.fighters if fighter.side == side and not fighter.left]
        self.ended_at = self.move.event.at
        if self.winners:
            named = dict.fromkeys(fighter.entrant.name for fighter in self.winners)
            self.result = phrase("wins" if len(named) == 1 else "win", names=listed(named))
        else:
            self.result = phrase(otherwise)
        self.draft.sentences.append(self.result)


Rules: TypeAlias = type[Bout[Any]]
