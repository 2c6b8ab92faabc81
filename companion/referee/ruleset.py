"""What a ruleset is made of.

A ruleset is a subclass of `Bout`, and each instance plays one fight. It says what it waits for, and is handed
each roll and command that fits. The referee does the rest: who rolled for whom, prompts, findings, hosts, undo.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct

from companion.referee import figures, names
from companion.referee.commands import Command
from companion.referee.figures import Figures
from companion.referee.notices import Finding, Kind
from companion.referee.refusal import Refusal, illegal
from parsers.events import Game

Words = Mapping[str, str]
S = TypeVar("S", bound=Figures)


class Dice(NamedTuple):
    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}"


class Entrant(Struct):
    name: str
    side: int
    sheet: Any
    kept: Mapping[str, Any] = {}  # from `Fighter.keep` in their last fight under this ruleset


class Setup(Struct):
    entrants: list[Entrant]
    options: Any
    game: Game
    words: Words
    at: float  # log time
    timed: bool
    adventure: int  # 0 outside one
    agreed: Mapping[str, Mapping[str, Any]]  # the roster's tables, by `Bout.AGREED`


class Move(Struct):
    """An event that a fight has accepted. A fight is its setup and its moves, and nothing else."""

    line: int
    at: float
    by: str
    verb: str
    seat: int = 0  # the fighter's place in the list
    args: str = ""
    total: int = 0
    dice: Dice | None = None
    why: str = ""
    against: int | None = None
    verifiable: bool = True
    day: str = ""
    extra: Any = None
    backdated: bool = False
    granted: bool = False
    serial: int = 0


class Backdate(Exception):
    """The command in hand belongs before an earlier move: put it there, with these changes, and replay."""

    def __init__(self, before: Move, **changes: object) -> None:
        self.before = before
        self.changes = changes


class NeedsHost(Exception):
    """The command in hand may change a roll. It comes again, `granted`, if a host allows it."""


class Fighter(ABC, Generic[S]):
    SETTABLE: ClassVar[tuple[str, ...]] = ("hp",)  # what a host can set besides the sheet's figures

    def __init__(self, entrant: Entrant, seat: int) -> None:
        self.name = entrant.name
        self.character = names.key(entrant.name)  # whoever plays this character plays the fighter
        self.copies: Sequence[Fighter[S]] = ()  # more fighters of the same character, as in an army
        self.shown = True
        self.side = entrant.side
        self.kept = entrant.kept
        self.seat = seat
        self.lost = 0
        self.left = False
        self.restate(entrant.sheet)

    def restate(self, sheet: S) -> None:
        self.sheet = sheet
        self.max_hp = self.full_hp()

    @abstractmethod
    def full_hp(self) -> int:
        """From the sheet; 0 while it is not known."""

    @property
    def hp(self) -> int:
        return max(0, self.max_hp - self.lost)

    @property
    def down(self) -> bool:
        return 0 < self.max_hp <= self.lost

    @property
    def out(self) -> bool:
        """For good."""
        return self.left or 0 < self.max_hp <= self.lost

    @property
    def standing(self) -> bool:
        return not (self.left or 0 < self.max_hp <= self.lost)

    @property
    def health(self) -> str:
        return f"{self.hp}/{self.max_hp}" if self.max_hp else f"-{self.lost}"

    def hurt(self, damage: int) -> int:
        """Returns the HP really removed."""
        removed = min(damage, self.hp) if self.max_hp else damage
        self.lost += removed
        return removed

    def effects(self) -> list[str]:
        return []

    def keep(self) -> Mapping[str, Any]:
        """What carries over to this fighter's next fight."""
        return self.kept

    def set_figure(self, figure: str, value: int) -> int:
        """Set one of `SETTABLE`, and return what it was."""
        if not 0 <= value <= self.max_hp:
            raise Refusal("out_of_range", key=figure, low=0, high=self.max_hp)
        was, self.lost = self.hp, self.max_hp - value
        return was


F = TypeVar("F", bound=Fighter[Any])


class Owed(Struct):
    fighter: Fighter[Any]
    dice: Dice | None  # None takes any roll
    pay: Callable[[Move], None]
    why: str = ""  # as the prompt shows it
    against: Fighter[Any] | None = None
    optional: bool = False  # taken if it comes, and not prompted for


