"""Plain chat: the figures that players state as they go, and the claims that they make."""

import re
from collections import deque

from companion.referee import claims, matcher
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
        listening, text = self._table.listening, chat.text
        seats = [seat for seat in seats if seat.fight in listening and not (seat.fight.sealed or seat.fighter.left)]
        if not seats or len(text) > LONGEST:
            return
        for seat in seats if "(" in text or "[" in text else ():
            naming = rf"(?i)(?<=[(\[]){re.escape(seat.fighter.name)}(?:'s)?:?\s"
            if re.search(naming, text):
                seats, text = [seat], re.sub(naming, "", text)
                break
        if len(seats) == 1 and seats[0].fight.rules.CHECKS_CLAIMS:
            self._check(chat, text, seats[0])
        near = [(s.fight.bout.nearness(s.fighter, text), s) for s in seats if s.fight.bout.heeds(s.fighter, text)]
        nearest = [seat for nearness, seat in near if nearness == max(other for other, _ in near)]
        if not nearest:
            return
        seat = nearest[0]
        try:
            if len(nearest) > 1:
                raise Refusal("whose_figure", name=seat.fighter.name)
            self._voice.play(seat.fight, Move(chat.line, chat.at, chat.who, "say", seat.number, text))
        except Refusal as refusal:
            self._voice.refuse(seat.fight, chat, refusal, seat.fighter.name if len(nearest) == 1 else "")

    def _check(self, chat: Chat, text: str, seat: Seat) -> None:
        fight, name = seat.fight, seat.fighter.name
        for figure, claimed in claims.read(text):
            due = fight.bout.counts(seat.fighter).get(figure)
            # While they owe a roll, they may be speaking of what it will do.
            if (
                due
                and claimed not in due
                and not any(o.fighter is seat.fighter for o in fight.wait.rolls if fight.wait.rolled)
            ):
                said = self._voice.word(
                    fight, "wrong_claim", name=name, figure=figure.replace("hp", "HP"), claimed=claimed, due=due[0]
                )
                self._voice.find(fight, "wrong-claim", chat.line, name, said)
                self._voice.reply(fight, chat.line, [said])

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
