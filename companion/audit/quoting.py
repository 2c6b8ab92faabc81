"""This decides what a report shows of a log's name, and of each of its lines."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path, PureWindowsPath

from companion.audit.anonymous import without_stray_numbers
from companion.audit.options import AuditOptions
from companion.audit.report import FindingRecord, Quote
from companion.audit.safe import printable
from companion.audit.words import AT_THE_CONSOLE
from companion.referee.moves import ConsoleEvent
from companion.referee.state.record import Finding
from companion.referee.syntax import LONGEST, commands_in
from parsers.events import PRIVATE, Chat, Event, Roll


class Quoter:
    def __init__(
        self, logs: Sequence[Path], options: AuditOptions, prefix: str = "!", owners: Sequence[str] = ()
    ) -> None:
        """Logs of one name are told apart by their owners, or else by their places."""
        self.options, self._prefix = options, prefix
        names = [printable(str(log) if options.folders else log.name) for log in logs]
        uses = Counter(names)
        pairs = zip_longest(names, owners)
        names = [f"{printable(owner)}'s {name}" if owner and uses[name] > 1 else name for name, owner in pairs]
        uses = Counter(names)
        self._names: dict[str, str] = {}
        for number, (log, name) in enumerate(zip(logs, names, strict=True), 1):
            if options.anonymize:  # A file's name can hold a character's, and its folder a real person's.
                self._names[str(log)] = f"log {number}"
            else:
                self._names[str(log)] = f"{name} ({number})" if uses[name] > 1 else name

    def name(self, file: str | Path) -> str:
        """Returns what the report calls a log. A fight from a journal may have lines of one that was not given."""
        if name := self._names.get(str(file)):
            return name
        return "another log" if self.options.anonymize else printable(PureWindowsPath(file).name)

    def quote(self, event: Event, prefix: str = "") -> Quote:
        return Quote(self.name(event.file), event.line, self._text(event, prefix or self._prefix))

    def quotes(self, events: Iterable[Event], prefix: str = "") -> tuple[Quote, ...]:
        """A bare event only marks a moment, such as when time ran out, so it has nothing to quote."""
        lines = {(event.at, event.line, event.fingerprint): event for event in events if type(event) is not Event}
        return tuple(self.quote(lines[place], prefix) for place in sorted(lines))

    def finding(self, finding: Finding, prefix: str = "") -> FindingRecord:
        found = self.finding_on(finding.event, finding.kind, finding.text, prefix)
        found.who, found.routine = finding.who, finding.routine
        return found

    def finding_on(self, event: Event, kind: str, text: str, prefix: str = "") -> FindingRecord:
        """Makes a finding on one line, which is not yet given to a fight."""
        file = self.name(event.file)
        found = FindingRecord(
            kind=kind, file=file, line=event.line, who=event.who, text=text, fight=None, decisive=False
        )
        if self.options.full:
            found.time, found.quotes = event.time, self.quotes([event], prefix)
        return found

    def _text(self, event: Event, prefix: str) -> str:
        if isinstance(event, ConsoleEvent):
            return AT_THE_CONSOLE
        if isinstance(event, Chat):
            return self._chat(event, prefix)
        if isinstance(event, Roll) and self.options.anonymize:  # A game's own line can hold an id or an address.
            return f"{event.who}: {' + '.join(map(str, event.dice)) or event.total} ({event.low}-{event.high})"
        return event.quote

    def _chat(self, chat: Chat, prefix: str) -> str:
        anonymize = self.options.anonymize
        if chat.channel in PRIVATE and not self.options.whispers:
            found = commands_in(chat.text, prefix, is_emote=False)
            commands = " ".join(command.typed(prefix) for command in found if not command.said_before.strip())
            commands = without_stray_numbers(commands, prefix) if anonymize else commands
            where = "a whisper" if chat.channel == "whisper" else f"{chat.channel} chat"
            return f"{chat.who}, in {where}: {commands}" if commands else f"({where}, left out)"
        if anonymize:
            return f"{chat.who}: {without_stray_numbers(chat.text[:LONGEST], prefix)}"
        return chat.quote[: 2 * LONGEST]