class Ask(Struct):
    """A command or a figure that the fight waits for."""

    fighter: Fighter[Any]
    text: str
    to_act: bool = False


class Wait(Struct):
    rolls: Sequence[Owed] = ()
    asks: Sequence[Ask] = ()
    rolled: Sequence[Fighter[Any]] = ()  # these have rolled, and wait for others

    def awaited(self) -> list[Fighter[Any]]:
        needed = [owed.fighter for owed in self.rolls if not owed.optional]
        return list(dict.fromkeys(needed + [ask.fighter for ask in self.asks]))


class Draft(Struct):
    """What one move has led to so far. Its sentences become one ruling."""

    sentences: list[str] = []
    damage: int = 0
    rolls: list[Move] = []  # undo takes these back with the ruling
    summary: list[str] | None = None
    findings: list[Finding] = []
    notes: list[str] = []  # for the players to read, though no ruling
    aside: bool = False  # it changes nothing, so undo passes over it


class Bout(ABC, Generic[F]):
    NAME: ClassVar[str]
    SHEET: ClassVar[type[Figures]]
    OPTIONS: ClassVar[type[Figures]] = Figures
    VERBS: ClassVar[tuple[str, ...]] = ()  # each is a method `on_VERB(fighter, args)`
    AGREED: ClassVar[Mapping[str, type[Figures]]] = {}  # named things that a roster may hold, such as maps
    READS_CHAT: ClassVar[bool] = False  # `heeds` is asked about all that fighters say
    NEEDS_WITNESS: ClassVar[bool] = False

    def __init__(self, setup: Setup) -> None:
        """Raises a `Refusal` if the fight cannot be held as declared."""
        self.setup = setup
        self.fighters: list[F] = []
        self.round = 1
        self.winners: list[F] | None = None  # None until it is over
        self.ended_at = 0.0
        self.deadline: float | None = None  # when the log's time passes it, `time_up` is called
        self.move = Move(0, setup.at, "", "start")  # the one in hand
        self.fresh = False  # it is not being replayed
        self.draft = Draft()
        for entrant in setup.entrants:
            self.admit(entrant)

    # What a ruleset supplies

    @abstractmethod
    def enlist(self, entrant: Entrant, seat: int) -> F:
        """Raises a `Refusal` if the fight has no room."""

    @abstractmethod
    def wait(self) -> Wait: ...

    @abstractmethod
    def settle(self) -> None:
        """Called at the start and after each move, until the end: go on to the next thing that needs a player."""

    @abstractmethod
    def skip(self, fighters: list[F]) -> None:
        """Go on without whatever is awaited from these."""

    @classmethod
    @abstractmethod
    def opening(cls, sheet: Any) -> Dice | None:
        """The roll with which this sheet's owner starts a duel, if they can."""

    @classmethod
    def answer(cls, sheet: Any) -> Dice | None:
        """The roll with which they take one up."""
        return cls.opening(sheet)

    @classmethod
    def faults(cls, sheet: Any) -> list[Refusal]:
        """Where a sheet breaks the ruleset's limits."""
        return []

    def faults_of(self, fighter: F) -> list[Refusal]:
        return self.faults(fighter.sheet)

    def missing(self, fighter: F) -> list[str]:
        """The keys of the sheet without which the fight cannot go on. The referee asks for them."""
        return []

    def may_state_late(self, fighter: F, key: str, unstated: bool) -> bool:
        """Whether a figure can still be given after the first roll."""
        missing = self.missing(fighter)
        return key in missing or (unstated and bool(missing))

    def action_die(self, fighter: F) -> Dice | None:
        return self.opening(fighter.sheet)

    def may_reopen(self, at: float) -> bool:
        """Whether a fighter has been told that they can still change the result."""
        return False

    def time_up(self) -> None:
        self.finish(None, "ended")

    def heeds(self, fighter: F, text: str) -> bool:
        """Whether this chat may mean something. If so, it becomes a move, and `hear` gets it."""
        return False

    def nearness(self, fighter: F, text: str) -> int:
        """Of several fighters whom the speaker plays, chat is taken as the nearest one's."""
        return 0

    def hear(self, fighter: F, text: str) -> None:
        raise NotImplementedError

    @classmethod
    def answers_in_chat(cls, text: str) -> bool:
        """Whether saying this takes up a duel."""
        return False

    @classmethod
    def owns_a_roll(cls, text: str) -> bool:
        """Whether saying this shows that the latest opening roll was made for the speaker."""
        return False

    def could(self, fighter: F, command: Command) -> bool:
        """Whether this is the fighter meant, when the speaker plays several."""
        return fighter in self.wait().awaited()

    # What a ruleset uses

    @property
    def over(self) -> bool:
        return self.winners is not None

    def admit(self, entrant: Entrant) -> F:
        fighter = self.enlist(entrant, len(self.fighters))
        self.fighters.append(fighter)
        return fighter

    def named(self, typed: str, among: Sequence[F] | None = None) -> F:
        fighters = {fighter.name: fighter for fighter in (self.fighters if among is None else among)}
        return fighters.get(typed) or fighters[names.pick(typed, fighters)]

    def owned(self, args: str, things: Iterable[str]) -> tuple[str, str]:
        """The spell, special or weapon that `args` starts with, and the rest."""
        try:
            return names.split(args, things)
        except Refusal as refusal:
            raise illegal(refusal.key, **refusal.fields) from None

    def enemies(self, fighter: F) -> list[F]:
        return [other for other in self.fighters if other.side != fighter.side and other.standing]

    def word(self, key: str, /, **fields: object) -> str:
        return self.setup.words[key].format_map(fields)

    def say(self, key: str, /, **fields: object) -> None:
        self.draft.sentences.append(self.setup.words[key].format_map(fields))

    def note(self, key: str, /, **fields: object) -> None:
        self.draft.notes.append(self.word(key, **fields))

    def find(self, kind: Kind, fighter: F, key: str, /, line: int = 0, **fields: object) -> None:
        """A finding on a move that still counts."""
        text = self.word(key, name=fighter.name, **fields)
        self.draft.findings.append(Finding(kind, line or self.move.line, fighter.name, text))

    def must_stand(self, fighter: F) -> None:
        if self.over:
            raise Refusal("over")
        if fighter.down:
            raise illegal("you_are_down")

    def target(self, fighter: F, typed: str) -> F:
        """The standing fighter who is named, or else the only enemy."""
        if not typed:
            enemies = self.enemies(fighter)
            if len(enemies) != 1:
                raise Refusal("name_target", names=", ".join(enemy.name for enemy in enemies[:6]))
            return enemies[0]
        target = self.named(typed.removeprefix("on ").removeprefix("at "))
        if target is fighter or not target.standing:
            raise illegal("no_target", name=target.name)
        return target

    def decide(self) -> bool:
        """End the fight if at most one side still stands."""
        sides = {fighter.side for fighter in self.fighters if not fighter.out}
        if len(sides) <= 1:
            self.finish(sides.pop() if sides else None)
        return self.over

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        self.winners = [fighter for fighter in self.fighters if fighter.side == side and not fighter.left]
        self.ended_at = self.move.at
        named = self.announced(self.winners)
        self.say(otherwise if not named else "wins" if len(named) == 1 else "win", names=", ".join(named))

    def announced(self, winners: list[F]) -> list[str]:
        return [fighter.name for fighter in winners]

    def status(self) -> list[str]:
        """A sentence for each fighter."""
        notes = {f: [*f.effects(), *["left"] * f.left] for f in self.fighters if f.shown}
        return [f"{f.name} {f.health}{' (' + ', '.join(notes[f]) + ')' if notes[f] else ''}." for f in notes]

    def set_figures(self, fighter: F, stated: Mapping[str, str]) -> None:
        """A host's change. Sheet first, so that `stamina=20 hp=40` works."""
        live = {key.lower(): value for key, value in stated.items() if key.lower() in fighter.SETTABLE}
        if rest := {key: value for key, value in stated.items() if key.lower() not in live}:
            old, new = fighter.sheet, figures.read(self.SHEET, rest, fighter.sheet)
            fighter.restate(new)
            for key, was, now in figures.changes(old, new):
                self.say("set", name=fighter.name, key=key, was=was, now=now)
        for key, value in live.items():
            now = figures.number(key, value)
            self.say("set", name=fighter.name, key=key, was=fighter.set_figure(key, now), now=now)
