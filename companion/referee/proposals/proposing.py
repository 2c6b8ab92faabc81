"""One function of the loose lines gives the proposals. It is run afresh, so a later roll can overturn a pairing."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import dropwhile
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from companion.referee import names
from companion.referee.features import ReadsChat, RollBoard
from companion.referee.moves import Rolled
from companion.referee.names import key
from companion.referee.proposals import groups, playouts, turning_away
from companion.referee.proposals.groups import Board
from companion.referee.proposals.pairs import LooseMove, Pair, Pairing, is_lost_in_a_crowd, lasts
from companion.referee.proposals.playouts import Playout
from companion.referee.routing import matcher
from companion.referee.routing.context import Context
from companion.referee.routing.translating import labels_in_english
from companion.referee.state import clock, roles
from companion.referee.state.brackets import Bracket
from companion.referee.state.clock import MINUTE
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LASTS, LooseChat, LooseLine, LooseRoll, LooseSheet, range_of
from companion.referee.state.record import Arrangement
from companion.referee.state.seating import Seat
from companion.referee.state.table import LAST_WORDS, Table
from companion.referee.state.terms import Ruleset
from parsers.events import MARK, Event

USUAL_BOARD = "highest"
SLOW_BOARD = MINUTE  # A board that is only shown waits this long for its next roller.
DUELS_OVERLAP = 3 * MINUTE  # Two people who begin this soon after another duel's roll may be in that one.


class Proposal(Struct, eq=False):
    """This is a reading of some loose lines, played out. It takes no seat, earns nothing and is not saved."""

    playout: Playout
    goes_on: Fight | None = None  # The lines would be the next moves of this fight.
    is_evident: bool = False  # Its rolls alone are enough to accept it, where there is no owner to ask.
    is_match: bool = False  # A bracket has drawn these two, so nobody need be asked.
    is_named: bool = False  # What one of the two has written names the other.

    @property
    def fight(self) -> Fight:
        return self.playout.fight

    @property
    def rolls(self) -> list[LooseRoll]:
        return [line for line in self.playout.lines if type(line) is LooseRoll]

    @property
    def is_two_sided(self) -> bool:
        return len({each.side for roll in self.rolls for each in self.fight.fighters_of(key(roll.event.who))}) > 1

    def has_lapsed(self, now: Event) -> bool:
        exchanges = 0 if self.goes_on else self.fight.play.exchanges
        return clock.between(self.playout.lines[-1].event, now) > lasts(exchanges)

    @property
    def has_ruling(self) -> bool:
        return len(self.fight.play.rulings) > (len(self.goes_on.play.rulings) if self.goes_on else 0)


def board_rules(table: Table) -> Ruleset:
    """With a board's rules selected, boards are pasted and audited like fights. With any others they are only shown."""
    selected = table.terms.selected
    return selected if selected and issubclass(selected.rules, RollBoard) else table.terms.rulesets[USUAL_BOARD]


