"""Version 1 of the journal and of an export tied console actions to the lines of a log. This referees such a log."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec.structs import replace

from companion.engine.engine import Engine
from companion.referee.moves import ConsoleEvent
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.referee.state import actions
from companion.referee.state.fight import Fight
from companion.referee.state.record import Record
from companion.referee.state.table import Table
from companion.referee.state.terms import Character, Terms
from companion.store.journal import Journal, events_of
from companion.store.version_1 import Filed, OldEntry
from parsers.events import Chat, Event, Roll

_TOP = re.compile(r"top (\d{1,4}) ")


class OldJournal:
    def __init__(self, orders: Iterable[Filed], entries: Iterable[OldEntry], prefix: str) -> None:
        self._command = re.compile(rf"{re.escape(prefix)}[A-Za-z]")
        self._waiting: dict[str, list[Filed]] = {}
        for order in orders:
            self._waiting.setdefault(order.cue, []).append(order)
        self._entries: dict[str, list[OldEntry]] = {}
        for entry in entries:
            for cue in entry.cues:
                self._entries.setdefault(cue, []).append(entry)
        self._due: deque[tuple[Filed, ConsoleEvent]] = deque()
        self._in_hand: list[OldEntry] = []  # These are about the fight that the line in hand begins or belongs to.
        self._entries_at: dict[str, list[OldEntry]] = {}  # The key is the fingerprint of a line.
        self._file, self._time = "", ""
        self._lead_up: deque[str] = deque(maxlen=4)
        self._same_time = Counter[str]()

    @classmethod
    def within(cls, journal: Journal, prefix: str) -> "OldJournal | None":
        orders, entries = journal.documents("Filed", Filed), journal.documents("Entry", OldEntry)
        return cls(orders.values(), entries.values(), prefix) if orders or entries else None

    @property
    def unplaced(self) -> int:
        """Counts the console's commands whose lines have not come."""
        return sum(map(len, self._waiting.values()))

    def due(self, before: Event | None = None) -> Iterator[tuple[Filed, ConsoleEvent]]:
        """Gives the console's commands that came before this event or, with none, all that are left."""
        if before and before.file != self._file:
            self._begin_file(before)
        while self._due and (before is None or before.line > self._due[0][1].line or self._content(before)):
            order, event = self._due.popleft()
            self._take_up(order.key, event)
            yield order, event

    def meet(self, event: Event) -> None:
        """Takes in the line that is about to be refereed."""
        self._in_hand = []
        if not (content := self._content(event)):
            return
        if event.time is None:
            cue = f"line {event.line} {content} {crc32(' '.join(self._lead_up).encode())}"
            self._lead_up.append(content)
        else:
            if event.time != self._time:
                self._time = event.time
                self._same_time.clear()
            self._same_time[content] += 1
            cue = f"{event.time[5:] if 'T' in event.time else event.time} {content} {self._same_time[content]}"
        self._take_up(cue, event)
        self._call(cue, event)

    def terms_in_hand(self, terms: Terms, order: Filed | None = None) -> Terms:
        """Returns the terms with the rules and the sheets that held at the line in hand."""
        if order and order.rules in terms.rulesets and order.rules != terms.rules:
            terms = replace(terms, rules=order.rules)
        for entry in self._in_hand:
            with suppress(KeyError, msgspec.ValidationError, Refusal):
                sheet = msgspec.convert(entry.sheet, terms.rulesets[entry.rules].rules.SHEET)
                terms = _with_sheet(terms, entry.character, entry.rules, sheet)
        return terms

    def earned_before(self, character: str, rules: Rules) -> Mapping[str, Any] | None:
        entries = (entry for entry in self._in_hand if (entry.character, entry.rules) == (character, rules.NAME))
        return next((entry.before for entry in entries), None)

    def entries_of(self, record: Record) -> list[OldEntry]:
        entries = (entry for event in events_of(record) for entry in self._entries_at.get(event.fingerprint, ()))
        return list({entry.character: entry for entry in entries if entry.rules == record.terms.rules}.values())

    def _take_up(self, cue: str, event: Event) -> None:
        self._in_hand = self._entries.get(cue, [])
        if self._in_hand:
            self._entries_at[event.fingerprint] = self._in_hand

    def _begin_file(self, first: Event) -> None:
        """A command that came before a file's first cue is tied to the top of that file."""
        self._file, log = first.file, Path(first.file)
        self._lead_up.clear()
        for size in sorted({int(found[1]) for cue in self._waiting if (found := _TOP.match(cue))}):
            with suppress(OSError), log.open("rb") as file:
                top = file.read(size)
                known_by = top if re.search(rb"\d:\d\d", top) else top + log.name.encode(errors="replace")
                self._call(f"top {len(top)} {crc32(known_by)}", Event(0, first.time, 0.0, "", file=first.file))

    def _content(self, event: Event) -> str:
        if isinstance(event, Roll):
            return f"{event.total}/{event.high}"
        return str(crc32(event.text.encode())) if isinstance(event, Chat) and self._command.search(event.text) else ""

    def _call(self, cue: str, after: Event) -> None:
        for order in self._waiting.pop(cue, ()):
            line, at = after.line + order.lines, after.at + order.seconds
            event = ConsoleEvent(line, after.time, at, order.who, file=after.file, fingerprint=f"console {order.key}")
            self._due.append((order, event))


