"""A report gets shared, so it tells of a host's secrets only what the players were told."""

from typing import TypeVar

from msgspec.structs import replace

from companion.audit.explaining import EFFECTS
from companion.referee.outcome import Act
from companion.referee.output.summary import StoredFight
from companion.referee.state.record import AnyMove, Called, Finding, Joined
from parsers.events import PRIVATE, Chat

_OnALine = TypeVar("_OnALine", bound=AnyMove | Finding)


def without_secrets(stored: StoredFight) -> StoredFight:
    """Takes out secret HP and DCs, and whatever could give them away. A fight that has none is returned as it is."""
    record, summary = stored.record, stored.summary
    entrants = [*record.terms.setup.entrants, *(move.entrant for move in record.moves if type(move) is Joined)]
    secret = {entrant.name for entrant in entrants if entrant.secret}
    if not (secret or any(type(move) is Called and move.call.secret for move in record.moves)):
        return stored
    fighters = [
        replace(each, hp=None, max_hp=None, hp_at_start=None, health="", sheet={}) if each.character in secret else each
        for each in summary.fighters
    ]
    rulings = [replace(ruling, acts=list(map(_as_seen, ruling.acts))) for ruling in summary.rulings]
    return StoredFight(
        replace(record, moves=list(map(_as_heard, record.moves))),
        replace(summary, fighters=fighters, rulings=rulings, findings=list(map(_as_heard, summary.findings))),
    )


def _as_seen(act: Act) -> Act:
    """Rules can work damage out from the DC or from the foe's HP, so only a roll keeps its terms."""
    sums = [
        replace(each, modifiers=() if each.purpose in EFFECTS else each.modifiers, formula="", inputs=())
        for each in act.sums
        if each.purpose != "needed"
    ]
    return replace(act, sums=tuple(sums))


def _as_heard(made: _OnALine) -> _OnALine:
    """A command in officer chat can set a secret figure."""
    is_private = isinstance(made.event, Chat) and made.event.channel in PRIVATE
    return replace(made, event=replace(made.event, text="")) if is_private else made
