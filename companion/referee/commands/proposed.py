"""These handlers are for the rolls that no fight has taken: the owner's word on a proposal, and roll boards."""

from companion.referee import figures
from companion.referee.features import RollBoard
from companion.referee.names import key
from companion.referee.output import describing
from companion.referee.phrases import Phrase, listed, phrase, term
from companion.referee.proposals import accepting, playouts, turning_away
from companion.referee.proposals.proposing import Proposals, board_rules
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, declaring, matcher
from companion.referee.routing.context import Context
from companion.referee.state import actions, clock, preparing, roles
from companion.referee.state.actions import Newcomer
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LASTS, BoardRule, LooseRoll, range_of
from companion.referee.state.record import Arrangement, Corrected, Noted, OptionsSet
from companion.referee.state.table import Table
from parsers.events import Roll


def accept(context: Context, action: actions.AcceptProposal) -> None:
    fight = accepting.accept(context, accepting.shown_as(context, action.fight))
    context.reply(fight, Phrase("duel_accepted"), paste=False)


def not_a_fight(context: Context, action: actions.NotAFight) -> None:
    """The other person's rolls stay loose, since they may be for a duel with someone else."""
    table, proposal = context.table, accepting.shown_as(context, action.fight)
    own = [roll for roll in proposal.rolls if table.is_owner(key(roll.event.who))]
    _set_aside(context, own if own and not proposal.goes_on else proposal.rolls)
    for roll in proposal.rolls if own else ():
        roll.not_against = table.people.main(key(table.owner or ""))
    table.loose.offered.pop(action.fight, None)
    context.reply(None, Phrase("not_a_fight"), paste=False)
    accepting.show(context)


def next_proposal(context: Context, action: actions.NextProposal) -> None:
    opponents = next_opponents(context)
    if not opponents:
        raise Refusal("no_other_opponent")
    if context.table.running_seat(context.person):
        duel_with(context, actions.DuelWith(name=context.table.people.spelling(opponents[0])))
    else:
        context.table.loose.opponent = opponents[0]
        accepting.show(context)


def next_opponents(context: Context, proposals: Proposals | None = None) -> list[str]:
    """Lists whom else the owner may be duelling, beginning with whoever comes after their proposed opponent."""
    table, owner = context.table, key(context.table.owner or "")
    if seat := table.running_seat(owner):
        return _answering_instead(table, seat.fight, owner)
    proposals = proposals or Proposals(context)
    opponents, best = proposals.opponents(owner), proposals.best()
    shown = best.fight.players if best and owner in best.fight.people else {}
    place = next((place for place, each in enumerate(opponents) if each in shown), None)
    return opponents if place is None else [*opponents[place + 1 :], *opponents[:place]]


def _answering_instead(table: Table, fight: Fight, owner: str) -> list[str]:
    """Lists who has rolled outside the owner's duel, if the owner keeps rolling and their opponent does not."""
    unruled, ruleset = fight.unruled_rolls(), table.terms.for_duels
    is_one_sided = all(key(move.event.who) == owner for move in unruled) and Noted in map(type, unruled)
    if fight.arrangement.host or ruleset is None or not is_one_sided:
        return []
    between = (roll.event for roll in reversed(table.loose.rolls) if clock.is_later(roll.event, unruled[0].event))
    rollers = (key(roll.who) for roll in between if matcher.opens(table, ruleset.rules, roll))
    return list(dict.fromkeys(map(table.people.main, rollers)))


def duel_with(context: Context, action: actions.DuelWith) -> None:
    """Starts the owner's duel with someone. The rolls that the two have made count, unless a ruling rests on them."""
    table, people, ruleset = context.table, context.table.people, context.table.terms.for_duels
    if not table.owner or ruleset is None:
        raise Refusal("no_owner")
    pair = [people.spelling(people.main(key(table.owner))), people.character_named(action.name)]
    characters = [key(name) for name in pair]
    if characters[0] == characters[1]:
        raise Refusal("named_twice")
    seats = [seat for character in characters if (seat := table.seat(character)) and seat.running]
    for seat in seats:
        is_owners_to_leave = context.person in seat.fight.people and not seat.fight.arrangement.host
        may_be_left = is_owners_to_leave or turning_away.is_free(table, seat)
        if seat.fight.play.rulings and (set(characters) <= seat.fight.players.keys() or not may_be_left):
            raise Refusal("already_fighting", name=seat.fighter.name)
    rolls = [roll for fight in {seat.fight for seat in seats} for roll in _leave(context, fight, pair[1])]
    if not rolls and (duel := next(Proposals(context).duels_between(characters), None)):
        fight = accepting.accept(context, duel)
    else:
        arrangement = Arrangement(declared_by=context.person)
        sides = [[Newcomer(name)] for name in pair]
        fight = preparing.new_fight(table, context.event, ruleset, sides, {}, arrangement)
        beginning.begin(context, fight)
        context.reply(fight, phrase("begins", sides=describing.title(fight)), *fight.play.starts_on)
        loose = rolls_by(context, fight, LASTS)
        opening = [each for each in loose if matcher.opens(table, fight.rules, each.event)]
        table.loose.remove(opening)
        give_rolls(context, fight, sorted([*rolls, *(each.event for each in opening)], key=lambda roll: roll.at))
    context.override(fight, phrase("swapped", name=pair[1]), routine=True)
    accepting.show(context)