class OldEngine(Engine):
    """This engine also takes version 1's console actions, each after its line."""

    def __init__(self, terms: Terms, old: OldJournal, journal: Journal | None = None, log: str | None = None) -> None:
        self.old, self.refused = old, 0
        super().__init__(terms, journal, log)

    def reach_the_end(self) -> None:
        self._take_actions(before=None)
        super().reach_the_end()

    def _take(self, event: Roll | Chat, is_known: bool) -> None:
        self._take_actions(before=event)
        self.old.meet(event)
        self._use(self.old.terms_in_hand(self.terms))
        super()._take(event, is_known)
        for fight in self.referee.proposed() if self.table.loose.lines else ():
            if self.old.entries_of(fight.record):  # That release awarded EXP for it, so it is no guess.
                self.referee.accept(fight)

    def _take_actions(self, before: Event | None) -> None:
        for order, event in self.old.due(before):
            self._use(self.old.terms_in_hand(self.terms, order))
            for fight in self.referee.proposed():
                if _is_about(order, fight) and order.verb not in ("swap", "disregard"):
                    self.referee.accept(fight)
            self.refused += bool(self.act(_action_of(order, self.table), event))
            self._use(self.terms)

    def _use(self, terms: Terms) -> None:
        if terms is not self.table.terms:
            self.table.agree(terms)


def _action_of(order: Filed, table: Table) -> actions.Action:
    if order.verb == "swap":
        return actions.DuelWith(name=order.args)
    if order.verb == "agree":
        rules, _, name = order.args.partition(" ")
        return actions.ForgetStatedSheet(name=name, rules=rules)
    if order.verb == "disregard":
        return actions.ForgetLooseLines()
    fight_id = next((fight.id for fight in reversed(table.fights.values()) if _is_about(order, fight)), "")
    return actions.Typed(text=f"{order.verb} {order.args}", fight=fight_id)


def _is_about(order: Filed, fight: Fight) -> bool:
    return any(order.scope.endswith(f" {fight.rules.NAME} {each.character}") for each in fight.bout.fighters)


def _with_sheet(terms: Terms, character: str, rules: str, sheet: Any) -> Terms:
    characters = terms.roster.characters
    name = next((name for name in characters if key(name) == character), character.title())
    agreed = characters.get(name) or Character()
    if agreed.sheets.get(rules) == sheet:
        return terms
    agreed = replace(agreed, sheets=agreed.sheets | {rules: sheet})
    return replace(terms, roster=replace(terms.roster, characters=characters | {name: agreed}))
