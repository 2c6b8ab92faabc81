"""This turns a stored record back into a fight."""

import logging
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.engine.terms import rulesets_of
from companion.referee.moves import Entrant
from companion.referee.output.summary import StoredFight
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.referee.state.fight import Fight, RulesetFault
from companion.referee.state.record import Joined, OptionsSet, Record, Seated, SheetStated
from companion.referee.state.terms import Terms
from companion.store.rulesets import Rulesets
from parsers.errors import BadInput


def fight_of(record: Record, rulesets: Rulesets) -> Fight:
    """Replays a record under the rules that it began with. It raises `BadInput` if that cannot be done."""
    ruleset = rulesets.in_language(record.terms.language).as_they_were(record.terms.rules, record.terms.sources)
    try:
        _read_figures(record, ruleset.rules)
        return Fight(record, ruleset)
    except (msgspec.ValidationError, Refusal, RulesetFault, KeyError) as error:
        raise BadInput(f"A fight under {record.terms.rules} cannot be replayed from its record.") from error


def fight_if_possible(stored: StoredFight, terms: Terms) -> Fight | None:
    """If a fight cannot be replayed, its summary stands, but nothing more can happen in it."""
    try:
        return fight_of(stored.record, rulesets_of(terms))
    except BadInput as error:
        logging.getLogger("rollref").warning("%s: %s", stored.summary.title, error)
        return None


def _read_figures(record: Record, rules: Rules) -> None:
    """Only the rules know the shape of a sheet, so a record comes from the journal with plain tables."""
    setup = record.terms.setup
    setup.entrants = [_with_sheet(entrant, rules) for entrant in setup.entrants]
    setup.options = _read(setup.options, rules.OPTIONS)
    setup.agreed = {
        heading: {name: _read(each, rules.AGREED[heading]) for name, each in agreed.items()}
        for heading, agreed in setup.agreed.items()
    }
    for move in record.moves:
        if isinstance(move, Joined | Seated) and move.entrant:
            move.entrant = _with_sheet(move.entrant, rules)
        elif isinstance(move, SheetStated):
            move.sheet = _read(move.sheet, rules.SHEET)
        elif isinstance(move, OptionsSet):
            move.options = _read(move.options, rules.OPTIONS)


def _with_sheet(entrant: Entrant, rules: Rules) -> Entrant:
    return replace(entrant, sheet=_read(entrant.sheet, rules.SHEET))


def _read(table: object, kind: type) -> Any:
    return msgspec.convert(table, kind, strict=False)
