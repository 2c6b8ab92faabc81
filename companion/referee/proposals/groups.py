"""This finds the loose rolls that were made with others for some end of their own: deathrolls and roll boards."""

from collections.abc import Callable, Sequence
from typing import Any

from companion.referee import figures, names
from companion.referee.features import Lulls, RollBoard
from companion.referee.language import loot
from companion.referee.names import key
from companion.referee.state import clock
from companion.referee.state.clock import MINUTE
from companion.referee.state.loose import HANDED_OUT_WITHIN, BoardRule, LooseChat, LooseLine, LooseRoll, Range, range_of

GROUP = 3  # This many people on one range make a group roll.
BOARDS_SHOWN = 5
AT_ONCE = 10  # People who roll as one group do so within this many seconds of each other.
SAID_AHEAD = 5 * MINUTE  # `!board` waits this long for the first roll.
CHAINED_WITHIN = MINUTE
USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)
SHORTEST_ITEM_WORD = 4


class Board:
    """These rolls were made on one range, for one thing."""

    def __init__(self, rules: type[RollBoard[Any]], first: LooseRoll, options: dict[str, str]) -> None:
        self.rolls: list[LooseRoll] = []  # A roll on another range is among them if it may have been meant for this.
        self.people: dict[str, LooseRoll] = {}  # This gives each roller's first roll.
        self.counted: list[LooseRoll] = []  # These are the first rolls, and those that break a tie.
        self.handed_out: LooseChat | None = None
        self.may_be_a_slip = False
        self._rules, self._repeats = rules, list[int]()  # These are places among the rolls.
        self._tied: set[str] = set()  # These people have shared the lead, and so may roll once more.
        self._tie_breaks: dict[str, int] = {}
        self._leaders: list[str] = []
        self._best = 0
        self.set_options(options)
        self.add(first)

    @property
    def first(self) -> LooseRoll:
        return self.rolls[0]

    @property
    def is_for_loot(self) -> bool:
        """Says whether it is known to be a roll board, even with only two people on it."""
        first = self.first
        return bool(self.handed_out or first.is_for_item or (first.caller and first.caller not in self.people))

    def set_options(self, options: dict[str, str]) -> None:
        self.options = options
        self._ranking = figures.read(self._rules.OPTIONS, options) if options else self._rules.usual_options()

    def takes(self, roll: LooseRoll, lulls: Lulls) -> bool:
        person = key(roll.event.who)
        if self.handed_out or _is_called_anew(roll, self.first) or self._has_been_won(roll):
            return False
        lull = lulls.tied if person in self._tied else lulls.repeater if person in self.people else lulls.newcomer
        return clock.between(self._latest.event, roll.event) <= lull

    def _has_been_won(self, next_roll: LooseRoll) -> bool:
        """Says whether the one who leads was congratulated before this roll."""
        if not next_roll.congratulated or len(self._leaders) > 1:
            return False
        return not names.words(self.people[self._leaders[0]].event.who).isdisjoint(next_roll.congratulated)

    def add(self, roll: LooseRoll) -> None:
        person, shortfall = key(roll.event.who), self._rules.shortfall(self._ranking, roll.event.total)
        self.rolls.append(roll)
        self._latest = roll
        if person not in self.people:
            self.people[person] = roll
            self.counted.append(roll)
            if not self._leaders or shortfall < self._best:
                self._leaders, self._best = [person], shortfall
            elif shortfall == self._best:
                self._leaders.append(person)
                self._tied.update(self._leaders)
        elif person in self._tied:
            level = {other for other, theirs in self._tie_breaks.items() if theirs == shortfall and other != person}
            self._tied = self._tied | level if level else self._tied - {person}
            self._tie_breaks[person] = shortfall
            self.counted.append(roll)
        else:
            self._repeats.append(len(self.rolls) - 1)

    def split(self) -> "list[Board]":
        """Returns this board or, if several have rolled again, the two that it turns out to be."""
        rolls = self.rolls
        if self._repeats[-1:] != [len(rolls) - 1] or (self._tie_breaks and self._tied):
            return [self]
        latest = rolls[-1].event.who
        own_first = rolls.index(self.people[key(latest)])
        again = [place for place in self._repeats if place > own_first and rolls[place].event.who != latest]
        if not again:  # Whoever rolled twice before this person had rolled at all was not rolling for something new.
            return [self]
        their_first = rolls.index(self.people[key(rolls[again[-1]].event.who)])
        places = range(again[-1], max(own_first, their_first), -1)
        start = max(places, key=lambda place: clock.between(rolls[place - 1].event, rolls[place].event))
        own = [roll for roll in rolls[start:] if range_of(roll.event) == range_of(self.first.event)]
        return [self._of(rolls[:start], self.options), self._of(own, {})]

    def _of(self, rolls: list[LooseRoll], options: dict[str, str]) -> "Board":
        board = Board(self._rules, rolls[0], options)
        for roll in rolls[1:]:
            (board.add if range_of(roll.event) == range_of(rolls[0].event) else board.rolls.append)(roll)
        return board

    def hear_of_loot(self, hand_out: LooseChat) -> None:
        """Other loot drops all the while, so it must be the item that was called, or go to whoever leads."""
        if clock.between(self._latest.event, hand_out.event) <= HANDED_OUT_WITHIN and not self.handed_out:
            shared = names.words(hand_out.text) & names.words(self.first.call)
            is_its_item = self._is_prize(hand_out) or any(len(word) >= SHORTEST_ITEM_WORD for word in shared)
            self.handed_out = hand_out if is_its_item or key(hand_out.event.who) in self._leaders else None

    @property
    def prize_given(self) -> LooseChat | None:
        """Returns the line in which someone received the very item that was called."""
        return self.handed_out if self.handed_out and self._is_prize(self.handed_out) else None

    def _is_prize(self, hand_out: LooseChat) -> bool:
        return any(names.words(item) <= names.words(hand_out.text) for item in loot.items_in(self.first.call))


