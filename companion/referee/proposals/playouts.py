"""This plays a proposal's lines in a fight that is at no table. It is kept for as long as lines are only added."""

from collections.abc import Callable, Hashable, Sequence

from msgspec import Struct

from companion.referee.features import RollBoard
from companion.referee.language import loot
from companion.referee.language.mentions import commands_meant
from companion.referee.moves import Dice, Rolled
from companion.referee.names import key
from companion.referee.proposals.groups import Board
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, declaration_reader, declaring, fighters_chat
from companion.referee.routing.context import Context
from companion.referee.routing.translating import command_in_english
from companion.referee.state import clock, preparing
from companion.referee.state.actions import Declare, Newcomer
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LooseChat, LooseLine, LooseRoll, LooseSheet
from companion.referee.state.record import Arrangement, Corrected
from companion.referee.state.seating import Seat
from companion.referee.state.terms import Ruleset
from parsers.events import MARK, Roll

MOST_KEPT = 60
_BY_ITSELF = Arrangement()  # Nobody has declared such a duel, and nobody hosts it.


class Playout(Struct):
    """These loose lines have been played in a fight that is at no table."""

    fight: Fight
    lines: list[LooseLine] = []
    posted_by: set[str] = set()  # These people have posted one of its rulings.
    latest_word: LooseChat | None = None  # This is the latest chat of a fighter's that meant something in it.


def of_duel(
    context: Context,
    ruleset: Ruleset,
    characters: Sequence[str],
    lines: Sequence[LooseLine],
    arrangement: Arrangement = _BY_ITSELF,
    options: dict[str, object] | None = None,
) -> Playout | None:
    """Returns None if the rules allow no such duel."""
    table, first = context.table, next(line for line in lines if type(line) is LooseRoll)

    def begin() -> Fight:
        sides = [[Newcomer(table.people.spelling(character))] for character in characters]
        too_late = {line.event.fingerprint for line in lines if type(line) is LooseSheet}
        fight = preparing.new_fight(
            table, first.event, ruleset, sides, options or {}, arrangement, too_late, confirmed=False
        )
        if fight.bout.over:  # One of the two is still down from an adventure's last fight.
            raise Refusal("over")
        return fight

    try:
        return _played(context, (first, ruleset.rules, *characters), lines, begin, _give)
    except Refusal:
        return None


def of_going_on(context: Context, fight: Fight, lines: Sequence[LooseLine]) -> Playout:
    def begin() -> Fight:
        copy = fight.copy()
        copy.situation.confirmed = False
        if copy.situation.paused:
            beginning.unpause(context.at(lines[0].event), copy)
            _drop_stale_rolls(copy, lines[0])
        elif clock.is_later(copy.record.opening, lines[0].event):
            _take_back_answers(copy, lines[0])
        return copy

    return _played(context, (fight, fight.revision), lines, begin, _give)


def _drop_stale_rolls(fight: Fight, first: LooseLine) -> None:
    """Whoever was waiting for an answer when the fight was paused, and now rolls first, begins that exchange again."""
    waiting = {each.seat for each in fight.fighters_of(key(first.event.who)) if each in fight.wait.rolled}
    stale = tuple(move.serial for move in fight.unruled_rolls() if type(move) is Rolled and move.seat in waiting)
    if stale and type(first) is LooseRoll and not any(owed.fighter.seat in waiting for owed in fight.wait.rolls):
        fight.correct(Corrected(event=first.event, strikes=stale))


def _take_back_answers(fight: Fight, first: LooseLine) -> None:
    """The rolls that have been made in a fight are given again, after those that were made before it."""
    if serials := tuple(move.serial for move in fight.record.moves if isinstance(move.event, Roll)):
        fight.correct(Corrected(event=first.event, strikes=serials))
        fight.record.findings[:] = [each for each in fight.record.findings if each.serial not in serials]


