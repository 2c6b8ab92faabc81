"""What an audit found, as data. Its fields are the JSON that scripts depend on."""

from msgspec import Struct

LOGS_DIFFER, ONE_LOG_ONLY = "logs-differ", "one-log-only"  # the kinds of finding that take two witnesses
CONSOLE_ACTION = "Console action"  # the label of a source


class Quote(Struct, gc=False):
    """A line as the log has it."""

    file: str
    line: int
    text: str


class FighterRecord(Struct, omit_defaults=True):
    hp: int | None
    max_hp: int | None
    out: bool
    side: int
    dealt: int
    crits: int
    exp: int
    character: str = ""  # where it is not the fighter's own name, as for one soldier of an army
    sheet: str = ""
    course: tuple[tuple[int, int], ...] = ()  # after so many rulings, so much HP


class RulingRecord(Struct, omit_defaults=True, gc=False):
    line: int
    text: str  # as it would be pasted
    damage: int
    plain: str  # without the mark and the prompt
    verifiable: bool
    file: str = ""  # where the fight has run on into another
    round: int = 0
    quotes: tuple[Quote, ...] = ()


class Retelling(Struct):
    """The same fight in another witness's log."""

    file: str
    line: int
    winners: list[str]
    agrees: bool
    partial: bool  # that witness missed some of it, or has it begin at another roll


class FightRecord(Struct, omit_defaults=True):
    rules: str
    file: str
    line: int
    fighters: dict[str, FighterRecord]
    winners: list[str]
    rulings: list[RulingRecord]
    over: bool
    time: str | None = None
    options: str = ""
    players: tuple[str, ...] = ()  # who rolled or spoke in it
    retellings: tuple[Retelling, ...] = ()
    chat: list[Quote] = []

    @property
    def sides(self) -> list[list[str]]:
        sides: dict[int, dict[str, None]] = {}
        for name, fighter in self.fighters.items():
            sides.setdefault(fighter.side, {})[fighter.character or name] = None
        return [list(side) for side in sides.values()]


class FindingRecord(Struct, omit_defaults=True, gc=False):
    kind: str
    file: str
    line: int
    who: str
    text: str
    fight: int | None  # its place among the report's fights, from 1
    decisive: bool  # it could have changed that fight's result
    time: str | None = None
    quotes: tuple[Quote, ...] = ()


class Absence(Struct):
    """A run of rolls that one witness did not hear. It is no finding."""

    file: str
    line: int
    last_line: int
    missing_from: str
    count: int
    rolls: list[tuple[str, int]]  # the first few: who, and their total


class Standing(Struct):
    who: str
    fights: int = 0
    wins: int = 0
    damage: int = 0
    crits: int = 0
    exp: int = 0


class DiceRecord(Struct):
    who: str
    rolls: int
    dice: list[str]  # the most used first
    average: float  # 0 is the lowest that the dice allow, and 1 the highest
    fifths: list[float]  # the share of single dice in each fifth of their range, the lowest first
    oddity: str  # "high", "low" or "repeats": whichever is furthest from fair
    chance: float  # that one person's fair dice look this odd
    flagged: bool  # too odd, even among this many people


class MatchRecord(Struct):
    one: str = ""  # empty until it is known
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


class Report(Struct, kw_only=True):
    fights: list[FightRecord] = []
    findings: list[FindingRecord] = []
    skipped_lines: int = 0  # too long to be chat
    brackets: list[BracketRecord] = []
    standings: list[Standing] = []
    dice: list[DiceRecord] = []
    absences: list[Absence] = []
    sources: list[Source] = []
    warnings: list[str] = []  # why the report may be incomplete

    def findings_by_fight(self) -> dict[int | None, list[FindingRecord]]:
        found: dict[int | None, list[FindingRecord]] = {None: []} | {n + 1: [] for n in range(len(self.fights))}
        for finding in self.findings:
            found[finding.fight].append(finding)
        return found

    def people(self) -> list[str]:
        """In the order of their first appearance."""
        matches = [match for bracket in self.brackets for matches in bracket.rounds for match in matches]
        names = [
            *(name for fight in self.fights for side in [*fight.sides, fight.players] for name in side),
            *(name for match in matches for name in (match.one, match.other)),
            *(finding.who for finding in self.findings),
            *(record.who for record in self.dice),
        ]
        return list(dict.fromkeys(filter(None, names)))
