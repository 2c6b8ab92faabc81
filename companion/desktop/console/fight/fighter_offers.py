"""This lists what a host can do to a fighter, and asks for the details."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from companion.desktop.console.asking import Asking, ask_line, number_box, typed_figures
from companion.desktop.console.encounters import line_up
from companion.desktop.console.fight import console_rolls
from companion.desktop.console.markers import MARKERS, marker_label
from companion.desktop.console.page import Page
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.widgets import choice, having
from companion.referee import figures, names
from companion.referee.declarations import Declaration, Option
from companion.referee.output.views import FighterView, FightView
from companion.referee.state import actions


def menu(page: Page, fight: FightView, fighter: FighterView) -> Iterator[Offer]:
    def doing(kind: Callable[..., actions.Action], **details: object) -> Callable[[], None]:
        return partial(page.do, kind(fight=fight.id, **details))

    def declaring(declaration: Declaration) -> Callable[[], None]:
        return doing(actions.Declare, seat=seat, declaration=declaration)

    def setting(typed: str) -> actions.Action:
        return actions.SetFigures(fight=fight.id, seat=seat, figures=typed_figures(typed, "hp"))

    def entering(typed: str) -> actions.Action:
        return actions.EnterRoll(fight=fight.id, seat=seat, total=figures.number("total", typed))

    def typing(typed: str) -> actions.Action:
        return actions.DeclareInWords(fight=fight.id, seat=seat, text=typed)

    def markers() -> Iterator[Offer]:
        for marker in MARKERS:
            mark = doing(actions.SetFigures, seat=seat, figures={"marker": marker})
            yield Offer(marker_label(marker), mark, ticked=marker == fighter.marker)

    def acts() -> Iterator[Offer]:
        yield from option_offers(fight, fighter, declaring)
        question, hint = f"What does {fighter.name} do?", "as a player would type it, such as: attack Troll"
        yield Offer("Type an action…", partial(ask_line, page, question, "Action", typing, hint))

    seat, is_in_play = fighter.seat, not (fight.over or fighter.out)
    yield Offer("Give a status…", partial(ask_for_status, page, fight, [fighter]))
    for status in fighter.statuses:
        yield Offer(f"Clear {status.label}", doing(actions.ClearStatus, seats=(seat,), name=status.name))
    question, hint = f"Set {fighter.name}'s HP, or any other figure", "3 for their HP, or mp=3 strength=12"
    yield Offer("Set HP or another figure…", partial(ask_line, page, question, "Figures", setting, hint))
    yield Offer("Raid marker", more=markers)
    yield SEPARATOR
    yield Offer("Act for them", more=acts)
    if fighter.owes:
        yield Offer("Let the console roll", partial(console_rolls.roll_for, page, fight, [fighter]))
    if fighter.awaited:
        question, hint = f"What did {fighter.name} roll?", str(fighter.owes or "")
        yield Offer("Enter a roll…", partial(ask_line, page, question, "Total", entering, hint))
        yield Offer("Skip them this round", doing(actions.Skip, seats=(seat,)))
    yield Offer("Void their last roll", doing(actions.VoidRoll, seat=seat))
    if is_in_play and fighter.npc:
        once = doing(actions.RollOnceForAll, seat=seat, on=not fighter.rolls_once)
        yield Offer("One roll against everyone", once, ticked=fighter.rolls_once)
    yield SEPARATOR
    if is_in_play:
        bench = doing(actions.Bench, seat=seat, back=fighter.benched)
        yield Offer("Bring them back" if fighter.benched else "Bench them", bench)
        yield Offer("They leave for good", doing(actions.Leave, seat=seat))
        yield Offer("Played by…", partial(_ask_for_player, page, fighter))
    if not fight.over:
        yield Offer("Someone joins their side…", partial(_ask_who_joins, page, fight, fighter))


def option_offers(
    fight: FightView, fighter: FighterView, choosing: Callable[[Declaration], Callable[[], None]]
) -> Iterator[Offer]:
    """Offers each of a fighter's actions, with its targets beside it."""

    def aimed(option: Option) -> Iterator[Offer]:
        def choosing_at(seat: int) -> Callable[[], None]:
            return choosing(Declaration(option.verb, option.thing, (seat,)))

        yield from target_offers(fight, fighter, choosing_at, friends_first=option.for_friends)
        yield SEPARATOR
        yield Offer("No target", choosing(Declaration(option.verb, option.thing)))

    for option in fighter.options:
        if option.targeted:
            yield Offer(as_label(option.name), more=partial(aimed, option))
        else:
            yield Offer(as_label(option.name), choosing(Declaration(option.verb, option.thing)))


