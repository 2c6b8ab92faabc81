"""Turns what happened in a fight into notices."""

from collections.abc import Sequence
from typing import Any

from companion.referee import lines
from companion.referee.bracket import Bracket
from companion.referee.commands import Order
from companion.referee.fight import Fight
from companion.referee.fighter import Fighter
from companion.referee.moves import Move
from companion.referee.names import key
from companion.referee.notices import Finding, Kind, Notice, Paste, Prompt, Refused, Ruling
from companion.referee.prompts import prompt
from companion.referee.refusal import Refusal
from companion.referee.table import Table
from companion.referee.wait import Owed
from parsers.events import Event


class Voice:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.notices: list[Notice] = []
        self.findings: list[tuple[Fight | None, Finding]] = []
        self.live = False  # an audit has no use for prompts and pastes

    def word(self, fight: Fight | None, key: str, /, **fields: object) -> str:
        words = fight.setup.words if fight else self.table.terms.wording["referee"]
        return words[key].format_map(fields)

    def reason(self, refusal: Refusal, fight: Fight | None = None) -> str:
        """A refusal can come from any ruleset, whichever fight the speaker is in."""
        if fight and refusal.key in fight.setup.words:
            return refusal.worded(fight.setup.words)
        sections = self.table.terms.wording.values()
        return refusal.worded(next(words for words in sections if refusal.key in words))

    def play(self, fight: Fight, move: Move, owed: Owed | None = None, echo: str = "") -> None:
        """Make a move and announce what comes of it."""
        rulings = fight.play(move, owed)
        draft = fight.draft
        for finding in draft.findings:
            self.find(fight, finding.kind, finding.line, finding.who, finding.text)
        if rulings:
            self.announce(fight, rulings, by_round=True)
        elif self.live:
            said = [finding.text for finding in draft.findings] + draft.notes + [echo] * bool(echo)
            self.reply(fight, move.line, said, paste=bool(said) or move.verb not in ("roll", "say"))

    def play_quietly(self, fight: Fight, move: Move) -> None:
        for ruling in fight.play(move):
            ruling.parts = lines.fit(ruling.sentences, self.table.game)

    def to_come(self, bracket: Bracket) -> str:
        if bracket.champion:
            return self.word(None, "champion", name=bracket.champion)
        return self.word(None, "to_come", matches="; ".join(f"{m.one} vs {m.other}" for m in bracket.undecided()[:4]))

    def announce(self, fight: Fight, rulings: list[Ruling], by_round: bool = False) -> None:
        self.table.track(fight)
        if self.live and fight.bout.over and not fight.told_unwitnessed and (finding := self.unwitnessed(fight)):
            fight.told_unwitnessed = True
            self.notices.append(finding)
        game, after = self.table.game, prompt(fight.wait, fight.setup)
        for ruling in rulings:
            ruling.parts = lines.fit(ruling.sentences, game, after if ruling is rulings[-1] else "")
        if not self.live:
            return
        self.notices += rulings
        self._prompt(fight.last_line, after)
        pasted = [sentence for ruling in rulings for sentence in ruling.sentences]
        if fight.summary and by_round:
            pasted = fight.summary()
        if fight.bout.over:
            pasted += [self.to_come(bracket) for bracket in self.table.brackets_of(fight)]
        if pasted and self.table.is_owners(fight):
            restates = by_round and fight.draft.restates
            self.notices.append(Paste(fight.number, lines.fit(pasted, game, after), fight.bout.over, restates))

    def correct(self, fight: Fight, sentences: list[str], changed: Sequence[Ruling] = ()) -> None:
        """After a host's correction: one line with where things now stand, in place of each changed ruling."""
        now = [sentence for ruling in changed for sentence in ruling.sentences] or fight.bout.status()
        self.announce(fight, [Ruling(fight.last_line, (*sentences, *now), sum(ruling.damage for ruling in changed))])

    def reply(self, fight: Fight | None, line: int, sentences: list[str], paste: bool = True) -> None:
        """Something that the players need to read, and that is not a ruling."""
        if not self.live:
            return
        if fight and (after := prompt(fight.wait, fight.setup)):
            sentences = [*sentences, after]
        self._prompt(line, " ".join(sentences))
        if paste and sentences and (fight is None or self.table.is_owners(fight)):
            last = fight is None or fight.bout.over
            self.notices.append(Paste(fight.number if fight else None, lines.fit(sentences, self.table.game), last))

    def tell(self, event: Event, text: str) -> None:
        """A reply outside any fight."""
        owner = self.table.owner
        self.reply(None, event.line, [text], paste=owner is None or key(owner) == key(event.who))

    def refuse(self, fight: Fight | None, event: Event, refusal: Refusal, who: str = "") -> None:
        if not (self.live or refusal.kind or isinstance(event, Order)):
            return
        text = f"{who or event.who}: {self.reason(refusal, fight)}"
        if isinstance(event, Order):
            self.notices.append(Refused(text if who else self.reason(refusal, fight)))
            return
        if refusal.kind:
            self.find(fight, refusal.kind, event.line, who or event.who, text)
        if fight:
            self.reply(fight, event.line, [text])
        else:
            self.tell(event, text)

    def find(self, fight: Fight | None, kind: Kind, line: int, who: str, text: str, routine: bool = False) -> None:
        finding = Finding(kind, line, who, text, routine)
        self.findings.append((fight, finding))
        if self.live:
            self.notices.append(finding)

    def override(self, fight: Fight | None, event: Event, change: str, routine: bool = False) -> None:
        by_console = self.word(fight, "console", who=event.who, change=change)
        text = by_console if isinstance(event, Order) else f"{event.who}: {change}"
        self.find(fight, "override", event.line, event.who, text, routine)

    def check_sheets(self, fight: Fight, line: int, fighters: Sequence[Fighter[Any]] = ()) -> None:
        """A roster's sheet is played as agreed, and its faults go on the record."""
        for fighter in fighters or fight.bout.fighters:
            for fault in fight.bout.faults_of(fighter):
                text = f"{fighter.name}: {self.reason(fault, fight)}"
                self.find(fight, "bad-sheet", line, fighter.name, text)

    def unwitnessed(self, fight: Fight) -> Finding | None:
        if not (fight.rules.NEEDS_WITNESS and self.table.people.hosts) or fight.witnessed:
            return None
        return Finding("unwitnessed", fight.line, fight.bout.fighters[0].name, self.word(fight, "unwitnessed"))

    def withdraw(self, fight: Fight, line: int, why: str = "") -> None:
        self.table.drop(fight)
        if self.live:
            self._prompt(line, why and self.word(fight, why))
            self.notices.append(Paste(fight.number, (), last=True))

    def _prompt(self, line: int, text: str) -> None:
        if text:
            self.notices.append(Prompt(line, text))
