"""These handlers carry out a host's corrections. Each returns the change that it made, for the record."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.referee import figures, names
from companion.referee.declarations import form_of
from companion.referee.features import EarnsExp, HostCalled
from companion.referee.kit.statuses import Status
from companion.referee.moves import Declared, Dice, Modifier, Otherwise, Rolled
from companion.referee.output import describing
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, calling, hints, matcher
from companion.referee.routing.context import Context
from companion.referee.state import actions, hosts_moves, record, roles
from companion.referee.state.fight import Change, Fight
from companion.referee.state.seating import Seat
from companion.referee.state.seen_rolls import SeenRoll
from companion.referee.wait import Owed
from parsers.events import Roll

LONGEST_EFFECT = 80  # letters
LONGEST_SKILL = 30
_OPEN = {"why": None, "against": None, "otherwise": None}  # A roll with these can pay whatever is owed.


def undo(context: Context, fight: Fight, action: actions.Undo) -> Text:
    change = fight.undo(context.event)
    gone = [sentence for ruled in change.gone for sentence in ruled.outcome.sentences]
    context.corrected(fight, change, Phrase("undone"))
    return _with_dropped(fight, change, phrase("took_back", ruling=listed(gone or [Phrase("a_correction")], "space")))


def void_roll(context: Context, fight: Fight, action: actions.VoidRoll) -> Text:
    fighter = fight.play.fighter(action.seat)
    lines = fight.lines_of(_roll(fight, action.serial) if action.serial else fight.last_roll(fighter))
    strikes = tuple(copy.serial for line in lines for copy in fight.copies_of(line))
    change = fight.correct(record.Corrected(event=context.event, strikes=strikes))
    return _correction(context, fight, change, "voided", name=fighter.name, total=sum(each.natural for each in lines))


def enter_roll(context: Context, fight: Fight, action: actions.EnterRoll) -> Text:
    fighter = fight.play.fighter(action.seat)
    owed = _owed_by(fight, action.seat)
    if owed is None:
        raise Refusal("owes_nothing", name=fighter.name)
    if not roles.may_roll_for(context.table, context.event, fight, fighter):
        raise Refusal("name_saved", name=fighter.name)
    dice = _dice_for(fight, owed, action.total, action.faces)
    faces = action.faces or ((action.total,) if dice.number == 1 else ())
    move = matcher.move_for(owed, context.event, dice, action.total, faces, verifiable=False)
    move.by_console = action.rolled_by_console
    matcher.pay(context, Seat(fight, action.seat), owed, move)
    context.table.seen_rolls.append(SeenRoll.entered_in(fight, move))
    return phrase("console_rolled" if action.rolled_by_console else "entered", name=fighter.name, total=action.total)


def count_roll(context: Context, fight: Fight, action: actions.CountRoll) -> Text:
    """Counts a roll that was set aside. Unless they owe one or were skipped, it replaces their last roll."""
    seen = _seen(context, action.fingerprint)
    if seen.entered or any(
        type(move) is Rolled and move.fingerprint == action.fingerprint for move in fight.play.moves
    ):
        raise Refusal("no_such_roll")
    fighter, roll, owed = fight.play.fighter(action.seat), seen.roll, _owed_by(fight, action.seat)
    said = phrase("counted", who=roll.who, total=roll.total, name=fighter.name)
    if owed:
        matcher.pay(context, Seat(fight, action.seat), owed, _counted_as(context, fight, roll, owed))
    elif skipped := fight.skipped(action.seat):
        context.corrected(fight, _count_after_all(context, fight, roll, *skipped))
    else:
        last = fight.last_roll(fighter)
        _check(roll.total, last.dice)
        changes = {"natural": roll.total, "faces": roll.dice, "stands_for": roll.fingerprint}
        change = fight.correct(*(_in_place_of(context, copy, **changes) for copy in fight.copies_of(last)))
        _correction(context, fight, change, "becomes", name=fighter.name, was=last.natural, now=roll.total)
    if seen.fight is not fight:
        context.at(roll).note(fight, action.seat)
        hints.read_late(context.table, fight, fight.play.fighter(action.seat), seen)
    seen.fight = fight
    context.table.loose.remove(each for each in context.table.loose.rolls if each.event.fingerprint == roll.fingerprint)
    return said


def _counted_as(context: Context, fight: Fight, roll: Roll, owed: Owed) -> Rolled:
    """Makes the move by which a roll that was set aside pays what is owed."""
    dice = _dice_for(fight, owed, roll.total, roll.dice)
    move = matcher.move_for(owed, context.event, dice, roll.total, roll.dice, roll.verifiable)
    return replace(move, stands_for=roll.fingerprint)


def _count_after_all(context: Context, fight: Fight, roll: Roll, skip: record.Skipped, owed: Owed) -> Change:
    """Puts a late roll into the round that was closed without it."""
    move = _counted_as(context, fight, roll, owed)
    moves: list[record.AnyMove] = [replace(move, before=skip.serial)]
    if others := tuple(seat for seat in skip.seats if seat != move.seat):
        moves.append(record.Skipped(event=context.event, seats=others, before=skip.serial))
    moves[-1].strikes = (skip.serial,)
    return fight.correct(*moves)


def take_back_answers(context: Context, call: actions.MakeCall) -> set[str]:
    """Rolls that answered an offered call may have gone to the round before. It returns their fingerprints.

    Whoever has rolled twice since the call has rolled once for each round.
    """
    fight = context.table.fights.get(call.fight)
    if not (fight and fight.offered_call and call.since and call.since == fight.offered_call.call.since):
        return set()
    rolls = (move for move in fight.play.moves if isinstance(move, Rolled) and isinstance(move.event, Roll))
    called = {each.seat for each in fight.bout.fighters if each.name in call.who or not call.who}
    since = [move for move in fight.record.moves if (move.event.at, move.event.line) >= call.since]
    called -= {move.seat for move in since if isinstance(move, record.Noted) and isinstance(move.event, Roll)}
    answers = [move for move in rolls if (move.event.at, move.event.line) >= call.since and move.seat in called]
    if answers:
        change = fight.correct(record.Corrected(event=context.event, strikes=tuple(move.serial for move in answers)))
        context.corrected(fight, change)
    return {move.fingerprint for move in answers}


def waiting_rolls(context: Context, call: actions.MakeCall, taken_back: set[str]) -> Iterator[actions.CountRoll]:
    """Gives each roll that waited for a call, as long as its roller still owes one like it."""
    table, fight = context.table, context.table.fights.get(call.fight)
    if call.since is None or fight is None:
        return
    used = {move.fingerprint for move in fight.record.moves if isinstance(move, Rolled)} - taken_back
    for roll in [seen.roll for seen in table.seen_rolls if seen.fight is fight]:
        if (roll.at, roll.line) >= call.since and roll.fingerprint not in used:
            owing = (
                each for each in fight.fighters_of(names.key(roll.who)) if matcher.is_owed(table, fight, each, roll)
            )
            if fighter := next(owing, None):
                yield actions.CountRoll(fight=fight.id, seat=fighter.seat, fingerprint=roll.fingerprint)


def bring_in(context: Context, fight: Fight, action: actions.BringIn) -> Text:
    table, roll = context.table, _seen(context, action.fingerprint).roll
    newcomer = actions.Newcomer(table.people.spelling(table.people.main(names.key(roll.who))))
    friend = next((each.seat for each in fight.bout.fighters if each.side == action.side), None)
    seat = beginning.join(context, fight, newcomer, action.side, friend if fight.setup.entrants else None, is_late=True)
    if not matcher.is_owed(table, fight, seat.fighter, roll):
        return phrase("back_in", name=newcomer.name)
    return count_roll(context, fight, actions.CountRoll(fight=fight.id, seat=seat.number, fingerprint=roll.fingerprint))


def add_to_roll(context: Context, fight: Fight, action: actions.AddToRoll) -> Text:
    roll = _roll(fight, action.serial)
    modifiers = (*roll.modifiers, Modifier(figures.number("bonus", action.amount), "host"))
    change = fight.correct(*(_in_place_of(context, copy, modifiers=modifiers) for copy in fight.copies_of(roll)))
    name = fight.play.fighter(roll.seat).name
    return _correction(context, fight, change, "added", name=name, total=roll.natural, amount=f"{action.amount:+}")


def redeclare_roll(context: Context, fight: Fight, action: actions.RedeclareRoll) -> Text:
    lines = fight.lines_of(_roll(fight, action.serial))
    seat = lines[0].seat
    declared = Declared(event=context.event, seat=seat, declaration=action.declaration, before=lines[0].serial)
    rolled_again = [_in_place_of(context, line, **_OPEN) for line in lines]
    change = fight.correct(*fight.joins_needed_by(declared), declared, *rolled_again)
    hints.settle(context.table, lines[-1], action.declaration)
    return _correction(
        context,
        fight,
        change,
        "redeclared",
        name=fight.play.fighter(seat).name,
        total=sum(line.natural for line in lines),
        declaration=describing.typed(fight, action.declaration),
    )


def rule_otherwise(context: Context, fight: Fight, action: actions.RuleOtherwise) -> Text:
    if not isinstance(fight.bout, HostCalled):
        raise Refusal("no_such_call")
    roll = fight.lines_of(_roll(fight, action.serial))[-1]
    shares = tuple((seat, figures.number("hp", amount)) for seat, amount in action.shares if amount)
    otherwise = Otherwise(_one_line(action.what, LONGEST_EFFECT).rstrip("."), shares)
    change = fight.correct(_in_place_of(context, roll, otherwise=otherwise))
    name = fight.play.fighter(roll.seat).name
    return _correction(context, fight, change, "ruled_by_host", name=name, total=roll.natural)


def change_call(context: Context, fight: Fight, action: actions.ChangeCall) -> Text:
    """Puts another call in a call's place. An edit that mends the one just before it gives back what that dropped."""
    old = next((move for move in fight.calls() if fight.first_made(move).serial == action.serial), None)
    calls, name, then = calling.calls_of(fight.rules), action.call.name, action.call.then
    if old is None or not {name, then or name} <= calls.keys():
        raise Refusal("no_such_call")
    form = form_of(calls, name, then)
    given = {name: figures.number(name, value) for name, value in action.call.figures.items() if name in form.figures}
    for seat in action.call.who:
        fight.play.fighter(seat)
    call = replace(action.call, figures=given, skill=_one_line(action.call.skill, LONGEST_SKILL).lower())
    is_mended = old.before and all(isinstance(move, record.Noted) for move in fight.record.moves[old.serial :])
    undone = [record.Undone(event=context.event, strikes=(old.serial,))] if is_mended else []
    replaced = old.before if is_mended else old.serial
    new = record.Called(event=context.event, call=call, before=replaced, strikes=(replaced,))
    change = fight.correct(*undone, new)
    fight.offered_call = None
    ruled = next((each for each in fight.play.rulings if each.move is new), None)
    said = [Phrase("call_changed"), *(ruled.outcome.sentences if ruled else ())]
    context.corrected(fight, change, *said)
    return _with_dropped(fight, change, listed(said, "space"))


