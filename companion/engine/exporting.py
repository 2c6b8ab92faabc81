"""This makes the export that a host gives an auditor, and reads one into a journal."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from companion.engine import replaying
from companion.engine.live import Live
from companion.engine.saved_table import BRACKET
from companion.engine.terms import rulesets_of
from companion.referee.output.summary import summary_of
from companion.referee.state.record import Record
from companion.referee.state.terms import Terms
from companion.store import files
from companion.store.exports import VERSION, Export, HostsTerms
from companion.store.journal import Journal, events_of
from companion.store.settings import Settings
from parsers.errors import BadInput
from parsers.events import Event

SHORTEST_LIMIT = 40  # bytes in a chat message, as for a profile
MOST_FIGHTS = 500  # An export holds this many of a log's latest finished fights.


def export_of(live: Live, settings: Settings) -> Export:
    """It holds only the lines and the rules that its fights used. Files keep their names, but not their folders."""
    engine, table = live.engine, live.engine.table
    engine.save()
    ids = engine.journal.fights_in(live.name)[-MOST_FIGHTS:]
    records = [stored.record for stored in engine.journal.fights(ids)]
    used = {source.name for record in records for source in record.terms.sources}
    known = rulesets_of(engine.terms)
    unused = known.own.keys() - used
    roster = files.read(Path(settings.roster)) if settings.roster else {}
    for name, character in roster.get("characters", {}).items():
        not_sent = [key for key in character if key.lower() in unused or known.is_missing(key.lower())]
        roster["characters"][name] = {key: each for key, each in character.items() if key not in not_sent}
    terms = HostsTerms(
        rules="" if engine.terms.rules in unused else engine.terms.rules or "",
        me=table.owner or "",
        prefix=settings.prefix,
        also_heard=settings.also_heard,
        roster=roster,
        rules_files={name: source.text for name, source in known.own.items() if name in used},
    )
    return _fit_to_send(Export(VERSION, terms, records, table.brackets))


def export_of_fights(records: list[Record]) -> Export:
    """It has none of today's terms, since these fights may be old. Each record has its own."""
    return _fit_to_send(Export(VERSION, fights=records))


def _fit_to_send(export: Export) -> Export:
    export = msgspec.json.decode(msgspec.json.encode(export), type=Export)  # This copy shares nothing with the table.
    for record in export.fights:
        record.situation = replace(record.situation, requests=[], before_start=False)
        _drop_folders([*events_of(record), *(finding.event for finding in record.findings)])
    for bracket in export.brackets:
        _drop_folders([bracket.opening, *(finding.event for finding in bracket.findings)])
    return export


def journal_of(export: Export, terms: Terms) -> tuple[Journal, list[str]]:
    """Replays an export's fights into a journal in memory. It also says why any of them could not be replayed."""
    journal, problems = Journal(), []
    with journal.changing():
        for record in export.fights:
            try:
                _check(record)
                fight = replaying.fight_of(record, rulesets_of(terms))
                journal.save_fight(record, summary_of(fight), "", fight.running)
            except Exception as error:  # Anyone can edit an export, and a ruleset may fail on anything in it.
                cause = error if isinstance(error, BadInput) else "Its record has a fault."
                problems.append(f"The export's fight on line {record.opening.line} is left out. {cause}")
        for bracket in export.brackets:
            journal.keep(BRACKET, bracket, bracket.id)
    return journal, problems


def _check(record: Record) -> None:
    if record.terms.setup.game.limit < SHORTEST_LIMIT:
        raise BadInput("No ruling would fit its game's chat.")
    count = len(record.moves)
    serials = [*(finding.serial for finding in record.findings), *record.situation.ruled_again.values()]
    is_in_order = all(move.serial == serial > move.before for serial, move in enumerate(record.moves, 1))
    if not (is_in_order and all(0 <= serial <= count for serial in serials)):
        raise BadInput("Its moves are out of order.")


def _drop_folders(events: list[Event]) -> None:
    for event in events:
        event.file = Path(event.file).name
