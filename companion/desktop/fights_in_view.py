"""The overlay and the scoreboard both pick a fight, head it and order its sides in this way."""

from collections.abc import Sequence

from companion.desktop.texts import tr
from companion.referee.output.views import FighterView, FightView, TableView

LINGER = 60  # A finished fight stays in view for this many seconds.


def fights_to_show(table: TableView) -> list[FightView]:
    """Picks the owner's running fights, and then one that has just ended. With none running, it picks the latest."""
    own = [fight for fight in (*table.fights, *table.boards) if fight.owners and fight.state != "paused"]
    own.sort(key=lambda fight: (fight.at, fight.number), reverse=True)
    fights = [fight for fight in own if not fight.board]
    if running := [fight for fight in fights if fight.unconfirmed or not fight.over]:
        running.sort(key=lambda fight: not any(fighter.owners for fighter in fight.fighters))
        return running if fights[0] in running else [*running, fights[0]]
    if own and own[0].board:
        return [fight for fight in own if fight.board and own[0].at - fight.at < LINGER]
    return own[:1]


def friends_first(fighters: Sequence[FighterView]) -> list[list[FighterView]]:
    """Groups fighters by side. The owner's own side comes first, and a side of nothing but NPCs last."""
    sides: dict[int, list[FighterView]] = {}
    for fighter in sorted(fighters, key=lambda fighter: fighter.side):
        sides.setdefault(fighter.side, []).append(fighter)

    def precedence(side: list[FighterView]) -> tuple[bool, bool]:
        players = [fighter for fighter in side if not fighter.npc]
        return not any(fighter.owners for fighter in players), not players

    return sorted(sides.values(), key=precedence)


def notes_on(fighter: FighterView) -> list[str]:
    """Lists what there is to say of a fighter besides their HP."""
    resources = [f"{resource.left}/{resource.full} {resource.label}" for resource in fighter.resources]
    return [*resources, *(status.label for status in fighter.statuses), *fighter.effects]


def stage_of(fight: FightView) -> str:
    """Says what a fight is and how far it has got, as in "The crypt · round 2"."""
    if fight.board:
        return fight.title
    stage = tr("round {count}", count=fight.round) if fight.state == "running" else tr(fight.state)
    if fight.unconfirmed:
        question = tr("Does this go on? Not confirmed yet") if fight.goes_on else tr("A duel? Not confirmed yet")
        return f"{question} · {fight.rules} · {stage}"
    return f"{fight.name or fight.rules} · {stage}"


def request_in(fight: FightView) -> str:
    """Tells of the oldest thing that waits for an answer. A question of the rules' own is in the prompt already."""
    for unclear in fight.unclear:
        meant = (
            tr("Is that ({typed})?", typed=unclear.likeliest_typed) if unclear.likeliest else tr("What does that mean?")
        )
        waiting = [tr("Their {total} waits.", total=unclear.held[0])] if unclear.held else []
        return " ".join([tr("{name} wrote ({typed}).", name=unclear.name, typed=unclear.typed), meant, *waiting])
    request = next((each for each in fight.requests if each.asker), None)
    return tr("{name} asks for {wish}", name=request.asker, wish=request.wish) if request else ""
