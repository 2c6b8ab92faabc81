"""Plain chat, for rulesets whose players state their figures as they go."""

from collections import deque

from companion.referee import matcher
from companion.referee.commands import LONGEST
from companion.referee.lobby import PAIR_WITHIN
from companion.referee.moves import Move
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.table import Seat
from companion.referee.voice import Voice
from parsers.events import Chat, Roll


class Ear:
    def __init__(self, voice: Voice) -> None:
        self.rolls: deque[Roll] = deque(maxlen=20)  # the latest
        self._voice = voice
        self._table = voice.table

    def overhear(self, chat: Chat, seats: list[Seat]) -> None:
        if len(chat.text) > LONGEST:
            return
        listening = self._table.listening
        seats = [seat for seat in seats if seat.fight in listening and not (seat.fight.sealed or seat.fighter.left)]
        if len(seats) > 1:
            seats.sort(key=lambda seat: seat.fight.bout.nearness(seat.fighter, chat.text), reverse=True)
        for seat in seats:
            if seat.fight.bout.heeds(seat.fighter, chat.text):
                try:
                    self._voice.play(seat.fight, Move(chat.line, chat.at, chat.who, "say", seat.number, chat.text))
                except Refusal as refusal:
                    self._voice.refuse(seat.fight, chat, refusal, seat.fighter.name)
                return

    def link_roller(self, chat: Chat) -> list[Roll]:
        """A roller who never speaks is the character who owns up to the roll. Returns rolls that now count."""
        table, people, speaker = self._table, self._table.people, key(chat.who)
        if speaker in people.rollers or len(people.players(speaker)) > 1 or len(people.characters(speaker)) > 1:
            return []
        seat = table.running_seat(chat.who)
        rules = seat.fight.rules if seat else table.selected
        if not (rules and rules.owns_a_roll(chat.text)):
            return []
        opening = rules.opening(table.sheet(speaker, rules))
        for roll in reversed(self.rolls):
            roller, theirs = key(roll.who), table.running_seat(roll.who)
            if abs(chat.at - roll.at) > PAIR_WITHIN or (seat and roll.line < seat.fight.line):
                break
            unknown = len(people.characters(roller)) == 1 and not people.has_spoken(roller)
            misnamed = theirs and not seat and theirs.fight.guessed and not theirs.fight.rulings
            if unknown and (misnamed or not theirs) and matcher.dice_of(roll, table.game) == opening:
                people.bind(roller, chat.who, "agreed")
                if theirs:
                    table.reseat(theirs, chat.who)
                return [r for r in self.rolls if seat and r.line >= roll.line and key(r.who) == roller]
        return []
