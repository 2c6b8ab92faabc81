"""This writes a report as JSON. Scripts depend on its fields, which the manual lists."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import json, to_builtins
from msgspec.structs import asdict, replace

from companion.audit import explaining, safe
from companion.audit.formats.chart import courses
from companion.audit.report import AuditedFight, QuotedRuling, Report
from companion.referee.output.summary import FighterSummary

Fields = dict[str, Any]


def render(report: Report) -> Iterator[bytes]:
    """The fights are written one at a time, so that a long report is never unpacked as a whole."""
    yield b'{"fights":['
    for place, fight in enumerate(report.fights):
        yield (b"," if place else b"") + safe.json(json.encode(_fight(fight, report.is_full)))
    rest = asdict(report) | {"boards": list(map(_board, report.boards))}
    del rest["fights"], rest["is_full"]
    yield b"]," + safe.json(json.encode(rest)).removeprefix(b"{") + b"\n"


def _filled(**fields: object) -> Fields:
    """Leaves out the fields that are empty or false."""
    return {name: value for name, value in fields.items() if value}


def _fight(fight: AuditedFight, is_full: bool) -> Fields:
    summary, rulings = fight.summary, list(fight.rulings)
    fighters = {each.name: _fighter(each) for each in summary.fighters}
    fields = {"rules": fight.rules, "file": fight.file, "line": fight.line, "fighters": fighters}
    fields |= {"winners": fight.winners, "rulings": _rulings(rulings, is_full), "over": summary.over}
    fields |= _filled(
        unconfirmed=fight.unconfirmed,
        may_belong_to=fight.may_belong_to,
        disputed=fight.disputed,
        as_ruled=fight.as_ruled,
        on_hosts_word=fight.on_hosts_word,
        secrets_left_out=fight.secrets_left_out,
        board=fight.board and _board(fight),
    )
    if not is_full:
        return fields
    for fighter, course in zip(summary.fighters, courses(fight, rulings), strict=True):
        fighters[fighter.name] |= _filled(sheet=explaining.sheet(fighter.sheet), course=course)
    return fields | _filled(
        time=fight.time,
        options=explaining.stated(summary.options),
        players=fight.players,
        retellings=[
            to_builtins(replace(other, rulings=())) | _filled(rulings=_rulings(other.rulings, is_full))
            for other in fight.retellings
        ],
        chat=fight.chat,
    )


def _fighter(fighter: FighterSummary) -> Fields:
    fields = {name: getattr(fighter, name) for name in ("hp", "max_hp", "out", "side", "dealt", "crits", "exp")}
    if not fighter.counts:
        fields["counts"] = False
    if fighter.character != fighter.name:
        fields["character"] = fighter.character
    return fields


def _rulings(rulings: Iterable[QuotedRuling], is_full: bool) -> list[Fields]:
    written = []
    for quoted in rulings:
        ruling = quoted.summary
        fields: Fields = {
            "line": quoted.line,
            "text": " ".join(ruling.parts),
            "damage": ruling.damage,
            "plain": quoted.text,
            "verifiable": ruling.verifiable,
        }
        if quoted.file:
            fields["file"] = quoted.file
        if is_full:
            fields |= _filled(round=ruling.round, working=explaining.working(ruling.acts), quotes=quoted.quotes)
        written.append(fields)
    return written


def _board(fight: AuditedFight) -> Fields:
    assert fight.board
    retellings = [replace(other, rulings=()) for other in fight.retellings]
    fields = {"file": fight.file, "line": fight.line, "time": fight.time, "winner": "".join(fight.winners)}
    return fields | asdict(fight.board) | _filled(disputed=fight.disputed, retellings=retellings)
