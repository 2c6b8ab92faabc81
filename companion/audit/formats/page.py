"""This writes a report as one web page, which loads nothing."""

import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files

import msgspec
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from companion.audit import explaining, safe, words
from companion.audit.formats import outline
from companion.audit.formats.chart import chart
from companion.audit.report import AuditedFight, DiceRecord, Report

MOST_OPEN = 20  # With more fights than this, their rounds start folded.
MOST_UNPACKED = 500  # With more than this, the fights are compressed, and the page unpacks those that come into view.


def render(report: Report) -> Iterator[str]:
    html, style, script = (files(__package__).joinpath(f"page.{x}").read_text("utf-8") for x in ("html", "css", "js"))
    # People and kinds are numbered, so that no stranger's text is in an attribute or in the script's data.
    people = {name: number for number, name in enumerate(report.people())}
    fights, boards = report.fought, report.all_boards
    with_second_rolls = {fight for fight, board in boards if any(roll.kind == "second" for roll in board.rolls)}
    named = [*(finding.kind for finding in report.findings), *(["extra-roll"] if with_second_rolls else [])]
    kinds = {kind: number for number, kind in enumerate(dict.fromkeys(named))}
    groups = [
        *((f"fight-{fight.number}", fight.findings) for fight in fights),
        *((f"board-{number}", fight.findings) for number, (fight, _) in enumerate(boards, 1)),
        ("", [each for each in report.findings if not (each.fight or each.board)]),
    ]
    as_data = [[of, people.get(f.who), kinds[f.kind], f.decisive, f.is_hosting] for of, found in groups for f in found]

    def concerned(dice: DiceRecord) -> str:
        """Odd dice bear on everyone who fought with or against their owner."""
        met = (name for fight in fights if dice.who in fight.people for name in fight.people)
        return numbers([dice.who, *(met if dice.flagged else ())])

    def numbers(names: Iterable[str]) -> str:
        return " ".join(dict.fromkeys(str(people[name]) for name in names if name in people))

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_printable
    )
    environment.filters |= {"packed": _packed, "working": explaining.working}
    environment.tests["fight"] = lambda item: isinstance(item, AuditedFight)
    page = environment.from_string(html).stream(
        report=report,
        sections=outline.sections(report),
        with_second_rolls=with_second_rolls,
        concerned=concerned,
        findings_as_data=Markup(msgspec.json.encode(as_data).decode()),
        kinds=kinds,
        people=dict(sorted(people.items(), key=lambda person: words.in_order(person[0]))),
        numbers=numbers,
        outline=outline,
        explaining=explaining,
        chart=chart,
        words=words,
        unfolded=len(report.fights) <= MOST_OPEN,
        is_packed=len(fights) > MOST_UNPACKED,
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    page.enable_buffering(100)
    return page


def _printable(value: object) -> object:
    return safe.printable(value) if type(value) is str else value


def _packed(html: str) -> Markup:
    return Markup(b64encode(zlib.compress(html.encode())).decode())
