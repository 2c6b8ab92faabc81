"""A view is a still picture of the table, in words, for a window to draw. Nothing in it is shared with the referee."""

from bisect import bisect
from itertools import islice, takewhile
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.referee.declarations import Call, CallForm, Declaration, Option
from companion.referee.features import HasMap, HostCalled, RollBoard, Verdict
from companion.referee.fighter import Fighter
from companion.referee.maps import MapView
from companion.referee.moves import Declared, Dice, Otherwise, Rolled
from companion.referee.names import key
from companion.referee.outcome import Act
from companion.referee.output import chat_lines, describing, prompts
from companion.referee.output.untold import without_false_win
from companion.referee.phrases import Phrase, listed, phrase
from companion.referee.state import roles
from companion.referee.state.brackets import Match
from companion.referee.state.carryover import HOSTS_ADVENTURE, Carried
from companion.referee.state.fight import Fight, OfferedCall
from companion.referee.state.record import Called, Noted, Unclear
from companion.referee.state.seen_rolls import SeenRoll
from companion.referee.state.table import Table
from companion.referee.state.terms import Ruleset
from parsers.events import Game, Roll

FINISHED_SHOWN = 20
RollState = Literal["counted", "voided", "refused", "held", "free", "awaited"]


class ResourceView(Struct, frozen=True):
    name: str  # This is the key that `SetFigures` takes.
    label: str
    left: int
    full: int


class StatusView(Struct, frozen=True):
    name: str  # This is the name that `ClearStatus` takes.
    label: str
    left: int | None


class FighterView(Struct, frozen=True, kw_only=True):
    seat: int
    name: str
    side: int
    npc: bool = False
    marker: str = ""
    hp: int | None  # HP is None where it has not been stated.
    max_hp: int | None
    health: str
    secret_health: str = ""  # Where their HP is secret, this is all that the players may be shown of it.
    out: bool = False
    benched: bool = False
    resources: tuple[ResourceView, ...] = ()
    statuses: tuple[StatusView, ...] = ()
    effects: tuple[str, ...] = ()
    target: str = ""
    awaited: bool = False
    lacks_target: bool = False  # Their action waits for them to name one.
    rolled: bool = False  # They have rolled, and wait for others.
    skipped: bool = False  # The host has closed the latest round without them.
    owes: Dice | None = None  # This is the next roll that is awaited from them, where its dice are known.
    rolls_once: bool = False  # One roll of theirs stands against everyone.
    players: tuple[str, ...] = ()
    owners: bool = False  # The log's owner plays them.
    options: tuple[Option, ...] = ()


class RequestView(Struct, frozen=True):
    asker: str  # It is empty for a question that the rules themselves ask.
    wish: str
    changes_a_roll: bool = False  # An answer may give a total, a fighter, or `story`.


class UnclearView(Struct, frozen=True):
    """A fighter's declaration was not understood. `SayWhatWasMeant` answers this."""

    seat: int
    name: str
    typed: str
    likeliest: Declaration | None
    likeliest_typed: str
    held: tuple[int, ...]  # These rolls wait for the answer.


class PersonView(Struct, frozen=True):
    name: str
    other_names: tuple[str, ...]
    is_host: bool  # The owner has made them one.
    leads: bool  # They lead the raid.
    in_group: bool
    offline: bool


class RoundView(Struct, frozen=True):
    """This is one call of a host's. Its rolls name it by its serial, which `ChangeCall` takes too."""

    serial: int
    call: Call
    place: tuple[float, int]  # It was made at this time and line.


