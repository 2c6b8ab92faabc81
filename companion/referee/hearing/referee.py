"""The referee takes each event of a log, and each action from the console, and hands it to whatever it concerns."""

from collections.abc import Iterable, Sequence
from math import inf

from msgspec.structs import replace

from companion.referee import messages
from companion.referee.commands import forms, proposed, registry
from companion.referee.features import ReadsChat
from companion.referee.hearing import called_emotes, identities, outsiders
from companion.referee.language.mentions import commands_meant
from companion.referee.messages import Message
from companion.referee.moves import ConsoleEvent
from companion.referee.names import key
from companion.referee.output.announcer import Announcer
from companion.referee.output.notices import Notice
from companion.referee.output.summary import findings_of
from companion.referee.output.views import TableView, Views
from companion.referee.phrases import phrase
from companion.referee.proposals import accepting, groups, leading_up
from companion.referee.proposals.proposing import Proposals
from companion.referee.refusal import Refusal
from companion.referee.routing import declaring, fighters_chat, hints, hosts_words, welcoming
from companion.referee.routing.context import Context
from companion.referee.routing.translating import command_in_english, labels_in_english
from companion.referee.state import clock
from companion.referee.state.actions import Action, MakeCall
from companion.referee.state.fight import Fight
from companion.referee.state.record import TimeUp
from companion.referee.state.seating import Seat
from companion.referee.state.seen_rolls import SeenRoll
from companion.referee.state.table import LAST_WORDS, WITNESSED_WITHIN, Table
from companion.referee.syntax import LONGEST, Command, commands_in
from parsers.events import MARK, PRIVATE, Chat, Event, Forgery, Renamed, Roll

_FROM_AFAR = ("whisper", "public")  # Commands count in these channels only if a setting lets them in.
DECLARED_AHEAD = 5 * clock.MINUTE  # What a newcomer to an event said this long before their roll counts for it.


