"""The context is what every part of the referee is given while it handles one event."""

from companion.referee.moves import AnyEvent, ConsoleEvent
from companion.referee.names import key
from companion.referee.output.announcer import Announcer
from companion.referee.phrases import Text, phrase
from companion.referee.refusal import FindingKind, Refusal
from companion.referee.state.fight import Change, Fight
from companion.referee.state.record import AnyMove, Called, Finding, Skipped
from companion.referee.state.seating import Seat
from companion.referee.state.table import Table
from companion.referee.wait import Owed
from parsers.events import Event


class Context:
    """Each method changes the table first, and then has the announcer say so."""

    def __init__(self, table: Table, announcer: Announcer, event: AnyEvent) -> None:
        self.table = table
        self.announcer = announcer
        self.event = event
        self.person = key(event.who)
        self.words = table.terms.words  # A reply outside a fight is in these words. A handler may pick a ruleset's.
        self.chosen_fight = ""  # This fight was chosen at the console when a command was typed there.
        self.acting: Seat | None = None  # A refusal is addressed to this fighter, and not to whoever plays them.

    def at(self, event: AnyEvent) -> "Context":
        """Returns the context for an earlier line that a fight is only now being given."""
        return Context(self.table, self.announcer, event)

    def as_person(self, name: str) -> "Context":
        """Returns the context for something that this line has allowed someone else to do."""
        event = self.event
        return self.at(Event(event.line, event.time, event.at, name, file=event.file, fingerprint=event.fingerprint))

    @property
    def at_console(self) -> bool:
        return isinstance(self.event, ConsoleEvent)

    def play(self, fight: Fight, move: AnyMove, owed: Owed | None = None, quietly: bool = False) -> Change:
        """Makes a move, and announces what comes of it. With `quietly`, only a ruling or a note is pasted."""
        change = fight.make(move, owed)
        self.changed(fight)
        outcome, said = change.outcome, []
        if fight.situation.unclear and isinstance(move, Called | Skipped):
            self._pass_over_unclear(fight, move)
        for slip in outcome.slips:
            said += self.find_slip(fight, slip.kind, slip.who, slip.text, slip.serial or len(fight.record.moves))
        if change.rulings or change.dropped:
            self.announcer.ruled(fight, change, self.event)
        elif self.announcer.live:
            said += outcome.notes
            self.announcer.reply(fight, self.event, said, paste=bool(said) or not quietly)
        if change.rulings and fight.situation.requests:
            fight.situation.requests = [request for request in fight.situation.requests if not request.lapses]
        return change

    def _pass_over_unclear(self, fight: Fight, move: Called | Skipped) -> None:
        """The host has gone on, so the rolls that waited for an answer are too late."""
        unclear = fight.situation.unclear
        passed = [each for each in unclear if (each.seat in move.seats if isinstance(move, Skipped) else each.held)]
        fight.situation.unclear = [each for each in unclear if each not in passed]
        for finding in fight.record.findings:
            if any(finding.event in each.held for each in passed):
                self.announcer.found(fight, finding)

    def corrected(self, fight: Fight, change: Change, *said: Text) -> None:
        """Takes in a correction that has been made to a fight, and announces it."""
        fight.situation.requests = [request for request in fight.situation.requests if not request.lapses]
        if fight.situation.confirmed:
            self.table.seat_everyone(fight, only_unseated=True)
        self.changed(fight)
        self.announcer.corrected(fight, change, self.event, said)

    def changed(self, fight: Fight) -> None:
        self.table.touch(fight)

    def rearrange(self, fight: Fight, **changes: object) -> None:
        fight.rearrange(self.event, **changes)
        self.table.mark_changed(fight)

    def note(self, fight: Fight, seat: int | None = None) -> int:
        """Puts the line in hand on a fight's record, and returns its serial."""
        self.table.mark_changed(fight)
        return fight.note(self.event, seat)

    def find(
        self, fight: Fight | None, kind: FindingKind, who: str, said: Text, routine: bool = False, serial: int = 0
    ) -> None:
        """Raises a finding on the line in hand, or on the move with this serial."""
        if fight is None:
            finding = Finding(kind, self.event, who, self.words.text(said), routine)
            self.table.findings.append(finding)
        else:
            serial = serial or self.note(fight)
            finding = Finding(kind, fight.record.moves[serial - 1].event, who, fight.words.text(said), routine, serial)
            fight.record.findings.append(finding)
        self.announcer.found(fight, finding)

    def find_slip(self, fight: Fight, kind: FindingKind, who: str, said: Text, serial: int = 0) -> list[Text]:
        """Raises a finding on a fighter, and returns what to tell them. Counting an outsider's blow is no slip."""
        outsider = fight.situation.outsiders.get(who, "")
        latest = next(self.table.fights_of(key(outsider)), None)  # They may have joined, or have begun their own duel.
        if kind == "wrong-claim" and outsider and not (latest and latest.number >= fight.number):
            return [said, phrase("not_joined", who=outsider)]
        self.find(fight, kind, who, said, serial=serial)
        return [said]

    def override(self, fight: Fight | None, change: Text, routine: bool = False) -> None:
        """Puts on the record that whoever is in hand has changed something as a host."""
        who = self.event.who
        said = phrase("console", who=who, change=change) if self.at_console else addressed(who, change)
        self.find(fight, "override", who, said, routine)

    def reply(self, fight: Fight | None, *said: Text, paste: bool = True) -> None:
        if fight:
            self.announcer.reply(fight, self.event, said, paste)
        else:
            self.announcer.tell(self.event, said, self.words, paste)

    def kept_for_audit(self, refusal: Refusal) -> Refusal:
        """Returns a refusal that changes how the later rolls count, once an audit has made a note of it."""
        if self.table.is_audit:
            self.table.refused.setdefault(self.person, (self.event, self.words.text(refusal.reason)))
        return refusal

    def refuse(self, fight: Fight | None, refusal: Refusal, who: str = "") -> None:
        """Tells someone in chat why what they did does not count."""
        who = who or self.event.who
        said = addressed(who, refusal.reason)
        if refusal.kind:
            self.find(fight, refusal.kind, who, said)
        elif fight:
            self.note(fight)
        self.reply(fight, said)


def addressed(who: str, said: Text) -> Text:
    return phrase("addressed", who=who, what=said)
