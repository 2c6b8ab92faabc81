"""The referee: takes each event of a log, and hands it to whatever it concerns."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from msgspec.structs import astuple

from companion.referee import calling, entering, hosting, matcher, names, playing, sheets, tournament
from companion.referee.commands import Command, Order, Syntax
from companion.referee.ear import Ear
from companion.referee.fight import Fight
from companion.referee.gallery import Gallery
from companion.referee.lobby import Lobby
from companion.referee.moves import Move
from companion.referee.names import key
from companion.referee.notices import Finding, Notice, Posted, Prompt, Refused
from companion.referee.refusal import Misworded, Refusal
from companion.referee.table import Table
from companion.referee.terms import Terms
from companion.referee.voice import Voice
from parsers.events import MARK, Chat, Event, Forgery, Game, Owner, Roll

MOST_FINDINGS = 10_000  # that a live referee keeps
_FOR_ANYONE = {
    "fight": entering.fight,
    "sheet": sheets.state,
    "iam": entering.iam,
    "as": entering.as_,
    "adventure": entering.adventure,
    "bracket": tournament.bracket,
    "status": playing.status,
    "join": playing.join,
}


class Referee:
    def __init__(self, terms: Terms, game: Game, owner: str | None, look_back: Callable[[], Iterable[str]]) -> None:
        self.table = Table(terms, game, owner, look_back)
        self._voice = Voice(self.table)
        self._lobby = Lobby(self._voice)
        self._gallery = Gallery(self._voice)
        self._calls = {verb for rules in terms.rulesets.values() for verb in rules.CALLS}
        self._ear = Ear(self._voice)
        self._syntax = Syntax(terms.prefix)
        self._deaf_to = {"whisper", "public"}.difference(terms.also_heard)
        self._fighter_verbs = {"leave", *(verb for rules in terms.rulesets.values() for verb in rules.VERBS)}

    @property
    def wants_all_chat(self) -> bool:
        table = self.table
        return bool(table.listening or (table.selected and table.selected.READS_CHAT))

    @property
    def findings(self) -> list[tuple[Fight | None, Finding]]:
        """Less those of fights that turned out not to be fights."""
        fights, voice = self.table.fights, self._voice
        found = [(fight, finding) for fight, finding in voice.findings if fight is None or fight.number in fights]
        return found + [(fight, finding) for fight in fights.values() if (finding := voice.unwitnessed(fight))]

    def take(self, event: Event, live: bool) -> list[Notice]:
        """Unless `live`, the event only goes on the record, and there are no notices."""
        voice = self._voice
        voice.live = live
        # An order's time is only a guess, and rolls may be on their way. So only a new fight closes idle ones.
        timed = type(event) is not Order or event.command.verb == "fight"
        for fight in self.table.pass_time(event.at) if timed else ():
            voice.play(fight, Move(event.line, event.at, "", "time"))
        if isinstance(event, Roll):
            self._meet(event, rolled=True)
            self._ear.rolls.append(event)
            self._route_roll(event)
        elif isinstance(event, Chat):
            self._hear(event)
        elif isinstance(event, Order):
            self._carry_out(event)
        elif isinstance(event, Owner):
            self.table.own(event.who)
        notices, voice.notices = voice.notices, []
        return notices

    def forget(self) -> None:
        if self.table.forget() or len(self._voice.findings) > 2 * MOST_FINDINGS:
            kept = [(f, finding) for f, finding in self._voice.findings if f is None or f.number in self.table.fights]
            self._voice.findings = kept[-MOST_FINDINGS:]

    def rivals(self) -> list[str]:
        rules = self.table.selected
        return self._lobby.rivals(rules) if rules else []

    def _carry_out(self, order: Order) -> None:
        """Whatever the desktop's user changes goes on the record."""
        voice, table, (verb, args) = self._voice, self.table, astuple(order.command)
        recorded, scope = len(voice.findings), table.find(order.scope) if order.scope else None
        table.people.meet(order.who, order.at, rolled=False)
        needs_a_fight = verb in {*hosting.VERBS, *self._fighter_verbs, "allow", "deny", "status"} - self._calls
        if not scope and (order.scope or (needs_a_fight and not table.fights)):
            voice.refuse(None, order, Refusal("no_fight"))
        elif verb == "agree":  # the roster has a newer sheet than the one from chat
            rules, _, name = args.partition(" ")
            table.people.stated.get(key(name), {}).pop(rules, None)
        elif verb == "disregard":  # a roll that was only made to try rollref out
            self._lobby, self._gallery = Lobby(voice), Gallery(voice)
        else:
            self._obey(order, order.command)
        overridden = any(finding.kind == "override" for _, finding in voice.findings[recorded:])
        if not (overridden or order.command.only_asks or any(isinstance(said, Refused) for said in voice.notices)):
            voice.override(scope, order, f"{verb} {args}".strip() + ".", routine=verb not in ("allow", "deny", "sheet"))

    def _meet(self, event: Event, rolled: bool) -> None:
        table, person = self.table, key(event.who)
        for claimant in table.people.meet(event.who, event.at, rolled):
            self._strike(event, claimant)
        if person == table.bare_owner:
            table.own(event.who)
        if table.expected:
            table.recognise(person)
        if person in table.people.hosts:
            table.host_line = event.line
            for fight in table.listening:
                fight.witnessed |= not fight.bout.over

    def _strike(self, event: Event, claimant: str) -> None:
        """The real bearer of a claimed name has turned up: what the claimant did under it does not count."""
        seat = self.table.seat(key(event.who))
        if seat and seat.running and not seat.fighter.copies:
            fight, entrants = seat.fight, seat.fight.setup.entrants
            if seat.number < len(entrants) and fight.host != claimant:
                moves = [move for move in fight.moves if (move.seat, key(move.by)) != (seat.number, claimant)]
                fight.resheet(seat.number, self.table.sheet(seat.fighter.character, fight.rules))
                changed = fight.amend(moves, Move(event.line, event.at, event.who, "strike"))
                self._voice.correct(fight, [self._voice.word(fight, "struck", name=event.who)], changed)

    def _route_roll(self, roll: Roll) -> None:
        """To the roller's fights; or else to an event, the roll board and the lobby."""
        table, voice = self.table, self._voice
        if seats := table.seats(key(roll.who), running=True) or calling.welcome(roll, voice):
            matcher.assign(roll, seats, voice)
        elif not self._hint_at_npc(roll):
            if voice.live or self._gallery.rules_on:
                self._gallery.hear(roll)
            if table.selected and not self._gallery.rules_on:
                self._catch_up(self._lobby.hear(roll, table.selected))

    def _route_chat(self, chat: Chat) -> None:
        table, seats = self.table, self.table.seats(key(chat.who))
        fighting = any(seat.running for seat in seats)
        self._ear.overhear(chat, seats)
        if not fighting and table.selected and table.selected.READS_CHAT:
            self._catch_up(self._lobby.hear(chat, table.selected))

    def _hint_at_npc(self, roll: Event) -> bool:
        """A host has rolled, and a fight waits for someone whom nobody plays."""
        table = self.table
        for fight in table.open.values():
            for fighter in fight.wait.awaited() if table.is_host(roll, fight) else ():
                if not table.people.is_taken(fighter.character):
                    hint = self._voice.word(fight, "whose_roll", who=roll.who, name=fighter.name)
                    self._voice.reply(fight, roll.line, [hint], paste=False)
                    return True
        return False

    def _catch_up(self, earlier: Sequence[Event]) -> None:
        """Give a fight the events that came before the referee knew whose they were."""
        for event in earlier:
            if self.table.running_seat(event.who):
                self._voice.notices = [notice for notice in self._voice.notices if not isinstance(notice, Prompt)]
                self._route_roll(event) if isinstance(event, Roll) else self._route_chat(cast(Chat, event))

    def _hear(self, chat: Chat) -> None:
        marked, heard = MARK in chat.text, chat.channel not in self._deaf_to
        if marked and self._voice.live:
            self._voice.notices.append(Posted(chat.text))
        if heard and isinstance(chat, Forgery):
            self._voice.find(None, "forged-roll", chat.line, chat.who, self._voice.word(None, "forged", name=chat.who))
        elif heard:
            self._meet(chat, rolled=False)
            commands = [] if marked else self._syntax.commands(chat.text, chat.channel == "emote")
            for command in commands:
                self._obey(chat, command)
            wholly = commands and (chat.text.startswith(self.table.terms.prefix) and chat.text[-1] not in ")]")
            if not (marked or wholly) and self.wants_all_chat and all(command.verb != "sheet" for command in commands):
                self._catch_up(self._ear.link_roller(chat))
                self._route_chat(chat)

    def _obey(self, event: Event, command: Command) -> None:
        voice, verb = self._voice, command.verb
        try:
            if verb in _FOR_ANYONE:
                _FOR_ANYONE[verb](event, command.args, voice)
            elif verb == "board":
                self._gallery.say_how(event, command.args)
            elif verb in self._calls and self._may_call(event) and calling.call(event, command, voice):
                pass
            elif verb in self._fighter_verbs:
                playing.act(event, command, voice)
            elif verb in hosting.VERBS:
                hosting.order(event, command, voice)
            elif verb in ("allow", "deny"):
                hosting.answer(event, command, voice)
            elif verb == "swap" and isinstance(event, Order) and self.table.selected:
                self._catch_up(self._lobby.swap(event, command.args, self.table.selected))
            else:
                self._suggest(event, verb)
        except Refusal as refusal:
            seat = self.table.running_seat(event.who)
            reason = Refusal(f"usage_{verb}") if isinstance(refusal, Misworded) else refusal
            voice.refuse(seat.fight if seat else None, event, reason)

    def _may_call(self, event: Event) -> bool:
        """A quick no for nearly every `!attack`."""
        seat = self.table.seat(key(event.who))
        return not (seat and seat.running and seat.fight.rules.VERBS) or isinstance(event, Order)

    def _suggest(self, event: Event, verb: str) -> None:
        """An unknown word is chat, unless a fighter has only just missed a command."""
        if isinstance(event, Order):
            raise Refusal("no_command", verb=verb[:20])
        if seat := self.table.running_seat(event.who):
            verbs = [*seat.fight.rules.VERBS, *_FOR_ANYONE, *hosting.VERBS, "leave", "allow", "deny"]
            if near := names.nearest(verb, verbs, 0.75):
                raise Refusal(f"usage_{near}")
