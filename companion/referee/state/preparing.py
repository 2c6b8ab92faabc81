"""This makes a new fight from the terms that hold at a table, and gives each fighter their sheet."""

from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from companion.referee import figures
from companion.referee.moves import AnyEvent, Entrant, Setup
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.referee.state import clock
from companion.referee.state.actions import Newcomer
from companion.referee.state.carryover import HOSTS_ADVENTURE
from companion.referee.state.fight import Fight
from companion.referee.state.record import Arrangement, FightTerms, Record, Situation
from companion.referee.state.table import WITNESSED_WITHIN, Table
from companion.referee.state.terms import Ruleset
from parsers.events import Event

MOST_FIGHTERS = 100


def entrant(
    table: Table, newcomer: Newcomer, side: int, rules: Rules, adventure: str | None, too_late: Collection[str] = ()
) -> Entrant:
    """The figures that were stated on the lines with the fingerprints `too_late` are left off the sheet."""
    character = key(newcomer.name)
    kept = table.kept(character, rules)
    sheet = table.people.sheet(character, rules, kept, too_late)
    stated = {hp_key(rules) if name == "hp" else name: value for name, value in newcomer.figures.items()}
    is_new_npc = newcomer.npc and stated
    return Entrant(
        name=newcomer.name,
        side=side,
        sheet=figures.read(rules.SHEET, stated, sheet) if stated else sheet,
        npc=newcomer.npc or table.people.is_npc(character),
        kept={} if is_new_npc else kept,
        condition=table.carryover.condition("" if is_new_npc else character, adventure, rules.NAME),
        secret=newcomer.secret,
    )


def new_fight(
    table: Table,
    opening: AnyEvent,
    ruleset: Ruleset,
    sides: Sequence[Sequence[Newcomer]],
    options: Mapping[str, Any],
    arrangement: Arrangement,
    too_late: Collection[str] = (),
    confirmed: bool = True,
) -> Fight:
    """Makes a fight that the rules allow, which is not yet at the table."""
    rules, terms = ruleset.rules, table.terms
    characters = [key(newcomer.name) for side in sides for newcomer in side]
    check_size(len(characters))
    players = {character: table.people.players(character) for character in characters}
    situation = Situation(confirmed=confirmed)
    if rules.NEEDS_WITNESS and table.people.hosts and not arrangement.by_real_host:
        heard = table.last_host_line
        situation.unwitnessed = heard is None or clock.between(heard, opening) > WITNESSED_WITHIN
    if arrangement.adventure is None:
        callers = [HOSTS_ADVENTURE, arrangement.declared_by, *(each for some in players.values() for each in some)]
        arrangement = replace(arrangement, adventure=table.carryover.adventure_of(callers))
    setup = Setup(
        entrants=[
            entrant(table, newcomer, number, rules, arrangement.adventure, too_late)
            for number, side in enumerate(sides)
            for newcomer in side
        ],
        options=figures.read(rules.OPTIONS, options, rules.usual_options()) if options else rules.usual_options(),
        game=table.game,
        at=opening.at,
        timed=opening.time is not None,
        agreed={heading: terms.roster.agreed.get(heading, {}) for heading in rules.AGREED},
    )
    held = FightTerms(
        rules=rules.NAME,
        sources=ruleset.sources,
        setup=setup,
        prefix=terms.prefix,
        language=ruleset.language.code,
        also_heard=terms.also_heard,
        hosts=tuple(sorted(table.people.hosts)),
        players=players,
        arrangement=arrangement,
    )
    fight_id = new_id(opening, rules.NAME, *characters)
    while fight_id in table.fights:
        fight_id = new_id(opening, fight_id)
    return Fight(Record(id=fight_id, opening=opening, terms=held, situation=situation), ruleset)


def check_size(fighters: int) -> None:
    if fighters > MOST_FIGHTERS:
        raise Refusal("too_many", most=MOST_FIGHTERS)


def new_id(opening: Event, *details: str) -> str:
    """Makes an id that is the same whenever the same line begins the same thing."""
    known_by = "\n".join([opening.fingerprint or str(opening.line), *details])
    return sha256(known_by.encode(errors="replace")).digest()[:8].hex()


def hp_key(rules: Rules) -> str:
    """Names the figure of a sheet that a prepared NPC's HP goes into, since some rules call it "hits"."""
    keys = rules.SHEET.__struct_encode_fields__
    return "hits" if "hits" in keys and "hp" not in keys else "hp"
