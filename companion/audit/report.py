"""A report is what an audit found, as data: the fights' summaries, each with its place in the logs."""

import zlib
from collections.abc import Iterable, Iterator

from msgspec import Struct, msgpack

from companion.referee.output.summary import RulingSummary, Summary
from companion.referee.state.brackets import Match

Place = tuple[str, int]  # This is a log's name and a line's number.

# The referee does not know these kinds of finding, since each takes a second piece of evidence.
LOGS_DIFFER, ONE_LOG_ONLY = "logs-differ", "one-log-only"
RULING_DIFFERS, RECORD_DIFFERS = "ruling-differs", "record-differs"
HOSTING = "override"  # This kind of finding is something that a host did, and is no slip.
CONSOLE_ACTION = "Console action"  # This is the label of a source.


class Quote(Struct, gc=False):
    """This is a line of a log, or as much of it as may be shown."""

    file: str
    line: int
    text: str


class QuotedRuling(Struct, gc=False, array_like=True):
    """This is a ruling, with the line that completed it and those that it rests on."""

    summary: RulingSummary
    file: str  # It is given only where the fight has run on into another file.
    line: int
    quotes: tuple[Quote, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(self.summary.sentences)


class PackedRulings:
    """A long audit keeps its rulings compressed, since they would take most of its memory."""

    def __init__(self, rulings: Iterable[QuotedRuling]) -> None:
        self._packed = zlib.compress(msgpack.encode(rulings), level=1)

    def __iter__(self) -> Iterator[QuotedRuling]:
        return iter(msgpack.decode(zlib.decompress(self._packed), type=list[QuotedRuling]))


class Retelling(Struct, kw_only=True, omit_defaults=True):
    """This is how one of several logs has a fight."""

    file: str
    line: int
    winners: list[str]
    agrees: bool
    partial: bool  # That log lacks some of the fight's rolls.
    disputes: bool = False  # The logs differ, and nothing shows that this one's owner was only away.
    rulings: Iterable[QuotedRuling] = ()  # They are given for the first log with each other result.


class BoardRoll(Struct, kw_only=True, gc=False):
    who: str
    total: int
    line: int
    kind: str  # It is "first", "tie-break", "second" or "other-range". Only the first two count.


class BoardRecord(Struct, kw_only=True, gc=False):
    """These rolls were made on one range at one time, as for loot."""

    range: str
    wins: str  # It is "highest", "lowest", or as in "nearest to 50".
    number: int | None  # This is the best of the first rolls.
    tied: list[str]
    rolls: list[BoardRoll]
    order: list[str]  # These are the rollers, with the best first.
    item: str = ""  # The call for these rolls named it,
    given_to: str = ""  # and the log shows that this person received it.


class FindingRecord(Struct, kw_only=True, omit_defaults=True, gc=False):
    kind: str
    file: str
    line: int
    who: str
    text: str
    fight: int | None  # This is its fight's place in the report, from 1.
    decisive: bool  # Played again without it, that fight has other winners.
    unweighed: bool = False  # The fight is too long to play again for it.
    board: int | None = None  # This is its board's place in the report's `boards`, from 1.
    routine: bool = False  # It is a part of hosting that overrules nothing.
    time: str | None = None
    quotes: tuple[Quote, ...] = ()

    @property
    def is_hosting(self) -> bool:
        return self.kind == HOSTING


class AuditedFight(Struct, kw_only=True, eq=False, gc=False):
    """This is all that an audit keeps of a fight or a roll board, so that a long one can let go of the rest."""

    id: str
    rules: str
    summary: Summary  # Its rulings and findings are taken out of it, and are kept with their lines.
    rulings: Iterable[QuotedRuling]
    findings: list[FindingRecord] = []
    board: BoardRecord | None = None
    number: int | None = None  # This is its place among the report's fights, from 1.
    # These say where it is in the logs.
    file: str
    line: int
    time: str | None = None
    at: float = 0  # It began at this time on its log's clock.
    last_line: Place = ("", 0)
    last_time: str | None = None
    rolls: list[Place] = []  # They are listed only where there are other logs to compare.
    players: tuple[str, ...] = ()  # These people rolled or spoke in it.
    chat: list[Quote] = []
    secrets_left_out: bool = False
    # These say how far its result can be trusted.
    verifiable: bool = True
    unconfirmed: bool = False
    may_belong_to: int = 0  # These unconfirmed rolls would be a part of the fight that began on this line.
    as_ruled: bool = False  # It comes from a journal or an export.
    console_actions: int = 0
    on_hosts_word: list[str] = []  # The export has these things, and the log cannot bear them out.
    disputed: bool = False  # The logs give different winners, and `retellings` has each log's.
    retellings: tuple[Retelling, ...] = ()

    @property
    def winners(self) -> list[str]:
        return [] if self.disputed else self.summary.winners

    @property
    def sides(self) -> list[list[str]]:
        sides: dict[int, dict[str, None]] = {}
        for fighter in self.summary.fighters:
            sides.setdefault(fighter.side, {})[fighter.character] = None
        return [list(side) for side in sides.values()]

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys([*(name for side in self.sides for name in side), *self.players]))


