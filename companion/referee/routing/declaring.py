"""This carries out what a fighter declares. Where that is unclear, it asks, and their roll waits for the answer."""

from msgspec.structs import replace

from companion.referee import names
from companion.referee.declarations import Declaration
from companion.referee.features import PLAYERS, HostCalled
from companion.referee.moves import Declared, NeedsHost, Rolled
from companion.referee.names import key
from companion.referee.output import describing
from companion.referee.phrases import phrase
from companion.referee.refusal import Misworded, Refusal
from companion.referee.routing import beginning, hints, matcher, requests
from companion.referee.routing.context import Context
from companion.referee.routing.declaration_reader import DeclarationReader
from companion.referee.state.actions import Declare, Newcomer, RedeclareRoll, SayWhatWasMeant
from companion.referee.state.fight import Fight
from companion.referee.state.record import Finding, Unclear
from companion.referee.state.seating import Seat
from companion.referee.wording import Words
from parsers.events import Roll

MOST_HELD = 20  # rolls
NOT_UNDERSTOOD = ("did_you_mean", "none_such", "ambiguous")  # These refusals say that a name was not understood.


def reader(context: Context, seat: Seat) -> DeclarationReader:
    return DeclarationReader(
        seat.fight.bout, seat.fighter, context.table.seats_by_name(seat.fight), seat.fight.language
    )


def read_command(context: Context, seat: Seat, verb: str, text: str) -> Declaration:
    """If a command names an action that is not known, it is refused, and the fighter's rolls wait."""
    read = reader(context, seat)
    try:
        return read.after_verb(verb, text)
    except Refusal as refusal:
        if refusal.key in NOT_UNDERSTOOD and seat.running and not context.at_console:
            hold_rolls(context, seat, f"{verb} {text}".strip(), read.mended(Declaration(verb, text=text)))
        raise


def seats_in(fight: Fight, person: str) -> list[Seat]:
    return [Seat(fight, fighter.seat) for fighter in fight.fighters_of(key(person))]


def declare(context: Context, fight: Fight, action: Declare) -> None:
    if fight.play.fighter(action.seat).left:
        raise Refusal("has_left")
    if fight.situation.sealed:
        raise Refusal("moved_on")
    if fight.situation.paused:
        beginning.go_on(context, fight)
    seat, declaration = Seat(fight, action.seat), _with_newcomer(context, fight, action.declaration)
    if context.at_console and isinstance(fight.bout, HostCalled) and _waits_for_target(seat):
        hints.settle(context.table, fight.last_roll(seat.fighter), declaration)
    meant_at = _meant_at(seat, declaration)
    try:
        move = Declared(event=context.event, seat=action.seat, declaration=declaration, meant_at=meant_at)
        context.play(fight, move, quietly=not declaration.verb or isinstance(fight.bout, HostCalled))
    except NeedsHost:
        verb = fight.language.word_for(declaration.verb)
        wish = f"{fight.record.terms.prefix}{verb} {declaration.thing or declaration.text}".strip()
        requests.ask(context, fight, action, wish, _sides_to_ask(context, fight), lapses=False)
    except Misworded:
        raise usage(declaration.verb, fight.words) from None
    except Refusal as refusal:
        if refusal.key in NOT_UNDERSTOOD and not context.at_console:
            likeliest = reader(context, seat).mended(declaration)
            if refusal.kind and not likeliest:  # It is no slip of the pen, so it is a finding too.
                hold_rolls(context, seat, describing.typed(fight, declaration), None)
                raise
            ask(context, seat, describing.typed(fight, declaration), likeliest)
        elif not _ask_to_redeclare(context, fight, action):
            if refusal.holds_the_roll and not context.at_console:
                _wait_for_another_declaration(context, seat, declaration)
            raise
    else:
        _give_held_rolls(context, seat)


def _meant_at(seat: Seat, declaration: Declaration) -> int:
    """Gives the serial of an unclear bracket, if this is what it most likely meant, and so no new choice."""
    fight = seat.fight
    unclear = fight.unclear(seat.number) if fight.situation.unclear else None
    if unclear is None or unclear.likeliest != declaration:
        return 0
    return next((move.serial for move in reversed(fight.record.moves) if move.event == unclear.event), 0)


def _wait_for_another_declaration(context: Context, seat: Seat, declaration: Declaration) -> None:
    """Keeps the fighter's roll from being taken for another action, or from going to anyone else."""
    if seat.running and not declaration.amounts and reader(context, seat).is_meant_as_one(declaration):
        at_the_first = replace(declaration, targets=declaration.targets[:1]) if declaration.targets[1:] else None
        hold_rolls(context, seat, describing.typed(seat.fight, declaration), at_the_first)


def _waits_for_target(seat: Seat) -> bool:
    has_rolled = any(type(move) is Rolled and move.seat == seat.number for move in seat.fight.play.moves)
    return has_rolled and any(ask.for_target and ask.fighter is seat.fighter for ask in seat.fight.wait.asks)


def usage(verb: str, words: Words) -> Refusal:
    """Makes the refusal that shows a command's form. A ruleset from another package may not give one."""
    return Refusal(f"usage_{verb}") if f"usage_{verb}" in words.sentences else Refusal("usage_command", verb=verb)


