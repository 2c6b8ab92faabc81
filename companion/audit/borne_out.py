"""This holds each fight of an export against the log, refereed with no help from the export's records.

What the log contradicts is a finding. What it cannot show is said to rest on the host's word.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice, pairwise
from typing import Any

import msgspec

from companion.audit import words
from companion.audit.account import Account
from companion.audit.quoting import Quoter
from companion.audit.report import RECORD_DIFFERS, AuditedFight
from companion.engine.engine import Engine
from companion.engine.terms import rulesets_of
from companion.follow.progress import Meter
from companion.referee.moves import ConsoleEvent, Entrant, Rolled
from companion.referee.names import key
from companion.referee.output.summary import StoredFight
from companion.referee.state.record import AnyMove, Finding, Record, TimeUp
from companion.referee.state.terms import Terms
from companion.store.journal import Journal, events_of
from companion.store.rulesets import shelf
from parsers.events import Chat, Event, Roll

SOON = 50  # lines


def check(account: Account, meter: Meter, has_own_roster: bool, quoter: Quoter) -> None:
    assert account.export
    export, lacking, terms = account.export.export, account.export.lacking, account.engine.terms
    alone = _fights_alone(account, meter, quoter)
    place_of = {event.fingerprint: place for place, each in enumerate(alone) for event in events_of(each.record)}
    exported = {record.id: record for record in export.fights}
    rostered = set() if has_own_roster else set(map(key, terms.roster.characters))
    for fight in account.fights:
        if (record := exported.get(fight.id)) is None or not fight.as_ruled:
            continue
        places = Counter(place_of[event.fingerprint] for event in events_of(record) if event.fingerprint in place_of)
        own = alone[places.most_common(1)[0][0]] if places else None  # This fight has most of the record's lines.
        unshown = [*_terms(record, own, terms, rostered), *_moves(record, own, lacking)]
        contradictions = list(_contradictions(record, terms, lacking))
        if own and (other := _other_result(fight, own)):
            if fight.console_actions or _was_posted(account.engine.ruled_before.stored[fight.id], account.posts):
                unshown.append(f"the result, since the log alone gives {other}")
            else:
                contradictions.append((record.opening, f"The log alone gives {other}. The export has another result."))
        fight.on_hosts_word = unshown
        for event, text in contradictions:
            fight.findings.append(quoter.finding_on(event, RECORD_DIFFERS, text))
            fight.findings[-1].decisive = True
    _check_brackets(account)


def _fights_alone(account: Account, meter: Meter, quoter: Quoter) -> list[StoredFight]:
    """Referees an account's logs again, with no journal."""
    fights: list[StoredFight] = []
    with closing(Journal()) as journal:
        alone = Account(Engine(account.engine.terms, journal), account.reading, quoter)
        alone.on_fight = fights.append
        for log in account.logs:
            alone.read(log.reader.log, meter)
        alone.finish()
    return fights


def _was_posted(fight: StoredFight, posts: Iterable[Chat]) -> bool:
    """Says whether a fight's result was pasted into chat when it ended, for all to see."""
    result, ended = fight.summary.result, events_of(fight.record)[-1]
    soon_after = (post for post in posts if post.file == ended.file and 0 < post.line - ended.line < SOON)
    return bool(result) and any(result in post.text for post in soon_after)


def _other_result(fight: AuditedFight, own: StoredFight) -> str:
    """Words the log's own result, if the export has another."""
    exported = [] if fight.unconfirmed else fight.winners
    winners = own.summary.winners if own.record.situation.confirmed else exported
    if set(map(key, winners)) == set(map(key, exported)):
        return ""
    return f"a win for {words.listed(winners)}" if winners else "no winner"


def _contradictions(record: Record, terms: Terms, lacking: set[str]) -> Iterator[tuple[Event, str]]:
    """Gives what no export of rollref's own can have."""
    if any(source.name in rulesets_of(terms).in_python for source in record.terms.sources):
        yield record.opening, "The export has rules of its own under the name of rules that come with rollref."
    by_person: dict[str, list[Event]] = {}  # Two people's rolls can reach two logs in either order.
    for move in record.moves:
        if isinstance(move, Rolled) and isinstance(move.event, Roll) and move.event.fingerprint not in lacking:
            by_person.setdefault(move.event.who, []).append(move.event)
    for rolls in by_person.values():
        late = (later for earlier, later in pairwise(rolls) if earlier.file == later.file and later.line < earlier.line)
        for roll in islice(late, 1):
            yield roll, "The export has this roll later in the fight than the log has it."


