"""What an audit found, as data. Its fields are the JSON that scripts depend on."""

from msgspec import Struct

from companion.referee.fight import Fight
from companion.referee.referee import Referee


class FighterRecord(Struct):
    hp: int | None
    max_hp: int | None
    out: bool
    side: int


class RulingRecord(Struct):
    line: int
    text: str  # as it would be pasted
    damage: int
    plain: str  # without the mark and the prompt
    verifiable: bool


class FightRecord(Struct):
    rules: str
    file: str
    line: int
    fighters: dict[str, FighterRecord]
    winners: list[str]
    rulings: list[RulingRecord]


class FindingRecord(Struct):
    kind: str
    file: str
    line: int
    who: str
    text: str


class Report(Struct, kw_only=True):
    fights: list[FightRecord] = []
    findings: list[FindingRecord] = []
    skipped_lines: int = 0  # too long to be chat

    def add(self, file: str, referee: Referee) -> None:
        self.fights += [_record(file, fight) for fight in referee.table.fights.values()]
        findings = sorted((finding for _, finding in referee.findings), key=lambda finding: finding.line)
        self.findings += [FindingRecord(f.kind, file, f.line, f.who, f.text) for f in findings]


def _record(file: str, fight: Fight) -> FightRecord:
    bout = fight.bout
    return FightRecord(
        fight.rules.NAME,
        file,
        fight.line,
        {f.name: FighterRecord(f.hp if f.max_hp else None, f.max_hp or None, f.out, f.side) for f in bout.fighters},
        [fighter.name for fighter in bout.winners or ()],
        [RulingRecord(r.line, r.text, r.damage, " ".join(r.sentences), r.verifiable) for r in fight.rulings],
    )
