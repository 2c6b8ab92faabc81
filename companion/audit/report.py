"""A report is what an audit found, as data. Its fields are the JSON that scripts depend on."""

import zlib
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct, msgpack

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


class FighterRecord(Struct, kw_only=True, omit_defaults=True, gc=False):
    hp: int | None
    max_hp: int | None
    out: bool
    side: int
    dealt: int
    crits: int
    exp: int
    counts: bool = True  # The fight goes into their standings.
    character: str = ""  # It is given only where it is not the fighter's own name, as for one soldier of an army.
    sheet: str = ""
    course: tuple[tuple[int, int], ...] = ()  # Each pair is a number of rulings, and the HP after so many.


class RulingRecord(Struct, kw_only=True, omit_defaults=True, gc=False):
    line: int
    text: str  # This is the ruling as it would be pasted.
    damage: int
    plain: str  # This is the ruling without the mark and the prompt.
    verifiable: bool
    file: str = ""  # It is given only where the fight has run on into another file.
    round: int = 0
    working: str = ""  # This names each action, and shows how each number came about.
    quotes: tuple[Quote, ...] = ()


class PackedRulings(Collection[RulingRecord]):
    """A long audit keeps its rulings compressed, since they would take most of its memory."""

    def __init__(self, rulings: Iterable[RulingRecord]) -> None:
        unpacked = list(rulings)
        self._count, self._packed = len(unpacked), zlib.compress(msgpack.encode(unpacked), level=1)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[RulingRecord]:
        return iter(msgpack.decode(zlib.decompress(self._packed), type=list[RulingRecord]))

    def __contains__(self, ruling: object) -> bool:
        return any(each == ruling for each in self)


class Retelling(Struct, kw_only=True, omit_defaults=True):
    """This is how one of several logs has a fight."""

    file: str
    line: int
    winners: list[str]
    agrees: bool
    partial: bool  # That log lacks some of the fight's rolls.
    disputes: bool = False  # The logs differ, and nothing shows that this one's owner was only away.
    rulings: Collection[RulingRecord] = ()  # They are given for the first log with each other result.


class BoardRoll(Struct, kw_only=True, gc=False):
    who: str
    total: int
    line: int
    kind: str  # It is "first", "tie-break", "second" or "other-range". Only the first two count.


class BoardRecord(Struct, kw_only=True, omit_defaults=True):
    """These rolls were made on one range at one time, as for loot."""

    file: str
    line: int
    time: str | None
    range: str
    wins: str  # It is "highest", "lowest", or as in "nearest to 50".
    winner: str  # It is empty if a tie was never broken, or if the logs give different winners.
    number: int | None  # This is the best of the first rolls.
    tied: list[str]
    rolls: list[BoardRoll]
    order: list[str] = []  # These are the rollers, with the best first.
    disputed: bool = False
    retellings: tuple[Retelling, ...] = ()


class FightRecord(Struct, kw_only=True, omit_defaults=True):
    rules: str
    file: str
    line: int
    fighters: dict[str, FighterRecord]
    winners: list[str]
    rulings: Collection[RulingRecord]
    over: bool
    unconfirmed: bool = False
    may_belong_to: int = 0  # These unconfirmed rolls would be a part of the fight that began on this line.
    disputed: bool = False  # The logs give different winners. `retellings` has each log's, and `winners` is empty.
    as_ruled: bool = False  # It comes from a journal or an export.
    on_hosts_word: list[str] = []  # The export has these things, and the log cannot bear them out.
    board: BoardRecord | None = None  # It is given for a roll board under the selected rules.
    time: str | None = None
    options: str = ""
    players: tuple[str, ...] = ()  # These people rolled or spoke in it.
    retellings: tuple[Retelling, ...] = ()
    chat: list[Quote] = []

    @property
    def sides(self) -> list[list[str]]:
        sides: dict[int, dict[str, None]] = {}
        for name, fighter in self.fighters.items():
            sides.setdefault(fighter.side, {})[fighter.character or name] = None
        return [list(side) for side in sides.values()]

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys([*(name for side in self.sides for name in side), *self.players]))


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


class Absence(Struct, kw_only=True):
    """One log did not hear this run of rolls. It is no finding."""

    file: str
    line: int
    last_line: int
    missing_from: str
    count: int
    rolls: list[tuple[str, int]]  # These are the first few, each with who rolled it.


class Standing(Struct):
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


class MatchRecord(Struct):
    one: str = ""  # A name is empty until it is known.
    other: str = ""
    winner: str = ""
    bye: bool = False


class BracketRecord(Struct):
    rules: str
    line: int
    rounds: list[list[MatchRecord]]
    file: str = ""


class Source(Struct, frozen=True):
    label: str
    value: str


class ListedBoard(NamedTuple):
    number: int  # This is its place among all the boards, from 1.
    board: BoardRecord
    fight: int | None  # This is its place among the fights, if it has one.
    findings: list[FindingRecord]


class Report(Struct, kw_only=True):
    fights: list[FightRecord] = []
    findings: list[FindingRecord] = []
    skipped_lines: int = 0  # These were too long to be chat.
    boards: list[BoardRecord] = []  # These group rolls were made while the rules of a fight were selected.
    brackets: list[BracketRecord] = []
    standings: list[Standing] = []
    dice: list[DiceRecord] = []
    absences: list[Absence] = []
    cards: dict[str, list[str]] = {}  # This sums up each rules file that was played.
    year_is_guessed: bool = False
    sources: list[Source] = []
    warnings: list[str] = []  # These say why the report may be incomplete.

    @property
    def is_clean(self) -> bool:
        logs_differ = any(other.disputes for fight in self.fights for other in fight.retellings)
        return all(finding.routine for finding in self.findings) and not logs_differ

    def numbered_fights(self) -> list[tuple[int, FightRecord]]:
        """Lists the fights that are no roll boards, each with its place in the report."""
        return [(number, fight) for number, fight in enumerate(self.fights, 1) if not fight.board]

    def listed_boards(self) -> list[ListedBoard]:
        """Lists every roll board, whether or not it is among the fights."""
        by_fight = self.findings_by_fight()
        ruled = [(fight.board, number, by_fight[number]) for number, fight in enumerate(self.fights, 1) if fight.board]
        others = [(board, None, list[FindingRecord]()) for board in self.boards]
        for finding in self.findings:
            if finding.board:
                others[finding.board - 1][2].append(finding)
        return [ListedBoard(number, *each) for number, each in enumerate([*ruled, *others], 1)]

    def findings_by_fight(self) -> dict[int | None, list[FindingRecord]]:
        """Those under None belong to no fight and to no board."""
        found: dict[int | None, list[FindingRecord]] = {number: [] for number in (None, *range(len(self.fights) + 1))}
        for finding in self.findings:
            if not finding.board:
                found[finding.fight].append(finding)
        return found

    def people(self) -> list[str]:
        """Lists everyone who is named, in the order in which they first appear."""
        matches = [match for bracket in self.brackets for matches in bracket.rounds for match in matches]
        names = [
            *(name for fight in self.fights for name in fight.people),
            *(roll.who for board in self.boards for roll in board.rolls),
            *(name for board in self.boards for other in board.retellings for name in other.winners),
            *(name for match in matches for name in (match.one, match.other)),
            *(finding.who for finding in self.findings),
            *(record.who for record in self.dice),
        ]
        return list(dict.fromkeys(filter(None, names)))
