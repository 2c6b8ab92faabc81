"""This works out what a host is asked on the overlay, and can do by hotkey, without leaving the game."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from companion.desktop.console.fight import rounds, suggestions
from companion.desktop.texts import tr
from companion.engine.session import Session
from companion.referee.output.views import FightView, TableView
from companion.referee.state.actions import Action, NotACall, Skip
from companion.referee.state.fight import OfferedCall


class HostChoices(NamedTuple):
    """A choice is None while it would make no sense."""

    fight: FightView | None = None
    accept: Action | None = None
    dismiss: NotACall | None = None
    close_round: Skip | None = None
    take_all: Callable[[Session], str] | None = None


def choices_at(table: TableView) -> HostChoices:
    own = (fight for fight in table.fights if fight.owners and fight.state != "paused")
    fight = max(own, key=lambda fight: (bool(fight.calls) and not fight.over, fight.at, fight.number), default=None)
    if fight is None or not fight.calls:
        return HostChoices()
    if offered := _offer_in(table, fight):
        choices = HostChoices(fight, accept=offered.change or offered.call, dismiss=NotACall(fight=fight.id))
    elif (sheet := _latest_sheet(table, fight)) and sheet.round and suggestions.to_take(table, fight, sheet):
        choices = HostChoices(fight, take_all=partial(suggestions.take_all, fight.id, sheet.round.serial))
    else:
        choices = HostChoices(fight)
    is_open = any(each.awaited for each in fight.fighters)
    return choices._replace(close_round=Skip(fight=fight.id) if is_open else None)


def question_in(table: TableView, fight: FightView | None) -> str:
    """Asks whether the host's last words were a call, if they may have been."""
    if fight is None or (offered := _offer_in(table, fight)) is None:
        return ""
    if offered.change:
        question = tr("Change the last call: {call}?", call=offered.described)
    else:
        question = tr("Was that a call: {call}?", call=offered.described)
    unread = tr("I could not place {numbers}.", numbers=", ".join(map(str, offered.unread[:3])))
    return f"{question} {unread}" if offered.unread else question


def doubts_in(table: TableView, fight: FightView) -> str:
    """Names those whose rolls in the latest round may be ruled wrongly, each with their lit buttons."""
    sheet = _latest_sheet(table, fight)
    suggested = suggestions.for_sheet(table, fight, sheet) if sheet else {}
    labels: dict[str, list[str]] = {}
    for roll in sheet.rows if sheet else ():
        for each in suggested.get(roll.fingerprint, ()):
            labels.setdefault(roll.who, []).extend([each.label] if each.label else [])
    doubts = [f"{who} ({' '.join(lit)})" if lit else who for who, lit in labels.items()]
    return tr("Unsure: {rolls}", rolls=", ".join(doubts)) if doubts else ""


def _latest_sheet(table: TableView, fight: FightView) -> rounds.RoundSheet | None:
    return rounds.sheet_of(table, fight, fight.rounds[-1].serial) if fight.rounds else None


def _offer_in(table: TableView, fight: FightView) -> OfferedCall | None:
    """Words that were more likely talk are offered only once the players have answered them."""
    offered = fight.offered_call
    return offered if offered and not fight.over and (offered.likely or rounds.is_ahead(table, fight)) else None