class Referee:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.announcer = Announcer(table)
        self._views = Views(table)

    def note_speakers(self, speakers: Iterable[tuple[str, str]], now: Event) -> None:
        """Takes the names and realms of those who spoke in chat that was passed over."""
        people = self.table.people
        for name, realm in speakers:
            who = people.name_of(Event(0, None, now.at, name, realm=realm), self.table.is_fighting(key(name)))
            people.meet(who, now.at, realm)

    def take(self, event: Roll | Chat | Renamed) -> None:
        """Referees one line of the log."""
        table = self.table
        is_fighting = table.is_fighting(key(event.who.removesuffix(f"-{event.realm}"))) if event.realm else False
        event.who = table.people.name_of(event, is_fighting)
        self.let_time_pass(event)
        context = Context(table, self.announcer, event)
        if isinstance(event, Roll):
            identities.meet(context)
            self._take_roll(context, event)
        elif isinstance(event, Chat):
            self._take_chat(context, event)
        else:
            identities.rename(table, event)
        if table.unobeyed:
            self._obey_what_waited(context)

    def pass_over(self, event: Roll | Chat) -> None:
        """Takes a line that has been ruled on before. It shows only who is about."""
        who = self.table.people.name_of(event, is_fighting=False)
        self.table.people.meet(who, event.at, event.realm, rolled=isinstance(event, Roll))

    def let_time_pass(self, now: Event) -> None:
        """Takes the time of a line. Whatever is due then happens at a bare moment, since the line is no part of it."""
        table = self.table
        if table.loose.next_look is not None and now.at > table.loose.next_look:
            accepting.accept_what_goes_on(self._at_moment(table.now), now.at)
        for fight in table.pass_time(now):
            context = self._at_moment(now)
            context.play(fight, TimeUp(event=context.event))
        for fight in list(table.unwitnessed.values()) if table.unwitnessed else ():
            if not fight.running and clock.between(fight.last_event, now) > WITNESSED_WITHIN:
                del table.unwitnessed[fight.id]
                for finding in findings_of(fight)[-1:]:
                    self.announcer.found(fight, finding)

    def finish(self) -> None:
        """Says that no more lines will come, so every proposal lapses."""
        accepting.accept_what_goes_on(self._at_moment(self.table.now), inf)
        accepting.tidy(self._at_moment(self.table.now), everything=True)

    def act(self, action: Action, event: ConsoleEvent) -> str:
        """Carries out an action from the console. It returns the reason if the action is refused, and otherwise ""."""
        context = Context(self.table, self.announcer, event)
        try:
            registry.carry_out(context, action)
        except Refusal as refusal:
            return context.words.text(refusal.reason)
        finally:
            self._obey_what_waited(context)
        return ""

    def _obey_what_waited(self, context: Context) -> None:
        """A command such as `!undo` needs a fight. One that came after a proposal's last roll counts once it is one."""
        waiting, self.table.unobeyed = self.table.unobeyed, []
        for line in waiting:
            earlier = context.at(line.event)
            for command in self._commands(earlier, line.event, line.text):
                if command.verb in registry.VERBS:
                    registry.obey(earlier, command)

    def notices(self) -> list[Notice]:
        if event := self.table.unshown:
            accepting.show_what_was_put_off(Context(self.table, self.announcer, event))
        return self.announcer.hand_over()

    def proposed(self) -> list[Fight]:
        """Lists the fights that the loose lines would be, the latest first."""
        return [proposal.fight for proposal in Proposals(self._at_moment(self.table.now)).current()]

    def accept(self, proposed: Fight) -> None:
        """Accepts a proposal that is known to have been a fight."""
        context = self._at_moment(self.table.now)
        accepting.accept(context, accepting.shown_as(context, proposed.id))

    def view(self) -> TableView:
        context = self._at_moment(self.table.now)
        proposals, spelling = Proposals(context), self.table.people.spelling
        best, fewest = proposals.best(), 1 if proposals.are_boards_selected else 2
        boards = [board for board in proposals.boards if len(board.people) >= fewest][-groups.BOARDS_SHOWN :]
        return self._views.of_table(
            proposal=best.fight if best and not proposals.are_boards_selected else None,
            boards=[proposals.played(board).fight for board in boards],
            rivals=[spelling(character) for character in proposed.next_opponents(context, proposals)],
        )

    def _at_moment(self, now: Event) -> Context:
        return Context(self.table, self.announcer, Event(now.line, now.time, now.at, "", file=now.file))

    def _take_roll(self, context: Context, roll: Roll) -> None:
        table = self.table
        message = table.messages.pop(context.person, None)
        if rest := message and messages.after_a_roll(message):
            table.messages[context.person] = rest
        table.seen_rolls.append(seen := SeenRoll(roll, message.whole if message else ""))
        seats = table.seats(context.person, running=True)
        if not seats and table.setting_up in ("", context.person):
            table.set_up_roll, table.setting_up = roll, "" if table.setting_up == "" else None
            table.set_aside.append(roll)
            return
        may_join = len(table.called_fights) > (1 if seats else 0)  # A real host's event can outrank another.
        if may_join and (joined := welcoming.welcome(context, roll)):
            seats = joined
            self._hear_newcomer(context, seats, message)
        if not seats or leading_up.may_be_for_something_else(table, seats[0], roll, message):
            seen.fight = self._take_loose_roll(context, roll, message, is_seated=bool(seats))
            return
        if seats[0].fight.id in table.loose.offered:
            accepting.add_to_offer(context, seats[0].fight, roll)
        if message and message.unclosed:
            fighters_chat.hear_half_a_bracket(context.at(message.last), seats, message)
        elif message and not message.is_acted_on and self.announcer.live and len(seats) == 1:
            seen.hint = hints.reading_of(table, seats[0].fight, seats[0].fighter, message.whole)
        given = declaring.give_roll(context, roll, seats)
        seen.fight = given.fight
        if given.fight.id in table.loose.offered:
            accepting.show(context)
        if not table.is_audit and (seat := called_emotes.called_seat([given])):
            called_emotes.give(table, seat, seen, message)

    def _hear_newcomer(self, context: Context, seats: list[Seat], message: Message | None) -> None:
        """What someone declared just before they answered a call counts, though they were not yet in the event."""
        calls = [fight.record.opening for fight in self.table.called_fights.values()]
        if message and message.last not in calls and clock.between(message.last, context.event) <= DECLARED_AHEAD:
            earlier = context.at(message.last)
            for command in self._commands(earlier, message.last, message.whole):
                if command.verb not in registry.VERBS:
                    registry.obey(earlier, command)
            message.is_acted_on = fighters_chat.hear(earlier, seats, message.whole)

    def _take_loose_roll(self, context: Context, roll: Roll, message: Message | None, is_seated: bool) -> Fight | None:
        """Returns the fight that has the roll, if it turns out to be for one."""
        if not is_seated:
            if fight := (
                identities.ask_whose_roll(context, roll)
                or welcoming.take_late_answer(context, roll)
                or proposed.add_to_accepted_board(context, roll)
            ):
                return fight
            if outsiders.hint_at_npc(context):
                return None
        accepting.take_roll(context, roll)
        seen = self.table.seen_rolls[-1]
        if self.table.running and not (is_seated or seen.fight or leading_up.is_among_loot_rolls(self.table, roll)):
            outsiders.hint_at_joining(context, roll, message.whole if message else "")
        return seen.fight

    def _take_chat(self, context: Context, chat: Chat) -> None:
        table, is_post = self.table, MARK in chat.text
        if is_post:
            self.announcer.posted(chat)
        if chat.channel in _FROM_AFAR:
            seat = table.running_seat(context.person)
            if chat.channel not in (seat.fight.record.terms if seat else table.terms).also_heard:
                return
        identities.meet(context)
        if isinstance(chat, Forgery):
            seat = table.running_seat(context.person) or table.running_seat(key(chat.in_name_of))
            context.find(seat.fight if seat else None, "forged-roll", chat.who, phrase("forged", name=chat.who))
        elif is_post:
            accepting.take_post(context, chat)
        elif table.game.hands_out(chat):
            accepting.take_loot(context, chat)
        elif len(chat.text) <= LONGEST:
            message = messages.joined(earlier := table.messages.pop(context.person, None), chat)
            if chat.channel not in PRIVATE:  # The console shows a roll's emote, and the journal keeps it.
                table.messages[context.person] = message
            message.is_acted_on = self._act_on_chat(context, message, earlier)
            if table.running and "[" in chat.text and not message.is_acted_on:
                leading_up.note_item_call(table, chat)
            seat = None if table.is_audit else called_emotes.called_seat(table.seats(context.person))
            if seat and chat.channel not in PRIVATE and _is_listening(context, seat):
                called_emotes.hear(table, seat, message, earlier)

    def _commands(self, context: Context, chat: Chat, text: str) -> Sequence[Command]:
        """A fight keeps the prefix that it began with. The game's own command for a roll is none of ours."""
        table, is_emote, language = self.table, chat.channel == "emote", self.table.terms.language
        latest = next(table.fights_of(context.person), None)
        held = latest.record.terms.prefix if latest and not latest.bout.over else table.terms.prefix
        typed = (commands_meant(text, each, is_emote, language) for each in (held, table.terms.prefix) if each in text)
        commands = next(filter(None, typed), ())
        ours = (command for command in commands if not table.game.roll.startswith(f"{held}{command.verb} "))
        return [command_in_english(context, command) for command in ours]

    def _act_on_chat(self, context: Context, message: Message, earlier: Message | None) -> bool:
        """Says whether the message has been acted on, as far as it is about the speaker's next roll."""
        table, chat, text = self.table, message.last, message.new
        commands = self._commands(context, chat, text)
        if not commands and self.announcer.live:
            _point_out_mention(context, text)
        if table.called_fights and not table.running_seat(context.person):
            welcoming.welcome_declaration(context, text, commands)
        identities.link_roller(context, chat)
        is_command = any(registry.is_about_a_fight(context, command) for command in commands)
        may_be_a_move = is_command or (not commands and ("(" in text or _is_for_a_paused_fight(context, text)))
        if may_be_a_move and accepting.take_chat(context, chat, text, is_command):
            return True
        self._obey_what_waited(context)
        for command in commands:
            registry.obey(context, command)
        is_obeyed = bool(commands) and bool(table.running_seat(context.person) or not table.called_fights)
        if commands and (commands[0].is_whole_message or any(command.verb == "sheet" for command in commands)):
            return is_obeyed
        if not commands and (action := _call_in(context, message, earlier) or forms.from_plain_chat(context, text)):
            registry.obey_action(context, action)
            return False
        seats = [seat for seat in table.seats(context.person) if _is_listening(context, seat)]
        if not seats:
            return is_obeyed
        outsiders.note_answer_to_outsider(context, chat, seats[0])
        is_heard = fighters_chat.hear(context, seats, text)
        if not (is_heard or commands) and self.announcer.live and len(seats) == 1:
            fighters_chat.offer_reading(context, seats[0], text)
        return is_heard or is_obeyed


