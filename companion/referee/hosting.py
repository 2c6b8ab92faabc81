"""A host's commands, and the requests that stand in for them where a fight has no host."""

import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from companion.referee import figures, matcher, names
from companion.referee.commands import Command
from companion.referee.fight import Fight, Request
from companion.referee.fighter import Fighter
from companion.referee.moves import Dice, Move
from companion.referee.names import key
from companion.referee.refusal import Misworded, Refusal
from companion.referee.voice import Voice
from parsers.events import Event

_TRAILING_NUMBER = re.compile(r"(.*?)\s*(?<!\S)([0-9]{1,9})")


class Host:
    """Carries out one command in one fight. Each method returns the change, in words for the record."""

    def __init__(self, event: Event, fight: Fight, voice: Voice) -> None:
        self._event = event
        self._fight = fight
        self._voice = voice

    def carry_out(self, command: Command, asker: str) -> None:
        change = getattr(self, command.verb)(command.args)
        change = change if asker == self._event.who else self._word("as_asked", change=change, who=asker)
        self._record(change, routine=bool(self._fight.rules.CALLS) and command.verb in ("next", "end"))

    def undo(self, args: str) -> str:
        fight = self._fight
        had = list(fight.rulings)
        fight.undo(self._move("undo"))
        self._voice.correct(fight, [self._word("undone")])
        kept = set(map(id, fight.rulings))
        gone = [sentence for ruling in had if id(ruling) not in kept for sentence in ruling.sentences]
        return self._word("took_back", ruling=" ".join(gone) or self._word("a_correction"))

    def void(self, args: str) -> str:
        fight, fighter = self._fight, self._fighter(args)
        if dice := fight.part_paid.pop(fighter.seat, None):
            said = self._word("voided", name=fighter.name, total=sum(die.total for die in dice))
            self._voice.correct(fight, [said])
            return said
        roll = fight.last_roll(fighter)
        said = self._word("voided", name=fighter.name, total=roll.total)
        self._voice.correct(fight, [said], fight.amend([m for m in fight.moves if m is not roll], self._move("void")))
        return said

    def set(self, args: str) -> str:
        typed, stated = figures.pairs(args)
        if not stated:
            raise Misworded
        return self._play(replace(self._move("set", self._fighter(typed)), extra=stated))

    def rolled(self, args: str) -> str:
        found = _TRAILING_NUMBER.fullmatch(args)
        if not found:
            raise Misworded
        fighter, total, event = self._fighter(found[1]), int(found[2]), self._event
        owed = next((owed for owed in self._fight.wait.rolls if owed.fighter is fighter), None)
        if owed is None:
            raise Refusal("owes_nothing", name=fighter.name)
        dice = owed.dice or Dice(1, max(total, 1))
        _check(total, dice)
        self._fight.part_paid.pop(fighter.seat, None)
        self._play(matcher.move_for(owed, event.line, event.at, event.who, total, dice, verifiable=False))
        return self._word("entered", name=fighter.name, total=total)

    def skip(self, args: str) -> str:
        fighter = self._fighter(args)
        if fighter not in self._fight.wait.awaited():
            raise Refusal("owes_nothing", name=fighter.name)
        return self._play(replace(self._move("skip"), extra=[fighter.seat]))

    def next(self, args: str) -> str:
        return self._play(replace(self._move("skip"), extra=[fighter.seat for fighter in self._fight.wait.awaited()]))

    def end(self, args: str) -> str:
        return self._play(self._move("end"))

    def resume(self, args: str) -> str:
        fight = self._fight
        if not fight.bout.over:
            raise Refusal("not_over")
        if fight.sealed:
            raise Refusal("moved_on")
        if len({f.side for f in fight.bout.fighters if not f.out}) < 2 and (
            fight.setup.entrants or not fight.rules.CALLS
        ):
            raise Refusal("decided")
        return self._play(self._move("resume"))

    def grant(self, move: Move, terms: str) -> None:
        """Allow a move that may change a roll: `story`, a new total, or by default a new roll, and whose."""
        fight, granted = self._fight, replace(move, granted=True, line=self._event.line, at=self._event.at)
        if terms.lower() == "story":
            return self._record(self._play(granted))
        total = next((int(word) for word in terms.split() if word.isascii() and word.isdigit()), None)
        whose = " ".join(word for word in terms.split() if not word.isdigit())
        fighter = self._fighter(whose) if whose else fight.bout.fighters[move.seat]
        roll = fight.last_roll(fighter)
        if total is not None and roll.dice:
            _check(total, roll.dice)
        said = self._word("rolls_again" if total is None else "becomes", name=fighter.name, was=roll.total, now=total)
        place = fight.moves.index(roll)
        instead = [] if total is None else [replace(roll, total=total)]
        changed = fight.amend([*fight.moves[:place], granted, *instead, *fight.moves[place + 1 :]], granted)
        self._voice.correct(fight, [said], changed)
        return self._record(said)

    def _record(self, change: str, routine: bool = False) -> None:
        self._voice.override(self._fight, self._event, change, routine)

    def _play(self, move: Move) -> str:
        self._voice.play(self._fight, move)
        return " ".join(self._fight.draft.sentences) or self._word("no_change")

    def _move(self, verb: str, fighter: Fighter[Any] | None = None) -> Move:
        return Move(self._event.line, self._event.at, self._event.who, verb, fighter.seat if fighter else 0)

    def _fighter(self, typed: str) -> Fighter[Any]:
        if not typed:
            raise Misworded
        fighter: Fighter[Any] = self._fight.bout.named(typed)
        return fighter

    def _word(self, key: str, /, **fields: object) -> str:
        return self._voice.word(self._fight, key, **fields)


