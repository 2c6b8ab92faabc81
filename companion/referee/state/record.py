"""A fight's record is its terms and its moves. The fight is a pure function of it, and the journal keeps it."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.referee.declarations import Call, Declaration
from companion.referee.kit.statuses import Status
from companion.referee.moves import AnyEvent, Declared, Entrant, Move, Rolled, Said, Setup
from companion.referee.names import key
from companion.referee.refusal import FindingKind
from companion.referee.state.actions import Ending, Wish
from parsers.events import Roll


class Arrangement(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """This says who runs a fight, and how. The terms give the first one, and only a move replaces it."""

    declared_by: str = ""  # It is empty for a duel that started by itself.
    host: str = ""  # This person hosts only this fight.
    by_real_host: bool = False  # The console's user or one of the roster's hosts declared it.
    host_trusted: bool = False  # The log's owner, who is a fighter, has allowed one of that host's corrections.
    adventure: str | None = None  # This is the key of the adventure that it is a part of.
    title: str = ""  # This is the name of a prepared encounter, or of what a board was rolled for.
    usual_figures: dict[str, int] = {}  # These are put into each call in which the host gives none.
    secret_dcs: bool = False  # A call is secret, unless the host says its DC in chat.
    more_to_come: bool = False  # A wave or a boss's next phase is to come, so a win is not told.
    rolls_once: tuple[int, ...] = ()  # One roll from each of these seats stands against everyone.


class Called(Move, kw_only=True, gc=False):
    call: Call


class Answered(Move, kw_only=True, gc=False):
    """Someone has answered the question that the ruleset was waiting on."""

    allowed: bool
    text: str = ""  # This followed the command, as in `!allow 15`.


class Joined(Move, kw_only=True, gc=False):
    entrant: Entrant
    friend: int | None = None  # With no friend's seat, they came in by answering a call, which needs no ruling.
    players: tuple[str, ...] = ()  # These people play them, all by `names.key`.


class Seated(Move, kw_only=True, gc=False):
    """It has turned out who is in a seat. This holds from the fight's start, and no undo takes it back."""

    seat: int
    character: str
    players: tuple[str, ...]
    entrant: Entrant | None = None  # This fighter takes the place of the one who was named at the start.


class Left(Move, kw_only=True, gc=False):
    seat: int


class Benched(Move, kw_only=True, gc=False):
    seat: int
    back: bool = False


class Skipped(Move, kw_only=True, gc=False):
    seats: tuple[int, ...]


class SheetStated(Move, kw_only=True, gc=False):
    seat: int
    sheet: Any


class FiguresSet(Move, kw_only=True, gc=False):
    """A host has set figures. A key that ends in + or - changes its figure by the value."""

    seat: int
    figures: dict[str, str]


class HpChanged(Move, kw_only=True, gc=False):
    """A host has healed these fighters or, with an amount below 0, damaged them."""

    seats: tuple[int, ...]
    amount: int


class StatusChanged(Move, kw_only=True, gc=False):
    seats: tuple[int, ...]
    status: Status
    cleared: bool = False


class OptionsSet(Move, kw_only=True, gc=False):
    """A host has said what wins on a roll board."""

    options: Any


class Ended(Move, kw_only=True, gc=False):
    how: Ending = "closed"
    side: int | None = None  # This side flees, yields or wins.


class Resumed(Move, kw_only=True, gc=False):
    """A fight that was closed goes on."""


class Unpaused(Move, kw_only=True, gc=False):
    """A fight that silence had paused goes on, and its next ruling says so."""


class TimeUp(Move, kw_only=True, gc=False):
    """The log's clock has passed the fight's deadline."""


class Corrected(Move, kw_only=True, gc=False):
    """This move only strikes earlier ones. An undo of it brings them back."""


class Undone(Move, kw_only=True, gc=False):
    """This move strikes the latest ruling or correction, and cannot be undone itself."""


class Noted(Move, kw_only=True, gc=False):
    """This line was meant for the fight and changed nothing, as with a roll that did not count."""

    seat: int | None = None


class Rearranged(Noted, kw_only=True, gc=False):
    """From here on the fight is run in another way. That changes no ruling so far, and no undo takes it back."""

    arrangement: Arrangement


AnyMove = (
    Rolled | Declared | Said | Called | Answered | Joined | Seated | Left | Benched | Skipped | SheetStated
    | FiguresSet | HpChanged | StatusChanged | OptionsSet | Ended | Resumed | Unpaused | TimeUp | Corrected | Undone
    | Noted | Rearranged
)  # fmt: skip
_ONLY_FOR_THE_RECORD = frozenset({Noted, Rearranged, Corrected, Undone, Seated})


class Finding(Struct, gc=False, omit_defaults=True):
    kind: FindingKind
    event: AnyEvent
    who: str
    text: str
    routine: bool = False  # It is a part of hosting that overrules nothing.
    serial: int = 0  # This is the move that it is about, in its fight's record.