def _terms(record: Record, own: StoredFight | None, terms: Terms, rostered: set[str]) -> Iterator[str]:
    held, rulesets = record.terms, rulesets_of(terms)
    theirs = own.record.terms if own else None
    is_auditors = held.rules in rulesets and (rulesets[held.rules].file or held.rules not in rulesets.own)
    if held.sources and not (is_auditors and set(held.sources) <= set(rulesets[held.rules].sources)):
        yield "the text of the rules" + (", which is not rollref's own" if held.rules in shelf() else "")
    elif theirs is None or theirs.rules != held.rules:
        yield "the choice of rules"
    sides = [(key(each.name), each.side) for each in held.setup.entrants]
    if theirs is None or sorted(sides) != sorted((key(each.name), each.side) for each in theirs.setup.entrants):
        yield "who fought"
    rules = rulesets.as_they_were(held.rules, held.sources).rules
    if _plain(held.setup.options) != _plain(theirs.setup.options if theirs else rules.usual_options()):
        yield "the options"
    if any(held.setup.agreed.values()) and (rostered or not theirs or _plain(held.setup.agreed) != theirs.setup.agreed):
        yield "the map"
    shown = {key(each.name): each for each in theirs.setup.entrants} if theirs else {}
    sheets, wounds = [], []
    for entrant in held.setup.entrants:
        usual = Entrant(entrant.name, entrant.side, rules.usual_sheet())
        stated = usual if key(entrant.name) in rostered else shown.get(key(entrant.name), usual)
        if _plain(entrant.sheet) != _plain(stated.sheet):
            sheets.append(entrant.name)
        carried = shown.get(key(entrant.name), usual)
        if _carried(entrant) != _carried(carried):
            wounds.append(entrant.name)
    if sheets:
        yield f"the {'sheet' if len(sheets) == 1 else 'sheets'} of {words.listed(sheets)}"
    if wounds:
        yield f"what {words.listed(wounds)} carried into the fight"


def _moves(record: Record, own: StoredFight | None, lacking: set[str]) -> Iterator[str]:
    names = _names(record)
    own_names = _names(own.record) if own else {}
    shown = {_meaning(move, own_names) for move in own.record.moves} if own else set()
    at_console = {move.event.fingerprint for move in record.moves if isinstance(move.event, ConsoleEvent)}
    stand_ins: dict[str, None] = {}
    read = []
    for move in record.moves:
        if isinstance(move.event, ConsoleEvent) or move.event.fingerprint in lacking or _meaning(move, names) in shown:
            continue
        is_plain_roll = isinstance(move, Rolled) and isinstance(move.event, Roll) and not (move.strikes or move.before)
        if isinstance(move, Rolled) and key(move.event.who) != key(name := names.get(move.seat, move.event.who)):
            stand_ins[f"{move.event.who} for {name}"] = None
        elif not (isinstance(move, TimeUp) or (is_plain_roll and (own is None or at_console))):
            read.append(move.event.line)
    if stand_ins:
        yield f"the rolls of {words.listed(list(stand_ins))}"
    if read:
        lines = list(map(str, sorted(set(read))))
        yield f"what was made of {'line' if len(lines) == 1 else 'lines'} {words.listed(lines)}"
    if chat := sum(isinstance(event, Chat) and event.fingerprint in lacking for event in events_of(record)):
        yield f"{words.count(chat, 'line')} of chat that this log lacks"
    if at_console:
        yield f"{words.count(len(at_console), 'action')} at the console"


def _names(record: Record) -> dict[int, str]:
    return {seat: entrant.name for seat, entrant in enumerate(record.terms.setup.entrants)}


def _meaning(move: AnyMove, names: dict[int, str]) -> bytes:
    """Gives what a move makes of its line, in a form that is the same in any record."""
    told = _plain(move) | {"event": move.event.fingerprint, "serial": 0, "meant_at": 0}
    told |= {"strikes": bool(move.strikes), "before": bool(move.before), "earlier": None, "verifiable": None}
    if "seat" in told:
        told["seat"] = key(names.get(told["seat"], str(told["seat"])))
    return msgspec.json.encode(told, order="sorted")


def _carried(entrant: Entrant) -> object:
    return _plain(entrant.kept), _plain(entrant.condition) or None


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _check_brackets(account: Account) -> None:
    """A match goes to the winner of its fight. One that had no fight was the host's to give, and is listed so."""
    fights = {fight.id: fight for fight in account.fights}
    for bracket in account.brackets.values():
        given = 0
        for pair, winner in bracket.winners.items():
            if fight := fights.get(bracket.fights.get(pair, "")):
                bracket.winners[pair] = next((key(name) for name in fight.winners if key(name) in pair.split("|")), "")
            else:
                given += bool(winner)
        if given > len(bracket.findings):
            text = "The export's bracket has a winner of a match that this log has no fight for."
            bracket.findings.append(Finding("override", bracket.opening, bracket.opening.who, text))