def _one_line(text: str, most: int) -> str:
    if len(text := " ".join(text.split())) > most:
        raise Refusal("too_long", most=most)
    return text


def grant(context: Context, fight: Fight, action: actions.Declare, how: str) -> Text:
    """Allows a declaration that may change a roll. `how` may hold "story", a total, and whose roll it is.

    In the story it is only recorded. Otherwise the roll becomes that total or, with none, is rolled again.
    """
    granted = Declared(event=context.event, seat=action.seat, declaration=action.declaration, granted=True)
    total = next((figures.number("total", word) for word in how.split() if word.isdigit()), None)
    whose = " ".join(word for word in how.split() if not word.isdigit())
    if "story" in whose.lower().split() or fight.bout.over or (not fight.has_roll and total is None):
        return _played(context, fight, granted)
    fighter = fight.bout.named(whose) if whose else fight.play.fighter(action.seat)
    roll = fight.last_roll(fighter)
    granted.before = roll.serial
    if total is None:
        granted.strikes = (roll.serial,)
        return _correction(context, fight, fight.correct(granted), "rolls_again", name=fighter.name, was=roll.natural)
    _check(total, roll.dice)
    change = fight.correct(granted, _in_place_of(context, roll, natural=total, faces=(total,)))
    return _correction(context, fight, change, "becomes", name=fighter.name, was=roll.natural, now=total)