class FightView(Struct, frozen=True, kw_only=True):
    id: str
    rules: str
    title: str
    name: str = ""  # This is the name of its prepared encounter.
    round: int
    state: Literal["running", "paused", "over"]
    board: bool = False
    unconfirmed: bool = False  # It is a proposal.
    goes_on: bool = False  # It proposes the next moves of a fight that has begun.
    sealed: bool = False  # It can no longer be corrected.
    is_open_to_all: bool = False  # Whoever answers a call is in it.
    owners: bool = True  # The log's owner declared it, rolled in it or hosts it.
    fighters: tuple[FighterView, ...]
    winners: tuple[str, ...] = ()
    ruling: str = ""
    prompt: str = ""
    status_lines: tuple[str, ...] = ()  # These chat lines say how it stands.
    requests: tuple[RequestView, ...] = ()
    unclear: tuple[UnclearView, ...] = ()
    calls: dict[str, CallForm] = {}
    open_call: str = ""  # This is the call for which rolls are awaited, as the players were told it.
    offered_call: OfferedCall | None = None
    rounds: tuple[RoundView, ...] = ()
    began: tuple[float, int] = (0, 0)  # This is a time and a line.
    map: MapView | None = None
    number: int = 0  # A fight that began later has a higher number.
    at: float = 0  # This is when it last moved, on the log's clock.

    @property
    def over(self) -> bool:
        return self.state == "over"

    def fighter(self, seat: int | None) -> FighterView | None:
        return next((each for each in self.fighters if each.seat == seat), None)


class ResultView(Struct, frozen=True):
    """This is what a roll in a called round came to."""

    total: int | None = None
    targets: tuple[int, ...] = ()
    verdict: Verdict = ""
    effects: str = ""
    lacks_target: bool = False


class RollView(Struct, frozen=True, kw_only=True):
    fingerprint: str
    line: int
    at: float = 0
    time: str | None
    who: str
    total: int
    span: str  # This is the range or the dice, as in "1-100" or "2d6".
    emote: str = ""
    state: RollState
    reason: str = ""  # It says why the roll was refused.
    fight: str = ""
    seat: int | None = None
    serial: int = 0  # This is the move that now stands for the roll, if it counts.
    added: int = 0  # A host has added this to it.
    action: str = ""  # It was ruled to be for this action,
    whom: str = ""  # and against this fighter.
    entered: bool = False  # It is not in the log.
    by_console: bool = False
    hint: Declaration | None = None  # The emote says this of it. See `hints.hint_in`.
    unadded: int = 0  # The roller says that they add this much more than has been added.
    round: int = 0  # It counts in the round with this serial.
    result: ResultView = ResultView()
    otherwise: Otherwise | None = None


class BracketView(Struct, frozen=True):
    rules: str
    rounds: list[list[Match]]
    champion: str


class TableView(Struct, frozen=True, kw_only=True):
    owner: str = ""
    fights: tuple[FightView, ...] = ()  # These are the running and the latest other fights, in the order begun.
    boards: tuple[FightView, ...] = ()  # These are the latest group rolls. `SetBoard` takes their ids.
    rolls: tuple[RollView, ...] = ()  # The newest comes last.
    bracket: BracketView | None = None
    in_adventure: bool = False
    carried: tuple[Carried, ...] = ()  # This is how the host's adventure has left each character.
    about: tuple[str, ...] = ()  # These people have been heard lately, the latest first.
    rivals: tuple[str, ...] = ()  # The owner's rolls may have been a duel with one of these. The next one is first.
    people: tuple[PersonView, ...] = ()  # These are about, or have another name, or have been made hosts.
    stated: tuple[str, ...] = ()  # These characters have stated a sheet in chat.
    owners_next_roll: str = ""
    set_up_roll: Roll | None = None  # This roll was made while `SetUp` was on.


