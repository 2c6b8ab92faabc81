"""This writes a report as one web page, which loads nothing."""

import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import groupby

import msgspec
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from companion.audit import safe, words
from companion.audit.formats.chart import chart
from companion.audit.formats.outline import MOST_DECISIVE
from companion.audit.report import DiceRecord, Report, RulingRecord

MOST_OPEN = 20  # With more fights than this, their rounds start folded.
MOST_UNPACKED = 500  # With more than this, the fights are compressed, and the page unpacks those that come into view.
IN_A_BATCH = 50


def render(report: Report) -> Iterator[str]:
    html, style, script = (files(__package__).joinpath(f"page.{x}").read_text("utf-8") for x in ("html", "css", "js"))
    # People and kinds are numbered, so that no stranger's text is in an attribute or in the script's data.
    people = {name: number for number, name in enumerate(report.people())}
    fights, boards, findings = report.numbered_fights(), report.listed_boards(), report.findings_by_fight()
    with_second_rolls = {each.number for each in boards if any(roll.kind == "second" for roll in each.board.rolls)}
    named = [*(finding.kind for finding in report.findings), *(["extra-roll"] if with_second_rolls else [])]
    kinds = {kind: number for number, kind in enumerate(dict.fromkeys(named))}
    groups = [
        *((f"fight-{number}", findings[number]) for number, _ in fights),
        *((f"board-{each.number}", each.findings) for each in boards),
        ("", findings[None]),
    ]
    as_data = [[of, people.get(f.who), kinds[f.kind], f.decisive, f.is_hosting] for of, found in groups for f in found]

    def concerned(dice: DiceRecord) -> str:
        """Odd dice bear on everyone who fought with or against their owner."""
        met = (name for _, fight in fights if dice.who in fight.people for name in fight.people)
        return numbers([dice.who, *(met if dice.flagged else ())])

    def numbers(names: Iterable[str]) -> str:
        return " ".join(dict.fromkeys(str(people[name]) for name in names if name in people))

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_printable
    )
    environment.filters["packed"] = _packed
    page = environment.from_string(html).stream(
        report=report,
        batches=[fights[start : start + IN_A_BATCH] for start in range(0, len(fights), IN_A_BATCH)],
        boards=boards,
        with_second_rolls=with_second_rolls,
        findings=findings,
        concerned=concerned,
        findings_as_data=Markup(msgspec.json.encode(as_data).decode()),
        kinds=kinds,
        people=dict(sorted(people.items(), key=lambda person: words.in_order(person[0]))),
        numbers=numbers,
        rounds=_rounds,
        chart=chart,
        words=words,
        unfolded=len(report.fights) <= MOST_OPEN,
        is_packed=len(fights) > MOST_UNPACKED,
        most_decisive=MOST_DECISIVE,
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


def _rounds(rulings: Iterable[RulingRecord]) -> list[tuple[int, list[RulingRecord]]]:
    return [(number, list(of_round)) for number, of_round in groupby(rulings, lambda ruling: ruling.round)]
