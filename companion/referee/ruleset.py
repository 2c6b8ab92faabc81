"""What a ruleset is made of.

A ruleset is a subclass of `Bout`, and each instance plays one fight. It says what it waits for, and is handed
each roll and command that fits. The referee does the rest: who rolled for whom, prompts, findings, hosts, undo.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar, cast

from msgspec import Struct

from companion.referee import figures, names
from companion.referee.chart import Chart
from companion.referee.commands import Command
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures
from companion.referee.moves import Dice, Entrant, Move, Setup, Words
from companion.referee.notices import Finding, Kind
from companion.referee.prompts import roll_command
from companion.referee.refusal import Refusal, illegal
from companion.referee.wait import Wait

F = TypeVar("F", bound=Fighter[Any])


class Draft(Struct):
    """What one move has led to so far. Its sentences become one ruling."""

    sentences: list[str] = []
    damage: int = 0
    rolls: list[Move] = []  # undo takes these back with the ruling
    summary: Callable[[], list[str]] | None = None  # pasted in its place; empty while a round waits for its own
    findings: list[Finding] = []
    notes: list[str] = []  # for the players to read, though no ruling
    restates: bool = False  # its summary makes the previous one needless
    aside: bool = False  # it changes nothing, so undo passes over it


class Bout(ABC, Generic[F]):
    NAME: ClassVar[str]
    SHEET: ClassVar[type[Figures]] = Figures
    OPTIONS: ClassVar[type[Figures]] = Figures
    HOUSE: ClassVar[Figures] = Figures()  # the numbers and readings that house rules can change
    EXTENDS: ClassVar[str] = ""  # the ruleset of which these are house rules
    FILE: ClassVar[str] = ""  # that they are in
    WORDING: ClassVar[Words] = {}  # over the wording.toml beside it, if there is one
    CALLS: ClassVar[tuple[str, ...]] = ()  # a host's commands, which go to `on_call`
    VERBS: ClassVar[tuple[str, ...]] = ()  # each is a method `on_VERB(fighter, args)`
    AGREED: ClassVar[Mapping[str, type[Figures]]] = {}  # named things that a roster may hold, such as maps
    READS_CHAT: ClassVar[bool] = False  # `heeds` is asked about all that fighters say
    CHECKS_CLAIMS: ClassVar[bool] = False  # `counts` is compared with what fighters say in brackets
    NEEDS_WITNESS: ClassVar[bool] = False
    USUAL_DIE: ClassVar[int] = 20  # for an invitation, where the opening roll depends on the sheet
    LASTING: ClassVar[tuple[str, ...]] = ()  # the keys of `Fighter.keep` that outlast the evening

    def __init__(self, setup: Setup) -> None:
        """Raises a `Refusal` if the fight cannot be held as declared."""
        self.setup = setup
        self.fighters: list[F] = []
        self.round = 1
        self.winners: list[F] | None = None  # None until it is over
        self.result = ""  # in words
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
    def opening(cls, sheet: Any) -> Dice | None:
        """The roll with which this sheet's owner starts a duel, if they can."""
        return None

    @classmethod
    def answer(cls, sheet: Any) -> Dice | None:
        """The roll with which they take one up."""
        return cls.opening(sheet)

    @classmethod
    def opens(cls, sheet: Any, dice: Dice) -> tuple[bool, bool]:
        """Whether this roll starts a duel, and whether it can take one up."""
        return dice == cls.opening(sheet), dice == cls.answer(sheet)

    @classmethod
    def alike(cls, one: Dice, other: Dice) -> bool:
        """Whether two openings can be part of one group roll."""
        return True

    @classmethod
    def takes_up(cls, opening: Dice, total: int, answer: Dice) -> bool:
        return cls.alike(opening, answer)

    @classmethod
    def usual_sheet(cls) -> Figures:
        return cls.SHEET()

    @classmethod
    def usual_options(cls) -> Figures:
        return cls.OPTIONS()

    @classmethod
    def faults(cls, sheet: Any) -> list[Refusal]:
        """Where a sheet breaks the ruleset's limits."""
        return []

    @classmethod
    def hints(cls, sheet: Any) -> list[Refusal]:
        """What someone who is filling in a legal sheet would still want to know."""
        return []

    @classmethod
    def advanced(cls, sheet: Any, kept: Mapping[str, Any]) -> Figures:
        """The sheet, with what its owner has earned written in."""
        return cast(Figures, sheet)

    @classmethod
    def offered(cls, agreed: Mapping[str, Mapping[str, Any]]) -> Mapping[str, Sequence[str]]:
        """What there is to choose from, for options that name something."""
        return {}

    def chart(self) -> Chart | None:
        """The map, where the fight has one."""
        return None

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

    def counts(self, fighter: F) -> dict[str, Sequence[int]]:
        """What the fighter could rightly claim, by the figures of `claims.read`."""
        return {"hp": [fighter.hp], "taken": fighter.last_blow}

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

    def plain_actions(self, fighter: F) -> Iterator[Command]:
        """For working out odds: what to try, in order, when a command is awaited."""
        yield Command("attack", self.enemies(fighter)[0].name)

    def listed(self) -> list[F]:
        """In the order in which to show them."""
        return self.fighters

    def on_call(self, verb: str, args: str) -> None:
        """The move's `extra` is an entrant, if the call names someone new."""
        raise NotImplementedError

    def called_on(self, command: Command) -> str:
        """The name in a host's call."""
        return ""

    def welcomes(self, dice: Dice) -> bool:
        """Whether a bystander joins by making this roll."""
        return False

    # What a ruleset uses

    @property
    def over(self) -> bool:
        return self.winners is not None

    def admit(self, entrant: Entrant) -> F:
        fighter = self.enlist(entrant, len(self.fighters))
        self.fighters.append(fighter)
        return fighter

    def named(self, typed: str) -> F:
        fighters = {fighter.name: fighter for fighter in self.fighters}
        return fighters.get(typed) or fighters[names.pick(typed, fighters)]

    def owned(self, args: str, things: Iterable[str]) -> tuple[str, str]:
        """The spell, special or weapon that `args` starts with, and the rest."""
        try:
            return names.split(args.removeprefix("my "), things)
        except Refusal as refusal:
            raise illegal(refusal.key, **refusal.fields) from None

    def enemies(self, fighter: F) -> list[F]:
        return [other for other in self.fighters if other.side != fighter.side and other.standing]

    def word(self, key: str, /, **fields: object) -> str:
        return self.setup.words[key].format_map(fields)

    def roll_command(self, dice: Dice) -> str:
        return roll_command(dice, self.setup.game)

    def say(self, key: str, /, **fields: object) -> None:
        self.draft.sentences.append(self.setup.words[key].format_map(fields))

    def critical(self, fighter: F) -> None:
        fighter.crits += 1
        self.say("critical")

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
        side = None
        for fighter in self.fighters:
            if fighter.side != side and not fighter.out:
                if side is not None:
                    return False
                side = fighter.side
        self.finish(side)
        return True

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        self.winners = [fighter for fighter in self.fighters if fighter.side == side and not fighter.left]
        self.ended_at = self.move.at
        named = self.announced(self.winners)
        self.result = self.word(
            otherwise if not named else "wins" if len(named) == 1 else "win", names=", ".join(named)
        )
        self.draft.sentences.append(self.result)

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