def set_figures(context: Context, fight: Fight, action: actions.SetFigures) -> Text:
    fighter = fight.play.fighter(action.seat)
    if isinstance(fight.bout, EarnsExp) and not roles.is_real_host(context.table, context.event, fight):
        on_sheet = {key: value for key, value in action.figures.items() if key.rstrip("+-") not in fighter.SETTABLE}
        changes = figures.changes(fighter.sheet, hosts_moves.changed_sheet(fighter.sheet, on_sheet))
        if any(figure in fight.bout.EARNED for figure, _, _ in changes):
            raise Refusal("hosts_only")
    return _played(context, fight, record.FiguresSet(event=context.event, seat=action.seat, figures=action.figures))


def change_hp(context: Context, fight: Fight, action: actions.ChangeHp) -> Text:
    amount = figures.number("hp", action.amount)
    return _played(context, fight, record.HpChanged(event=context.event, seats=action.seats, amount=amount))


def give_status(context: Context, fight: Fight, action: actions.GiveStatus) -> Text:
    status = Status(
        names.checked(action.name), left=action.rounds or None, amount=figures.number("bonus", action.bonus)
    )
    return _played(context, fight, record.StatusChanged(event=context.event, seats=action.seats, status=status))


def clear_status(context: Context, fight: Fight, action: actions.ClearStatus) -> Text:
    move = record.StatusChanged(event=context.event, seats=action.seats, status=Status(action.name), cleared=True)
    return _played(context, fight, move)


