"""This pairs everybody's loose rolls into duels. Other people's duels explain their rolls away."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from companion.referee.state import clock
from companion.referee.state.clock import MINUTE
from companion.referee.state.loose import LASTS, LooseChat, LooseRoll, range_of
from companion.referee.state.table import PAUSES_AFTER
from parsers.events import Roll

MOST_PEOPLE = 10  # Only the latest rollers are paired.
MOST_KEPT = 500  # readings
LEFT_OVER_AFTER = 3 * MINUTE
CROWD_WITHIN = MINUTE  # A third person who rolls this near an exchange may have been rolling with the two.
# These weigh the evidence for a pair, against 0 for leaving their rolls unexplained.
EXCHANGE, SECOND_ROLL, GROUP_ROLL, NAMING, FIGURES, ONLY_SAID = 3.0, -2.0, -1.0, 3.0, 2.0, -0.2
USUAL_WAIT = 60  # seconds for an answer. A longer wait counts against a pair, but never outweighs the exchange.
ANSWERS_AN_EMOTE = 1.0  # The roll that comes with an emote is most often the first of its exchange.


class LooseMove(Struct, frozen=True, cache_hash=True, gc=False):
    """This roll could be a part of an exchange, and so could this chat, where the rules take an answer in chat."""

    line: LooseRoll | LooseChat
    character: str
    place: int  # This is its place among the loose lines.
    opens: bool
    group: LooseRoll | None = None  # It was in the group that began with that roll, unless it only fell among them.
    names: frozenset[str] = frozenset()  # These characters are named by, or have just named, its roller.
    gave_figures: bool = False  # Its character has said a figure of the rules'.
    not_against: str = ""  # It is known to be in no duel with this character.


class Pair(NamedTuple):
    characters: tuple[str, str]  # Whoever rolled first comes first.
    moves: list[LooseMove]
    exchanges: list[tuple[LooseMove, LooseMove]]
    weight: float


class _Reading(NamedTuple):
    weight: float = 0
    exchanges: tuple[tuple[LooseMove, LooseMove], ...] = ()
    waiting: LooseMove | None = None  # This roll has yet to be answered.


class Pairing:
    """Each two people's moves are read only once, however many other people roll afterwards."""

    def __init__(self, answers: Callable[[LooseMove, LooseMove], bool]) -> None:
        """`answers` says whether a move takes up an earlier one."""
        self._answers = lru_cache(MOST_KEPT)(answers)
        self._pair = lru_cache(MOST_KEPT)(self._best_pair)

    def pairs(self, moves: Sequence[LooseMove], chosen: Collection[str] = ()) -> list[Pair]:
        """Returns the likeliest duels, with one between the two `chosen` characters if their rolls allow it."""
        pairs: list[Pair] = []
        while found := self._best_matching(self._candidates(moves, chosen), set(chosen)):
            taken = {move for pair in found for move in pair.moves}
            free = [move for move in moves if move not in taken]
            pairs += [self._from_the_first_roll(pair, free) for pair in found]
            taken = {move for pair in pairs for move in pair.moves}
            moves, chosen = [move for move in moves if move not in taken], ()
        return pairs

    def opponents(self, moves: Sequence[LooseMove], character: str) -> list[Pair]:
        """Lists the best reading of this character's rolls with each other's, the likeliest first."""
        own = _by_character(moves)
        theirs = own.pop(character, ())
        pairs = filter(None, (self._pair(theirs, others) for others in own.values()))
        return sorted(pairs, key=lambda pair: -pair.weight)

    def _candidates(self, moves: Sequence[LooseMove], chosen: Collection[str]) -> list[Pair]:
        """Lists the best reading of each two people's rolls, whatever the others' were."""
        own = _by_character(moves)
        latest = sorted(
            own, key=lambda each: (each not in chosen, all(move.group for move in own[each]), -own[each][-1].place)
        )
        pairs = (self._pair(own[one], own[other]) for one, other in combinations(latest[:MOST_PEOPLE], 2))
        return [pair for pair in pairs if pair]

    def _best_pair(self, ones: tuple[LooseMove, ...], others: tuple[LooseMove, ...]) -> Pair | None:
        """Finds the run of exchanges that best explains two people's rolls. What both rolled in one group is loot."""
        shared = {move.group for move in ones} & {move.group for move in others} - {None}
        both = {move.character for move in (*ones[:1], *others[:1])}
        possible = (move for move in (*ones, *others) if move.group not in shared and move.not_against not in both)
        moves = sorted(possible, key=_place)
        changes = [place for place in range(1, len(moves)) if moves[place].character != moves[place - 1].character]
        if not changes:
            return None
        moves, best = moves[max(0, changes[0] - 2) : changes[-1] + 2], _Reading()  # No exchange is in the rest.
        readings: Iterable[_Reading] = ()
        for move in moves:
            kept: dict[str, _Reading] = {}  # This is the best one that waits on each character's roll, or on nobody's.
            for reading in (after for before in (*readings, _Reading()) for after in self._after(before, move)):
                state = reading.waiting.character if reading.waiting else ""
                if state not in kept or reading.weight > kept[state].weight:
                    kept[state] = reading
            readings = kept.values()
            best = kept[""] if "" in kept and kept[""].weight > best.weight else best
        if not best.exchanges:
            return None
        first, last = best.exchanges[0], best.exchanges[-1][1]
        characters, used = (first[0].character, first[1].character), {move for each in best.exchanges for move in each}
        later = [move for move in moves if move.place > last.place and not move.group]
        # One more roll begins their next exchange. More than that may be for a duel with someone else.
        end = later[0] if len(later) == 1 and _seconds(last, later[0]) <= LASTS else last
        theirs = [t for t in moves if first[0].place <= t.place <= end.place and (t in used or not t.group)]
        namings = sum(not move.names.isdisjoint(characters) for move in theirs)
        evidence = NAMING * min(namings, 2) + FIGURES * sum(move.gave_figures for move in first)
        return Pair(characters, theirs, list(best.exchanges), best.weight + evidence)

    def _after(self, reading: _Reading, move: LooseMove) -> Iterable[_Reading]:
        """Gives each reading that this one can become with the next move."""
        weight, exchanges, waiting = reading
        latest = waiting or (exchanges[-1][1] if exchanges else move)
        if _seconds(latest, move) > lasts(len(exchanges)):
            return
        cost = GROUP_ROLL if move.group else 0
        if waiting and waiting.character != move.character and self._answers(move, waiting):
            yield _Reading(weight + cost + _weight_of(waiting, move), (*exchanges, (waiting, move)))
        elif move.opens and not waiting:
            yield _Reading(weight + cost, exchanges, move)
        elif move.opens and waiting and waiting.character == move.character and not move.group:
            yield _Reading(weight + SECOND_ROLL, exchanges, waiting)
        elif not move.group:
            yield reading
        if move.group:
            yield reading

    def _best_matching(self, candidates: list[Pair], chosen: set[str]) -> list[Pair]:
        """Picks the pairs that weigh most together, with nobody in two of them."""
        first = [pair for pair in candidates if set(pair.characters) == chosen]
        of: dict[str, list[Pair]] = {}
        for pair in candidates:
            of.setdefault(min(pair.characters), []).append(pair)

        @cache
        def best(free: frozenset[str]) -> tuple[float, tuple[Pair, ...]]:
            if len(free) < 2:
                return 0, ()
            one = min(free)
            ways = [best(free - {one})]
            for pair in of.get(one, ()):
                if free.issuperset(pair.characters):
                    weight, others = best(free.difference(pair.characters))
                    ways.append((weight + pair.weight, (pair, *others)))
            return max(ways, key=lambda way: way[0])

        everyone = frozenset(character for pair in candidates for character in pair.characters)
        return [*first, *best(everyone - chosen if first else everyone)[1]]

    def _from_the_first_roll(self, pair: Pair, free: list[LooseMove]) -> Pair:
        """A fighter's first roll stands, unless it was nearer to a roll of someone else's that nothing explains."""
        moves = pair.moves
        for move in reversed([move for move in free if move.place < moves[0].place]):
            answer = next(each for each in moves if each.character != move.character)
            is_theirs = move.character in pair.characters and move.not_against not in pair.characters
            if not is_theirs or move.group or not self._fit(move, answer):
                continue
            wait = _seconds(move, moves[0])
            others = (each for each in free if each.character not in pair.characters and not each.group)
            is_anothers = any(_seconds(move, other) < wait and self._fit(move, other) for other in others)
            if wait > LASTS or is_anothers or _is_left_over(move, pair):
                break
            moves = [move, *moves]
        characters = sorted(pair.characters, key=lambda character: character != moves[0].character)
        return pair._replace(characters=(characters[0], characters[1]), moves=moves)

    def _fit(self, one: LooseMove, other: LooseMove) -> bool:
        first, second = sorted((one, other), key=_place)
        return first.opens and self._answers(second, first)


