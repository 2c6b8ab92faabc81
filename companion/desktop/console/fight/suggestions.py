"""A suggestion is a lit button: what a roll seems to need. The host takes one, or all of a round's at once."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from companion.desktop.console.fight import rounds
from companion.desktop.console.fight.fighter_offers import as_label
from companion.desktop.console.fight.rounds import RoundSheet
from companion.desktop.console.page import Page
from companion.desktop.offers import Offer
from companion.engine.session import Session
from companion.referee.declarations import Declaration
from companion.referee.features import PLAYERS
from companion.referee.names import key
from companion.referee.output.views import FighterView, FightView, RollView, TableView
from companion.referee.state import actions

MOST_AT_ONCE = 300


class Suggestion(NamedTuple):
    """One with neither an action nor choices has no button, and only marks its roll as unsure."""

    label: str
    why: str
    action: actions.InFight | None = None
    choices: tuple["Suggestion", ...] = ()  # Only the host can say which of these was meant.
    comes_last: bool = False  # It must not fell a foe whom someone else has named.
    is_only_by_hand: bool = False  # "Take all" leaves it.


def for_sheet(table: TableView, fight: FightView, sheet: RoundSheet) -> dict[str, list[Suggestion]]:
    """Gives the suggestions for each of a round's rolls that has any, by its fingerprint, the oldest roll first."""
    rows = sorted(sheet.rows, key=lambda roll: (roll.at, roll.line)) if not fight.sealed else []
    found = {roll.fingerprint: list(_for_row(table, fight, sheet, roll)) for roll in rows}
    return {fingerprint: suggested for fingerprint, suggested in found.items() if suggested}


def to_take(table: TableView, fight: FightView, sheet: RoundSheet) -> list[actions.InFight]:
    """Lists what "Take all" would do, in its order."""
    suggested = (each for row in for_sheet(table, fight, sheet).values() for each in row if not each.is_only_by_hand)
    return [each.action for each in sorted(suggested, key=lambda each: each.comes_last) if each.action]


def take_all(fight_id: str, serial: int, session: Session) -> str:
    """Each one that is taken can change the rest, as by felling a foe, so they are worked out anew each time."""
    tried, refusals = list[actions.InFight](), []
    for _ in range(MOST_AT_ONCE):
        table = session.snapshot().table
        fight = next((each for each in table.fights if each.id == fight_id), None)
        if session.live is None or fight is None:
            break
        suggested = to_take(table, fight, rounds.sheet_of(table, fight, serial))
        if (action := next((each for each in suggested if each not in tried), None)) is None:
            break
        tried.append(action)
        refusals.append(session.live.act(action))
    return next(filter(None, refusals), "")


def as_offer(page: Page, suggestion: Suggestion) -> Offer:
    if suggestion.action:
        return Offer(suggestion.label, partial(page.do, suggestion.action), tip=suggestion.why, urgent=True)
    choices = [as_offer(page, each) for each in suggestion.choices]
    return Offer(suggestion.label, more=lambda: choices, tip=suggestion.why, urgent=True)


def _for_row(table: TableView, fight: FightView, sheet: RoundSheet, roll: RollView) -> Iterator[Suggestion]:
    if roll.state == "counted":
        if sheet.is_latest and roll.seat is not None and _may_be_passing_by(table, fight, roll):
            leaving = actions.Leave(fight=fight.id, seat=roll.seat)
            yield Suggestion(
                "Put out?", "They are not in your group, and have said nothing", leaving, is_only_by_hand=True
            )
        if roll.unadded:
            adding = actions.AddToRoll(fight=fight.id, serial=roll.serial, amount=roll.unadded)
            yield Suggestion(f"{roll.unadded:+}?", "They say that they add this", adding)
        if suggestion := for_counted(fight, roll):
            yield suggestion
            if suggestion.choices and (attack := _as_an_attack(fight, roll)):
                yield attack._replace(is_only_by_hand=True)
    elif sheet.is_latest and roll.state in ("refused", "free") and not roll.entered:
        yield from _for_uncounted(table, fight, sheet, roll)


def _may_be_passing_by(table: TableView, fight: FightView, roll: RollView) -> bool:
    """Says whether a silent stranger has just walked into an event whose other players are nearly all in the group."""
    if not fight.is_open_to_all or roll.emote or rounds.is_in_group(table, roll.who):
        return False
    has_rolled_before = any(each.who == roll.who and 0 < each.round < roll.round for each in table.rolls)
    players = [each for each in fight.fighters if not each.npc]
    in_group = sum(any(rounds.is_in_group(table, name) for name in each.players) for each in players)
    return not has_rolled_before and in_group >= max(2, len(players) - rounds.STRANGERS_SHOWN)