def ask(context: Context, seat: Seat, typed: str, likeliest: Declaration | None) -> None:
    """Asks what a fighter meant, and holds their rolls meanwhile."""
    context.reply(seat.fight, describing.question(seat.fight, hold_rolls(context, seat, typed, likeliest)))


def hold_rolls(context: Context, seat: Seat, typed: str, likeliest: Declaration | None) -> Unclear:
    """Has a fighter's rolls wait until someone says what was meant."""
    fight, earlier = seat.fight, seat.fight.unclear(seat.number)
    held = earlier.held if earlier else []
    unclear = Unclear(event=context.event, seat=seat.number, typed=typed, likeliest=likeliest, held=held)
    fight.situation.unclear = [*(each for each in fight.situation.unclear if each is not earlier), unclear]
    context.note(fight, seat.number)
    return unclear


def give_roll(context: Context, roll: Roll, seats: list[Seat]) -> Seat:
    """Gives a roll to the fight that it is for, unless its declaration is unclear. It returns the roll's seat."""
    for seat in seats:
        fight = seat.fight
        if not fight.situation.unclear or (unclear := _waiting_on(context, seat, roll)) is None:
            continue
        unclear.held = [*unclear.held, roll][:MOST_HELD]
        name, serial = seat.fighter.name, context.note(fight, seat.number)
        if unclear.seat == seat.number:
            text = fight.words.text(phrase("unclear_roll", name=name, total=roll.total, typed=unclear.typed))
            fight.record.findings.append(Finding("unclear-roll", roll, name, text, serial=serial))
        context.reply(fight, describing.question(fight, unclear))
        return seat
    return matcher.assign(context, roll, seats)


def _waiting_on(context: Context, seat: Seat, roll: Roll) -> Unclear | None:
    """Returns the question for which a roll must wait: the fighter's own, or that on the roll which it may answer."""
    fight = seat.fight
    if own := fight.unclear(seat.number):
        return own
    may_answer = not (isinstance(fight.bout, HostCalled) or matcher.is_owed(context.table, fight, seat.fighter, roll))
    return next((each for each in fight.situation.unclear if each.held and may_answer), None)


def say_what_was_meant(context: Context, fight: Fight, action: SayWhatWasMeant) -> None:
    """A name that the host has once read for a player is known from then on."""
    unclear, declaration = fight.unclear(action.seat), action.declaration
    if unclear is None:
        raise Refusal("no_request")
    if declaration is None:
        _give_held_rolls(context, Seat(fight, action.seat))
        return
    declare(context, fight, Declare(fight=fight.id, seat=action.seat, declaration=declaration))
    misread = reader(context, Seat(fight, action.seat)).in_brackets(unclear.typed)
    if misread and misread.text and len(declaration.targets) == 1:
        target = fight.play.fighter(declaration.targets[0])
        if not (target.npc or context.table.people.is_known(misread.text)):
            context.table.people.known.other_names[misread.text] = target.character


def _give_held_rolls(context: Context, seat: Seat) -> None:
    fight = seat.fight
    if fight.situation.unclear and (unclear := fight.unclear(seat.number)):
        fight.situation.unclear.remove(unclear)
        fight.record.findings[:] = [each for each in fight.record.findings if each.event not in unclear.held]
        context.table.mark_changed(fight)
        for roll in unclear.held:
            rollers = fight.fighters_of(key(roll.who))
            matcher.assign(context.at(roll), roll, [seat] if seat.fighter in rollers else seats_in(fight, roll.who))


def _with_newcomer(context: Context, fight: Fight, declaration: Declaration) -> Declaration:
    """In an event that anyone may join, to name someone who is about brings them in."""
    if declaration.text and (name := newcomer_named(context, fight, declaration.text)):
        seat = beginning.join(context, fight, Newcomer(name), PLAYERS)
        return replace(declaration, targets=(seat.number,), text="")
    return declaration


def newcomer_named(context: Context, fight: Fight, typed: str) -> str | None:
    table, people = context.table, context.table.people
    if fight.setup.entrants or not (isinstance(fight.bout, HostCalled) and fight.running and names.is_a_name(typed)):
        return None
    name = people.character_named(typed, beginnings=False)
    is_in_it = any(fighter.character == key(name) for fighter in fight.bout.fighters)
    return name if people.is_known(name) and not (is_in_it or table.is_fighting(key(name))) else None


def _sides_to_ask(context: Context, fight: Fight) -> list[int]:
    return [] if fight.arrangement.host else requests.other_sides(context, fight)


def _ask_to_redeclare(context: Context, fight: Fight, action: Declare) -> bool:
    """A declaration has come after its roll. If the emote before that roll said the same, it can still be allowed."""
    own = (seen for seen in reversed(context.table.seen_rolls) if key(seen.roll.who) == context.person)
    seen, declaration = next(own, None), action.declaration
    if not (seen and seen.hint and seen.fight is fight) or fight.situation.sealed:
        return False
    if (seen.hint.verb, seen.hint.thing) != (declaration.verb, declaration.thing):
        return False
    roll = next((move for move in reversed(fight.play.moves) if move.fingerprint == seen.roll.fingerprint), None)
    if roll is None:
        return False
    late = RedeclareRoll(fight=fight.id, serial=roll.serial, declaration=declaration)
    wish = f"({describing.typed(fight, declaration)})"
    requests.ask(context, fight, late, wish, _sides_to_ask(context, fight))
    return True
