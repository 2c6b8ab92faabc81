"""This lists what a host can do with a roll."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from companion.desktop.console.asking import Asking, number_box
from companion.desktop.console.fight import otherwise
from companion.desktop.console.fight.fighter_offers import in_brief, option_offers, sides_of, target_offers
from companion.desktop.console.fight.rounds import RoundSheet, call_of, verbs_for
from companion.desktop.console.fight.suggestions import as_offer, for_counted
from companion.desktop.console.page import Page
from companion.desktop.offers import SEPARATOR, Offer
from companion.referee import figures
from companion.referee.declarations import Declaration
from companion.referee.features import PLAYERS
from companion.referee.names import key
from companion.referee.output.views import FighterView, FightView, RollView
from companion.referee.state import actions

USUAL_BONUSES = (1, 2, 3, 5, 10, -1, -2, -5)


def buttons(
    page: Page, fight: FightView | None, roll: RollView, latest: RollView | None, sheet: RoundSheet | None
) -> list[Offer]:
    """`fight` is the roll's own or, if it has none, the one that the host is looking at.

    `latest` is the last roll that has counted for its fighter, and `sheet` is the round in which it is shown.
    """
    if fight is None or fight.sealed or (fight.board and roll.state != "counted"):
        return []
    fighter = fight.fighter(roll.seat)
    if roll.state == "counted":
        return list(_for_counted(page, fight, fighter, roll, latest is roll, sheet)) if fighter else []
    if roll.state == "awaited" and fighter:
        skip = actions.Skip(fight=fight.id, seats=(fighter.seat,))
        return [Offer("Skip", partial(page.do, skip), tip="Go on without them in this round")]
    if roll.entered or roll.state == "held" or (fight.over and roll.fight != fight.id):
        return []
    if sheet and sheet.round and sheet.round is not fight.rounds[-1]:
        return []
    return list(_for_uncounted(page, fight, fighter, roll, can_replace=latest is not None))


def _for_counted(
    page: Page, fight: FightView, fighter: FighterView, roll: RollView, is_latest: bool, sheet: RoundSheet | None
) -> Iterator[Offer]:
    def redeclaring(declaration: Declaration) -> Callable[[], None]:
        return partial(page.do, actions.RedeclareRoll(fight=fight.id, serial=roll.serial, declaration=declaration))

    def aiming(seat: int) -> Callable[[], None]:
        return redeclaring(Declaration(targets=(seat,)))

    form = fight.calls.get(call_of(fight, roll).name)
    options = [each for each in fighter.options if each.verb in verbs_for(fight, fighter, roll)]
    if not fight.board:
        if not sheet and (suggestion := for_counted(fight, roll)) and suggestion.label:
            yield as_offer(page, suggestion)
        if len(fight.fighters) > 2 and (form is None or (options and (form.aimed or roll.result.targets))):
            yield Offer(
                "Aim",
                more=partial(target_offers, fight, fighter, aiming),
                tip="Aim it at someone else",
                urgent=is_latest and fighter.lacks_target and not roll.hint,
            )
        if len(options) > 1 or (options and (roll.otherwise or not form)):
            choices = partial(option_offers, fight, replace(fighter, options=tuple(options)), redeclaring)
            yield Offer("Action", more=choices, tip="Make it another action")
        if form:
            tip = "Rule it as something else, or share out an amount"
            yield Offer("Else…", partial(otherwise.ask, page, fight, fighter, roll), tip=tip)
        yield Offer("Add", more=partial(_bonuses, page, fight, roll), tip="Add a bonus or a penalty")
    void = actions.VoidRoll(fight=fight.id, seat=fighter.seat, serial=roll.serial)
    yield Offer("Void", partial(page.do, void), tip="It does not count, and is made again")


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
        yield from (Offer(each.name, counting(each)) for each in fight.fighters if each.awaited or each.skipped)
        yield SEPARATOR
        for each in fight.fighters:
            if not (each.awaited or each.skipped):
                yield Offer(f"{each.name}, in place of their last roll", counting(each))

    def bringing_in(side: int) -> Callable[[], None]:
        return partial(page.do, actions.BringIn(fight=fight.id, fingerprint=roll.fingerprint, side=side))

    def sides() -> Iterator[Offer]:
        if not any(each.side == PLAYERS for each in fight.fighters):
            yield Offer("As a player", bringing_in(PLAYERS))
        for side in sides_of(fight).values():
            label = f"With {in_brief([each.name for each in side])}"
            yield Offer(label, bringing_in(side[0].side))

    played = [each for each in fight.fighters if key(roll.who) in map(key, each.players)]
    fighter = fighter or next((each for each in played if each.awaited), None)
    if fighter and fighter.benched:
        back = actions.Bench(fight=fight.id, seat=fighter.seat, back=True)
        yield Offer("Bring back", partial(page.do, back), tip=f"{fighter.name} is benched", urgent=True)
    elif fighter and (fighter.awaited or fighter.skipped):
        yield Offer("Count", counting(fighter), tip=f"Count it for {fighter.name}")
    elif fighter and can_replace:
        yield Offer("Use instead", counting(fighter), tip=f"Count it in place of {fighter.name}'s last roll")
    elif not played:
        yield Offer("Bring in", more=sides, tip=f"{roll.who} joins the fight, with this roll if one is due")
    yield Offer("Count for", more=others, tip="Count it for someone else")
