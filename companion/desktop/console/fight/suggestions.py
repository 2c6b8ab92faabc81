"""A suggestion is a lit button: what a roll seems to need. The host takes one, or all of a round's at once."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from companion.desktop.console.fight import rounds
from companion.desktop.console.fight.fighter_offers import as_label
from companion.desktop.console.fight.rounds import Sheet
from companion.desktop.console.offers import Offer
from companion.desktop.console.page import Page
from companion.engine.session import Session
from companion.referee.declarations import Declaration
from companion.referee.features import PLAYERS
from companion.referee.names import key
from companion.referee.output.views import FighterView, FightView, RollView, TableView
from companion.referee.state import actions

MOST_AT_ONCE = 300
_UNNAMED = "They named no foe who is standing, so this is the first who is"


class Suggestion(NamedTuple):
    label: str
    why: str
    action: actions.InFight
    comes_last: bool = False  # It must not fell a foe whom someone else has named.
    asks_whom: bool = False  # It is for a friend whom the emote does not name, so only the host can finish it.


def for_sheet(table: TableView, fight: FightView, sheet: Sheet) -> dict[str, list[Suggestion]]:
    """Gives the suggestions for each of a round's rolls, by its fingerprint, the oldest roll first."""
    rows = sorted(sheet.rows, key=lambda roll: (roll.at, roll.line)) if not fight.sealed else []
    found = {roll.fingerprint: list(_for_row(table, fight, sheet, roll)) for roll in rows}
    return {fingerprint: suggested for fingerprint, suggested in found.items() if suggested}


def take_all(fight_id: str, serial: int, session: Session) -> str:
    """Each one that is taken can change the rest, as by felling a foe, so they are worked out anew each time."""
    tried, refusals = list[actions.InFight](), []
    for _ in range(MOST_AT_ONCE):
        table = session.snapshot().table
        fight = next((each for each in table.fights if each.id == fight_id), None)
        if session.live is None or fight is None:
            break
        sheet = rounds.sheet_of(table, fight, serial)
        lit = (each for row in for_sheet(table, fight, sheet).values() for each in row if not each.asks_whom)
        suggested = (each.action for each in sorted(lit, key=lambda each: each.comes_last))
        if (action := next((each for each in suggested if each not in tried), None)) is None:
            break
        tried.append(action)
        refusals.append(session.live.act(action))
    return next(filter(None, refusals), "")


def as_offer(page: Page, fight: FightView, roll: RollView, suggestion: Suggestion) -> Offer:
    label, tip, action = suggestion.label, suggestion.why, suggestion.action
    if not (suggestion.asks_whom and isinstance(action, actions.RedeclareRoll)):
        return Offer(label, partial(page.do, action), tip=tip, urgent=True)
    side = next(each.side for each in fight.fighters if each.seat == roll.seat)
    friends = [
        Offer(
            each.name, partial(page.do, replace(action, declaration=replace(action.declaration, targets=(each.seat,))))
        )
        for each in fight.fighters
        if each.side == side
    ]
    return Offer(label, more=lambda: friends, tip=tip, urgent=True)


def from_emote(fight: FightView, roll: RollView, hint: Declaration) -> Suggestion:
    names = [each.name for seat in hint.targets for each in fight.fighters if each.seat == seat]
    if hint.amounts:
        label = ", ".join(f"{name} {amount:+}" for name, amount in zip(names, hint.amounts, strict=False))
    else:
        label = " ".join([as_label(hint.thing or hint.verb or "at"), *names])
    redeclared = actions.RedeclareRoll(fight=fight.id, serial=roll.serial, declaration=hint)
    return Suggestion(f"{label}?", "The emote suggests this", redeclared)


def _for_row(table: TableView, fight: FightView, sheet: Sheet, roll: RollView) -> Iterator[Suggestion]:
    fighter = next((each for each in fight.fighters if each.seat == roll.seat), None)
    if roll.state == "counted" and fighter and sheet.round:
        if roll.unadded:
            adding = actions.AddToRoll(fight=fight.id, serial=roll.serial, amount=roll.unadded)
            yield Suggestion(f"{roll.unadded:+}?", "They say that they add this", adding)
        yield from _for_counted(fight, sheet, roll, fighter)
    elif sheet.is_open and roll.state in ("refused", "free") and not roll.entered:
        yield from _for_uncounted(table, fight, sheet, roll)


def _for_counted(fight: FightView, sheet: Sheet, roll: RollView, fighter: FighterView) -> Iterator[Suggestion]:
    assert sheet.round
    form, hint = fight.calls[sheet.round.call.name], roll.hint
    foes = [each.seat for each in fight.fighters if each.side != fighter.side and not (each.out or each.benched)]
    is_aim_needed = bool(roll.result.targets or roll.result.lacks_target) and roll.result.verdict != "miss"
    if hint and not (hint.verb in (form.actions or [hint.verb]) if hint.verb else is_aim_needed):
        hint = None
    if hint and not _is_as_ruled(roll, hint) and (hint.verb or hint.amounts or set(hint.targets) <= set(foes)):
        suggested = from_emote(fight, roll, hint)
        if not hint.targets and _is_for_a_friend(fighter, hint.verb):
            suggested = suggested._replace(label=f"{as_label(hint.verb)} whom?", asks_whom=True)
        yield suggested
    elif roll.result.lacks_target and foes and not _is_for_a_friend(fighter, roll.action):
        aimed = from_emote(fight, roll, aim := Declaration(targets=(min(foes),)))
        late = actions.Declare(fight=fight.id, seat=fighter.seat, declaration=aim)
        is_asked = sheet.is_open and fighter.lacks_target
        yield Suggestion(aimed.label, _UNNAMED, late if is_asked else aimed.action, comes_last=True)


def _is_as_ruled(roll: RollView, hint: Declaration) -> bool:
    is_aimed = hint.targets in ((), roll.result.targets)
    return is_aimed and hint.verb in ("", roll.action) and len(hint.amounts) < 2


def _is_for_a_friend(fighter: FighterView, verb: str) -> bool:
    return any(option.verb == verb and option.for_friends for option in fighter.options)


def _for_uncounted(table: TableView, fight: FightView, sheet: Sheet, roll: RollView) -> Iterator[Suggestion]:
    """Of several early rolls, the first is the one that counts."""
    played = [each for each in fight.fighters if key(roll.who) in map(key, each.players)]
    fighter = next((each for each in played if each.owes), None)
    if fighter and rounds.is_owed(roll, fighter):
        own = (each for each in sheet.rows if each.who == roll.who and each.state in ("refused", "free"))
        if next(each for each in own if rounds.is_owed(each, fighter)) is roll:
            counting = actions.CountRoll(fight=fight.id, seat=fighter.seat, fingerprint=roll.fingerprint)
            yield Suggestion("Count?", "It came before they were asked for it", counting)
    elif not played and rounds.is_in_group(table, roll.who):
        joining = actions.BringIn(fight=fight.id, fingerprint=roll.fingerprint, side=PLAYERS)
        yield Suggestion("Bring in?", "They are in your group, and not in the fight", joining)