def lasts(exchanges: int) -> int:
    """Gives the seconds for which a proposed duel waits. After two exchanges, that is as long as a fight would."""
    return PAUSES_AFTER if exchanges > 1 else LASTS


def is_lost_in_a_crowd(pair: Pair, pairs: Sequence[Pair], moves: Sequence[LooseMove]) -> bool:
    """Says whether nothing was said for a pair, and each of its exchanges had a third person rolling beside it."""
    if _has_words(pair) or not all(_is_on_one_range(*exchange) for exchange in pair.exchanges):
        return False
    explained = {move for each in pairs if len(each.exchanges) > 1 or _has_words(each) for move in each.moves}
    others = [move for move in moves if move.character not in pair.characters and move not in explained]
    if len(others) < len(pair.exchanges):
        return False
    beside = [{other for move in each for other in others if _is_beside(move, other)} for each in pair.exchanges]
    return all(beside) and len(set[LooseMove]().union(*beside)) >= len(beside)


def _is_left_over(roll: LooseMove, pair: Pair) -> bool:
    """Says whether a bare roll came well before two people began a duel with an emote each."""
    first, answer = pair.exchanges[0]
    return not _has_emote(roll) and _has_emote(first) and _has_emote(answer) and _seconds(roll, first) > LEFT_OVER_AFTER


