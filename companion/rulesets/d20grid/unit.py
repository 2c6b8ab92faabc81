"""A unit under `d20grid`, and the record of a turn."""

from collections import Counter
from dataclasses import dataclass, field
from operator import attrgetter

from companion.referee.fighter import Fighter
from companion.referee.moves import Entrant, Move
from companion.referee.refusal import Refusal
from companion.rulesets.d20grid.grid import Square, square
from companion.rulesets.d20grid.sheet import PILOTS, Edge, Options, Sheet, Weapon

_WAITING = attrgetter("waiting")


class Unit(Fighter[Sheet]):
    def __init__(self, entrant: Entrant, seat: int, options: Options, arena_edge: Edge) -> None:
        self._options = options
        self._arena_edge = arena_edge
        self._start = ""
        self.at: Square | None = None
        super().__init__(entrant, seat)
        self.initiative: Move | None = None
        self.fired: Counter[str] = Counter()  # since each weapon was last full
        self.loading: Counter[str] = Counter()  # actions spent on a reload that takes several turns
        self.turn: Turn | None = None  # the latest
        self.answer: Answer | None = None  # the latest defence

    def restate(self, sheet: Sheet) -> None:
        super().restate(sheet)
        options = self._options
        edges = [options, self._arena_edge, getattr(sheet, options.arena) if options.arena else Edge()]
        atk, defence = PILOTS[sheet.pilot]
        atk = atk if sheet.pilot_atk is None else sheet.pilot_atk
        defence = defence if sheet.pilot_def is None else sheet.pilot_def
        self.atk = (sheet.atk or 0) + atk * (not options.jammer) + sum(edge.atk for edge in edges)
        self.defence = (sheet.defence or 0) + defence * (not options.jammer) + sum(edge.defence for edge in edges)
        self.spd = (sheet.spd or 0) + sum(edge.spd for edge in edges)
        self.act = max(1, (sheet.act or 0) + sum(edge.act for edge in edges))
        if sheet.at != self._start:
            self._start, self.at = sheet.at, square(sheet.at)

    def full_hp(self) -> int:
        return self.sheet.hp or 0

    def set_figure(self, figure: str, value: int) -> int:
        if not self.max_hp:
            raise Refusal("sheets_first")
        return super().set_figure(figure, value)

    def ammo(self, name: str) -> int | None:
        full = self.sheet.weapons[name].amm
        return None if full is None else max(0, full - self.fired[name])

    def effects(self) -> list[str]:
        ammo = [f"{name} {left}" for name in self.sheet.weapons if (left := self.ammo(name)) is not None]
        return [*[str(self.at)] * bool(self.at), *ammo]


@dataclass(slots=True, eq=False)
class Shot:
    name: str  # of the weapon
    weapon: Weapon
    aimed_at: str
    waiting: list[Unit]  # in the blast, and yet to roll
    roll: Move | None = None
    total: int = 0
    dealt: int = 0
    answered: bool = False


@dataclass(slots=True, eq=False)
class Turn:
    unit: Unit
    start: Square | None
    number: int = 0  # set once the unit acts
    used: int = 0  # actions
    acted: bool = False
    closed: bool = False
    shots: list[Shot] = field(default_factory=list)
    defenders: set[Unit] = field(default_factory=set)

    @property
    def left(self) -> int:
        return 0 if self.closed else max(0, self.unit.act - self.used)

    @property
    def may_move(self) -> bool:
        return not self.shots and self.unit.spd >= 1

    @property
    def owes_rolls(self) -> bool:
        return any(map(_WAITING, self.shots))


@dataclass(slots=True)
class Answer:
    turn: Turn
    hp_before: int
    totals: list[int] = field(default_factory=list)
    hits: int = 0
    lost: int = 0