def boards_of(lines: Sequence[LooseLine], rules: type[RollBoard[Any]], lulls: Lulls) -> list[Board]:
    """Sorts every roll onto a board, and lists the boards in the order in which they began."""
    ended: list[Board] = []
    latest: dict[Range, Board] = {}
    ahead: BoardRule | None = None
    for line in lines:
        if type(line) is LooseRoll:
            span = range_of(line.event)
            if (board := latest.get(span)) and board.takes(line, lulls):
                board.add(line)
                *earlier, latest[span] = board.split()
                ended += earlier
                continue
            ended += [latest.pop(span)] if board else []
            as_called = dict(rules.OPTIONS.from_text("lowest")) if line.lowest_wins else {}
            board, ahead = Board(rules, line, ahead.options if ahead and _holds_for(ahead, line) else as_called), None
            meant = _open_ones(latest, line, lulls)
            if meant and key(line.event.who) not in meant[-1].people:
                meant[-1].rolls.append(line)
                board.may_be_a_slip = True
            latest[span] = board
        elif type(line) is BoardRule:
            changed = _open_ones(latest, line, lulls) if line.may_change else []
            for board in changed:
                board.set_options(line.options)
            ahead = None if changed else line
        elif type(line) is LooseChat and line.is_loot:
            for board in latest.values():
                board.hear_of_loot(line)
    place = {line: number for number, line in enumerate(lines)}
    return sorted([*ended, *latest.values()], key=lambda board: place[board.first])


def _holds_for(rule: BoardRule, first: LooseRoll) -> bool:
    """Only a real host says what wins on a board that someone else has called."""
    has_a_say = rule.may_change or first.caller in ("", key(rule.event.who))
    return has_a_say and clock.between(rule.event, first.event) < SAID_AHEAD


def _open_ones(latest: dict[Range, Board], line: LooseLine, lulls: Lulls) -> list[Board]:
    recent = list(latest.values())[-BOARDS_SHOWN:]
    return [each for each in recent if clock.between(each.rolls[-1].event, line.event) <= lulls.newcomer]


def group_rolls(lines: Sequence[LooseLine], rules: type[RollBoard[Any]]) -> dict[LooseRoll, Board]:
    """Gives the group of each roll that was surely one of a group's. A roll that comes with an emote never is."""
    plain = [line for line in lines if not (type(line) is LooseRoll and line.emote)]
    at_once = rules.lulls()._replace(newcomer=AT_ONCE, repeater=-1)
    groups = [board for board in boards_of(plain, rules, at_once) if len(board.people) >= GROUP]
    if any(line.caller if type(line) is LooseRoll else type(line) is LooseChat and line.is_loot for line in plain):
        groups += [board for board in boards_of(plain, rules, rules.lulls()) if board.is_for_loot]
    return {roll: board for board in groups for roll in board.counted}


def deathrolls(
    rolls: Sequence[LooseRoll], is_answer: Callable[[LooseRoll, LooseRoll], bool], is_one_answer_enough: bool
) -> set[LooseRoll]:
    """Finds the rolls with which two people take turns, each up to the other's last result.

    `is_answer` says whether a roll takes up an earlier one under the rules of a duel, and so is no such thing.
    One answer is not enough where people roll for loot, since `/roll 99` may follow someone's 99 by chance.
    """
    by_total: dict[int, list[int]] = {}  # These are places among the rolls.
    latest: dict[str, int] = {}
    earlier: dict[LooseRoll, list[LooseRoll]] = {}  # Each roll could be up to the result of any of these.
    for place, roll in enumerate(rolls):
        event, own = roll.event, latest.get(roll.event.who, -1)
        results = by_total.get(event.high, [])[-GROUP:] if event.count == 1 else []
        others = (rolls[each] for each in results if own < each == latest[rolls[each].event.who])
        earlier[roll] = [each for each in others if clock.between(each.event, event) <= CHAINED_WITHIN]
        by_total.setdefault(event.total, []).append(place)
        latest[event.who] = place
    following: dict[LooseRoll, LooseRoll] = {}
    for later in filter(earlier.get, reversed(rolls)):
        if after := following.get(later):
            fitting = [roll for roll in earlier[later] if roll.event.who == after.event.who]
        else:
            fitting = [roll for roll in earlier[later] if not (roll.emote or is_answer(later, roll))]
        in_turn = [roll for roll in fitting if any(each.event.who == later.event.who for each in earlier[roll])]
        if fitting:
            following[(in_turn or fitting)[-1]] = later
    followed = set(following.values())
    sure = (
        (roll, later)
        for roll, later in following.items()
        if roll in followed
        or later in following
        or (is_one_answer_enough and (later.event.total == 1 or later.event.high not in USUAL_SIDES))
    )
    return {roll for link in sure for roll in link}


def _is_called_anew(roll: LooseRoll, first: LooseRoll) -> bool:
    """Says whether a roll answers a call for something else than a board's, and no reminder."""
    if first.prize:
        return not set(roll.prize) <= set(first.prize)
    return bool(roll.caller) and roll.caller == first.caller and first.call.casefold() not in roll.call.casefold()