def bench(context: Context, fight: Fight, action: actions.Bench) -> Text:
    return _played(context, fight, record.Benched(event=context.event, seat=action.seat, back=action.back))


def skip(context: Context, fight: Fight, action: actions.Skip) -> Text:
    awaited = [fighter.seat for fighter in fight.wait.awaited()]
    for seat in action.seats:
        if seat not in awaited:
            raise Refusal("owes_nothing", name=fight.play.fighter(seat).name)
    return _played(context, fight, record.Skipped(event=context.event, seats=action.seats or tuple(awaited)))


def end(context: Context, fight: Fight, action: actions.End) -> Text:
    said = _played(context, fight, record.Ended(event=context.event, how=action.how, side=action.side))
    if fight.bout.over:
        fight.situation.paused = False
    return said


def resume(context: Context, fight: Fight, action: actions.Resume) -> Text:
    if fight.situation.paused and not fight.bout.over:
        beginning.go_on(context, fight)
        context.reply(fight, Phrase("resumed"))
        return Phrase("resumed")
    return _played(context, fight, record.Resumed(event=context.event))


def dismiss_host(context: Context, fight: Fight, action: actions.DismissHost) -> Text:
    if not fight.arrangement.host or fight.arrangement.by_real_host:
        raise Refusal("no_host_to_dismiss")
    said = phrase("host_dismissed", name=context.table.people.spelling(fight.arrangement.host))
    for fighter in fight.fighters_of(host := fight.arrangement.host):  # They no longer roll in anyone's place.
        if fighter.character != host and (
            others := [each for each in fight.players[fighter.character] if each != host]
        ):
            beginning.put_in_seat(context, Seat(fight, fighter.seat), others)
    context.rearrange(fight, host="")
    context.reply(fight, said)
    return said


def roll_once_for_all(context: Context, fight: Fight, action: actions.RollOnceForAll) -> Text:
    others = [seat for seat in fight.arrangement.rolls_once if seat != action.seat]
    said = phrase("rolls_once" if action.on else "rolls_each", name=fight.play.fighter(action.seat).name)
    context.rearrange(fight, rolls_once=(*others, action.seat) if action.on else tuple(others))
    context.reply(fight, said)
    return said


def set_more_to_come(context: Context, fight: Fight, action: actions.SetMoreToCome) -> None:
    context.rearrange(fight, more_to_come=action.on)


def _played(context: Context, fight: Fight, move: record.AnyMove) -> Text:
    if fight.situation.sealed:
        raise Refusal("moved_on")
    return listed(context.play(fight, move).outcome.sentences or [Phrase("no_change")], "space")


def _correction(context: Context, fight: Fight, change: Change, key: str, /, **blanks: Text) -> Text:
    said = phrase(key, **blanks)
    context.corrected(fight, change, said)
    return _with_dropped(fight, change, said)


def _with_dropped(fight: Fight, change: Change, said: Text) -> Text:
    return listed([said, *describing.dropped_rolls(fight, change)], "space")


def _in_place_of(context: Context, roll: Rolled, **changes: object) -> Rolled:
    """Makes the move that takes a roll's place in the fight, with these changes."""
    same = replace(roll, event=context.event, before=roll.serial, strikes=(roll.serial,), stands_for=roll.fingerprint)
    return replace(same, **changes)


def _seen(context: Context, fingerprint: str) -> SeenRoll:
    for seen in context.table.seen_rolls:
        if seen.roll.fingerprint == fingerprint:
            return seen
    raise Refusal("no_such_roll")


def _roll(fight: Fight, serial: int) -> Rolled:
    for move in reversed(fight.play.moves):
        if move.serial == serial and isinstance(move, Rolled):
            return move
    raise Refusal("no_such_roll")


def _owed_by(fight: Fight, seat: int) -> Owed | None:
    own = [owed for owed in fight.wait.rolls if owed.fighter.seat == seat]
    return min(own, key=lambda owed: owed.optional, default=None)


def _dice_for(fight: Fight, owed: Owed, total: int, faces: tuple[int, ...]) -> Dice:
    """Returns the dice that an entered total stands for. It is one die if the rest come, or must come, singly."""
    dice = owed.dice or Dice(1, max(total, 1))
    if owed.fighter.seat in fight.play.part_paid or (owed.each_die and len(faces) != dice.number):
        dice = dice._replace(number=1)
    _check(total, dice)
    return dice


def _check(total: int, dice: Dice) -> None:
    low, high = dice.number * dice.lowest, dice.number * dice.sides
    if not low <= total <= high:
        raise Refusal("roll_out_of_range", dice=str(dice), low=low, high=high)
