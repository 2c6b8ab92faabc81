"""This plays rollref's part over a real log and a real journal, with no thread, so that a test can kill it anywhere."""

from pathlib import Path

from msgspec.structs import replace

from companion.engine import earning
from companion.engine.importing import import_version_1
from companion.engine.live import Live
from companion.engine.terms import reading_of, terms_of
from companion.referee.output.notices import Paste, Ruling
from companion.referee.state.actions import Typed
from companion.rulesets.statdice.bout import Statdice
from companion.store import recovery, version_1
from companion.store.files import home
from companion.store.settings import Settings
from tests.chat import Script

SHEET = "{ strength = 20, reaction = 15, stamina = 15, aura = 10 }"
ROSTER = f"characters.Ann.statdice = {SHEET}\ncharacters.Bob.statdice = {SHEET}\n"
A_WIN = "Ann: !fight statdice Ann vs Bob | Ann 20/20 | Bob 1/15"  # Ann deals 30 damage.


class Evening:
    def __init__(self, log, past="Cid: hello", rules="hits", roster=ROSTER, script=None, **settings):
        self.log, self.script, self.news = Path(log), script or Script(), []
        (home() / "roster.toml").write_text(roster, encoding="utf-8")
        self.settings = Settings(log=str(log), rules=rules, roster=str(home() / "roster.toml"), **settings)
        self.write(past)
        self.start()

    def write(self, script):
        """Adds to the log, whether or not rollref is running."""
        with self.log.open("ab") as log:
            log.write(self.script(script).encode())

    def __call__(self, script):
        self.write(script)
        self.news.clear()
        self.live.read()
        assert not self.live.engine.faults
        return self

    def do(self, action):
        self.news.clear()
        return self.live.act(Typed(text=action) if isinstance(action, str) else action)

    def start(self, **changes):
        self.settings, self.journal = replace(self.settings, **changes), recovery.kept()
        reading, terms = reading_of(self.settings, finished=False), terms_of(self.settings)
        self.log = Path(self.settings.log)
        if any(map(self.journal.keys, version_1.KINDS)):
            import_version_1(self.journal, self.log, reading, terms)
        self.live = Live(self.log, reading, terms, self.journal, self.news.extend)
        self.live.catch_up()
        return self

    def kill(self):
        """Ends rollref with no chance to save."""
        self.journal.close()
        return self

    def restart(self, **changes):
        return self.kill().start(**changes)

    def change(self, **changes):
        self.settings = replace(self.settings, **changes)
        self.live.agree(terms_of(self.settings), reading_of(self.settings, finished=False))
        return self

    @property
    def table(self):
        return self.live.engine.table

    @property
    def hp(self):
        return {fighter.name: fighter.hp for fighter in self.live.engine.view().fights[-1].fighters}

    @property
    def rulings(self):
        return [each.text for each in self.news if isinstance(each, Ruling)]

    @property
    def pastes(self):
        return [part for each in self.news if isinstance(each, Paste) for part in each.parts]

    @property
    def results(self):
        """Lists what the journal has of each finished fight."""
        return [
            (fight.summary.winners, [ruling.sentences for ruling in fight.summary.rulings])
            for fight in self.journal.fights()
            if fight.summary.over and not fight.summary.board
        ]

    def earned(self, character="ann"):
        """Gives a character's level, their EXP, and the damage that has yet to make a point."""
        kept = earning.total(self.journal, character, Statdice)
        return kept["progress"][1] if kept else None
