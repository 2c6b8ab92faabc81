"""Rule tests read like a chat. Each line goes through the real parser, as a line of a World of Warcraft log.

Ann: text      says it          Ann 94         rolls d100
/me Ann text   emotes           Ann 5/20       rolls d20
+90            seconds pass     =raw text      goes into the log as it is
"""

import re
from datetime import date, datetime, timedelta
from pathlib import Path

from companion.audit.gather import gather
from companion.audit.scope import Scope
from companion.audit.telling import Telling
from companion.audit.witnesses import Comparison
from companion.engine.engine import Engine
from companion.follow.pieces import Piece
from companion.referee.notices import Paste, Prompt, Ruling
from companion.store.files import home
from companion.store.settings import Settings

START = datetime(2026, 11, 14, 20, 0)
TODAY = date(2026, 12, 1)


def body(line):
    if roll := re.fullmatch(r"([^:=/]+) (\d+)(?:/(\d+))?", line):
        return f"{roll[1]} rolls {roll[2]} (1-{roll[3] or 100})"
    if line.startswith(("=", "/me ")):
        return line.removeprefix("=").removeprefix("/me ")
    who, _, text = line.partition(": ")
    return f"{who} says: {text}"


class Chat:
    def __init__(self, script="", rules="hits", roster="", journal=None, **settings):
        if roster:
            (home() / "roster.toml").write_text(roster, encoding="utf-8")
            settings["roster"] = str(home() / "roster.toml")
        self.settings = Settings(**{"log": "chat.log", "rules": rules} | settings)
        self.engine = Engine(self.settings, journal)
        self.engine.live = True
        self.log = b""
        self.notices = []  # since the last call
        self._time = START
        self(script)

    def __call__(self, script):
        text = ""
        for line in filter(None, map(str.strip, re.split(r"\n| \| ", script))):
            self._time += timedelta(seconds=int(line) if line.startswith("+") else 1)
            if not line.startswith("+"):
                text += f"{self._time:%m/%d %H:%M:%S}.000  {body(line)}\r\n"
        return self.raw(text)

    def raw(self, text):
        self.notices = self.engine.feed(Piece(text.encode(), TODAY, Path(self.settings.log)))
        self.log += text.encode()
        return self

    @property
    def report(self):
        return report_of(self.engine)

    @property
    def fights(self):
        return self.report.fights

    @property
    def hp(self):
        return {name: fighter.hp for name, fighter in self.fights[-1].fighters.items()}

    @property
    def winners(self):
        return self.fights[-1].winners

    @property
    def rulings(self):
        return [ruling.plain for ruling in self.fights[-1].rulings]

    @property
    def damage(self):
        return [ruling.damage for ruling in self.fights[-1].rulings if ruling.damage]

    @property
    def findings(self):
        return [(finding.kind, finding.who) for finding in self.report.findings]

    @property
    def prompt(self):
        return [notice.text for notice in self.notices if isinstance(notice, Prompt)][-1]

    @property
    def announced(self):
        return [notice for notice in self.notices if isinstance(notice, Ruling)]

    @property
    def pastes(self):
        return [part for notice in self.notices if isinstance(notice, Paste) for part in notice.parts]


def report_of(engine):
    tellings = [Telling(engine.referee, lambda line: ("chat.log", line))] if engine.referee else []
    return gather(tellings, Comparison(), Scope())
