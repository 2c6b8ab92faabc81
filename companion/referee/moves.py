"""A fight is made of its setup and its moves. These are the parts of them that a ruleset sees."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from companion.referee import stand_ins
from companion.referee.declarations import Declaration
from companion.referee.kit.statuses import Status
from parsers.events import Chat, Event, Forgery, Game, Roll


class Dice(NamedTuple):
    number: int
    sides: int
    lowest: int = 1  # It is 0 only under rules in which a 0 counts.

    def __str__(self) -> str:
        count = self.number if self.number > 1 else ""
        if self.lowest == 1:
            return f"{count}d{self.sides}"
        return f"{self.lowest}-{self.sides} x{count}" if count else f"{self.lowest}-{self.sides}"

    def typed_in(self, game: Game) -> str:
        """Returns the game's command for these dice, or for their stand-in. It may have to be typed several times."""
        return stand_ins.command(self.number, self.lowest, self.sides, game)[0]


class Modifier(Struct, frozen=True):
    """This amount was added to a roll."""

    amount: int
    source: str  # This is a figure of the sheet, a status, or a rule, as in "atk", "Blessed" or "pilot".


class Condition(Struct, omit_defaults=True):
    """This is what a fighter takes from one fight of an adventure into the next, under any ruleset."""

    lost: int = 0  # This is the HP that they are short of.
    spent: dict[str, int] = {}  # This is how much of each resource they have used.
    statuses: list[Status] = []
    stays_up: bool = False  # They were standing under other rules, so they start with at least 1 HP.


class Entrant(Struct, omit_defaults=True):
    """This is a fighter as they come into a fight."""

    name: str
    side: int
    sheet: Any
    npc: bool = False
    kept: Mapping[str, Any] = {}  # This is what `Fighter.keep` gave after their last fight under these rules.
    condition: Condition | None = None  # It is None outside an adventure.
    secret: bool = False  # The players are not told their HP.


class Setup(Struct, kw_only=True):
    """This is all that a ruleset is told when a fight begins."""

    entrants: list[Entrant]
    options: Any
    game: Game
    at: float  # This is the time on the log's clock, in seconds.
    timed: bool  # The log has times in it.
    agreed: Mapping[str, Mapping[str, Any]] = {}  # These are the roster's maps and the like, by `Bout.AGREED`.


class ConsoleEvent(Event, gc=False):
    """The user did something at the console. It has the place of the log's last line at that time."""


AnyEvent = Roll | Chat | Forgery | ConsoleEvent | Event


class Move(Struct, kw_only=True, gc=False, tag=True, omit_defaults=True):
    """A move is one entry in a fight's record. Entries are only ever added, so a correction is a move too."""

    event: AnyEvent
    serial: int = 0  # Moves are numbered from 1, in the order in which they were made.
    before: int = 0  # If this is a serial, the move is played before that earlier one.
    strikes: tuple[int, ...] = ()  # The moves with these serials no longer count.
    granted: bool = False  # A host has allowed it, after the ruleset raised `NeedsHost`.

    @property
    def fingerprint(self) -> str:
        """Names the line that the move stands for."""
        return self.event.fingerprint

    @property
    def backdated(self) -> bool:
        return bool(self.before)

    @property
    def day(self) -> str:
        """Names the day of the move. A log with no times is all one day."""
        time = self.event.time
        if time is None:
            return ""
        return time[:10] if "T" in time else str(self.event.at // 86400)


class Otherwise(Struct, frozen=True, omit_defaults=True):
    """A host has ruled a roll as something that the rules do not have."""

    what: str = ""
    shares: tuple[tuple[int, int], ...] = ()  # Each is a seat, and a change to its HP.


class Rolled(Move, kw_only=True, gc=False):
    """A fighter has made a roll that they owed."""

    seat: int
    dice: Dice
    natural: int  # This is what the dice show, added up. Criticals and fumbles go by it.
    faces: tuple[int, ...] = ()  # These are the single dice. There are none where the log gives only their sum.
    modifiers: tuple[Modifier, ...] = ()  # A host has added these, to this roll or with a status.
    why: str | None = ""  # This tells one owed roll from another in a replay. None fits any.
    against: int | None = None
    verifiable: bool = True
    earlier: tuple[int, ...] = ()  # Where dice come one to a line, these are the serials of the other lines.
    by_console: bool = False  # The console made this roll, which its ruling says.
    stands_for: str = ""  # If a host has counted or changed a roll, this is the fingerprint of that roll's own line.
    otherwise: Otherwise | None = None

    @property
    def fingerprint(self) -> str:
        return self.stands_for or self.event.fingerprint

    @property
    def total(self) -> int:
        """Adds whatever a host has added to what the dice show."""
        return self.natural + sum(each.amount for each in self.modifiers) if self.modifiers else self.natural


class Declared(Move, kw_only=True, gc=False):
    """A fighter has said what they do."""

    seat: int
    declaration: Declaration
    meant_at: int = 0  # It is what they had meant by the unclear bracket that has this serial.


class Said(Move, kw_only=True, gc=False):
    """A fighter has said something that a ruleset which `ReadsChat` asked to hear."""

    seat: int
    text: str
    figures: tuple[tuple[str, str, int], ...] = ()  # A ruleset may fill these in when it backdates the move.


class Backdate(Exception):
    """The move in hand belongs before an earlier one. The referee puts it there, with these changes, and replays."""

    def __init__(self, before: Move, **changes: object) -> None:
        self.before = before
        self.changes = changes


class NeedsHost(Exception):
    """The declaration in hand may change a roll. If a host allows it, it comes again as a `granted` move."""
