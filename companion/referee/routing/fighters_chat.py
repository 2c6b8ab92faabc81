"""This hears what fighters say with no command: declarations in brackets, figures, claims and plain emotes."""

import re

from msgspec.structs import replace

from companion.referee.declarations import Declaration
from companion.referee.features import HostCalled, ReadsChat
from companion.referee.language.mentions import without_mentioned_brackets
from companion.referee.language.words import has, pieces_of
from companion.referee.messages import Message
from companion.referee.moves import Said
from companion.referee.output import describing
from companion.referee.phrases import phrase
from companion.referee.refusal import Refusal
from companion.referee.routing import claims, declaration_reader, declaring, hints
from companion.referee.routing.context import Context
from companion.referee.routing.translating import labels_in_english
from companion.referee.ruleset import Bout
from companion.referee.state.actions import Declare
from companion.referee.state.seating import Seat

LONGEST_DECLARATION, LONGEST_IN_TALK = 8, 3  # A bracket with more words than this that are not known is only talk.


def hear(context: Context, seats: list[Seat], text: str) -> bool:
    """Acts on a message from whoever plays these fighters. It says whether the message had anything for them."""
    has_brackets = "(" in text or "[" in text
    if has_brackets:
        seats, text = _seats_named(seats, without_mentioned_brackets(text, seats[0].fight.language))
    is_heard = False
    if has_brackets or "{" in text:
        text, is_heard = _declare(context, seats, text)
    if has_brackets and seats:
        text = labels_in_english(text, seats[0].fight.language)
    if len(seats) == 1 and (has_brackets or ":" in text):
        is_heard |= claims.check(context, seats[0], text)
    return _give_to_ruleset(context, seats, text) or is_heard


def hear_half_a_bracket(context: Context, seats: list[Seat], message: Message) -> None:
    """A roll has come inside a bracket. It waits if the rest is sure to come, and otherwise closes the bracket."""
    inside = message.unclosed.lstrip("([ ")
    if not message.is_unfinished:
        hear(context, seats, f"{message.unclosed})")
    elif so_far := declaring.reader(context, seats[0]).in_brackets(inside):
        declaring.hold_rolls(context, seats[0], inside, so_far)


def offer_reading(context: Context, seat: Seat, text: str) -> None:
    """Tells a fighter how to declare what their emote seems to say. In an event, the host has a button for it."""
    fight = seat.fight
    if seat.running and (reading := hints.reading_of(context.table, fight, seat.fighter, text)):
        said = phrase("did_they_mean", name=seat.fighter.name, declaration=describing.typed(fight, reading))
        context.reply(fight, said, paste=bool(reading.verb) and not isinstance(fight.bout, HostCalled))


def _seats_named(seats: list[Seat], text: str) -> tuple[list[Seat], str]:
    """A bracket that starts with the name of one of the speaker's fighters, as in (Troll: evade 30), is theirs."""
    for seat in seats:
        if seat.fighter.name.casefold() in text.casefold():
            naming = rf"(?i)(?<=[(\[]){re.escape(seat.fighter.name)}(?:'s)?:?\s"
            if re.search(naming, text):
                return [seat], re.sub(naming, "", text)
    return seats, text


def _declare(context: Context, seats: list[Seat], text: str) -> tuple[str, bool]:
    """Carries out each declaration in a message. It returns what is left of the message, and whether it had any."""
    declared = False
    for bracket in declaration_reader.BRACKET.finditer(text):
        readings = [(seat, _clear_reading(context, seat, bracket)) for seat in seats]
        if chosen := _meant([(seat, reading) for seat, reading in readings if reading]):
            seat, declaration = chosen
            if not (declaration.targets or declaration.text) and "{" in text:
                declaration = replace(
                    declaration, targets=declaration_reader.marked(seat.fight.bout, seat.fight.language, text)
                )
            _carry_out(context, seat, declaration)
        elif len(seats) > 1 or not _ask_if_unclear(context, seats[0], bracket):
            continue
        text, declared = text.replace(bracket[0], " "), True
    if "{" in text and not declared:
        marked = [
            (seat, declaration_reader.marked(seat.fight.bout, seat.fight.language, text))
            for seat in seats
            if seat.running
        ]
        if chosen := _meant([(seat, Declaration(targets=targets)) for seat, targets in marked if targets]):
            _carry_out(context, *chosen)
            declared = True
    return text, declared


def _is_talk(bracket: re.Match[str]) -> bool:
    """Says whether a bracket is one in (( ))."""
    return bracket.string[: bracket.start()].rstrip().endswith("(")


def _clear_reading(context: Context, seat: Seat, bracket: re.Match[str]) -> Declaration | None:
    reader, inside = declaring.reader(context, seat), bracket[1]
    reading, asked = reader.in_brackets(inside), seat.fight.unclear(seat.number)
    if (
        asked
        and asked.likeliest
        and _answers(reading if reading or asked.typed == inside else reader.nearly(inside), asked.likeliest)
    ):
        return asked.likeliest
    is_clear = reading and (reader.is_clear(reading) or declaring.newcomer_named(context, seat.fight, reading.text))
    return reading if reading and is_clear and not _may_be_said_to_somebody(seat, bracket, reading) else None