VERBS = ("undo", "void", "set", "rolled", "skip", "next", "end", "resume")
_NEED_A_NAME = ("void", "set", "rolled", "skip")


def _check(total: int, dice: Dice) -> None:
    if not dice.number <= total <= dice.number * dice.sides:
        raise Refusal("roll_out_of_range", dice=dice, low=dice.number, high=dice.number * dice.sides)


def order(event: Event, command: Command, voice: Voice) -> None:
    table = voice.table
    fights = table.within_reach(event)
    if not fights:
        return
    typed = figures.pairs(command.args)[0]
    if command.verb == "rolled" and (found := _TRAILING_NUMBER.fullmatch(typed)):
        typed = found[1]
    if not typed and command.verb in _NEED_A_NAME:
        raise Misworded
    if typed:
        fight = fight_of(typed, fights)
    elif command.verb == "undo":
        fight = max(fights, key=lambda fight: fight.ruled_line)
    elif command.verb == "resume":
        fight = next((fight for fight in fights if fight.bout.over), fights[0])
    else:
        fight = only_one(fights, command.verb)

    def carry_out(host: Event, _: str) -> None:
        Host(host, fight, voice).carry_out(command, event.who)

    if table.is_host(event, fight):
        carry_out(event, "")
    elif fight.host or table.people.hosts:
        raise Refusal("hosts_only")
    else:
        side = table.plays_in(key(event.who), fight)[0].side
        ask(event, command, fight, Request(event.who, side, carry_out, lapses=True), voice)


def fight_of(typed: str, fights: list[Fight]) -> Fight:
    """The latest of these fights that has such a fighter. Running fights come first."""
    by_name = {fighter.name: fight for fight in reversed(fights) for fighter in fight.bout.fighters}
    exact = any(key(name) == key(typed) for name in by_name)
    running = [name for name, fight in by_name.items() if not fight.bout.over]
    return by_name[(not exact and names.match(typed, running)) or names.pick(typed, by_name)]


def only_one(fights: list[Fight], verb: str) -> Fight:
    running = [fight for fight in fights if not fight.bout.over]
    if len(running) > 1:
        raise Refusal("which_fight", verb=verb, name=running[0].title.partition(",")[0].partition(" vs ")[0])
    return (running or fights)[0]


def ask(event: Event, command: Command, fight: Fight, request: Request, voice: Voice) -> None:
    """Put a request to the host, or to the other side. One who plays every fighter has nobody to ask."""
    table, person = voice.table, key(event.who)
    hosted = bool(fight.host or table.people.hosts)
    if request.lapses and len(table.plays_in(person, fight)) == len(fight.bout.fighters):
        return request.grant(event, "")
    wish = f"{table.terms.prefix}{command.verb} {command.args}".strip()
    fight.requests[person] = request._replace(wish=wish)
    return voice.reply(
        fight, event.line, [voice.word(fight, "ask_host" if hosted else "ask_side", who=event.who, wish=wish)]
    )


def answer(event: Event, command: Command, voice: Voice) -> None:
    """`!allow` and `!deny`."""
    fights = voice.table.within_reach(event)
    if not fights:
        return
    waiting = [(fight, r) for fight in fights for r in fight.requests.values() if _may_answer(event, fight, r, voice)]
    if not waiting:
        raise Refusal("no_request")
    terms = command.args
    if len(waiting) > 1:
        askers = [request.who for _, request in waiting]
        who = None
        with suppress(Refusal):
            who, terms = names.split(terms, askers)
        if who is None:
            raise Refusal("which_request", verb=command.verb, names=", ".join(askers[:6]))
        waiting = [waiting[askers.index(who)]]
    fight, request = waiting[0]
    if command.verb == "allow":
        request.grant(event, terms)
    else:
        voice.reply(fight, event.line, [voice.word(fight, "denied", who=request.who)])
    fight.requests.pop(key(request.who), None)


def _may_answer(event: Event, fight: Fight, request: Request, voice: Voice) -> bool:
    table, person = voice.table, key(event.who)
    if table.is_host(event, fight):
        return True
    if (fight.host or table.people.hosts) and not request.sides_may_answer:
        return False
    return person != key(request.who) and any(f.side != request.side for f in table.plays_in(person, fight))