def _is_beside(move: LooseMove, other: LooseMove) -> bool:
    return abs(move.line.event.at - other.line.event.at) <= CROWD_WITHIN and _is_on_one_range(move, other)


def _is_on_one_range(move: LooseMove, other: LooseMove) -> bool:
    one, another = move.line.event, other.line.event
    return isinstance(one, Roll) and isinstance(another, Roll) and range_of(one) == range_of(another)


def _by_character(moves: Sequence[LooseMove]) -> dict[str, tuple[LooseMove, ...]]:
    own: dict[str, list[LooseMove]] = {}
    for move in moves:
        own.setdefault(move.character, []).append(move)
    return {character: tuple(theirs) for character, theirs in own.items()}


def _has_words(pair: Pair) -> bool:
    return any(type(t.line) is LooseChat or _has_emote(t) or t.names & {*pair.characters} for t in pair.moves)


def _has_emote(move: LooseMove) -> bool:
    return type(move.line) is LooseRoll and bool(move.line.emote)


def _weight_of(opening: LooseMove, answer: LooseMove) -> float:
    wait = _seconds(opening, answer)
    lateness = math.log1p((wait / USUAL_WAIT) ** 2) / math.log1p((LASTS / USUAL_WAIT) ** 2)
    order = ANSWERS_AN_EMOTE * (_has_emote(opening) > _has_emote(answer))
    return EXCHANGE * (1 - 0.9 * lateness) + order + ONLY_SAID * (type(answer.line) is LooseChat)


def _seconds(one: LooseMove, other: LooseMove) -> float:
    first, second = (one, other) if one.place < other.place else (other, one)
    return clock.between(first.line.event, second.line.event)


def _place(move: LooseMove) -> int:
    return move.place
