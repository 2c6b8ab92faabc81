"""The matcher decides which roll counts, and for whom."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from companion.referee import stand_ins
from companion.referee.features import HostCalled
from companion.referee.fighter import Fighter
from companion.referee.moves import AnyEvent, Declared, Dice, Rolled
from companion.referee.names import key
from companion.referee.phrases import Text, phrase
from companion.referee.refusal import FindingKind, Refusal
from companion.referee.routing.context import Context
from companion.referee.ruleset import Rules
from companion.referee.stand_ins import StandIn
from companion.referee.state.fight import Fight
from companion.referee.state.play import can_pay
from companion.referee.state.record import Noted
from companion.referee.state.seating import Seat
from companion.referee.state.table import Table
from companion.referee.wait import Owed
from parsers.events import Game, Roll

DOUBLE_CLICK = 2.5  # seconds. Two lines with the very same time may be from a log that gives only the minute.
_dice = lru_cache(maxsize=256)(Dice)


def readings(roll: Roll, game: Game) -> tuple[Dice, ...]:
    """Lists the dice that a roll can stand for. Where the game's rolls start at 0, 0-S is a die of S sides too."""
    exact = _dice(roll.count, roll.high, roll.low)
    return (_dice(roll.count, roll.high, 1), exact) if roll.low == 0 and game.from_zero else (exact,)


def is_possible(roll: Roll) -> bool:
    if len(roll.dice) > 1:
        return roll.low <= min(roll.dice) and max(roll.dice) <= roll.high
    return roll.count * roll.low <= roll.total <= roll.count * roll.high and roll.count > 0


def opens(table: Table, rules: Rules, roll: Roll) -> Dice | None:
    """Returns the dice with which a roll opens a duel, if it does."""
    if not is_possible(roll) or issubclass(rules, HostCalled):
        return None
    sheet = table.sheet(table.people.main(key(roll.who)), rules)
    wanted = rules.opening(sheet)
    for dice in readings_for(roll, wanted or Dice(1, rules.USUAL_DIE), table.game):
        if (dice.lowest == 1 or dice == wanted) and rules.opens(sheet, dice):
            return dice
    return None


def answers(table: Table, rules: Rules, roll: Roll, opening: Roll) -> bool:
    """Says whether a roll takes up someone's opening roll."""
    if (first := opens(table, rules, opening)) is None:
        return False
    sheet = table.sheet(table.people.main(key(roll.who)), rules)
    total = (counted_as(opening, first, table.game) or opening).total
    hoped_for = (first, Dice(1, max(1, total)))  # A deathroll's next die is the last result.
    possible_dice = (dice for wanted in hoped_for for dice in readings_for(roll, wanted, table.game))
    return any(rules.answers(sheet, dice, first, total) for dice in possible_dice)


def is_owed(table: Table, fight: Fight, fighter: Fighter[Any], roll: Roll) -> bool:
    own = (owed for owed in fight.wait.rolls if owed.fighter is fighter)
    return any(can_pay(dice, owed) for owed in own for dice in readings_for(roll, owed.dice, table.game))


def could_be_for(table: Table, fight: Fight, roll: Roll) -> bool:
    """Says whether a roll is one that its roller owes in a fight, or one that would open an action there."""
    return any(
        is_owed(table, fight, fighter, roll) or due in readings_for(roll, due, table.game)
        for fighter in fight.fighters_of(key(roll.who))
        for due in [fight.bout.action_die(fighter)]
    )


def readings_for(roll: Roll, wanted: Dice | None, game: Game) -> tuple[Dice, ...]:
    """Lists the dice that a roll can stand for, with the wanted one first if the roll is a stand-in for that."""
    counted = counted_as(roll, wanted, game) if wanted else None
    return (*readings(counted, game), *readings(roll, game)) if counted else readings(roll, game)


def move_for(owed: Owed, event: AnyEvent, dice: Dice, total: int, faces: tuple[int, ...], verifiable: bool) -> Rolled:
    return Rolled(
        event=event,
        seat=owed.fighter.seat,
        dice=dice,
        natural=total,
        faces=faces,
        why=owed.purpose,
        against=owed.against.seat if owed.against else None,
        verifiable=verifiable,
    )


def assign(context: Context, roll: Roll, seats: list[Seat]) -> Seat:
    """Gives a roll to the first roll owed from these seats that it can pay. It returns the seat that it went to."""
    possible_dice = readings(roll, context.table.game)
    owing = [(seat, owed) for seat in seats for owed in seat.fight.wait.rolls if owed.fighter.seat == seat.number]
    if len(owing) > 1:
        owing.sort(key=lambda debt: debt[1].optional)
        # In one fight, only the roll that the prompt names first can be paid, or one that is not prompted for.
        owing[1:] = [debt for debt in owing[1:] if debt[1].optional or debt[0].fight is not owing[0][0].fight]
    if not is_possible(roll):
        return _set_aside(context, roll, owing[0][0] if owing else seats[0], "impossible-roll", "impossible_roll")
    for seat, owed in owing:
        if owed.dice and possible_dice and owed.dice == possible_dice[0]:
            return _pay(context, roll, owed.dice, seat, owed)
        if stand_in := _stand_in_rolled(roll, possible_dice, seat, owed, context.table.game):
            return _pay_with_stand_in(context, roll, stand_in, seat, owed)
        for dice in possible_dice:
            if can_pay(dice, owed) and (owed.dice or dice.lowest == 1):
                return _pay(context, roll, dice, seat, owed)
    if not owing:
        return _unasked(context, roll, possible_dice, seats)
    seat, owed = owing[0]
    if 1 < len(roll.dice) <= _dice_owed(seat, Dice(1, roll.high)):  # Several rolls that are owed came in one line.
        for die in roll.dice:
            assign(context, replace(roll, dice=(die,), total=die, count=1), [seat])
        return seat
    return _set_aside(context, roll, seat, "wrong-die", "wrong_die", due=owed.dice or Dice(1, roll.high))


