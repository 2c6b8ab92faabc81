"""The first run: one window, from finding the game to seeing a roll read."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QButtonGroup, QDialog, QGridLayout, QRadioButton

from companion.desktop import choosers
from companion.desktop.session import Session
from companion.desktop.teach import Teach
from companion.desktop.widgets import Banner, Text, button, choice, column, having, holding, row
from companion.engine.engine import Engine
from companion.referee.moves import Dice
from companion.referee.prompts import roll_command
from companion.store import profiles
from parsers.errors import BadInput
from parsers.events import Roll
from parsers.profile import Profile

PATIENCE = 20  # seconds before it says why no roll has come
_IN_BLOCKS = "This game writes its log many minutes late. rollref's addon gets each roll written at once."
_NOT_LISTED = "Choose your game…"


class Welcome(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("Welcome to rollref")
        self._session = session
        self._opened = time.time()
        self._following: object = None
        self._old_roll: Roll | None = None
        self._roll: Roll | None = None
        self._listed: list[tuple[Profile, str]] = []  # each game, and its log if one was found
        try:
            self._games = profiles.load().all()
        except BadInput:  # the session reports it
            self._games = []
        self.games = choice([])
        self.games.activated.connect(self._game_chosen)
        self.me = choice([], session.settings.me, editable=True)
        self.me.setPlaceholderText("Your name, as it shows on your rolls")
        self._rules, ruleset_rows = QButtonGroup(self), QGridLayout()
        for place, name in enumerate(session.terms.rulesets):
            self._rules.addButton(radio := QRadioButton(name.replace("&", "&&")), place)
            radio.setChecked(name == session.settings.rules)
            ruleset_rows.addWidget(radio, place, 0)
            ruleset_rows.addWidget(Text(session.terms.wording[name]["about"]), place, 1)
        ruleset_rows.setColumnStretch(1, 1)
        self.turn_on, self.verdict = Text(), Banner()
        self.learn = button("Show rollref my roll's line…", self._teach)
        self.addon, self.installed = button("Install the addon", self._install_addon), Text(_IN_BLOCKS)
        self._addon_row = holding(offer := row(self.installed, self.addon))
        offer.setStretch(0, 1)
        done = button("Done", self.accept)
        done.setDefault(True)
        self.setLayout(
            column(
                Text("1. Which game?", bold=True),
                game := row(self.games, button("Choose its log…", lambda: choosers.log(session))),
                Text("\n2. Which character are you?", bold=True),
                self.me,
                Text("\n3. Which rules?", bold=True),
                ruleset_rows,
                Text("\n4. Turn the chat log on, and try it", bold=True),
                self.turn_on,
                self._addon_row,
                self.verdict,
                None,
                row(self.learn, None, Text("rollref stays in your tray.", wrap=False), done),
            )
        )
        game.setStretch(0, 1)
        self.setMinimumWidth(760)
        self._timer = having(QTimer(self), interval=1000)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        session.changed.connect(self.refresh)
        self.refresh()

    def done(self, result: int) -> None:
        """However it is closed, what was chosen is kept."""
        self._timer.stop()
        self._session.changed.disconnect(self.refresh)
        names, chosen = list(self._session.terms.rulesets), self._rules.checkedId()
        rules = names[chosen] if chosen >= 0 else self._session.settings.rules
        self._session.change(me=self.me.currentText().strip(), rules=rules)
        super().done(result)

    def refresh(self) -> None:
        self._list_games()
        self._session.ask(self._listen)
        profile = self._profile()
        self.turn_on.setText(profile.turn_on if profile else "Choose your game to see how.")
        self._addon_row.setVisible(bool(profile and profile.addon))
        command = roll_command(Dice(1, 100), profile.game) if profile else "/roll"
        waited, (why, teachable) = time.time() - self._opened > PATIENCE, self._why_not(profile)
        if roll := self._roll:
            self.verdict.tell(f"It works: {roll.who} rolled {roll.total} ({roll.low}-{roll.high}).", "good")
        elif waited or self._session.status.state == "trouble":
            self.verdict.tell(f"No roll has been read. {why}")
        else:
            self.verdict.tell(f"Type {command} in the game now.", "wait")
        self.learn.setVisible(teachable and self.verdict.tone == "bad")

    def _listen(self, engine: Engine) -> None:
        if engine is not self._following:
            self._following, self._old_roll, self._roll = engine, engine.latest_roll, None
            self._offer_names(engine)
        if engine.latest_roll is not self._old_roll and (roll := engine.latest_roll):
            if self._roll is None:  # or it would open a duel with the next stranger who rolls
                self._session.order("disregard", "the test roll")
            self._old_roll = self._roll = roll
            if self.me.findText(roll.who) < 0:  # it may be a stranger's roll, so it is only offered
                typed = self.me.currentText()
                self.me.insertItem(0, roll.who)
                self.me.setCurrentText(typed)

    def _offer_names(self, engine: Engine) -> None:
        owner = engine.reader.parser and engine.reader.parser.owner
        typed = self.me.currentText() or owner or ""
        self.me.clear()
        self.me.addItems(engine.people_about())
        self.me.setCurrentText(typed)

    def _why_not(self, profile: Profile | None) -> tuple[str, bool]:
        """With whether teaching the roll line could help."""
        live, status = self._session.live, self._session.status
        if not live:
            return "No chat log was found. Turn logging on as above, or choose the file.", False
        if live.engine.reader.puzzle:
            return "rollref does not know this game's log yet. Roll once, then show it the line.", True
        if status.state != "following":
            return status.text, False
        if time.time() - live.idle < self._opened:
            cure = "Install the addon, and type /rollref." if profile and profile.addon else "Is logging on?"
            return f"The game has not written to {live.file.name} since this window opened. {cure}", False
        return "The log is growing, but rollref sees no roll in it. If you have rolled, show it the line.", True

    def _profile(self) -> Profile | None:
        place = self.games.currentIndex()
        return self._listed[place][0] if place >= 0 else None

    def _list_games(self) -> None:
        live = self._session.live
        parser, followed = live and live.engine.reader.parser, str(live.engine.log) if live else ""
        listed = [(found.profile, str(found.target)) for found in self._session.found]
        if parser and followed not in [log for _, log in listed]:
            listed.insert(0, (parser.profile, followed))
        listed += [(game, "") for game in self._games if game.name not in [known.name for known, _ in listed]]
        if [(game.name, log) for game, log in listed] != [(game.name, log) for game, log in self._listed]:
            self._listed = listed
            self.games.clear()
            self.games.addItems([f"{game.title}: {_short(log) if log else 'no log found'}" for game, log in listed])
            self.games.setPlaceholderText(_NOT_LISTED)
            self.games.setCurrentIndex(next((n for n, (_, log) in enumerate(listed) if log and log == followed), -1))

    def _game_chosen(self, place: int) -> None:
        if log := self._listed[place][1]:
            self._session.change(log=log, profile="")
        self.refresh()

    def _install_addon(self) -> None:
        self.installed.setText(choosers.install_addon() or _IN_BLOCKS)

    def _teach(self) -> None:
        if self._session.live:
            self.teaching = Teach(self._session.live.file, self.me.currentText(), self)
            self.teaching.accepted.connect(self._taught)
            self.teaching.open()

    def _taught(self) -> None:
        self._opened = time.time()
        self._session.change(again=True)


def _short(log: str) -> str:
    return log if len(log) < 50 else f"…{log[-48:]}"