def of_board(context: Context, ruleset: Ruleset, board: Board) -> Playout:
    def begin() -> Fight:
        arrangement = Arrangement(title=", ".join(loot.items_in(board.first.call)))
        return preparing.new_fight(
            context.table, board.first.event, ruleset, [], board.options, arrangement, confirmed=False
        )

    def give(context: Context, playout: Playout, line: LooseLine, _: Sequence[LooseLine]) -> None:
        assert type(line) is LooseRoll
        move = board_move(line.event)
        move.why = RollBoard.STRAY if line is board.first and board.may_be_a_slip else ""
        context.play(playout.fight, move, quietly=True)

    return _played(context, (board.first, *board.options.items()), board.rolls, begin, give)


def board_move(roll: Roll) -> Rolled:
    dice = Dice(roll.count, roll.high, roll.low)
    return Rolled(event=roll, seat=0, dice=dice, natural=roll.total, faces=roll.dice, verifiable=roll.verifiable)


def _played(
    context: Context,
    known_by: Hashable,
    lines: Sequence[LooseLine],
    begin: Callable[[], Fight],
    give: Callable[[Context, Playout, LooseLine, Sequence[LooseLine]], None],
) -> Playout:
    """Plays lines until there are no more, or until a roll comes after the fight's end."""
    playouts: dict[Hashable, Playout] = context.table.worked_out.setdefault(Playout, {})
    playout = playouts.pop(known_by, None)
    if playout is None or playout.lines != lines[: len(playout.lines)]:
        playout = Playout(begin())
    for place in range(len(playout.lines), len(lines)):
        line, bout = lines[place], playout.fight.bout
        if type(line) is LooseRoll and bout.over and not isinstance(bout, RollBoard):
            break
        give(context.at(line.event), playout, line, lines[place + 1 :] if type(line) is LooseSheet else ())
        playout.lines.append(line)
    playouts[known_by] = playout
    if len(playouts) > MOST_KEPT:
        del playouts[next(iter(playouts))]
    return playout


def _give(context: Context, playout: Playout, line: LooseLine, later: Sequence[LooseLine]) -> None:
    fight = playout.fight
    seats = [Seat(fight, fighter.seat) for fighter in fight.fighters_of(context.person) if not fighter.left]
    if type(line) is LooseChat and MARK in line.text:
        if context.announcer.posted_of_proposal(fight, line.event):
            playout.posted_by.add(context.person)
    elif type(line) is LooseRoll and seats:
        declaring.give_roll(context, line.event, seats)
    elif type(line) is LooseChat and seats:
        moves = len(fight.record.moves)
        is_heard = _obey_declarations(context, seats[0], line) or fighters_chat.hear(context, seats, line.text)
        playout.latest_word = line if is_heard or len(fight.record.moves) > moves else playout.latest_word
    elif type(line) is LooseSheet:
        _restate(context, fight, line, {each.event.fingerprint for each in later if type(each) is LooseSheet})


def _obey_declarations(context: Context, seat: Seat, line: LooseChat) -> bool:
    """A fighter's other commands need a fight, and are passed over."""
    fight = seat.fight
    commands = commands_meant(line.text, fight.record.terms.prefix, line.event.channel == "emote", fight.language)
    typed = (command_in_english(context, command) for command in commands)
    known = [command for command in typed if declaration_reader.knows(fight.bout, seat.fighter, command.verb)]
    for command in known:
        try:
            declaration = declaring.read_command(context, seat, command.verb, command.text)
            declaring.declare(context, fight, Declare(fight=fight.id, seat=seat.number, declaration=declaration))
        except Refusal as refusal:
            context.refuse(fight, refusal, seat.fighter.name)
    return bool(known)


def _restate(context: Context, fight: Fight, line: LooseSheet, too_late: set[str]) -> None:
    for fighter in fight.bout.fighters:
        if fighter.character == key(line.name):
            sheet = context.table.people.sheet(fighter.character, fight.rules, fighter.kept, too_late)
            beginning.restate(context, Seat(fight, fighter.seat), sheet)
