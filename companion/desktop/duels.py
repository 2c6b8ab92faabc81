"""This works out what the owner can say from the tray or by hotkey: about their own duel, and to a question."""

from functools import partial
from typing import NamedTuple

from companion.desktop import choosers
from companion.desktop.link import Link
from companion.desktop.texts import tr
from companion.referee.output.views import FightView, TableView
from companion.referee.state.actions import AcceptProposal, DuelWith, End, NotAFight, SayWhatWasMeant

MOST_RIVALS, MOST_ABOUT = 5, 12


class DuelChoices(NamedTuple):
    """A choice is None while it would make no sense."""

    opponent: str = ""
    accept: AcceptProposal | None = None
    not_a_fight: NotAFight | None = None
    they_yield: End | None = None
    i_yield: End | None = None
    can_start: bool = True
    rivals: tuple[str, ...] = ()  # The owner's rolls may have been a duel with one of these. The next one is first.
    others: tuple[str, ...] = ()  # These have only been heard.
    leader: str = ""  # This person leads the group, and could be made a host.
    likeliest: SayWhatWasMeant | None = None  # This is the likeliest answer to the oldest unclear declaration.


def choices_at(table: TableView) -> DuelChoices:
    fights = sorted((fight for fight in table.fights if fight.owners and not fight.board), key=_precedence)
    running = [fight for fight in fights if fight.state == "running"]
    busy = {table.owner, *(fighter.name for fight in running for fighter in fight.fighters)}
    rivals = [name for name in table.rivals if name not in busy][:MOST_RIVALS]
    others = [name for name in table.about if name not in busy and name not in rivals][:MOST_ABOUT]
    leaders = (each.name for each in table.people if each.leads and not each.is_host and each.name != table.owner)
    answers = (
        SayWhatWasMeant(fight=fight.id, seat=each.seat, declaration=each.likeliest)
        for fight in running
        for each in fight.unclear
        if each.likeliest
    )
    choices = DuelChoices(
        can_start=bool(rivals) or not any(_is_owner_in(fight) and not fight.unconfirmed for fight in running),
        rivals=tuple(rivals),
        others=tuple(sorted(others)),
        leader=next(leaders, ""),
        likeliest=next(answers, None),
    )
    if not fights:
        return choices
    fight = fights[0]
    if fight.unconfirmed:
        choices = choices._replace(accept=AcceptProposal(fight=fight.id), not_a_fight=NotAFight(fight=fight.id))
    own = {fighter.side for fighter in fight.fighters if fighter.owners and not fighter.npc}
    opposed = {fighter.side for fighter in fight.fighters} - own
    if len(own) != 1 or len(opposed) != 1:
        return choices
    opponents = [fighter.name for fighter in fight.fighters if fighter.side in opposed]
    choices = choices._replace(opponent=opponents[0] if len(opponents) == 1 else "")
    if fight.over:
        return choices
    return choices._replace(
        they_yield=End(fight=fight.id, how="yields", side=opposed.pop()),
        i_yield=End(fight=fight.id, how="yields", side=own.pop()),
    )


def start(link: Link, opponent: str) -> None:
    """Starts the owner's duel. It asks for their own name first, if that is not known."""
    begin = partial(link.do, DuelWith(name=opponent))
    if opponent and link.snapshot.table.owner:
        begin()
    elif opponent:
        choosers.character(link, then=begin)


def ask_whom(link: Link) -> None:
    duel = choices_at(link.snapshot.table)
    choosers.ask_name(tr("Duel"), tr("Whom are you fighting?"), [*duel.rivals, *duel.others], partial(start, link))


def _is_owner_in(fight: FightView) -> bool:
    return any(fighter.owners for fighter in fight.fighters)


def _precedence(fight: FightView) -> tuple[bool, bool, bool, float, int]:
    is_running = fight.state == "running"
    return not fight.unconfirmed, not is_running, not (is_running and _is_owner_in(fight)), -fight.at, -fight.number
