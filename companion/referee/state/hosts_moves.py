"""These moves are the same under every ruleset: a host's changes, and the ways to leave or end a fight."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from companion.referee import figures, names
from companion.referee.features import HostCalled
from companion.referee.fighter import Fighter
from companion.referee.kit.statuses import Status
from companion.referee.moves import Move, Rolled
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.referee.state.record import Benched, Ended, FiguresSet, HpChanged, Left, Resumed, StatusChanged

HOSTS_ROUNDS = "host's rounds"  # A host's statuses are counted apart from the ruleset's own.


def make(bout: Bout[Any], move: Move, fighter_in: Callable[[int], Fighter[Any]]) -> None:
    if bout.over and isinstance(move, Left | Benched | Ended):
        raise Refusal("over")
    match move:
        case FiguresSet():
            _set_figures(bout, fighter_in(move.seat), move.figures)
        case HpChanged():
            _change_hp(bout, [fighter_in(seat) for seat in move.seats], move.amount)
        case StatusChanged():
            _change_status(bout, [fighter_in(seat) for seat in move.seats], move.status, move.cleared)
        case Left():
            fighter = fighter_in(move.seat)
            fighter.left = True
            bout.say("leaves", name=fighter.name)
            bout.skip([fighter])
        case Benched():
            _bench(bout, fighter_in(move.seat), move.back)
        case Ended():
            _end(bout, move)
        case Resumed():
            _resume(bout)
        case _:
            raise Refusal("not_owed")


def rule_otherwise(bout: HostCalled[Any], roll: Rolled, fighter_in: Callable[[int], Fighter[Any]]) -> None:
    assert roll.otherwise
    actor, what = fighter_in(roll.seat), roll.otherwise.what
    shares = [(fighter_in(seat), amount) for seat, amount in roll.otherwise.shares]
    effects: list[Text] = [what] if what else []
    for fighter, amount in shares:
        _hurt_or_heal(bout, fighter, amount, actor)
        effects.append(listed([fighter.name, f"{amount:+}"], "space"))
    effects = effects or [Phrase("something_else")]
    bout.say("ruled_otherwise", name=actor.name, total=roll.total, effects=listed(effects))
    bout.act(actor, what or "something else", None, actor.sum_of(roll, "something else"))
    bout.draft.rolls.append(roll)
    bout.take_otherwise(actor, roll, effects)


def count_down_statuses(bout: Bout[Any]) -> None:
    """Counts a round off each status that a host gave."""
    for fighter in bout.fighters:
        if fighter.statuses:
            fighter.statuses.count_down(HOSTS_ROUNDS)


def changed_value(key: str, typed: str, now: int, is_spent: bool) -> int:
    """Returns a figure's new value.

    A key that ends in + or - changes it from what it is. So does a signed number, if the figure is one that is spent,
    such as HP or mana.
    """
    number = figures.number(key.rstrip("+-"), typed)
    if key.endswith("-"):
        return now - number
    if key.endswith("+") or (is_spent and typed.lstrip()[0] in "+-"):
        return now + number
    return number


def _set_figures(bout: Bout[Any], fighter: Fighter[Any], stated: Mapping[str, str]) -> None:
    """Changes the sheet first, so that `stamina=20 hp=40` works."""
    live = {key.lower(): typed for key, typed in stated.items() if key.lower().rstrip("+-") in fighter.SETTABLE}
    on_sheet = {key: typed for key, typed in stated.items() if key.lower() not in live}
    if on_sheet:
        old, new = fighter.sheet, changed_sheet(fighter.sheet, on_sheet)
        fighter.restate(new)
        for key, was, now in figures.changes(old, new):
            _say_set(bout, fighter, key, str(was), str(now))
    for key, typed in live.items():
        figure = key.rstrip("+-")
        is_spent = figure in ("hp", "mp") or fighter.resources.full(figure) is not None
        value = changed_value(key, typed, fighter.figure_now(figure), is_spent)
        if value != figures.number(figure, typed) or typed.lstrip()[0] in "+-":
            value = _within_range(fighter, figure, value)
        _say_set(bout, fighter, figure, fighter.set_figure(figure, value), value)


def _say_set(bout: Bout[Any], fighter: Fighter[Any], figure: str, was: Text, now: Text) -> None:
    if fighter.entrant.secret:
        bout.say("sentence", what=phrase("name_and_health", name=fighter.name, health=fighter.health))
    elif figure == "marker" or was == "-":
        bout.say("set_to", name=fighter.name, key=figure, now=now)
    else:
        bout.say("set", name=fighter.name, key=figure, was=was, now=now)


def changed_sheet(sheet: figures.Figures, stated: Mapping[str, str]) -> figures.Figures:
    """Returns the sheet with these figures on it. `strength+` and `strength-` change a figure from what it is."""
    current, settled = dict(figures.flat(sheet)), {}
    for key, typed in stated.items():
        if key.endswith(("+", "-")):
            figure = names.pick(key[:-1], [name for name, value in current.items() if isinstance(value, int)])
            settled[figure] = str(changed_value(key, typed, figures.number(figure, current[figure]), is_spent=False))
        else:
            settled[key] = typed
    return figures.read(type(sheet), settled, sheet)


def _within_range(fighter: Fighter[Any], figure: str, value: int) -> int:
    """A change to HP or a resource stops at 0 and at the maximum."""
    full = fighter.max_hp if figure == "hp" else fighter.resources.full(figure)
    return max(0, min(value, full)) if full else value


def _hurt_or_heal(bout: Bout[Any], fighter: Fighter[Any], amount: int, by: Fighter[Any] | None) -> None:
    if amount < 0:
        fighter.hurt(-amount, by)
        bout.draft.damage -= amount
    else:
        fighter.heal(amount, by)


def _change_hp(bout: Bout[Any], fighters: list[Fighter[Any]], amount: int) -> None:
    for fighter in fighters:
        _hurt_or_heal(bout, fighter, amount, None)
    healths = listed(phrase("name_and_health", name=fighter.name, health=fighter.health) for fighter in fighters)
    bout.say("host_damages" if amount < 0 else "host_heals", amount=abs(amount), healths=healths)


def _change_status(bout: Bout[Any], fighters: list[Fighter[Any]], status: Status, cleared: bool) -> None:
    named = listed(fighter.name for fighter in fighters)
    if cleared:
        name = names.pick(status.name, [each.name for fighter in fighters for each in fighter.statuses])
        for fighter in fighters:
            fighter.statuses.clear(name)
        bout.say("status_cleared", names=named, status=name)
        return
    status = replace(status, counted_in=HOSTS_ROUNDS, from_host=True)
    for fighter in fighters:
        fighter.statuses.give(status)
    details: list[Text] = [status.name]
    if status.amount:
        details.append(phrase("status_bonus", bonus=f"{status.amount:+}"))
    if status.left:
        details.append(Phrase("one_round") if status.left == 1 else phrase("rounds", count=status.left))
    bout.say("status_given", names=named, status=listed(details))


def _bench(bout: Bout[Any], fighter: Fighter[Any], back: bool) -> None:
    if fighter.left or fighter.benched != back:
        raise Refusal("not_benched" if back else "already_benched", name=fighter.name)
    friends = [other for other in bout.fighters if other.side == fighter.side and other is not fighter]
    if not back and not any(friend.standing for friend in friends):
        raise Refusal("last_on_side", name=fighter.name)
    fighter.benched = not back
    bout.say("back_in" if back else "benched", name=fighter.name)
    if not back:
        bout.skip([fighter])


def _end(bout: Bout[Any], move: Ended) -> None:
    if move.side is None or move.how in ("closed", "called off"):
        bout.finish(None, "ended")
        return
    side = [fighter for fighter in bout.fighters if fighter.side == move.side and not fighter.left]
    if not side:
        raise Refusal("not_owed")
    if move.how == "wins":
        bout.finish(move.side)
        return
    named = list(dict.fromkeys(fighter.entrant.name for fighter in side if not fighter.down)) or [side[0].name]
    bout.say(move.how if len(named) == 1 else f"{move.how}_several", names=listed(named))
    others = {fighter.side for fighter in bout.fighters if fighter.side != move.side and not fighter.out}
    if len(others) > 1:
        for fighter in side:
            fighter.left = True
        bout.skip(side)
    elif move.how == "yields" and others:
        bout.finish(others.pop())
    else:
        bout.winners, bout.ended_at, bout.result = [], move.event.at, bout.draft.sentences[-1]


def _resume(bout: Bout[Any]) -> None:
    if not bout.over:
        raise Refusal("not_over")
    is_open_event = isinstance(bout, HostCalled) and not bout.setup.entrants
    if len({fighter.side for fighter in bout.fighters if not fighter.out}) < 2 and not is_open_event:
        raise Refusal("decided")
    bout.winners = None
    bout.say("resumed")