class Source(Struct, frozen=True, omit_defaults=True):
    """This is the text of a rules file, so that a fight keeps its rules whatever becomes of the file."""

    name: str
    text: str


class FightTerms(Struct, kw_only=True, omit_defaults=True):
    """These terms held when the fight began, and hold until it ends."""

    rules: str
    sources: tuple[Source, ...] = ()  # These are the rules file and the house rules over it, if there are any.
    setup: Setup
    prefix: str = "!"
    language: str = "en"
    also_heard: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()  # These are the roster's hosts, by `names.key`.
    players: dict[str, list[str]] = {}  # This gives the people who play each entrant, all by `names.key`.
    arrangement: Arrangement = Arrangement()


class Request(Struct, kw_only=True, omit_defaults=True):
    """Someone's action waits for `!allow`."""

    event: AnyEvent
    action: Wish
    wish: str  # This is the command as it was typed.
    sides: list[int] = []  # If no host allows it, someone from each of these sides must.
    for_owner: bool = False  # Only the log's owner, or a real host, can allow it.
    lapses: bool = False  # It is about the latest ruling, and goes with the next one.
    swapped: bool = False  # It could decide the fight, and has only just taken the place of the asker's last.
    held: list[Roll] = []  # The asker's rolls wait for the answer.


class Unclear(Struct, kw_only=True, omit_defaults=True):
    """A fighter's declaration was not understood, so their roll waits until someone says what was meant."""

    event: AnyEvent
    seat: int
    typed: str
    likeliest: Declaration | None = None
    held: list[Roll] = []


class Situation(Struct, kw_only=True, omit_defaults=True):
    """This is what the table knows about a fight besides its terms and moves. None of it changes a ruling."""

    confirmed: bool = True  # It is False while the fight is only proposed.
    paused: bool = False
    sealed: bool = False  # A fighter has gone on to another fight, so this one cannot be reopened.
    unwitnessed: bool = False  # Its rules need a host to be about, and none has been so far.
    before_start: bool = False  # It was over before rollref first saw the log, so nobody was given its rulings.
    requests: list[Request] = []
    unclear: list[Unclear] = []
    outsiders: dict[str, str] = {}  # Each of these fighters was attacked by that person, who is not in the fight.
    ruled_again: dict[int, int] = {}  # The ruling of each of these moves was last changed by that correction.

    @property
    def held(self) -> list[Roll]:
        """Lists the rolls that wait for the answer to a question."""
        return [roll for each in self.unclear for roll in each.held] + [r for each in self.requests for r in each.held]


class Record(Struct, kw_only=True):
    id: str
    opening: AnyEvent  # This is the command or the roll with which it began.
    terms: FightTerms
    situation: Situation
    moves: list[AnyMove] = []
    findings: list[Finding] = []

    def seating(self) -> tuple[Setup, dict[str, list[str]]]:
        """Returns the setup, and the players of each character, as the moves have left them."""
        setup, players = self.terms.setup, dict(self.terms.players)
        for move in self.moves:
            if type(move) is Joined and move.players:
                players[key(move.entrant.name)] = list(move.players)
            elif type(move) is Seated:
                if move.entrant:
                    entrants = list(setup.entrants)
                    players.pop(key(entrants[move.seat].name), None)
                    entrants[move.seat] = move.entrant
                    setup = replace(setup, entrants=entrants)
                players[move.character] = list(move.players)
        return setup, players

    def arrangement(self) -> Arrangement:
        changes = (move.arrangement for move in reversed(self.moves) if type(move) is Rearranged)
        return next(changes, self.terms.arrangement)


def not_struck(moves: Sequence[AnyMove]) -> list[AnyMove]:
    """Returns the moves that still count, in the order in which they were made."""
    struck = _struck(moves)
    return [move for move in moves if move.serial not in struck]


def to_play(moves: Sequence[AnyMove]) -> list[Move]:
    """Returns the moves that a ruleset is given, in the order in which it is given them."""
    return [move for move in in_force(moves) if type(move) not in _ONLY_FOR_THE_RECORD]


def in_force(moves: Sequence[AnyMove]) -> list[AnyMove]:
    """Returns the moves that still count, with each backdated one in its place."""
    struck = _struck(moves)
    moved_up: dict[int, list[AnyMove]] = {}
    for move in moves:
        if move.before:
            moved_up.setdefault(move.before, []).append(move)
    ordered: list[AnyMove] = []
    to_lay_out = [move for move in reversed(moves) if not move.before]  # The next one is last.
    while to_lay_out:
        move = to_lay_out.pop()
        if earlier := moved_up.pop(move.serial, None):  # These go first, and may have others before them in turn.
            to_lay_out += [move, *reversed(earlier)]
        elif move.serial not in struck:
            ordered.append(move)
    return ordered


def _struck(moves: Sequence[AnyMove]) -> set[int]:
    struck: set[int] = set()
    for move in reversed(moves):
        if move.strikes and move.serial not in struck:
            struck.update(move.strikes)
    return struck
