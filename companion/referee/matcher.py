"""Decides which roll counts, and for whom."""

from functools import lru_cache

from msgspec.structs import replace

from companion.referee.moves import Dice, Move
from companion.referee.notices import Kind
from companion.referee.refusal import Refusal
from companion.referee.table import Seat
from companion.referee.voice import Voice
from companion.referee.wait import Owed
from parsers.events import Game, Roll

_dice = lru_cache(maxsize=256)(Dice)


def dice_of(roll: Roll, game: Game) -> Dice | None:
    """None for a range that is no die."""
    return _dice(roll.count, roll.high) if roll.low == 1 or (roll.low == 0 and game.from_zero) else None


def is_possible(roll: Roll) -> bool:
    if len(roll.dice) > 1:
        return roll.low <= min(roll.dice) and max(roll.dice) <= roll.high
    return roll.count * roll.low <= roll.total <= roll.count * roll.high and roll.count > 0


def move_for(owed: Owed, line: int, at: float, by: str, total: int, dice: Dice, verifiable: bool) -> Move:
    against = owed.against.seat if owed.against else None
    return Move(line, at, by, "roll", owed.fighter.seat, "", total, dice, owed.why, against, verifiable)


def assign(roll: Roll, seats: list[Seat], voice: Voice) -> None:
    """Give the roll to the first roll owed from these seats that it can pay."""
    dice = dice_of(roll, voice.table.game)
    owing = [(seat, owed) for seat in seats for owed in seat.fight.wait.rolls if owed.fighter.seat == seat.number]
    if len(owing) > 1:
        owing.sort(key=lambda debt: debt[1].optional)
        # In one fight, only the roll that the prompt names first can be paid, or one that is not prompted for.
        owing[1:] = [debt for debt in owing[1:] if debt[1].optional or debt[0].fight is not owing[0][0].fight]
    if not is_possible(roll):
        return _fault(roll, owing[0][0] if owing else seats[0], "impossible-roll", "impossible_roll", voice)
    for seat, owed in owing:
        if dice and (owed.dice is None or owed.dice == dice or dice == (1, owed.dice.sides)):
            return _pay(roll, dice, seat, owed, voice)
    for seat, owed in owing:
        alike = sum(other.fighter is owed.fighter and other.dice == (1, roll.high) for other in seat.fight.wait.rolls)
        if dice and 1 < len(roll.dice) <= alike:  # several rolls that are owed, made in one line
            for die in roll.dice:
                assign(replace(roll, dice=(die,), total=die, count=1), [seat], voice)
            return None
        return _fault(roll, seat, "wrong-die", "wrong_die", voice, due=owed.dice or Dice(1, roll.high))
    return _unasked(roll, dice, seats, voice)


def _unasked(roll: Roll, dice: Dice | None, seats: list[Seat], voice: Voice) -> None:
    """A roll from someone who owes none."""
    for seat in seats:
        for ask in seat.fight.wait.asks:
            if ask.fighter is seat.fighter:
                due = seat.fight.bout.action_die(ask.fighter)
                if ask.to_act and dice != due:
                    return _fault(roll, seat, "wrong-die", "wrong_die", voice, due=due)
                if ask.to_act:  # on the record, since it could be a way to try the dice
                    return _fault(roll, seat, "out-of-turn", "too_soon", voice, paste=True)
                if ask.fighter not in seat.fight.wait.rolled:
                    return voice.reply(
                        seat.fight, roll.line, [voice.word(seat.fight, "too_soon", name=ask.fighter.name)]
                    )
    for seat in seats:
        wait = seat.fight.wait
        if seat.fighter in wait.rolled and (
            wait.rolls or wait.asks or dice == seat.fight.bout.action_die(seat.fighter)
        ):
            return _fault(roll, seat, "extra-roll", "extra_roll", voice)
    for seat in seats:
        if seat.fight.lacks_sheets:
            return voice.reply(seat.fight, roll.line, [voice.word(seat.fight, "too_soon", name=seat.fighter.name)])
        if dice and seat.fighter.standing and dice == seat.fight.bout.action_die(seat.fighter):
            return _fault(roll, seat, "out-of-turn", "rolled_out_of_turn", voice)
    return None


def _pay(roll: Roll, dice: Dice, seat: Seat, owed: Owed, voice: Voice) -> None:
    fight = seat.fight
    if 0 in roll.dice:
        return voice.reply(fight, roll.line, [voice.word(fight, "zero", name=owed.fighter.name)])
    move = move_for(owed, roll.line, roll.at, roll.who, roll.total, owed.dice or dice, roll.verifiable)
    if fight.part_paid or move.dice != dice:
        paid = [part for part in fight.part_paid.pop(seat.number, []) if (part.dice, part.why) == (move.dice, move.why)]
        if owed.dice and owed.dice != dice:
            paid.append(move)
            if len(paid) < owed.dice.number:
                fight.part_paid[seat.number] = paid
                return None
            move = replace(move, total=sum(p.total for p in paid), verifiable=all(p.verifiable for p in paid))
        elif paid:  # starting again would let a poor first die be dropped
            fight.part_paid[seat.number] = paid
            return _fault(roll, seat, "wrong-die", "wrong_die", voice, due=Dice(1, dice.sides))
    try:
        return voice.play(fight, move, owed)
    except Refusal as refusal:
        return voice.refuse(fight, roll, refusal, owed.fighter.name)


def _fault(roll: Roll, seat: Seat, kind: Kind, key: str, voice: Voice, due: object = "", paste: bool = False) -> None:
    fight, name = seat.fight, seat.fighter.name
    rolled = Dice(roll.count, roll.high) if roll.low == 1 else f"{roll.low}-{roll.high}"
    text = voice.word(fight, key, name=name, total=roll.total, rolled=rolled, due=due)
    voice.find(fight, kind, roll.line, name, text)
    voice.reply(fight, roll.line, [text], paste)
