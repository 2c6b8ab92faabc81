"""This works out what a host can do by hotkey, without leaving the game."""

from typing import NamedTuple

from companion.referee.output.views import FightView, TableView
from companion.referee.state.actions import Action, NotACall, Skip


class HostChoices(NamedTuple):
    """A choice is None while it would make no sense."""

    fight: FightView | None = None
    question: str = ""  # It asks whether the host's last words were a call.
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
    unread = f" I could not place {', '.join(map(str, offered.unread[:3]))}." if offered.unread else ""
    question = f"Was that a call: {offered.described}?{unread}"
    return choices._replace(question=question, accept=offered.call, dismiss=NotACall(fight=fight.id))
