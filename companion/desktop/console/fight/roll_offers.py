"""This lists what a host can do with a roll."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from companion.desktop.console.asking import Asking, number_box
from companion.desktop.console.fight.fighter_offers import as_label, in_brief, option_offers, sides_of, target_offers
from companion.desktop.console.offers import SEPARATOR, Offer
from companion.desktop.console.page import Page
from companion.engine.session import Session
from companion.referee import figures
from companion.referee.declarations import Declaration
from companion.referee.names import key
from companion.referee.output.views import FighterView, FightView, RollView
from companion.referee.state import actions

USUAL_BONUSES = (1, 2, 3, 5, 10, -1, -2, -5)


def buttons(page: Page, fight: FightView | None, roll: RollView, latest: RollView | None) -> list[Offer]:
    """`fight` is the roll's own or, if it has none, the one that the host is looking at.

    `latest` is the last roll that has counted for its fighter.
    """
    if fight is None or fight.sealed or (fight.board and roll.state != "counted"):
        return []
    fighter = next((fighter for fighter in fight.fighters if fighter.seat == roll.seat), None)
    if roll.state == "counted":
        return list(_for_counted(page, fight, fighter, roll, is_latest=latest is roll)) if fighter else []
    if roll.entered or roll.state == "held" or (fight.over and roll.fight != fight.id):
        return []
    return list(_for_uncounted(page, fight, fighter, roll, can_replace=latest is not None))


def _for_counted(
    page: Page, fight: FightView, fighter: FighterView, roll: RollView, is_latest: bool
) -> Iterator[Offer]:
    def redeclaring(declaration: Declaration) -> Callable[[], None]:
        return partial(page.do, actions.RedeclareRoll(fight=fight.id, serial=roll.serial, declaration=declaration))

    def aiming(seat: int) -> Callable[[], None]:
        return redeclaring(Declaration(targets=(seat,)))

    if not fight.board:
        if roll.hint and not _is_as_ruled(fight, roll, roll.hint):
            label = _hint_label(fight, roll.hint)
            yield Offer(f"{label}?", redeclaring(roll.hint), tip=f"The emote suggests: {label}", urgent=True)
        if len(fight.fighters) > 2:
            yield Offer(
                "Aim",
                more=partial(target_offers, fight, fighter, aiming),
                tip="Aim it at someone else",
                urgent=is_latest and fighter.lacks_target and not roll.hint,
            )
        if fighter.options:
            yield Offer(
                "Action", more=partial(option_offers, fight, fighter, redeclaring), tip="Make it another action"
            )
        yield Offer("Add", more=partial(_bonuses, page, fight, roll), tip="Add a bonus or a penalty")
    void = actions.VoidRoll(fight=fight.id, seat=fighter.seat, serial=roll.serial)
    yield Offer("Void", partial(page.do, void), tip="It does not count, and is made again")


def _is_as_ruled(fight: FightView, roll: RollView, hint: Declaration) -> bool:
    return not hint.verb and any(each.seat in hint.targets and each.name == roll.whom for each in fight.fighters)


def _hint_label(fight: FightView, hint: Declaration) -> str:
    targets = [fighter.name for fighter in fight.fighters if fighter.seat in hint.targets]
    return " ".join([as_label(hint.thing or hint.verb or "at"), *targets])


def _bonuses(page: Page, fight: FightView, roll: RollView) -> Iterator[Offer]:
    def adding(amount: int) -> actions.AddToRoll:
        return actions.AddToRoll(fight=fight.id, serial=roll.serial, amount=amount)

    def ask() -> None:
        amount = number_box(-figures.LARGEST)
        Asking(page, f"Add to {roll.who}'s {roll.total}", {"Amount": amount}, lambda: adding(amount.value()))

    yield from (Offer(f"{amount:+}", partial(page.do, adding(amount))) for amount in USUAL_BONUSES)
    yield SEPARATOR
    yield Offer("Another amount…", ask)


def _for_uncounted(
    page: Page, fight: FightView, fighter: FighterView | None, roll: RollView, can_replace: bool
) -> Iterator[Offer]:
    def counting(whose: FighterView) -> Callable[[], None]:
        return partial(page.do, actions.CountRoll(fight=fight.id, seat=whose.seat, fingerprint=roll.fingerprint))

    def others() -> Iterator[Offer]:
        yield from (Offer(each.name, counting(each)) for each in fight.fighters if each.awaited)
        yield SEPARATOR
        for each in fight.fighters:
            if not each.awaited:
                yield Offer(f"{each.name}, in place of their last roll", counting(each))

    def sides() -> Iterator[Offer]:
        for side in sides_of(fight).values():
            label = f"With {in_brief([each.name for each in side])}"
            yield Offer(label, partial(_bring_in, page, fight, side[0], roll))

    played = [each for each in fight.fighters if key(roll.who) in map(key, each.players)]
    fighter = fighter or next((each for each in played if each.awaited), None)
    if fighter and fighter.benched:
        back = actions.Bench(fight=fight.id, seat=fighter.seat, back=True)
        yield Offer("Bring back", partial(page.do, back), tip=f"{fighter.name} is benched", urgent=True)
    elif fighter and fighter.awaited:
        yield Offer("Count", counting(fighter), tip=f"Count it for {fighter.name}")
    elif fighter and can_replace:
        yield Offer("Use instead", counting(fighter), tip=f"Count it in place of {fighter.name}'s last roll")
    elif not played:
        yield Offer("Bring in", more=sides, tip=f"{roll.who} joins the fight, with this roll if one is due")
    yield Offer("Count for", more=others, tip="Count it for someone else")


def early_rolls(rolls: Sequence[RollView], fight: FightView) -> list[actions.CountRoll]:
    """Offers to count the rolls that came before the host's call. Whoever made two is left for the host to judge."""
    uncounted: dict[int | None, list[RollView]] = {}
    for roll in rolls:
        if roll.fight == fight.id and roll.state == "refused":
            uncounted.setdefault(roll.seat, []).append(roll)
        elif roll.fight == fight.id:
            uncounted.pop(roll.seat, None)
    counts = []
    for fighter in fight.fighters:
        fitting = [roll for roll in uncounted.get(fighter.seat, []) if _is_owed(roll, fighter)]
        if len(fitting) == 1:
            counts.append(actions.CountRoll(fight=fight.id, seat=fighter.seat, fingerprint=fitting[0].fingerprint))
    return counts


def _is_owed(roll: RollView, fighter: FighterView) -> bool:
    dice = fighter.owes
    return dice is not None and roll.span in (str(dice), f"{dice.lowest}-{dice.sides}")


def _bring_in(page: Page, fight: FightView, friend: FighterView, roll: RollView) -> None:
    def join_and_count(session: Session) -> str:
        if session.live is None:
            return ""
        join = actions.Join(fight=fight.id, newcomer=actions.Newcomer(roll.who), friend=friend.seat)
        if refusal := session.live.act(join):
            return refusal
        now = next(each for each in session.snapshot().table.fights if each.id == fight.id)
        newcomer = max(now.fighters, key=lambda fighter: fighter.seat)
        if _is_owed(roll, newcomer):
            return session.live.act(actions.CountRoll(fight=fight.id, seat=newcomer.seat, fingerprint=roll.fingerprint))
        return ""

    page.link.ask(join_and_count, page.refused)
