"""Rule tests read like a chat. Each line goes through the real parser, as a line of a World of Warcraft log.

Ann: text      says it          Ann 94         rolls d100
/me Ann text   emotes           Ann 5/20       rolls d20
+90            seconds pass     =raw text      goes into the log as it is
"""

import re
from datetime import date, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

from companion.engine.engine import Engine
from companion.engine.terms import reading_of, terms_of
from companion.referee.moves import ConsoleEvent
from companion.referee.output.notices import Paste, Prompt, Ruling
from companion.referee.output.summary import summary_of
from companion.referee.proposals.proposing import Proposals
from companion.referee.routing.context import Context
from companion.referee.state.actions import Typed
from companion.store.files import home
from companion.store.settings import Settings
from parsers.reader import Reader

START = datetime(2026, 11, 14, 20, 0)
TODAY = date(2026, 12, 1)
_actions = count()


def body(line):
    if roll := re.fullmatch(r"([^:=/]+) (\d+)(?:/(\d+))?", line):
        return f"{roll[1]} rolls {roll[2]} (1-{roll[3] or 100})"
    if line.startswith(("=", "/me ")):
        return line.removeprefix("=").removeprefix("/me ")
    who, _, text = line.partition(": ")
    return f"{who} says: {text}"


class Script:
    """This turns scripts into the lines of a log, and keeps the time."""

    def __init__(self, start=START):
        self.time = start

    def __call__(self, script):
        text = ""
        for line in filter(None, map(str.strip, re.split(r"\n| \| ", script))):
            self.time += timedelta(seconds=int(line) if line.startswith("+") else 1)
            if not line.startswith("+"):
                text += f"{self.time:%m/%d %H:%M:%S}.000  {body(line)}\r\n"
        return text


class Ruled(NamedTuple):
    plain: str
    text: str
    damage: int
    verifiable: bool
    line: int


class Played:
    """This is a fight's summary, in the shape that is handiest for a test."""

    def __init__(self, fight):
        self.fight, self.summary = fight, summary_of(fight)
        self.rules, self.winners, self.over = fight.rules.NAME, self.summary.winners, self.summary.over
        self.confirmed = fight.situation.confirmed
        self.fighters = {fighter.name: fighter for fighter in self.summary.fighters}
        self.rulings = [
            Ruled(
                " ".join(ruling.sentences),
                " ".join(ruling.parts),
                ruling.damage,
                ruling.verifiable,
                fight.record.moves[ruling.completed_by - 1].event.line,
            )
            for ruling in self.summary.rulings
        ]


class Chat:
    def __init__(self, script="", rules="hits", roster="", journal=None, **settings):
        if roster:
            (home() / "roster.toml").write_text(roster, encoding="utf-8")
            settings["roster"] = str(home() / "roster.toml")
        self.settings = Settings(**{"log": "chat.log", "rules": rules} | settings)
        self.engine = Engine(terms_of(self.settings), journal, self.settings.log if journal else None)
        self.engine.announce()
        self.reader = Reader(Path(self.settings.log), reading_of(self.settings, finished=False))
        self.log = b""
        self.notices = []  # These have come since the last call.
        self.script = Script()
        self(script)

    def __call__(self, script):
        return self.raw(self.script(script))

    def raw(self, text):
        self.engine.take(self.reader.read(text.encode(), TODAY), self.reader)
        self.engine.reach_the_end()
        self.log += text.encode()
        self._take_notices()
        return self

    def post(self, who=None):
        """Says the latest lines for the clipboard in chat, as the owner unless someone else is named."""
        parts = next((each.parts for each in reversed(self.notices) if isinstance(each, Paste) and each.parts), ())
        return self("\n".join(f"{who or self.table.owner or 'Max'}: {part}" for part in parts))

    def do(self, action):
        """Takes an action at the console, or types a command there. It returns the reason if that is refused."""
        end, who = self.reader.end(), self.table.owner or "(host)"
        event = ConsoleEvent(end.line, end.time, end.at, who, file=end.file, fingerprint=f"console {next(_actions)}")
        refusal = self.engine.act(Typed(text=action) if isinstance(action, str) else action, event)
        self._take_notices()
        return refusal

    def _take_notices(self):
        assert not self.engine.faults, "See the logged error."
        self.notices = self.engine.notices()
        self.engine.save(b"no place")

    @property
    def table(self):
        return self.engine.table

    @property
    def view(self):
        return self.engine.view()

    @property
    def fight(self):
        """Returns the latest fight itself, or the latest proposal."""
        if not (self.table.loose.lines or self.table.loose.offered):
            return next(fight for fight in reversed(self.table.fights.values()) if not fight.is_called_off)
        return self._fights(boards=1)[-1]

    @property
    def fights(self):
        return [Played(fight) for fight in self._fights()]

    def _fights(self, boards=0):
        """Lists the fights, and among them whatever an audit would report, or only the latest `boards`."""
        proposals = Proposals(Context(self.table, self.engine.referee.announcer, self.table.now))
        shown = filter(proposals.is_shown, proposals.fights)
        proposed = {each.fight.id: each.fight for each in shown if each.has_ruling or not each.goes_on}
        for board in proposals.boards[-boards:] if proposals.are_boards_selected else ():
            fight = proposals.played(board).fight.copy()
            fight.situation.confirmed, proposed[fight.id] = True, fight
        fights = [fight for fight in (self.table.fights | proposed).values() if not fight.is_called_off]
        return sorted(fights, key=lambda fight: fight.record.opening.line) if proposed else fights

    @property
    def hp(self):
        return {name: fighter.hp for name, fighter in Played(self.fight).fighters.items()}

    @property
    def winners(self):
        return Played(self.fight).winners

    @property
    def rulings(self):
        return [ruling.plain for ruling in Played(self.fight).rulings]

    @property
    def damage(self):
        return [ruling.damage for ruling in Played(self.fight).rulings if ruling.damage]

    @property
    def found(self):
        """Lists the findings themselves, in the order of their lines."""
        found = [finding for fight in self.fights for finding in fight.summary.findings]
        found += [*self.table.findings, *(each for bracket in self.table.brackets for each in bracket.findings)]
        return sorted(found, key=lambda finding: finding.event.line)

    @property
    def findings(self):
        return [(finding.kind, finding.who) for finding in self.found]

    @property
    def prompt(self):
        return [notice.text for notice in self.notices if isinstance(notice, Prompt)][-1]

    @property
    def announced(self):
        return [notice for notice in self.notices if isinstance(notice, Ruling)]

    @property
    def pastes(self):
        return [part for notice in self.notices if isinstance(notice, Paste) for part in notice.parts]