class Proposals:
    """These are the proposals as the loose lines now stand. Each part is worked out when it is first asked for."""

    def __init__(self, context: Context) -> None:
        self._context, self._table = context, context.table
        self._lines, self._rolls = context.table.loose.lines, context.table.loose.rolls
        self._board_rules = cast(type[RollBoard[Any]], board_rules(context.table).rules)
        self._place = {line: place for place, line in enumerate(self._lines)}

    @cached_property
    def fights(self) -> list[Proposal]:
        """Lists the fights that go on, and the duels, in the order of their latest rolls."""
        if self.are_boards_selected and not (self._table.fights or self._table.between.brackets):
            return []
        proposals = [*self._offers()]
        is_taken = self._deathrolls.copy()
        for find in (self._evident_returns, self._matches, self._duels, self._returns):
            going_on = {each.goes_on for each in proposals} - {None}  # A fight goes on in only one way.
            free = [line for line in self._lines if line not in is_taken]
            found = [each for each in find(free) if each.goes_on not in going_on]
            is_taken.update(line for each in found for line in each.playout.lines if _is_own(line, each.fight.people))
            proposals += found
        return sorted(proposals, key=lambda proposal: self._place.get(proposal.playout.lines[-1], -1))

    @cached_property
    def boards(self) -> list[Board]:
        """Lists the boards of all the rolls that are in none of the fights."""
        lulls = self._board_rules.lulls()
        taken = self._deathrolls.union(roll for proposal in self.fights for roll in proposal.rolls)
        if not self.are_boards_selected:
            lulls = lulls._replace(newcomer=max(lulls.newcomer, SLOW_BOARD))
        return groups.boards_of([line for line in self._lines if line not in taken], self._board_rules, lulls)

    @property
    def are_boards_selected(self) -> bool:
        return self._table.terms.rules == self._board_rules.NAME

    def played(self, board: Board) -> Proposal:
        return Proposal(playouts.of_board(self._context, board_rules(self._table), board))

    def current(self) -> list[Proposal]:
        """Lists the fights that have not lapsed, the latest first."""
        return [each for each in self.fights[::-1] if not each.has_lapsed(self._table.now)]

    def best(self) -> Proposal | None:
        """Returns the proposal to show. One that the owner fights in comes first."""
        owner = key(self._table.owner or "")
        shown = [each for each in self.current() if self.is_shown(each)]
        if self.are_boards_selected and not shown and self.boards:
            latest = self._rolls[-1]
            return self.played(next((each for each in self.boards if latest in each.rolls), self.boards[-1]))
        return min(shown, key=lambda each: owner not in each.fight.people, default=None)

    def is_shown(self, proposal: Proposal) -> bool:
        """Where a host calls the rolls, other people's duels are no concern of theirs."""
        table, fight = self._table, proposal.fight
        if proposal.goes_on:
            return roles.concerns_owner(table, fight) and (proposal.has_ruling or proposal.goes_on.running)
        is_own = key(table.owner or "") in fight.people
        return is_own or (table.terms.rules == table.terms.duel_rules and roles.concerns_owner(table, fight))

    def group_of_the_latest_roll(self) -> list[LooseRoll]:
        """Lists the rolls that were made in a group with the latest, and that no proposal has."""
        group = self._groups.get(self._rolls[-1]) if self._rolls else None
        taken = {roll for proposal in self.fights for roll in proposal.rolls}
        return [roll for roll in group.people.values() if roll not in taken] if group else []

    def is_for_an_item(self, roll: LooseRoll) -> bool:
        group = self._groups.get(roll)
        return group is not None and bool(group.first.prize or group.handed_out)

    def opponents(self, person: str) -> list[str]:
        """Lists each character whom this person's rolls could have been a duel with, the likeliest first."""
        table, ruleset = self._table, self._table.terms.for_duels
        character = table.people.main(person)
        if ruleset is None or character not in self._rolling:
            return []
        lines = self._outside_deathrolls
        pairing, moves = self._pairing(ruleset), self._moves(ruleset, lines)
        found = [*pairing.opponents(moves, character), *pairing.opponents(_as_if_alone(moves), character)]
        current = (pair for pair in found if clock.between(pair.moves[-1].line.event, table.now) <= LASTS)
        return list(dict.fromkeys(each for pair in current for each in pair.characters if each != character))

    def duels_between(self, characters: Collection[str]) -> Iterator[Proposal]:
        """Gives the duel that two characters' rolls would be and then the one that includes their group rolls."""
        if ruleset := self._table.terms.for_duels:
            for with_groups in (False, True):
                duels = self._duels_under(ruleset, self._outside_deathrolls, characters, with_groups)
                yield from [each for each in duels if set(each.fight.players) == set(characters)][-1:]

    # These take out the rolls that are no duel's.

    @cached_property
    def _deathrolls(self) -> set[LooseLine]:
        table, ruleset = self._table, self._table.terms.for_duels

        def is_answer(roll: LooseRoll, opening: LooseRoll) -> bool:
            fight = table.fight_to_return_to(key(roll.event.who))
            if fight and matcher.could_be_for(table, fight, roll.event):
                return True
            return ruleset is not None and matcher.answers(table, ruleset.rules, roll.event, opening.event)

        return {*groups.deathrolls(self._rolls, is_answer, is_one_answer_enough=not self.are_boards_selected)}

    @cached_property
    def _outside_deathrolls(self) -> list[LooseLine]:
        return [line for line in self._lines if line not in self._deathrolls]

    @cached_property
    def _groups(self) -> dict[LooseRoll, Board]:
        return groups.group_rolls(self._outside_deathrolls, self._board_rules)

    def _is_loot(self, line: LooseLine, fighters: set[str]) -> bool:
        """Says whether a line was one of a group's rolls, unless the group may only be these fighters."""
        group = self._groups.get(line) if type(line) is LooseRoll else None
        return group is not None and (group.is_for_loot or not fighters.issuperset(group.people))

    # These find the fights that go on.

    def _offers(self) -> Iterator[Proposal]:
        for fight_id, rolls in self._table.loose.offered.items():
            fight, offered = self._table.running.get(fight_id), {roll.event.fingerprint for roll in rolls}
            since_its_first_roll = dropwhile(lambda move: type(move) is not Rolled, fight.play.moves if fight else ())
            if fight and all(move.fingerprint in offered for move in since_its_first_roll):
                offer = Proposal(playouts.of_going_on(self._context, fight, rolls), fight)
                yield from [offer] if offer.has_ruling else []

    def _evident_returns(self, lines: list[LooseLine]) -> Iterator[Proposal]:
        return filter(self.has_first_claim, self._returns(lines))

    def has_first_claim(self, proposal: Proposal) -> bool:
        """Says whether a fight's claim on its fighters' rolls comes before that of any new duel."""
        table, fight = self._table, proposal.goes_on
        assert fight
        if not fight.running:
            return proposal.is_two_sided
        if turning_away.is_contested(table, fight):
            return proposal.is_two_sided and bool(fight.play.rulings)  # Its opponent has not let the fight go.
        is_aimed = any(turning_away.names_an_opponent(table, fight, r.event.who, r.emote) for r in proposal.rolls)
        return proposal.is_two_sided or proposal.has_ruling or is_aimed or not turning_away.is_in_a_lull(table, fight)

    def _returns(self, lines: list[LooseLine]) -> Iterator[Proposal]:
        table = self._table
        people = dict.fromkeys(key(line.event.who) for line in lines)
        for fight in dict.fromkeys(filter(None, map(table.fight_to_return_to, people))):
            own = self._lines_for(fight, lines)
            held = (each for each in fight.players if table.is_fighting(each) and each not in self._free_seats)
            if own and (fight.running or not any(held)):
                playout = playouts.of_going_on(self._context, fight, own)
                exchanges = playout.fight.play.exchanges - fight.play.exchanges
                yield Proposal(playout, fight, is_evident=exchanges > 1 and self._is_alone(playout))

    def _lines_for(self, fight: Fight, lines: list[LooseLine]) -> list[LooseLine]:
        """Picks the lines of a fight's people since it last moved, but for their rolls in a group with others."""
        own: list[LooseLine] = []
        for line in lines:
            if not clock.is_later(line.event, fight.last_event) or not _is_for(line, fight.people):
                continue
            if own and clock.between(own[-1].event, line.event) > LASTS:
                own = []
            if type(line) is LooseRoll:
                may_be_for_it = own or fight.running or matcher.could_be_for(self._table, fight, line.event)
                if self._is_loot(line, fight.people) or not may_be_for_it:
                    continue
            if own or _is_own(line, fight.people):
                own.append(line)
        return own

    # These find the duels.

    def _matches(self, lines: list[LooseLine]) -> Iterator[Proposal]:
        table = self._table
        for bracket in table.between.brackets.values():
            if (ruleset := table.terms.rulesets.get(bracket.rules)) and roles.is_trusted(table, bracket):
                yield from self._matches_of(bracket, ruleset, lines)

    def _matches_of(self, bracket: Bracket, ruleset: Ruleset, lines: list[LooseLine]) -> Iterator[Proposal]:
        matches = [{key(match.one), key(match.other)} for match in bracket.undecided()]
        if not (begun := [characters for characters in matches if characters <= self._rolling]):
            return
        drawn, pairing = set[str]().union(*matches), self._pairing(ruleset)
        moves = _as_if_alone([move for move in self._moves(ruleset, lines) if not self._is_loot(move.line, drawn)])
        for characters in begun:
            # Whoever merely drew a bracket gets no power over a match that began by itself.
            plays = any(bracket.host in self._table.people.players(each) for each in characters)
            host = bracket.host if bracket.by_real_host and not plays else ""
            for pair in pairing.pairs([move for move in moves if move.character in characters])[-1:]:
                own = self._lines_of(pair, [pair], lines)
                arrangement = Arrangement(host=host, by_real_host=bracket.by_real_host)
                playout = playouts.of_duel(self._context, ruleset, pair.characters, own, arrangement, bracket.options)
                if playout:
                    yield Proposal(playout, is_match=True)

    def _duels(self, lines: list[LooseLine]) -> Iterator[Proposal]:
        table, ruleset = self._table, self._table.terms.for_duels
        chosen = [table.people.main(key(table.owner or "")), table.loose.opponent] if table.loose.opponent else []
        if ruleset and chosen and (duel := next(self.duels_between(chosen), None)):
            yield duel
            lines = [line for line in lines if line not in duel.rolls]
        yield from self._duels_under(ruleset, lines) if ruleset else ()

    def _duels_under(
        self, ruleset: Ruleset, lines: list[LooseLine], chosen: Collection[str] = (), with_groups: bool = False
    ) -> Iterator[Proposal]:
        moves = _as_if_alone(self._moves(ruleset, lines)) if with_groups else self._moves(ruleset, lines)
        pairs = self._pairing(ruleset).pairs(moves, chosen) if any(move.opens for move in moves) else []
        duels = []
        for pair in sorted(pairs, key=lambda pair: pair.moves[0].place):
            is_lost = set(pair.characters) != set(chosen) and is_lost_in_a_crowd(pair, pairs, moves)
            are_in_one_fight = 2 in self._table.uncalled_fights_of(pair.characters).values()
            if is_lost or are_in_one_fight:
                continue
            own = self._lines_of(pair, pairs, lines, with_groups)
            if playout := playouts.of_duel(self._context, ruleset, pair.characters, own):
                needed = 3 if any(_is_just_before(other, pair) for other in pairs) else 2
                is_evident = playout.fight.play.exchanges >= needed and self._is_alone(playout)
                is_named = any(not move.names.isdisjoint(pair.characters) for move in pair.moves)
                duels.append(Proposal(playout, is_evident=is_evident, is_named=is_named))
                if len(playout.lines) < len(own):  # The duel has ended, so the later rolls are paired afresh.
                    yield duels[-1]
                    rest = [line for line in lines if line not in duels[-1].rolls]
                    yield from self._duels_under(ruleset, rest, chosen, with_groups)
                    return
        yield from duels

    def _pairing(self, ruleset: Ruleset) -> Pairing:
        table = self._table

        def answers(move: LooseMove, opening: LooseMove) -> bool:
            assert type(opening.line) is LooseRoll
            line, first = move.line, opening.line
            return type(line) is not LooseRoll or matcher.answers(table, ruleset.rules, line.event, first.event)

        if (ruleset, table.game) not in table.worked_out:
            table.worked_out[ruleset, table.game] = Pairing(answers)
        return cast(Pairing, table.worked_out[ruleset, table.game])

    def _moves(self, ruleset: Ruleset, lines: list[LooseLine]) -> list[LooseMove]:
        """Lists the rolls that could be in an exchange and, where the rules take an answer in chat, those answers."""
        table, rules, moves = self._table, ruleset.rules, []
        opening = {line for line in lines if type(line) is LooseRoll and matcher.opens(table, rules, line.event)}
        if not opening:
            return []
        answers, figures = _said_for_the_rules(ruleset, lines)
        gave_figures = {table.people.main(key(line.event.who)) for line in (*answers, *figures)}
        for line in lines:
            character = table.people.main(key(line.event.who))
            if table.has_fought_since(character, line.event) and not self._has_turned_to(character, line):
                continue
            place, has_figures = self._place[line], character in gave_figures
            if type(line) is LooseRoll:
                group = self._groups[line].first if line in self._groups else None
                named = frozenset(self._named_with(line) - {character})
                move = LooseMove(line, character, place, line in opening, group, named, has_figures, line.not_against)
                moves.append(move)
            elif line in answers:
                moves.append(LooseMove(line, character, place, opens=False, gave_figures=has_figures))
        return moves

    def _has_turned_to(self, character: str, line: LooseLine) -> bool:
        """Says whether a line of someone whose fight is running may be for another duel."""
        seat = self._free_seats.get(character)
        return seat is not None and turning_away.is_since(seat, line.event)

    @cached_property
    def _free_seats(self) -> dict[str, Seat]:
        seats = {character: seat for character in self._rolling if (seat := self._table.seat(character))}
        return {each: seat for each, seat in seats.items() if seat.running and turning_away.is_free(self._table, seat)}

    def _named_with(self, roll: LooseRoll) -> set[str]:
        named = {self._table.people.main(person) for person in roll.named_by}
        return named.union(*(self._called.get(word, ()) for word in names.words(roll.emote)))

    @cached_property
    def _called(self) -> dict[str, set[str]]:
        """Gives the characters with a loose line whom each word is a name of."""
        people, called = self._table.people, dict[str, set[str]]()
        for character in {people.main(key(line.event.who)) for line in self._lines}:
            for name in (people.spelling(character), *people.other_names(character)):
                for word in names.words(name):
                    called.setdefault(word, set()).add(character)
        return called

    @cached_property
    def _rolling(self) -> set[str]:
        return {self._table.people.main(key(roll.event.who)) for roll in self._rolls}

    def _lines_of(
        self, pair: Pair, pairs: list[Pair], lines: list[LooseLine], with_groups: bool = False
    ) -> list[LooseLine]:
        """Picks all that two fighters rolled and said from their first roll, until one of them is in another duel."""
        people = {person for character in pair.characters for person in self._table.people.players(character)}
        theirs, first = {move.line for move in pair.moves}, pair.moves[0]
        others = {move.line for each in pairs if each is not pair for move in each.moves}
        own: list[LooseLine] = []
        for line in lines:
            is_before = self._place[line] < first.place
            if not _is_for(line, people) or (is_before and not _leads_up_to(line, first.line)):
                continue
            is_after = self._place[line] > pair.moves[-1].place
            if is_after and (line in others or clock.between(own[-1].event, line.event) > LASTS):
                break
            if line in theirs or not (line in others or (line in self._groups and not with_groups)):
                own.append(line)
        return own

    def _is_alone(self, playout: Playout) -> bool:
        """Says whether nobody else has rolled on a proposal's ranges between its first roll and its last."""
        own = [line for line in playout.lines if type(line) is LooseRoll]
        spans, between = {range_of(roll.event) for roll in own}, self._lines[self._place[own[0]] : self._place[own[-1]]]
        fighters = playout.fight.people
        others = (line for line in between if type(line) is LooseRoll and key(line.event.who) not in fighters)
        return not any(range_of(roll.event) in spans for roll in others)