class Absence(Struct, kw_only=True):
    """One log did not hear this run of rolls. It is no finding."""

    file: str
    line: int
    last_line: int
    missing_from: str
    count: int
    rolls: list[tuple[str, int]]  # These are the first few, each with who rolled it.


class StandingRow(Struct):
    who: str
    fights: int = 0
    wins: int = 0
    damage: int = 0
    crits: int = 0
    exp: int = 0


class Repeat(Struct, kw_only=True):
    """This number came up notably often on one die."""

    number: int
    times: int
    die: str
    rolls: int  # The die was rolled this often.


class DiceRecord(Struct, kw_only=True):
    who: str
    rolls: int
    dice: list[str]  # The most used comes first.
    average: float  # 0 is the lowest that the dice allow, and 1 is the highest.
    fifths: list[float]  # This is the share of single dice in each fifth of their range, the lowest first.
    oddity: str  # It is "high", "low" or "repeats", whichever is furthest from fair.
    chance: float  # This is the chance that one person's fair dice look this odd.
    flagged: bool  # They are too odd, even among this many people.
    repeat: Repeat | None = None


class BracketRecord(Struct):
    rules: str
    line: int
    rounds: list[list[Match]]
    file: str


class Basis(Struct, frozen=True):
    label: str
    value: str


class Report(Struct, kw_only=True):
    fights: list[AuditedFight] = []  # Under the rules of a roll board, each board is among these.
    findings: list[FindingRecord] = []  # These are all of them, in the order of the logs.
    skipped_lines: int = 0  # These were too long to be chat.
    boards: list[AuditedFight] = []  # These group rolls were made while the rules of a fight were selected.
    brackets: list[BracketRecord] = []
    standings: list[StandingRow] = []
    dice: list[DiceRecord] = []
    absences: list[Absence] = []
    cards: dict[str, list[str]] = {}  # This sums up each rules file that was played.
    year_is_guessed: bool = False
    sources: list[Basis] = []
    warnings: list[str] = []  # These say why the report may be incomplete.
    is_full: bool = True  # It has all that `AuditOptions.full` asks for.

    @property
    def is_clean(self) -> bool:
        logs_differ = any(other.disputes for fight in self.fights for other in fight.retellings)
        return all(finding.routine for finding in self.findings) and not logs_differ

    @property
    def fought(self) -> list[AuditedFight]:
        """Lists the fights that are no roll boards."""
        return [fight for fight in self.fights if not fight.board]

    @property
    def all_boards(self) -> list[tuple[AuditedFight, BoardRecord]]:
        """Lists every roll board, whether or not it is among the fights."""
        return [(fight, fight.board) for fight in (*self.fights, *self.boards) if fight.board]

    def people(self) -> list[str]:
        """Lists everyone who is named, in the order in which they first appear."""
        matches = [match for bracket in self.brackets for matches in bracket.rounds for match in matches]
        names = [
            *(name for fight in (*self.fights, *self.boards) for name in fight.people),
            *(name for board in self.boards for other in board.retellings for name in other.winners),
            *(name for match in matches for name in (match.one, match.other)),
            *(finding.who for finding in self.findings),
            *(record.who for record in self.dice),
        ]
        return list(dict.fromkeys(filter(None, names)))
