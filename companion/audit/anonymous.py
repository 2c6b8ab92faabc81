"""Takes the names out of a report.

Players shorten names, use nicknames and speak of people who are not there. So in whatever rests on typed text, only
numbers and the words of the rules and of the game are kept.
"""

import re
from collections.abc import Iterable

from companion.audit.report import CONSOLE_ACTION, LOGS_DIFFER, ONE_LOG_ONLY, FightRecord, Quote, Report, Source
from companion.referee.names import key

_WORD = re.compile(r"[^\W\d_]{2,}")
_GONE = "…"
_ALL_GONE = re.compile(f"{_GONE}(?:[ ,'’-]*{_GONE})+")


class Aliases:
    def __init__(self, names: Iterable[str], harmless: str) -> None:
        """`harmless` is text whose words name nobody."""
        self._aliases: dict[str, str] = {}
        self._short: dict[str, str] = {}
        self._harmless = set(_WORD.findall(harmless.casefold()))
        spellings = dict.fromkeys(filter(None, names))
        for name in spellings:
            alias = self._aliases.setdefault(key(name), f"Player {len(self._aliases) + 1}")
            for word in _WORD.findall(name.casefold()):
                for start in {word[:length] for length in range(2, len(word) + 1)} - self._harmless:
                    self._short[start] = alias if self._short.get(start, alias) == alias else _GONE
        in_text = sorted((name for name in spellings if not name.isdigit()), key=len, reverse=True)
        self._names = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, in_text)) or '(?!)'})(?!\w)", re.IGNORECASE)

    def of(self, name: str) -> str:
        return name and self._aliases.get(key(name), _GONE)

    def in_ours(self, text: str) -> str:
        """For the audit's own sentences."""
        return self._names.sub(lambda name: self.of(name[0]), text)

    def in_typed(self, text: str) -> str:
        parts = self._names.split(text)
        parts[1::2] = map(self.of, parts[1::2])
        parts[::2] = [_WORD.sub(self._word, part) for part in parts[::2]]
        return _ALL_GONE.sub(_GONE, "".join(parts))

    def _word(self, found: re.Match[str]) -> str:
        word = found[0].casefold()
        return found[0] if word in self._harmless else self._short.get(word, _GONE)


def anonymize(report: Report, others: Iterable[str], harmless: str) -> None:
    """`others` are names that the report's text may hold, besides those of its own people."""
    fighters = [name for fight in report.fights for name in fight.fighters]
    unheard = [who for absence in report.absences for who, _ in absence.rolls]
    aliases = Aliases([*report.people(), *fighters, *unheard, *others], harmless)
    for fight in report.fights:
        _fight(fight, aliases)
    for finding in report.findings:
        replace = aliases.in_ours if finding.kind in (LOGS_DIFFER, ONE_LOG_ONLY) else aliases.in_typed
        finding.who, finding.text = aliases.of(finding.who), replace(finding.text)
        _quotes(finding.quotes, aliases)
    for match in (match for bracket in report.brackets for matches in bracket.rounds for match in matches):
        match.one, match.other, match.winner = map(aliases.of, (match.one, match.other, match.winner))
    for standing in report.standings:
        standing.who = aliases.of(standing.who)
    for record in report.dice:
        record.who = aliases.of(record.who)
    for absence in report.absences:
        absence.rolls = [(aliases.of(who), total) for who, total in absence.rolls]
    report.sources = [
        Source(s.label, (aliases.in_typed if s.label == CONSOLE_ACTION else aliases.in_ours)(s.value))
        for s in report.sources
    ]
    report.warnings = list(map(aliases.in_ours, report.warnings))


def _fight(fight: FightRecord, aliases: Aliases) -> None:
    fight.fighters = {aliases.of(name): fighter for name, fighter in fight.fighters.items()}
    fight.winners, fight.players = list(map(aliases.of, fight.winners)), tuple(map(aliases.of, fight.players))
    fight.options = aliases.in_typed(fight.options)
    for fighter in fight.fighters.values():
        fighter.character, fighter.sheet = aliases.of(fighter.character), aliases.in_typed(fighter.sheet)
    for ruling in fight.rulings:
        ruling.text, ruling.plain = aliases.in_typed(ruling.text), aliases.in_typed(ruling.plain)
        _quotes(ruling.quotes, aliases)
    for retelling in fight.retellings:
        retelling.winners = list(map(aliases.of, retelling.winners))
    _quotes(fight.chat, aliases)


def _quotes(quotes: Iterable[Quote], aliases: Aliases) -> None:
    for quote in quotes:
        quote.text = aliases.in_typed(quote.text)