class Views:
    """This makes the views of a table. A fight's view is kept until the fight changes."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._kept: dict[str, tuple[object, FightView]] = {}

    def of_table(self, proposal: Fight | None, boards: list[Fight], rivals: list[str]) -> TableView:
        table, people = self._table, self._table.people
        table.carry_over()
        newest = islice(reversed(table.fights.values()), len(table.running) + FINISHED_SHOWN)
        shown = (fight for fight in {*table.running.values(), *newest} if not fight.is_called_off)
        fights = sorted(shown, key=lambda fight: fight.number)
        if proposal:  # If it goes on with a fight, it is shown in that one's place.
            proposal.number = fights[-1].number + 1 if fights else 0
            fights = [*(fight for fight in fights if fight.id != proposal.id), proposal]
        kept, self._kept = self._kept, {}
        for fight in fights:
            made_at, now = kept.get(fight.id), (fight, fight.revision, table.owner)
            self._kept[fight.id] = made_at if made_at and made_at[0] == now else (now, fight_view(fight, table))
        adventure = table.carryover.adventures.get(HOSTS_ADVENTURE)
        return TableView(
            owner=table.owner or "",
            fights=tuple(view for _, view in self._kept.values()),
            boards=tuple(fight_view(board, table) for board in boards),
            rolls=_roll_views(table, [proposal] if proposal else []),
            bracket=_bracket_view(table),
            in_adventure=adventure is not None and not adventure.only_encounters,
            carried=msgspec.convert(msgspec.to_builtins([*adventure.characters.values()]), tuple[Carried, ...])
            if adventure
            else (),
            about=tuple(map(people.spelling, people.recent())),
            rivals=tuple(rivals),
            people=_people_views(table),
            stated=tuple(map(people.spelling, people.known.statements)),
            set_up_roll=table.set_up_roll,
            owners_next_roll=_owners_next_roll(table),
        )


def fight_view(fight: Fight, table: Table) -> FightView:
    bout, words, situation = fight.bout, fight.words, fight.situation
    is_board, status = isinstance(bout, RollBoard), words.sentences_of(describing.status(fight))
    said = fight.play.rulings[-1].outcome.sentences if fight.play.rulings else []
    latest = words.sentences_of(without_false_win(fight, said))
    requests = [
        RequestView(each.event.who, each.wish, hasattr(each.action, "declaration")) for each in situation.requests
    ]
    if fight.wait.question:
        requests.append(RequestView("", words.text(fight.wait.question.text)))
    prompt, awaited = describing.prompt(fight, table.game), fight.wait.awaited()
    return FightView(
        id=fight.id,
        rules=fight.rules.NAME,
        title=words.text(describing.title(fight)),
        name=fight.arrangement.title,
        round=bout.round,
        state="over" if bout.over else "paused" if situation.paused else "running",
        board=is_board,
        unconfirmed=not (situation.confirmed or is_board),
        goes_on=not situation.confirmed and fight.id in table.fights,
        sealed=situation.sealed,
        is_open_to_all=not fight.setup.entrants,
        owners=roles.concerns_owner(table, fight),
        fighters=tuple(_fighter_view(fight, each, each in awaited, table) for each in bout.in_order() if each.shown),
        winners=tuple(fighter.name for fighter in bout.winners or ()),
        ruling=" ".join(status if is_board else latest),
        prompt=prompt,
        status_lines=chat_lines.fit(status, table.game, prompt),
        requests=tuple(requests),
        unclear=tuple(_unclear_view(fight, each) for each in situation.unclear if each.seat < len(bout.fighters)),
        calls=dict(bout.CALLS) if isinstance(bout, HostCalled) else {},
        open_call=_open_call(fight) if awaited and isinstance(bout, HostCalled) else "",
        offered_call=_offered_call(fight),
        rounds=_round_views(fight) if isinstance(bout, HostCalled) else (),
        began=(fight.record.opening.at, fight.record.opening.line),
        map=bout.map_view() if isinstance(bout, HasMap) else None,
        number=fight.number,
        at=fight.last_event.at,
    )


def _open_call(fight: Fight) -> str:
    called = next((ruled for ruled in reversed(fight.play.rulings) if type(ruled.move) is Called), None)
    return " ".join(fight.words.sentences_of(called.outcome.sentences)) if called else ""


def _offered_call(fight: Fight) -> OfferedCall | None:
    offered = fight.offered_call
    return offered if offered and offered.is_open_at(fight.last_event.at) else None


def _round_views(fight: Fight) -> tuple[RoundView, ...]:
    calls = ((move.call, fight.first_made(move)) for move in fight.calls())
    return tuple(RoundView(first.serial, call, (first.event.at, first.event.line)) for call, first in calls)


def _unclear_view(fight: Fight, unclear: Unclear) -> UnclearView:
    name, likeliest = fight.bout.fighters[unclear.seat].name, unclear.likeliest
    typed = describing.typed(fight, likeliest) if likeliest else ""
    return UnclearView(unclear.seat, name, unclear.typed, likeliest, typed, tuple(roll.total for roll in unclear.held))


def _people_views(table: Table) -> tuple[PersonView, ...]:
    people, known, views = table.people, table.people.known, []
    for person in dict.fromkeys([*people.recent(), *known.hosts, *known.other_names.values()]):
        heard, given = known.heard.get(person), tuple(name for name, who in known.other_names.items() if who == person)
        in_the_game = (heard.leads, heard.in_group, heard.offline) if heard else (False, False, False)
        views.append(PersonView(people.spelling(person), given, person in known.hosts, *in_the_game))
    return tuple(views)


def _fighter_view(fight: Fight, fighter: Fighter[Any], awaited: bool, table: Table) -> FighterView:
    words, players = fight.words, fight.players.get(fighter.character, [])
    owed = (owed for owed in fight.wait.rolls if owed.fighter is fighter)
    return FighterView(
        seat=fighter.seat,
        name=fighter.name,
        side=fighter.side,
        npc=fighter.npc,
        marker=fighter.raid_marker,
        hp=fighter.hp if fighter.max_hp else None,
        max_hp=fighter.max_hp or None,
        health=words.text(fighter.exact_health if fighter.entrant.secret else fighter.health),
        secret_health=words.text(fighter.health) if fighter.entrant.secret else "",
        out=fighter.out,
        benched=fighter.benched,
        resources=tuple(
            ResourceView(name, words.text(describing.label("resource", name, words)), left, full)
            for name, left, full in fighter.resources
        ),
        statuses=tuple(
            StatusView(status.name, words.text(describing.status_label(status, words)), status.left)
            for status in fighter.statuses
        ),
        effects=tuple(map(words.text, fighter.effects())),
        target=fighter.target.name if fighter.target and fighter.target is not fighter else "",
        awaited=awaited,
        lacks_target=any(ask.for_target and ask.fighter is fighter for ask in fight.wait.asks),
        rolled=fighter in fight.wait.rolled and not awaited,
        skipped=fight.skipped(fighter.seat) is not None,
        owes=next((each.dice for each in owed), None),
        rolls_once=fighter.seat in fight.arrangement.rolls_once,
        players=tuple(map(table.people.spelling, players)),
        owners=key(table.owner or "") in players,
        options=tuple(fight.bout.options_of(fighter)),
    )


def _roll_views(table: Table, proposed: list[Fight]) -> tuple[RollView, ...]:
    """Looks each of the latest rolls up in the end of its fight's record, to see what has become of it."""
    counted: dict[str, Rolled] = {}
    recorded: dict[str, tuple[Fight, Rolled | Noted]] = {}
    reasons: dict[str, str] = {}
    acts: dict[str, Act] = {}
    oldest = min((seen.roll.at for seen in table.seen_rolls), default=0)
    fights = {seen.fight for seen in table.seen_rolls if seen.fight and seen.fight.id in table.fights}
    for fight in [*sorted(fights, key=lambda fight: fight.number), *proposed]:
        reach = _moves_since(fight, oldest)
        counted |= {m.fingerprint: m for m in fight.play.moves[-reach:] if isinstance(m, Rolled)}
        recorded |= {m.fingerprint: (fight, m) for m in fight.record.moves[-reach:] if isinstance(m, Rolled | Noted)}
        acts |= _acts_by_roll(fight, reach)
        reasons |= {finding.event.fingerprint: finding.text for finding in fight.record.findings[-reach:]}
    rounds = {
        each: [view.serial for view in _round_views(each)] for each in fights if isinstance(each.bout, HostCalled)
    }
    return tuple(
        _roll_view(seen, counted.get(known), recorded.get(known), reasons.get(known, ""), acts.get(known), rounds)
        for seen in table.seen_rolls
        for known in [seen.roll.fingerprint]
    )


