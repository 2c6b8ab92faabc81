"""This is the part of a fight that formulas and steps can see and change."""

from abc import ABC
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from msgspec import Struct

from companion.referee.features import HasRests
from companion.referee.kit.statuses import Status as Held
from companion.referee.moves import Entrant, Modifier, Move, Setup
from companion.referee.refusal import Refusal
from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas.tray import Tray
from companion.rulesets.rules_file.state.copies import Copied, StateChange
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.system import Action, System

_NO_SIDE = -1


class Intent(Struct, frozen=True, kw_only=True):
    """This is what a player has said about an action of theirs."""

    action: Action | None = None  # With none, the dice show which action it is.
    targets: tuple[Combatant, ...] = ()
    amounts: tuple[int, ...] = ()  # A signed result has one for each target.
    stated: Mapping[str, int] = {}  # A word is held as its place in the action's list, from 1.
    serial: int = 0  # This is the move that said so.
    must_name: bool = False  # The target that they named is gone, and rollref picks no other.


BARE = Intent()


class Rolls:
    """These are the results of an action's `roll` and `against`."""

    roll = total = their_roll = their_total = 0
    dice: Sequence[int] = ()
    their_dice: Sequence[int] = ()

    def take_rolls(self, other: "Rolls", mirrored: bool = False) -> "Rolls":
        """Takes over other results. Mirrored, they are seen from the target's side."""
        own, theirs = (other.roll, other.total, other.dice), (other.their_roll, other.their_total, other.their_dice)
        self.roll, self.total, self.dice = theirs if mirrored else own
        self.their_roll, self.their_total, self.their_dice = own if mirrored else theirs
        return self


class Occasion(Struct, eq=False, kw_only=True):
    """Something has happened to the subject, or they have done something, with the other party to it."""

    subject: Combatant
    other: Combatant | None
    rolls: Rolls
    kinds: frozenset[str]
    round: int
    run: object  # It happened in this run.
    amount: int = 0
    what: str = ""  # This is "hurt", "rolled", "acted" or "attacked", if a reaction can answer it.
    changes: Sequence[StateChange] = ()  # A reaction can take these back.
    # Later steps went by this damage. Each comes with a test of whether it would have been done without it.
    followers: list[tuple[Callable[[], bool], Sequence[StateChange]]] = []
    objections: dict[tuple[Combatant, Action], Refusal | None] = {}  # These are as of the ruling.
    # The rest are for a roll.
    tray: Tray = Tray()
    move: Move | None = None  # Its last die came in this move.
    mirrored: bool = False  # The subject rolled the `against`.
    added: list[Modifier] = []  # Reactions have added these.
    rerolled: bool = False


class Pending(Copied):
    """Steps leave these for the fight's course to see to."""

    COUNTS = ("extra_acts",)

    def __init__(self) -> None:
        self.extra_acts: dict[Combatant, int] = {}
        self.victors: dict[Combatant, bool] = {}
        self.goes_next: Combatant | None = None
        self.questions: tuple[tuple[Combatant, Move], ...] = ()  # Each `ask` has its target, and the move it came in.


class FightState(HasRests[Combatant], ABC):
    SYSTEM: ClassVar[System]
    FIGHTER: ClassVar[type[Combatant]] = Combatant

    def __init__(self, setup: Setup) -> None:
        self.given: Mapping[str, int] = {}  # These are the host's figures in the phase that is open.
        self.is_secret = False  # The players are not told the DC of the phase that is open.
        self.skill = ""  # The host has named this in their call.
        self.turn = 1
        self.usual_action: Action | None = None
        self.usual_target: Combatant | None = None
        self.needs_its_npc = False  # Rolls go to the usual target even after it has fallen.
        self.needs_no_enemy = len({entrant.side for entrant in setup.entrants}) < 2
        self.pending = Pending()
        self.occasions: dict[tuple[str, Combatant], Occasion] = {}  # Reactions can answer these. The latest is last.
        self.armed: list[tuple[Combatant, Intent]] = []  # These reactions wait for the ruling that they answer.
        self.work = 0  # The move in hand has taken this much of `limits.WORK`.
        super().__init__(setup)

    @cached_property
    def nobody(self) -> Combatant:
        """This stands for a fighter who is not there, such as the enemy in an event that has none."""
        nobody = self.FIGHTER(Entrant("", _NO_SIDE, self.usual_sheet()), -1, self.SYSTEM)
        nobody.left = True
        return nobody

    def allies(self, fighter: Combatant) -> list[Combatant]:
        return [other for other in self.fighters if other.side == fighter.side and other.standing]

    def giver_of(self, held: Held | None) -> Combatant | None:
        return self.fighters[held.giver] if held and held.giver is not None else None

    def begin_change(self) -> StateChange:
        self.spend_work(limits.WORK_ON_A_FIGHTER * len(self.fighters))
        return StateChange([self.pending, *self.fighters])

    def spend_work(self, work: int) -> None:
        self.work += work
        if self.work > limits.WORK:
            self.work = 0
            raise Refusal("runaway")
