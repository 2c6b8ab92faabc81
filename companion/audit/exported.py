"""This fits a host's export to a log. The export is not trusted: where the two disagree, the log's roll counts."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec.structs import replace

from companion.audit import words
from companion.audit.compare.align import align, numbers, same_roller, shared_seeds
from companion.audit.compare.witnesses import Witness
from companion.audit.rebinding import RecordDifference, not_in_log, rebind
from companion.engine.known_lines import SAME_MOMENT
from companion.referee.moves import ConsoleEvent, Rolled
from companion.referee.names import key
from companion.referee.state import record as moves
from companion.referee.state.brackets import MOST_ENTRANTS
from companion.referee.state.record import Finding, Record
from companion.store.exports import Export
from companion.store.journal import events_of
from parsers.events import Chat, Event, Roll
from parsers.parser import UNNAMED_OWNER

# Each of these moves leaves a finding when a host makes it, so an export that has none for it has been edited.
_BY_HAND = Rolled | moves.FiguresSet | moves.HpChanged | moves.StatusChanged | moves.Corrected | moves.Undone


def chat_in(export: Export) -> set[str]:
    return {event.text for record in export.fights for event in events_of(record) if isinstance(event, Chat)}


class FittedExport:
    def __init__(self, export: Export, logs: Sequence[Witness]) -> None:
        """The logs are one person's, in order. Fights that are in none of them are left out."""
        self.export = msgspec.json.decode(msgspec.json.encode(export), type=Export)  # Other logs need it unchanged.
        self.differences: dict[str, list[RecordDifference]] = {}  # The key is a fight's id.
        self.lacking: set[str] = set()  # These are the fingerprints of the export's lines that the logs lack.
        self.owner = ""  # This is whom the export has for the "You" of the logs.
        self._order = {str(log.path): place for place, log in enumerate(logs)}
        self._rolls = [roll for log in logs for roll in log.rolls]
        self._seen: dict[str, Event] = {}  # This gives the log's line for each of the export's fingerprints.
        self._match_rolls()
        self._taken = {id(event) for event in self._seen.values()}
        self._chat: dict[str, list[Chat]] = {}
        for chat in (chat for log in logs for chat in log.sought_chat):
            self._chat.setdefault(chat.text, []).append(chat)
        fitted = [record for record in self.export.fights if self._fit(record)]
        self.left_out = len(self.export.fights) - len(fitted)
        self.export.fights = fitted
        self.export.brackets = [each for each in self.export.brackets if 2 <= len(each.names) <= MOST_ENTRANTS]

    def _place(self, event: Event) -> tuple[int, int]:
        return self._order[event.file], event.line

    def _match_rolls(self) -> None:
        """A roll is known by its time if the clocks agree, and otherwise by the rolls around it."""
        events = (event for record in self.export.fights for event in events_of(record) if isinstance(event, Roll))
        theirs = sorted({roll.fingerprint: roll for roll in events}.values(), key=lambda roll: (roll.at, roll.line))
        people = {key(roll.who) for roll in theirs} | {key(UNNAMED_OWNER)}
        ours = [roll for roll in self._rolls if key(roll.who) in people]
        by_fingerprint = {roll.fingerprint: roll for roll in ours}
        pairs = [(roll, by_fingerprint[roll.fingerprint]) for roll in theirs if roll.fingerprint in by_fingerprint]
        if ours and len(pairs) < len(theirs):
            pairs += [(theirs[i], ours[j]) for i, j in align(theirs, ours, shared_seeds(theirs, ours))]
            pairs += _at_the_same_time([roll for roll in theirs if roll.fingerprint not in by_fingerprint], ours)
        taken: set[int] = set()
        for exported, roll in pairs:
            if exported.fingerprint not in self._seen and id(roll) not in taken:
                self._seen[exported.fingerprint] = roll
                taken.add(id(roll))
                if roll.who == UNNAMED_OWNER != exported.who:
                    self.owner = exported.who

    def _match_chat(self, events: list[Event]) -> None:
        """Chat is known by its text, and by the rolls that it lies between."""
        known = [self._seen.get(event.fingerprint) for event in events]
        for place, chat in enumerate(events):
            if not isinstance(chat, Chat) or chat.fingerprint in self._seen:
                continue
            lines = [line for line in self._chat.get(chat.text, ()) if id(line) not in self._taken]
            before, after = next(filter(None, reversed(known[:place])), None), next(filter(None, known[place:]), None)
            between = [
                line
                for line in lines
                if key(line.who) in (key(chat.who), key(UNNAMED_OWNER))
                and not (before and self._place(line) < self._place(before))
                and not (after and self._place(line) > self._place(after))
            ]
            nearest = between[:1] if before else between[-1:] if after else []
            for line in [line for line in lines if line.fingerprint == chat.fingerprint][:1] or nearest:
                known[place] = self._seen[chat.fingerprint] = line
                self._taken.add(id(line))

    def _fit(self, record: Record) -> bool:
        """Gives a record this log's lines, and says whether the log has any of them."""
        events = events_of(record)
        self._match_chat(events)
        lines = sorted((self._seen[e.fingerprint] for e in events if e.fingerprint in self._seen), key=self._place)
        if not lines:
            return False
        self.lacking |= {e.fingerprint for e in events if isinstance(e, Roll | Chat)}.difference(self._seen)
        self.differences[record.id] = [*self._check_rolls(record, lines[0]), *self._omitted(record, lines)]
        _own_up(record)
        rebind(record, record.findings, self._seen)
        for move in record.moves:
            if isinstance(move, Rolled) and move.stands_for in self._seen:
                move.stands_for = self._seen[move.stands_for].fingerprint
        for event in (*events_of(record), *(finding.event for finding in record.findings)):
            if line := self._seen.get(event.fingerprint):
                event.fingerprint = line.fingerprint
                if isinstance(event, Roll | Chat) and line.who != UNNAMED_OWNER:
                    event.who, event.realm = line.who, line.realm
        return True

    def _check_rolls(self, record: Record, latest: Event) -> Iterator[RecordDifference]:
        """Puts the log's numbers into a record, and gives each roll that had others or that the log lacks."""
        for move in record.moves:
            exported, line = move.event, self._seen.get(move.event.fingerprint)
            latest = line or latest
            if not isinstance(exported, Roll):
                continue
            if not isinstance(line, Roll):
                exported.file, exported.line, exported.quote = latest.file, latest.line, "(not in this log)"
                yield not_in_log(exported, latest, "export")
                continue
            claimed = exported
            if isinstance(move, Rolled) and not _is_as_rolled(move, line):
                claimed = replace(exported, total=move.total, dice=move.faces)
                move.natural, move.faces, move.modifiers = line.total, line.dice, ()
            if claimed is not exported or numbers(exported) != numbers(line) or not same_roller(exported, line):
                text = f"The export has {words.roll(claimed)}, where the log has {words.roll(line)}. The log's counts."
                yield RecordDifference(line, claimed.total, text)
            move.event = replace(line, who=exported.who, fingerprint=exported.fingerprint)

    def _omitted(self, record: Record, lines: list[Event]) -> Iterator[RecordDifference]:
        """Gives the rolls that a fight's players made in the middle of it, and that no fight of the export has."""
        if not (record.situation.confirmed and record.terms.setup.entrants):
            return
        first, last = (bisect_left(self._rolls, self._place(lines[end]), key=self._place) for end in (0, -1))
        rolled = {(key(e.who), e.high) for e in events_of(record) if isinstance(e, Roll)}
        if not any(isinstance(move, moves.Unpaused | moves.Left | moves.Joined) for move in record.moves):
            for roll in self._rolls[first:last]:
                if (key(roll.who), roll.high) in rolled and id(roll) not in self._taken:
                    yield RecordDifference(roll, None, f"The log has {words.roll(roll)}, which the export lacks.")