def _moves_since(fight: Fight, at: float) -> int:
    """Counts the moves at the end of a fight's record that are no older than this, and one more."""
    return 1 + sum(1 for _ in takewhile(lambda move: move.event.at >= at, reversed(fight.record.moves)))


def _acts_by_roll(fight: Fight, reach: int) -> dict[str, Act]:
    """Finds what each roll's fighter did in the ruling that rests on it."""
    acts: dict[str, Act] = {}
    unaimed: dict[int, str] = {}  # By seat, this is the roll that a later declaration may give its target.
    fighters = fight.bout.fighters
    for ruled in fight.play.rulings[-reach:]:
        move, outcome = ruled.move, ruled.outcome
        if isinstance(move, Declared) and move.declaration.targets and move.seat in unaimed and not outcome.acts:
            known = unaimed.pop(move.seat)
            acts[known] = replace(acts[known], whom=fighters[move.declaration.targets[0]].name)
        for roll in outcome.rolls:
            for act in outcome.acts:
                if act.who == fighters[roll.seat].name:
                    acts[roll.fingerprint] = act
                    unaimed.pop(roll.seat, None)
                    if any(ask.for_target and ask.fighter.seat == roll.seat for ask in ruled.wait.asks):
                        unaimed[roll.seat] = roll.fingerprint
    return acts