def _point_out_mention(context: Context, text: str) -> None:
    """Tells the owner that a fighter's command was taken for talk, in case it was meant."""
    prefix = context.table.terms.prefix
    mentioned = (command_in_english(context, each) for each in commands_in(text, prefix, is_emote=False))
    verb = next((each.verb for each in mentioned if each.verb in registry.VERBS), None)
    if verb and (seat := context.table.running_seat(context.person)):
        said = phrase("only_spoke_of", who=context.event.who, command=prefix + seat.fight.language.word_for(verb))
        context.reply(seat.fight, said, paste=False)


def _call_in(context: Context, message: Message, earlier: Message | None) -> Action | None:
    """A call that comes in pieces is read when it is whole. The rolls that have been made meanwhile answer it."""
    if message.is_unfinished:
        context.table.writer = context.person
        return None
    if not (earlier and earlier.is_unfinished and message.whole != message.new):
        return hosts_words.from_words(context, message.new)
    call = hosts_words.from_words(context, message.whole)
    return replace(call, since=(earlier.last.at, earlier.last.line)) if isinstance(call, MakeCall) else call


def _is_for_a_paused_fight(context: Context, text: str) -> bool:
    """Under some rules, a fighter acts by plain words or by a form."""
    fight = context.table.paused_fight(context.person)
    if fight is None or not isinstance(bout := fight.bout, ReadsChat):
        return False
    text = labels_in_english(text, fight.language)
    return any(bout.heeds(fighter, text) for fighter in fight.fighters_of(context.person))


def _is_listening(context: Context, seat: Seat) -> bool:
    """A finished fight hears a fighter for a short while, and only until they roll for something else."""
    fight = seat.fight
    if fight.situation.sealed or fight.situation.paused or seat.fighter.left:
        return False
    if not fight.bout.over:
        return True
    if clock.between(fight.last_event, context.event) > LAST_WORDS:
        return False
    later = (roll.event for roll in context.table.loose.rolls if clock.is_later(roll.event, fight.last_event))
    return not any(key(roll.who) == context.person for roll in later)