def _is_as_rolled(move: Rolled, line: Roll) -> bool:
    """One line can hold the dice of several moves."""
    is_whole = move.natural == line.total and (not line.dice or move.faces in (line.dice, ()))
    return not move.modifiers and (is_whole or (move.natural in line.dice and move.faces == (move.natural,)))


def _at_the_same_time(theirs: Iterable[Roll], ours: Iterable[Roll]) -> Iterator[tuple[Roll, Roll]]:
    alike: dict[tuple[int, ...], list[Roll]] = {}
    for roll in ours:
        alike.setdefault(numbers(roll), []).append(roll)
    for exported in theirs:
        for roll in alike.get(numbers(exported), ()):
            if roll.time and abs(roll.at - exported.at) <= SAME_MOMENT and same_roller(roll, exported):
                yield exported, roll


def _own_up(record: Record) -> None:
    """Adds a finding for each change by hand that has none."""
    found = {finding.event.fingerprint for finding in record.findings if not finding.routine}
    routine = {finding.event.fingerprint for finding in record.findings if finding.routine}
    for move in record.moves:
        event = move.event
        is_by_hand = isinstance(move, _BY_HAND) and not isinstance(event, Roll)
        is_routine = event.fingerprint in routine
        if is_by_hand and event.fingerprint not in found and not (is_routine and isinstance(event, ConsoleEvent)):
            found.add(event.fingerprint)
            text = f"{event.who} changed the fight by hand, and the export does not say how."
            record.findings.append(Finding("override", event, event.who, text, serial=move.serial))