def _leave(context: Context, fight: Fight, opponent: str) -> list[Roll]:
    """Calls a fight off or, if it has a ruling, pauses it. It returns the rolls that go to the next one."""
    if not fight.play.rulings:
        return beginning.call_off(context, fight)
    own = [move for move in fight.unruled_rolls() if key(move.event.who) == context.person]
    serials = tuple(move.serial for move in own)
    fight.correct(Corrected(event=context.event, strikes=serials))
    fight.record.findings[:] = [each for each in fight.record.findings if each.serial not in serials]
    context.override(fight, phrase("swapped", name=opponent), routine=not own)
    beginning.leave_behind(context, fight)
    return [move.event for move in own if isinstance(move.event, Roll)]


def rolls_by(context: Context, fight: Fight, within: float) -> list[LooseRoll]:
    """Lists the loose rolls that a fight's people have made in the last so many seconds."""
    own = (roll for roll in context.table.loose.rolls if key(roll.event.who) in fight.people)
    return [roll for roll in own if clock.between(roll.event, context.event) <= within]


def give_rolls(context: Context, fight: Fight, rolls: list[Roll]) -> None:
    for roll in rolls:
        if fight.running and (seats := declaring.seats_in(fight, roll.who)):
            declaring.give_roll(context.at(roll), roll, seats)


def set_board(context: Context, action: actions.SetBoard) -> None:
    """Says what wins. Only a real host changes a board that has begun."""
    table, how = context.table, " ".join(action.options.values())
    options = figures.read(board_rules(table).rules.OPTIONS, action.options)
    may_change = roles.is_real_host(table, context.event)
    if board := table.fights.get(action.board) or (may_change and _accepted_board(context)):
        context.play(board, OptionsSet(event=context.event, options=options))
        context.override(board, phrase("next_board", how=listed(map(term, how.split()), "space")))
        return
    lines, rule = table.loose.lines, BoardRule(context.event, dict(action.options), may_change)
    if action.board:  # It may have closed by now, so the rule is put back to just after its last roll.
        last = accepting.shown_as(context, action.board).rolls[-1]
        rule.event = last.event
        lines.insert(lines.index(last) + 1, rule)
    else:
        lines.append(rule)
        context.reply(None, phrase("next_board", how=listed(map(term, how.split()), "space")))
    accepting.show(context)


def add_to_accepted_board(context: Context, roll: Roll) -> Fight | None:
    """A board that a host has corrected is a fight, and takes the rest of its rolls as one."""
    board = _accepted_board(context)
    if not (board and isinstance(first := board.record.opening, Roll) and range_of(first) == range_of(roll)):
        return None
    context.play(board, playouts.board_move(roll), quietly=True)
    return board


def _accepted_board(context: Context) -> Fight | None:
    latest = next(reversed(context.table.fights.values()), None)
    if latest is None or not isinstance(latest.bout, RollBoard):
        return None
    return latest if clock.between(latest.last_event, context.event) <= latest.bout.lulls().newcomer else None


def set_up(context: Context, action: actions.SetUp) -> None:
    context.table.setting_up = key(action.name) if action.on else None
    if action.on:
        context.table.set_up_roll = None


def forget_loose_lines(context: Context, action: actions.ForgetLooseLines) -> None:
    _set_aside(context, context.table.loose.rolls)
    accepting.show(context)


def _set_aside(context: Context, rolls: list[LooseRoll]) -> None:
    context.table.set_aside += [roll.event for roll in rolls]
    context.table.loose.remove(rolls)
