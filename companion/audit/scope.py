"""A scope narrows a long log to some days and some people."""

from collections.abc import Sequence
from datetime import date

from companion.audit.safe import printable
from companion.referee.names import key, nearest, plain, without_realm
from parsers.errors import BadInput


class Scope:
    def __init__(self, since: str = "", until: str = "", who: Sequence[str] = ()) -> None:
        """The times are ISO 8601 to the second, on the log's own clock, and both are included."""
        self.since, self.until, self.who = since, until, who
        self._answers: dict[str, list[str]] = {}  # This lists the typed names that each name met so far answers to.

    @property
    def is_timed(self) -> bool:
        return bool(self.since or self.until)

    @property
    def narrows(self) -> bool:
        return bool(self.is_timed or self.who)

    def spans(self, first: str | None, last: str | None = None) -> bool:
        """Says whether any of this time is wanted."""
        if not self.is_timed:
            return True
        return bool(first and (last or first)[:19] >= self.since and first[:19] <= (self.until or "9999"))

    def has(self, *names: str) -> bool:
        """Says whether any of these people is wanted."""
        if not self.who:
            return True
        answers = list(map(self._answers_to, names))  # Every name is looked at, for the sake of `check_people`.
        return any(answers)

    def check_dates(self, log: object, time: str | None) -> None:
        """`time` is the latest that the log has shown, if it has shown any."""
        if self.is_timed and "T" not in (time or ""):
            raise BadInput(f"{log}: this log has no dates. Leave out --since and --until.")

    def check_people(self) -> None:
        """A mistyped name would look like a clean record."""
        answered = {typed for answers in self._answers.values() for typed in answers}
        for typed in self.who:
            if typed not in answered:
                near = nearest(typed, self._answers, 0.6)
                cure = f"Did you mean {near}?" if near else "Give the name as the log has it."
                raise BadInput(printable(f"--who: nobody called {typed} rolls or fights here. {cure}"))

    def _answers_to(self, name: str) -> list[str]:
        if name not in self._answers:
            forms = {key(name), plain(name), key(without_realm(name)), *name.casefold().split()}
            self._answers[name] = [t for t in self.who if key(t) in forms or key(without_realm(t)) == key(name)]
        return self._answers[name]


def scope_of(since: str | None, until: str | None, who: Sequence[str]) -> Scope:
    if not (since or until):
        return Scope(who=who)
    from companion.audit.dates import period  # It is slow to load.

    return Scope(*period(since, until, date.today()), who)