def _roll_view(
    seen: SeenRoll,
    counted: Rolled | None,
    on_record: tuple[Fight, Rolled | Noted] | None,
    reason: str,
    act: Act | None,
    rounds: dict[Fight, list[int]],
) -> RollView:
    fight, recorded = on_record or (None, None)
    roll, move = seen.roll, counted or recorded
    is_held = fight is not None and roll in fight.situation.held
    uncounted: RollState = "held" if is_held else "voided" if isinstance(recorded, Rolled) else "refused"
    view = RollView(
        fingerprint=roll.fingerprint,
        line=roll.line,
        at=roll.at,
        time=roll.time,
        who=roll.who,
        total=roll.total,
        span=f"{roll.low}-{roll.high}" if roll.count == 1 else f"{roll.count}d{roll.high}",
        emote=seen.emote,
        state="counted" if counted else uncounted if recorded else "free",
        reason="" if counted else reason,
        fight=fight.id if fight else "",
        seat=move.seat if move else None,
        serial=counted.serial if counted else 0,
        added=counted.total - counted.natural if counted else 0,
        action=act.action if act else "",
        whom=act.whom if act and act.whom != act.who else "",
        entered=seen.entered,
        by_console=isinstance(move, Rolled) and move.by_console,
        hint=seen.hint if counted else None,
    )
    return (
        _in_its_round(view, fight, counted, seen.modifier, rounds[fight])
        if counted and fight in rounds and fight
        else view
    )


def _in_its_round(view: RollView, fight: Fight, roll: Rolled, stated: int | None, rounds: list[int]) -> RollView:
    called = rounds[: bisect(rounds, fight.first_made(roll).serial)]
    view = replace(view, round=called[-1] if called else 0, otherwise=roll.otherwise)
    result = fight.bout.result_of(roll) if isinstance(fight.bout, HostCalled) else None
    if result is None:
        return view
    effects = fight.words.text(listed(result.effects)) if result.effects else ""
    return replace(
        view,
        action=result.action,
        whom=", ".join(fight.bout.fighters[seat].name for seat in result.targets),
        unadded=0 if stated is None or view.added or roll.otherwise else stated - result.bonus,
        result=ResultView(result.total, result.targets, result.verdict, effects, result.lacks_target),
    )


def _bracket_view(table: Table) -> BracketView | None:
    bracket = roles.trusted_bracket(table)
    return BracketView(bracket.rules, bracket.rounds(), bracket.champion) if bracket else None


def _owners_next_roll(table: Table) -> str:
    """Says for whom the owner's next roll would count, and how to make it."""
    for seat in table.seats(key(table.owner or ""), running=True):
        for owed in seat.fight.wait.rolls:
            if owed.fighter is seat.fighter and not owed.optional:
                against = phrase("against", names=owed.against.name) if owed.against else None
                who = phrase("with_note", what=owed.fighter.name, note=against) if against else owed.fighter.name
                return seat.fight.words.text(phrase("task", names=who, task=prompts.how_to_roll(owed.dice, table.game)))
    return ""


def invitation(ruleset: Ruleset, game: Game) -> tuple[str, ...]:
    """Makes the chat lines that tell strangers the rules, and the exact command to roll with."""
    rules = ruleset.rules
    roll = prompts.how_to_roll(rules.opening(rules.usual_sheet()) or Dice(1, rules.USUAL_DIE), game)
    said = [phrase("invitation", rules=rules.NAME, about=Phrase("about")), phrase("to_begin", roll=roll)]
    parts = chat_lines.fit(ruleset.words.sentences_of(said), game)
    if game.frames:  # The addon is mentioned if that takes no more lines.
        longer = chat_lines.fit(ruleset.words.sentences_of([said[0], Phrase("addon_offer"), said[1]]), game)
        return longer if len(longer) == len(parts) else parts
    return parts