def counted_as(roll: Roll, wanted: Dice, game: Game) -> Roll | None:
    """Returns the roll as one of the wanted dice, if it is a whole stand-in for that die, and need not be repeated."""
    stand_in = stand_ins.stand_in(wanted.lowest, wanted.sides, game)
    if stand_in and stand_in.lines == 1 and stand_in.is_rolled_in(roll, game) and is_possible(roll):
        return _converted(roll, roll.dice, stand_in)
    return None


def _converted(roll: Roll, dice: tuple[int, ...], stand_in: StandIn) -> Roll | None:
    if (total := stand_in.result(dice)) is None:
        return None
    return replace(roll, dice=(total,), total=total, count=1, low=stand_in.wanted_low, high=stand_in.wanted_high)


def _stand_in_rolled(roll: Roll, possible_dice: tuple[Dice, ...], seat: Seat, owed: Owed, game: Game) -> StandIn | None:
    """The table's dice bot may have changed since the prompt, so the game that the fight began in counts too."""
    fight = seat.fight
    if owed.dice is None and roll.count > 1 and not fight.play.rulings:  # The invitation names the usual die.
        wanted = Dice(1, fight.rules.USUAL_DIE)
    elif owed.dice is None or any(can_pay(dice, owed) for dice in possible_dice):
        return None
    else:
        wanted = owed.dice
    for each in (game, fight.bout.setup.game):
        if (stand_in := stand_ins.stand_in(wanted.lowest, wanted.sides, each)) and stand_in.is_rolled_in(roll, each):
            return stand_in
    return None


def _pay_with_stand_in(context: Context, roll: Roll, stand_in: StandIn, seat: Seat, owed: Owed) -> Seat:
    lines = [*_earlier_lines(seat, stand_in, context.table.game), roll]
    if len(lines) % stand_in.lines:
        context.note(seat.fight, seat.number)
        return seat
    lines = lines[-stand_in.lines :]
    die = Dice(1, stand_in.wanted_high, stand_in.wanted_low)
    if whole := _converted(roll, tuple(face for line in lines for face in line.dice), stand_in):
        return _pay(context, replace(whole, verifiable=all(line.verifiable for line in lines)), die, seat, owed)
    return _pass_over(context, seat, phrase("counts_as_nothing", name=owed.fighter.name, dice=str(die)))


def _earlier_lines(seat: Seat, stand_in: StandIn, game: Game) -> list[Roll]:
    """Where a stand-in takes several lines, all but its last are only noted. This lists those of the roll in hand."""
    record, lines = seat.fight.record, []
    set_aside = {finding.serial for finding in record.findings}
    last_ruling = seat.fight.play.rulings[-1].move.serial if seat.fight.play.rulings else 0
    for move in reversed(record.moves[last_ruling:] if stand_in.lines > 1 else []):
        if move.strikes or (isinstance(move, Rolled | Declared) and move.seat == seat.number):
            break
        is_own = isinstance(move, Noted) and move.seat == seat.number and move.serial not in set_aside
        if is_own and isinstance(move.event, Roll) and stand_in.is_rolled_in(move.event, game):
            lines.append(move.event)
    return lines[::-1]


def _dice_owed(seat: Seat, die: Dice) -> int:
    own = [owed.dice for owed in seat.fight.wait.rolls if owed.fighter.seat == seat.number]
    return sum(dice == die for dice in own)


def pay(context: Context, seat: Seat, owed: Owed, move: Rolled) -> None:
    """Makes a roll that is owed. Where a host has said so, it pays the fighter's other like rolls too."""
    fight = seat.fight
    others = _dice_owed(seat, move.dice) - 1 if seat.number in fight.arrangement.rolls_once else 0
    context.play(fight, move, owed, quietly=True)
    for _ in range(others):
        own = (each for each in fight.wait.rolls if each.fighter.seat == seat.number and each.dice == move.dice)
        if following := next(own, None):
            again = move_for(following, move.event, move.dice, move.natural, move.faces, move.verifiable)
            context.play(fight, again, following, quietly=True)


