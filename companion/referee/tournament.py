"""`!bracket`."""

from companion.referee import entering, figures, names
from companion.referee.bracket import MOST_ENTRANTS, Bracket
from companion.referee.names import key
from companion.referee.refusal import Misworded, Refusal
from companion.referee.table import OPEN_BRACKETS
from companion.referee.voice import Voice
from parsers.events import Event


def bracket(event: Event, args: str, voice: Voice) -> None:
    table, (word, _, rest) = voice.table, args.partition(" ")
    if "," in args:
        return _draw(event, args, voice)
    open_ones = [drawn for drawn in reversed(table.brackets[-OPEN_BRACKETS:]) if not drawn.closed]
    own = next((drawn for drawn in open_ones if table.is_host(event) or drawn.host == key(event.who)), None)
    if not open_ones:
        raise Misworded
    if args and own is None:
        raise Refusal("hosts_only")
    drawn = own or open_ones[0]
    match word.lower():
        case "next" | "all":
            return _start(event, drawn, voice, everyone=word.lower() == "all")
        case "advance":
            matches = {name: match for match in drawn.undecided() for name in (match.one, match.other)}
            name = names.pick(rest, matches)
            drawn.award(matches[name], name)
            voice.override(None, event, voice.word(None, "advances", name=name))
        case "end":
            drawn.closed = True
            return voice.tell(event, voice.word(None, "bracket_ends"))
        case "":
            pass
        case _:
            raise Misworded
    return voice.tell(event, voice.to_come(drawn))


def _draw(event: Event, args: str, voice: Voice) -> None:
    table = voice.table
    if not table.may_host(event):
        raise Refusal("hosts_only")
    listed, stated = figures.pairs(args)
    rules, listed = entering.ruleset(event, listed, table)
    entrants = [table.people.resolve(name) for name in listed.split(",") if name.strip()]
    if len(set(map(key, entrants))) < len(entrants):
        raise Refusal("named_twice")
    if not 2 <= len(entrants) <= MOST_ENTRANTS:
        raise Refusal("too_many", most=MOST_ENTRANTS) if entrants[1:] else Misworded
    if rules.CALLS:
        raise Refusal("not_one_on_one", rules=rules.NAME)
    table.prepare(
        event, rules, [entrants[:1], entrants[1:2]], figures.read(rules.OPTIONS, stated, rules.usual_options())
    )
    for earlier in table.brackets[-OPEN_BRACKETS:]:
        earlier.closed |= earlier.host == key(event.who)
    options = " ".join(f"{name}={value}" for name, value in stated.items())
    table.brackets.append(drawn := Bracket(entrants, rules, options, key(event.who), event.line))
    voice.tell(event, f"{voice.word(None, 'bracket', count=len(entrants), rules=rules.NAME)} {voice.to_come(drawn)}")


def _start(event: Event, drawn: Bracket, voice: Voice, everyone: bool) -> None:
    ready = [m for m in drawn.undecided() if not any(voice.table.is_fighting(key(name)) for name in (m.one, m.other))]
    if not ready:
        raise Refusal("no_match")
    for match in ready if everyone else ready[:1]:
        entering.fight(event, f"{drawn.rules.NAME} {match.one} vs {match.other} {drawn.options}".strip(), voice)
