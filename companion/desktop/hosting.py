"""This works out what a host can do by hotkey, without leaving the game."""

from typing import NamedTuple

from companion.desktop.texts import tr
from companion.referee.output.views import FightView, TableView
from companion.referee.state.actions import Action, NotACall, Skip


class HostChoices(NamedTuple):
    """A choice is None while it would make no sense."""

    fight: FightView | None = None
    accept: Action | None = None
    dismiss: NotACall | None = None
    close_round: Skip | None = None


def choices_at(table: TableView) -> HostChoices:
    events = [fight for fight in table.fights if fight.owners and fight.calls and fight.state == "running"]
    if (fight := max(events, key=lambda fight: (fight.at, fight.number), default=None)) is None:
        return HostChoices()
    is_open = any(each.awaited for each in fight.fighters)
    choices = HostChoices(fight, close_round=Skip(fight=fight.id) if is_open else None)
    if (offered := fight.offered_call) is None:
        return choices
    return choices._replace(accept=offered.change or offered.call, dismiss=NotACall(fight=fight.id))


def question_in(fight: FightView | None) -> str:
    """Asks whether the host's last words were a call, if they may have been."""
    if fight is None or (offered := fight.offered_call) is None:
        return ""
    if offered.change:
        question = tr("Change the last call: {call}?", call=offered.described)
    else:
        question = tr("Was that a call: {call}?", call=offered.described)
    unread = tr("I could not place {numbers}.", numbers=", ".join(map(str, offered.unread[:3])))
    return f"{question} {unread}" if offered.unread else question