def target_offers(
    fight: FightView, fighter: FighterView, choosing: Callable[[int], Callable[[], None]], friends_first: bool = False
) -> Iterator[Offer]:
    """The fallen come last on each side, since they can be healed, or fell after the roll."""

    def offer(other: FighterView) -> Offer:
        return Offer(f"{other.name}  (out)" if other.out else other.name, choosing(other.seat))

    listed = sorted(fight.fighters, key=lambda other: other.out)
    yield from (offer(other) for other in listed if (other.side == fighter.side) == friends_first)
    yield SEPARATOR
    yield from (offer(other) for other in listed if (other.side == fighter.side) != friends_first)


def as_label(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def sides_of(fight: FightView) -> dict[int, list[FighterView]]:
    sides: dict[int, list[FighterView]] = {}
    for fighter in sorted(fight.fighters, key=lambda fighter: (fighter.side, fighter.seat)):
        sides.setdefault(fighter.side, []).append(fighter)
    return sides


def in_brief(listed: Sequence[str]) -> str:
    return ", ".join(listed) if len(listed) <= 3 else f"{listed[0]}, {listed[1]} and {len(listed) - 2} more"


def ask_for_status(page: Page, fight: FightView, fighters: Sequence[FighterView]) -> None:
    in_use = {status.name for each in page.link.snapshot.table.fights for f in each.fighters for status in f.statuses}
    name = choice(sorted(in_use), editable=True)
    bonus, rounds = number_box(-figures.LARGEST), number_box(0, when_lowest="Until it is cleared, or a rest")
    Asking(
        page,
        f"Give a status to {in_brief([fighter.name for fighter in fighters])}",
        {"Name": name, "Bonus to their rolls": bonus, "Rounds, counting this one": rounds},
        lambda: actions.GiveStatus(
            fight=fight.id,
            seats=tuple(fighter.seat for fighter in fighters),
            name=name.currentText(),
            bonus=bonus.value(),
            rounds=rounds.value() or None,
        ),
    )


def _ask_for_player(page: Page, fighter: FighterView) -> None:
    player = choice(page.link.snapshot.table.about, editable=True)
    claim = partial(actions.Claim, names=(fighter.name,), as_npcs=True)
    question = f"Who rolls for {fighter.name}?"
    Asking(page, question, {"Player": player}, lambda: claim(player=names.checked(player.currentText())))


def _ask_who_joins(page: Page, fight: FightView, friend: FighterView) -> None:
    fighting = {fighter.name for fighter in fight.fighters}
    name = choice([person for person in page.link.snapshot.table.about if person not in fighting], editable=True)
    npc = having(QCheckBox("They are an NPC"), checked=friend.npc)
    typed = having(QLineEdit(), placeholderText="Optional: 3 for their HP, or hp=3 marker=moon")

    def action() -> list[actions.Action]:
        roller, stated = friend.players[0] if friend.npc and friend.players else "", typed_figures(typed.text(), "hp")
        joining = line_up.names_of(name.currentText(), taken=fighting) or [""]
        newcomers = [actions.Newcomer(names.checked(each), npc.isChecked(), stated) for each in joining]
        return [actions.Join(fight=fight.id, newcomer=each, friend=friend.seat, roller=roller) for each in newcomers]

    Asking(page, f"Who joins {friend.name}'s side?", {"Name": name, "": npc, "Figures": typed}, action)