def _said_for_the_rules(ruleset: Ruleset, lines: list[LooseLine]) -> tuple[set[LooseChat], set[LooseChat]]:
    """Returns the chat that answers someone's roll, and the chat that gives a figure for the speaker's own."""
    if not issubclass(rules := ruleset.rules, ReadsChat):
        return set(), set()
    chat = (line for line in lines if type(line) is LooseChat and MARK not in line.text)
    texts = {line: labels_in_english(line.text, ruleset.language) for line in chat}
    answers = {line for line, text in texts.items() if rules.answers_in_chat(text)}
    return answers, {line for line, text in texts.items() if rules.owns_a_roll(text)}


def _is_own(line: LooseLine, people: Collection[str]) -> bool:
    """Says whether a line is a roll of one of these people, or something that they said of their next move."""
    is_said = type(line) is LooseChat and not (line.is_loot or MARK in line.text)
    return (is_said or type(line) is LooseRoll) and key(line.event.who) in people


def _is_for(line: LooseLine, people: Collection[str]) -> bool:
    """Anyone's post of a ruling, and anyone's statement of a sheet, may bear on a fight."""
    return _is_own(line, people) or type(line) is LooseSheet or (type(line) is LooseChat and MARK in line.text)


def _leads_up_to(line: LooseLine, roll: LooseLine) -> bool:
    """A fighter may say what they do just before the duel's first roll."""
    return type(line) is LooseChat and MARK not in line.text and clock.between(line.event, roll.event) <= LAST_WORDS


def _is_just_before(other: Pair, pair: Pair) -> bool:
    first = pair.moves[0]
    earlier = (move for move in other.moves if move.place < first.place and move.character not in pair.characters)
    return any(clock.between(move.line.event, first.line.event) <= DUELS_OVERLAP for move in earlier)


def _as_if_alone(moves: Sequence[LooseMove]) -> list[LooseMove]:
    return [replace(move, group=None) for move in moves]