def for_counted(fight: FightView, roll: RollView) -> Suggestion | None:
    """Holds what a roll's emote says against how the roll was ruled."""
    fighter, hint = fight.fighter(roll.seat), roll.hint or Declaration()
    if fighter is None or roll.otherwise:
        return None
    verbs = rounds.verbs_for(fight, fighter, roll)
    if hint.amounts or hint.verb in verbs:
        if not _is_as_ruled(roll, hint):
            return _for_another_action(fight, fighter, roll, hint)
        hint = Declaration()
    if not roll.round:  # With no call, a hint holds only what differs from a bare roll.
        is_news = hint.targets and _names(fight, hint.targets) != [roll.whom]
        return _redeclaring(fight, roll, hint) if is_news else None
    if _is_for_a_friend(fighter, roll.action):
        return None
    if rounds.call_of(fight, roll).then and hint.verb:
        hint = Declaration()  # It is about their other roll.
    foes, is_usual = _foes_of(fight, fighter), roll.action not in verbs[1:]
    is_aimed = roll.result.lacks_target or not foes.isdisjoint(roll.result.targets)
    friends = [seat for seat in hint.targets if seat not in {*foes, fighter.seat}] if foes and is_usual else []
    if friends and hint.text and (choices := _ways_to_help(fight, fighter, roll, friends[0])):
        return Suggestion(f"For {_names(fight, friends)[0]}?", "The emote names this friend", choices=choices)
    if is_aimed and (suggestion := _for_another_foe(fight, fighter, roll, hint)):
        return suggestion
    if friends:
        return Suggestion("", f"The emote speaks of {_names(fight, friends)[0]}")
    could_be_more = is_aimed or (len(verbs) > 1 and roll.result.verdict != "miss")  # No foe may have been left.
    is_unread = (hint.text or hint.verb) and is_usual and could_be_more
    return Suggestion("", "The emote was not understood") if is_unread else None


def _as_an_attack(fight: FightView, roll: RollView) -> Suggestion | None:
    """A roll that may be for a friend may as well be an attack, on a foe whom its emote names too."""
    fighter, hint = fight.fighter(roll.seat), roll.hint or Declaration()
    if fighter is None or _foes_of(fight, fighter).isdisjoint(hint.targets):
        return None
    aimed = _for_another_foe(fight, fighter, roll, hint)
    return aimed if aimed and aimed.action else None


def _is_as_ruled(roll: RollView, hint: Declaration) -> bool:
    is_aimed_so = hint.targets in ((), roll.result.targets)
    return bool(roll.round) and is_aimed_so and hint.verb in ("", roll.action) and len(hint.amounts) < 2


def _for_another_action(fight: FightView, fighter: FighterView, roll: RollView, hint: Declaration) -> Suggestion:
    if hint.targets or not _is_for_a_friend(fighter, hint.verb):
        return _redeclaring(fight, roll, hint)
    friends = [each.seat for each in fight.fighters if each.side == fighter.side]
    choices = tuple(_redeclaring(fight, roll, Declaration(hint.verb, hint.thing, (seat,)), "") for seat in friends)
    return Suggestion(f"{as_label(hint.verb)} whom?", "The emote names nobody whom rollref knows", choices=choices)


def _for_another_foe(fight: FightView, fighter: FighterView, roll: RollView, hint: Declaration) -> Suggestion | None:
    """A roll that names no foe goes to the roller's last one, if there is any, and otherwise waits."""
    foes = _foes_of(fight, fighter)
    standing = {each.seat for each in fight.fighters if each.seat in foes and not (each.out or each.benched)}
    named = next((seat for seat in hint.targets if seat in foes), None)
    if roll.result.verdict == "miss" or not standing or named in roll.result.targets:
        return None
    if named in standing:
        return _redeclaring(fight, roll, Declaration(targets=(named,)))
    if not roll.result.lacks_target:
        is_called_at = rounds.call_of(fight, roll).npc is not None
        could_be_another = roll.hint and standing - set(roll.result.targets) and not is_called_at
        return Suggestion("", "The emote does not say which foe") if could_be_another else None
    aimed = _redeclaring(fight, roll, aim := Declaration(targets=(min(standing),)))
    if fighter.lacks_target and roll.round == fight.rounds[-1].serial:
        aimed = aimed._replace(action=actions.Declare(fight=fight.id, seat=fighter.seat, declaration=aim))
    return aimed._replace(why="They named no foe who is standing, so this is the first who is", comes_last=True)


def _ways_to_help(fight: FightView, fighter: FighterView, roll: RollView, friend: int) -> tuple[Suggestion, ...]:
    verbs = rounds.verbs_for(fight, fighter, roll)
    helping = (each for each in fighter.options if each.for_friends and each.verb in verbs)
    return tuple(_redeclaring(fight, roll, Declaration(each.verb, each.thing, (friend,)), "") for each in helping)


def _redeclaring(fight: FightView, roll: RollView, meant: Declaration, mark: str = "?") -> Suggestion:
    names = _names(fight, meant.targets)
    if meant.amounts:
        label = ", ".join(f"{name} {amount:+}" for name, amount in zip(names, meant.amounts, strict=False))
    else:
        is_shared = any(each.shares and each.verb == meant.verb for one in fight.fighters for each in one.options)
        label = " ".join([as_label("for" if is_shared else meant.thing or meant.verb or "at"), *names])
    redeclared = actions.RedeclareRoll(fight=fight.id, serial=roll.serial, declaration=meant)
    return Suggestion(label + mark, "The emote suggests this", redeclared)


def _names(fight: FightView, seats: Iterable[int]) -> list[str]:
    return [fighter.name for seat in seats if (fighter := fight.fighter(seat))]


def _foes_of(fight: FightView, fighter: FighterView) -> set[int]:
    return {each.seat for each in fight.fighters if each.side != fighter.side}


def _is_for_a_friend(fighter: FighterView, verb: str) -> bool:
    return any(option.verb == verb and option.for_friends for option in fighter.options)


def _for_uncounted(table: TableView, fight: FightView, sheet: RoundSheet, roll: RollView) -> Iterator[Suggestion]:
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
