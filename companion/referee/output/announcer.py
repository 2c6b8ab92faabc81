"""The announcer turns what has happened into notices. It changes no fight."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from companion.referee.features import RollBoard
from companion.referee.names import key
from companion.referee.output import chat_lines, describing, frames
from companion.referee.output.notices import Found, Notice, Paste, Posted, Prompt, Ruling
from companion.referee.output.untold import OfferedLine, Told, ends_a_round, shown_rulings, shows, untold
from companion.referee.phrases import Text, phrase
from companion.referee.state import roles
from companion.referee.state.fight import Change, Fight
from companion.referee.state.play import Ruled
from companion.referee.state.record import Finding
from companion.referee.state.table import Table
from companion.referee.wording import Words
from parsers.events import Chat, Event

POSTED_AMONG = 30  # A post is compared with the lines of this many of the latest fights.


class Announcer:
    """A fight that is only proposed makes no notice by its moves. `proposed` announces the best one as a whole."""

    def __init__(self, table: Table) -> None:
        self.live = False  # An audit, and a first look at a log's past, have no use for notices.
        self.has_clipboard = True  # With none, no line to paste is worked out.
        self.notices: list[Notice] = []
        self._table = table
        self._told: WeakKeyDictionary[Fight, Told] = WeakKeyDictionary()
        self._to_paste: dict[Fight, None] = {}  # These fights have something new for the clipboard.
        self._offered: dict[str, Fight] = {}  # These have had lines on the clipboard, the latest last.
        self._proposed: tuple[Fight, int] | None = None  # This proposal was announced when it had so many moves.

    def hand_over(self) -> list[Notice]:
        """Returns what has been announced since the last call. However much a fight has done, it has one line."""
        notices, self.notices = [*self.notices, *map(self._paste, self._to_paste)], []
        self._to_paste.clear()
        return notices

    def ruled(self, fight: Fight, change: Change, event: Event) -> None:
        """Announces the rulings that a move has led to."""
        if change.replayed:
            self.corrected(fight, change, event, [])
        if change.replayed or not self.live:
            return
        self._told_of(fight, event).remarks = []
        if fight.situation.confirmed:
            for ruled in change.rulings:
                after = describing.prompt(fight, self._table.game) if ruled is change.rulings[-1] else ""
                self._ruling(fight, event, ruled.outcome.sentences, after, [ruled])
            self._after_ruling(fight, event)

    def corrected(self, fight: Fight, change: Change, event: Event, said: Sequence[Text]) -> None:
        """Announces a correction in one ruling, which holds only what has changed."""
        if not self.live:
            return
        self._told_of(fight, event).note_correction(fight, change, said)
        if fight.situation.confirmed:
            all_but_this = Told(self._moves_before(fight, event))  # The notice is for someone who has missed nothing.
            all_but_this.note_correction(fight, change, said)
            prompt = describing.prompt(fight, self._table.game)
            self._ruling(fight, event, untold(fight, all_but_this), prompt, change.rulings)
            self._after_ruling(fight, event)

    def reply(self, fight: Fight, event: Event, said: Sequence[Text], paste: bool = True) -> None:
        """Tells a fight's players something that is no ruling, and then what the fight waits for."""
        if not self.live:
            return
        if paste:
            is_trusted = not isinstance(event, Chat) or self._is_trusted(event, fight)
            typed = event.text if isinstance(event, Chat) and not is_trusted else ""
            remarks = [describing.without_typed_words(each, typed, fight) if typed else each for each in said]
            self._told_of(fight, event).remarks = remarks or [""]
        if fight.situation.confirmed:
            self.prompt(fight, event, said)
            if paste:
                self._offer(fight)

    def tell(self, event: Event, said: Sequence[Text], words: Words, paste: bool) -> None:
        """Answers someone outside any fight. Only an answer to the owner, or to a host, is theirs to paste."""
        if not self.live:
            return
        sentences, is_owners = words.sentences_of(said), self._is_trusted(event)
        self.notices.append(Prompt(event, " ".join(sentences), for_owner=is_owners))
        if is_owners and paste:
            self.notices.append(Paste("", chat_lines.fit(sentences, self._table.game), last=True))

    def found(self, fight: Fight | None, finding: Finding) -> None:
        if not self.live or (fight and not fight.situation.confirmed):
            return
        seat = None if fight else self._table.running_seat(key(finding.who))
        about = fight or (seat.fight if seat else None)
        for_owner = about is not None and roles.concerns_owner(self._table, about)
        self.notices.append(Found(finding, fight.id if fight else "", for_owner))

    def proposed(self, fight: Fight | None, event: Event) -> None:
        """Announces the best proposal, if it is another or has moved on. The line of the one before is taken back."""
        earlier, moves = self._proposed or (None, 0)
        self._proposed = (fight, len(fight.record.moves)) if fight else None
        if earlier and not (fight and fight.id == earlier.id):
            self.take_back(earlier)
        if fight is None or (fight is earlier and moves == len(fight.record.moves)):
            return
        told, last = self._told_of(fight, event), fight.play.rulings[-1:]
        is_news = any(fight is not earlier or _changed_at(fight, ruled) > moves for ruled in last)
        if is_news and (said := untold(fight, told)):
            self._ruling(fight, event, said, describing.prompt(fight, self._table.game), last)
        self.prompt(fight, event, told.remarks)
        if is_news or told.remarks:
            self._offer(fight)

    def take_back(self, fight: Fight) -> None:
        """Takes a fight's line off the clipboard."""
        self._to_paste.pop(fight, None)
        if self.live:
            self.notices.append(Paste(fight.id, (), is_ruling=True, last=True))

    def accepted(self, proposed: Fight, fight: Fight, event: Event) -> None:
        """Announces what was not yet said of a proposal that has become a fight, or the next part of one."""
        if not self.live:
            return
        earlier, moves = self._proposed or (None, 0)
        if earlier and earlier.id == fight.id:
            self._proposed = None
            self._to_paste.pop(earlier, None)
        told = self._told[fight] = self._told_of(proposed, event)
        known = moves if earlier is proposed else told.moves
        self.notices += [Found(each, fight.id) for each in fight.record.findings if each.serial > told.moves]
        if fresh := [ruled for ruled in fight.play.rulings if _changed_at(fight, ruled) > known]:
            said = fresh[0].outcome.sentences if len(fresh) == 1 else untold(fight, Told(known))
            self._ruling(fight, fresh[-1].move.event, said, describing.prompt(fight, self._table.game), fresh)
            self._after_ruling(fight, event)

    def posted(self, post: Chat) -> None:
        """Notes that the players have been told a line, if it is one that was offered."""
        if not self.live:
            return
        for fight in reversed(self._offered.values()):
            told = self._told_of(fight, post)
            for offer in reversed(told.offers):
                if part := next((part for part in offer.parts if shows(post.text, part)), None):
                    self.notices.append(Posted(part))
                    if part is offer.parts[-1]:
                        told.take(offer, fight)
                        if offer is not told.offers[-1]:
                            self._offer(fight)
                    return
        self.notices.append(Posted(post.text))

    def posted_of_proposal(self, fight: Fight, post: Chat) -> bool:
        """Says whether a post tells one of a proposal's rulings. If so, the players have been told of it."""
        ruled = next(shown_rulings(fight, post.text, self._table.fights.get(fight.id)), None)
        if ruled and self.live:
            told = self._told_of(fight, post)
            told.moves = max(told.moves, ruled.move.serial)
        return ruled is not None

    def _told_of(self, fight: Fight, event: Event) -> Told:
        """The players are taken to know what happened before notices were turned on, but nothing of a proposal."""
        if (told := self._told.get(fight)) is None:
            recorded = self._table.fights.get(fight.id)
            if recorded is fight:
                told = Told(self._moves_before(fight, event))
            else:
                told = Told(len(recorded.record.moves) if recorded else 0)
            self._told[fight] = told
        return told

    def _moves_before(self, fight: Fight, event: Event) -> int:
        return next((move.serial for move in reversed(fight.record.moves) if move.event is not event), 0)

    def _ruling(self, fight: Fight, event: Event, said: Sequence[Text], after: str, rulings: Sequence[Ruled]) -> None:
        sentences = fight.words.sentences_of(said)
        parts = chat_lines.fit(sentences, self._table.game, after)
        damage, verifiable = sum(each.outcome.damage for each in rulings), all(each.verifiable for each in rulings)
        self.notices.append(Ruling(event, fight.id, tuple(sentences), parts, damage, verifiable))

    def _after_ruling(self, fight: Fight, event: Event) -> None:
        self.prompt(fight, event, [])
        latest = fight.play.rulings[-1].outcome if fight.play.rulings else None
        if not (latest and latest.paste == []) or self._told[fight].corrections:
            self._offer(fight)

    def prompt(self, fight: Fight, event: Event, said: Sequence[Text]) -> None:
        if text := " ".join([*fight.words.sentences_of(said), describing.prompt(fight, self._table.game)]).strip():
            self.notices.append(Prompt(event, text, fight.id, roles.concerns_owner(self._table, fight)))

    def _offer(self, fight: Fight) -> None:
        if self.has_clipboard and roles.concerns_owner(self._table, fight):
            if fight.id not in self._offered:
                self._take_back_closings(fight)
            self._to_paste.pop(fight, None)
            self._to_paste[fight] = None

    def _take_back_closings(self, fight: Fight) -> None:
        """Once a fight has begun, word that its players' last one is closed would be taken for word of this one."""
        for earlier in self._offered.values():
            is_theirs = earlier.bout.over and not earlier.people.isdisjoint(fight.people)
            if is_theirs and untold(earlier, self._told[earlier]) == [phrase("ended")]:
                self.take_back(earlier)

    def _paste(self, fight: Fight) -> Paste:
        """Makes a fight's lines for the clipboard. The last of a bracket's match says what is to come."""
        table, told, prompt = self._table, self._told[fight], describing.prompt(fight, self._table.game)
        said = untold(fight, told)
        for bracket in table.between.brackets.values():
            if said and fight.bout.over and fight.id in bracket.fights.values() and roles.is_trusted(table, bracket):
                said.append(describing.to_come(bracket))
        to_say, shown, onlookers = [*said, *told.remarks], told.frames, set[str]()
        if table.game.frames and (to_say or told.corrections) and not isinstance(fight.bout, RollBoard):
            is_summary = ends_a_round(fight, told)
            if is_summary or (fight.id in table.called_fights and not any(shown)):
                onlookers = table.people.group() - fight.people - {fight.arrangement.host} - told.onlookers
            to_say, shown = frames.completed(fight, to_say, shown, is_summary, has_new_readers=bool(onlookers))
        sentences = fight.words.sentences_of(to_say)
        if told.remarks or (told.corrections and not sentences):  # The prompt is then what matters, and must fit.
            sentences, prompt = [*sentences, prompt] if prompt else sentences, ""
        parts = chat_lines.fit(sentences, table.game, prompt) if sentences else ()
        is_left_out = parts and prompt not in parts[-1] and parts == chat_lines.fit(sentences, table.game)
        if is_left_out:  # A crowd's names did not fit.
            parts = chat_lines.fit(sentences, table.game, describing.prompt_for_all(fight, table.game))
        told.offers.append(OfferedLine(parts, len(fight.record.moves), told.remarks, shown, onlookers))
        self._offered.pop(fight.id, None)
        self._offered[fight.id] = fight
        if len(self._offered) > POSTED_AMONG:
            del self._offered[next(iter(self._offered))]
        return Paste(fight.id, parts, is_ruling=bool(said), last=fight.bout.over)

    def _is_trusted(self, event: Event, fight: Fight | None = None) -> bool:
        table = self._table
        return table.owner is None or table.is_owner(key(event.who)) or roles.is_appointed(table, event, fight)


def _changed_at(fight: Fight, ruled: Ruled) -> int:
    """Returns the serial of the move that made a ruling what it now is."""
    return fight.situation.ruled_again.get(ruled.move.serial, ruled.move.serial)