def _may_be_said_to_somebody(seat: Seat, bracket: re.Match[str], reading: Declaration) -> bool:
    """`(( heal me ))`, and a friend's name alone in `(( ))`, are as likely said to somebody."""
    fight, fighter = seat.fight, seat.fighter
    if not _is_talk(bracket) or reading.amounts or any(ask.fighter is fighter for ask in fight.wait.asks):
        return False
    friends = {each.seat for each in fight.bout.fighters if each.side == fighter.side and each is not fighter}
    if reading.verb:
        return bool(friends) and reading.targets == (seat.number,)
    can_help = any(option.for_friends for option in fight.bout.options_of(fighter))
    return can_help and not friends.isdisjoint(reading.targets)


def _answers(said: Declaration | None, likeliest: Declaration) -> bool:
    """Says whether a fighter has agreed with a guess, as by `(Cid)` or `(sorry, heal Cid)` for `(heal Cid)`."""
    return said is not None and bool(said.targets) and said in (likeliest, Declaration(targets=likeliest.targets))


def _ask_if_unclear(context: Context, seat: Seat, bracket: re.Match[str]) -> bool:
    """Asks about a bracket that was meant as a declaration. Talk in (( )) is one only if it is nearly right."""
    bout, inside = seat.fight.bout, " ".join(bracket[1].split())
    stated = labels_in_english(bracket[0], seat.fight.language)
    if not seat.running or (isinstance(bout, ReadsChat) and bout.heeds(seat.fighter, stated)):
        return False
    reader = declaring.reader(context, seat)
    reading = reader.in_brackets(inside)
    is_talk = _is_talk(bracket)
    if reading and reading.verb and not reader.is_meant_as_one(reading, may_be_long=not is_talk):
        return False
    if reading:
        likeliest = reading if reader.is_clear(reading) else reader.mended(reading)
    else:
        likeliest = reader.nearly(inside) or _in_other_words(context, seat, inside, is_talk)
    if is_talk:
        is_unclear = likeliest is not None and bool(reading or likeliest.targets) and not _is_a_remark(seat, inside)
    else:
        is_unclear = bool(likeliest or reading) or reader.has_unknown_action(inside)
    if is_unclear:
        declaring.ask(context, seat, inside, likeliest)
    return is_unclear


def _is_a_remark(seat: Seat, inside: str) -> bool:
    return has(seat.fight.language.entries.read(pieces_of(inside)), "praise", "negation")


def _in_other_words(context: Context, seat: Seat, inside: str, is_talk: bool) -> Declaration | None:
    """Reads a few words as an emote would be read, so that `(mending Bob this round)` is asked about."""
    is_short = len(inside.split()) <= (LONGEST_IN_TALK if is_talk else LONGEST_DECLARATION)
    reading = hints.reading_of(context.table, seat.fight, seat.fighter, inside) if is_short else None
    is_only_words = not (is_talk or any(map(str.isdigit, inside)))  # With a number, it may be a count of a foe's HP.
    return reading if reading and (reading.verb or is_only_words) else None


def _meant(readings: list[tuple[Seat, Declaration]]) -> tuple[Seat, Declaration] | None:
    """Picks the fighter who is meant, where the speaker plays several."""
    if len(readings) > 1:
        ready = [(seat, each) for seat, each in readings if not seat.fight.play.missing_sheets]
        readings = [(seat, each) for seat, each in ready if seat.fight.bout.could(seat.fighter, each)]
    return readings[0] if readings else None


def _carry_out(context: Context, seat: Seat, declaration: Declaration) -> None:
    fight, name = seat.fight, seat.fighter.name
    is_only_a_target = not declaration.verb and not any(amount > 0 for amount in declaration.amounts)
    if fight.bout.over and is_only_a_target and not isinstance(fight.bout, HostCalled):
        context.note(fight, seat.number)
    else:
        try:
            declaring.declare(context, fight, Declare(fight=fight.id, seat=seat.number, declaration=declaration))
        except Refusal as refusal:
            context.refuse(fight, refusal, name)
            return
    # A signed result can change its ruling's target, so its amount is checked afterwards.
    if declaration.amounts and type(fight.bout).declare is Bout.declare:
        claims.check_result(context, seat, declaration)


def _give_to_ruleset(context: Context, seats: list[Seat], text: str) -> bool:
    """Makes a move of chat that a ruleset heeds, and says whether it has."""
    heeding = [
        (bout.nearness(seat.fighter, text), seat)
        for seat in seats
        if isinstance(bout := seat.fight.bout, ReadsChat) and bout.heeds(seat.fighter, text)
    ]
    if not heeding:
        return False
    nearest = max(nearness for nearness, _ in heeding)
    seat, *others = [seat for nearness, seat in heeding if nearness == nearest]
    try:
        if others:
            raise Refusal("whose_figure", name=seat.fighter.name)
        context.play(seat.fight, Said(event=context.event, seat=seat.number, text=text), quietly=True)
    except Refusal as refusal:
        context.refuse(seat.fight, refusal, "" if others else seat.fighter.name)
    return True