def _pay(context: Context, roll: Roll, dice: Dice, seat: Seat, owed: Owed) -> Seat:
    fight, name = seat.fight, owed.fighter.name
    if dice.lowest == 1 and 0 in roll.dice:
        return _pass_over(context, seat, phrase("zero", name=name))
    if owed.each_die and dice.number > 1 and not roll.dice:
        return _pass_over(context, seat, phrase("each_die", name=name))
    paid = fight.play.part_paid.get(seat.number)
    if paid and dice.number > 1 and paid[0].why == owed.purpose:  # Starting again would drop a poor first die.
        return _set_aside(context, roll, seat, "wrong-die", "wrong_die", due=Dice(1, dice.sides))
    try:
        pay(context, seat, owed, move_for(owed, context.event, dice, roll.total, roll.dice, roll.verifiable))
    except Refusal as refusal:
        context.note(fight, seat.number)
        context.refuse(fight, refusal, name)
    else:
        if roll.namesake:
            context.reply(fight, phrase("namesake_roll", name=roll.who), paste=False)
        elif context.announcer.live and _may_be_a_double_click(seat, roll):
            context.reply(fight, phrase("rolled_at_once", name=name, total=roll.total), paste=False)
    return seat


def _may_be_a_double_click(seat: Seat, roll: Roll) -> bool:
    """Says whether a roll has begun a round just after its roller's last one ended the round before."""
    fight = seat.fight
    ruled = fight.play.rulings[-1] if fight.play.rulings else None
    if ruled is None or ruled.round == fight.bout.round or seat.fighter not in fight.wait.rolled:
        return False
    last = ruled.move.event
    return type(last) is Roll and last.who == roll.who and 0 < roll.at - last.at < DOUBLE_CLICK


def _unasked(context: Context, roll: Roll, possible_dice: tuple[Dice, ...], seats: list[Seat]) -> Seat:
    """Deals with a roll from someone who owes none."""

    def opens_an_action(seat: Seat) -> bool:
        return seat.fight.bout.action_die(seat.fighter) in possible_dice

    for seat in seats:
        if _waits_for_the_host(seat):
            if context.table.is_audit and (offered := seat.fight.offered_call):
                context.table.unsure_calls.setdefault((seat.fight.id, offered.at), roll)
            context.note(seat.fight, seat.number)
            return seat
    for seat in seats:
        ask = next((ask for ask in seat.fight.wait.asks if ask.fighter is seat.fighter), None)
        if ask and ask.to_act:
            due = seat.fight.bout.action_die(seat.fighter)
            if due and not opens_an_action(seat):
                return _set_aside(context, roll, seat, "wrong-die", "wrong_die", due=due)
            # It is a finding, since it could be a way to try the dice before choosing.
            return _set_aside(context, roll, seat, "out-of-turn", "too_soon", paste=True)
        if ask and seat.fighter not in seat.fight.wait.rolled:
            return _pass_over(context, seat, phrase("too_soon", name=seat.fighter.name))
    for seat in seats:
        wait = seat.fight.wait
        if seat.fighter in wait.rolled and (wait.rolls or wait.asks or opens_an_action(seat)):
            return _set_aside(context, roll, seat, "extra-roll", "extra_roll")
    for seat in seats:
        if seat.fight.play.missing_sheets:
            return _pass_over(context, seat, phrase("too_soon", name=seat.fighter.name))
        if seat.fighter.standing and opens_an_action(seat):
            why = "rolled_uncalled" if isinstance(seat.fight.bout, HostCalled) else "rolled_out_of_turn"
            return _set_aside(context, roll, seat, "out-of-turn", why)
    seat = seats[0]
    context.note(seat.fight, seat.number)
    if seat.fighter.standing:  # It may be for something else altogether, so it is no finding and is not pasted.
        context.reply(seat.fight, phrase("rolled_uncalled", name=seat.fighter.name, total=roll.total), paste=False)
    return seat


def _waits_for_the_host(seat: Seat) -> bool:
    """A roll may answer a call that is only offered, or be the second of two while the first still lacks a target."""
    fight, offered = seat.fight, seat.fight.offered_call
    if offered and offered.likely and offered.is_open_at(fight.last_event.at):
        return True
    lacks_target = any(ask.for_target and ask.fighter is seat.fighter for ask in fight.wait.asks)
    return lacks_target and any(move.call.then or move.call.times > 1 for move in fight.calls()[-1:])


def _pass_over(context: Context, seat: Seat, said: Text) -> Seat:
    """Says why a roll does not count, where that is nobody's fault."""
    context.note(seat.fight, seat.number)
    context.reply(seat.fight, said)
    return seat


def _set_aside(
    context: Context, roll: Roll, seat: Seat, kind: FindingKind, key: str, due: Dice | None = None, paste: bool = False
) -> Seat:
    fight, name = seat.fight, seat.fighter.name
    rolled = str(Dice(roll.count, roll.high)) if roll.low == 1 else f"{roll.low}-{roll.high}"
    said = phrase(key, name=name, total=roll.total, rolled=rolled, due=str(due or ""))
    serial = context.note(fight, seat.number)
    if roll.namesake:  # It may well be the other one's, who is a bystander.
        context.reply(fight, said, phrase("namesake_roll", name=roll.who), paste=paste)
    else:
        context.find(fight, kind, name, said, serial=serial)
        context.reply(fight, said, paste=paste)
    return seat
