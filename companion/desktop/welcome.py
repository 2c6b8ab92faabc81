"""This window opens at the first start. It leads from finding the game to seeing a roll read."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from companion.desktop import choosers
from companion.desktop.background import in_background, timer
from companion.desktop.language_choice import LanguageChoice
from companion.desktop.link import Link
from companion.desktop.rules_picker import RulesPicker
from companion.desktop.teach import Teach
from companion.desktop.texts import tr
from companion.desktop.widgets import Banner, Text, button, card, choice, column, having, heading, holding, row
from companion.engine.news import Snapshot
from companion.engine.session import Session
from companion.engine.terms import rulesets_of
from companion.referee.moves import Dice
from companion.referee.names import key
from companion.referee.output.views import RollView
from companion.referee.state.actions import ForgetLooseLines, SetUp
from companion.store import catalogue, profiles
from parsers.games import Games
from parsers.profile import Profile

PATIENCE = 20  # After this many seconds, the window says why no roll has come.
USUAL_SIZE = QSize(880, 440)
_NARROW = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon  # A long entry does not widen its box.


class Welcome(QDialog):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._opened = time.time()
        self._log: Path | None = None  # The test roll is awaited in this log.
        self._earlier_rolls: set[str] = set()
        self._roll: RollView | None = None
        self._awaits_test = False
        self._name = link.snapshot.settings.me  # This is the name that was last saved.
        self._games: list[Profile] = []
        self._listed: list[tuple[Profile, str]] = []  # Each game comes with its log, if one was found.
        self._lay_out()
        self.resize((self.screen().availableSize() * 0.92).boundedTo(USUAL_SIZE))
        self._load_games()
        self._timer = timer(self, self.refresh, 1000, repeats=True)
        self._timer.start()
        link.changed.connect(self.refresh)
        self.refresh()

    def _lay_out(self) -> None:
        self.setWindowTitle(tr("Welcome to rollref"))
        self.language = LanguageChoice(self._link)
        self.games = having(choice([]), sizeAdjustPolicy=_NARROW, activated=self._game_chosen)
        self.me = having(choice([], self._name, editable=True), sizeAdjustPolicy=_NARROW, activated=self._name_given)
        self.me.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        having(self.me.lineEdit(), placeholderText=tr("Your test roll fills this in"), editingFinished=self._name_given)
        self.rules = having(RulesPicker(), chosen=lambda name: self._link.change(rules=name))
        self.turn_on, self.verdict = Text(), Banner()
        self.learn = button(tr("Show rollref my roll's line…"), self._teach)
        in_blocks = tr("This game writes its log minutes late. rollref's addon gets each roll written at once.")
        self.installed = Text(in_blocks, muted=True)
        self.addon = button(tr("Install the addon"), partial(choosers.install_addon, self, self.installed.setText))
        self._addon_row = holding(row(self.installed, self.addon, stretch=[1]))
        game = row(self.games, button(tr("Choose its log…"), partial(choosers.log, self._link)), stretch=[1])
        test = self.turn_on, self._addon_row, self.verdict, None
        steps = column(
            card(column(heading(tr("1. Which game?")), game)),
            card(column(heading(tr("2. Turn its chat log on, and roll")), *test)),
            card(column(heading(tr("3. Which character are you?")), self.me)),
            stretch=[0, 1],
        )
        rules = row(heading(tr("4. Which rules?")), None, Text(tr(catalogue.SUGGESTED), wrap=False, muted=True))
        halves = row(steps, card(column(rules, self.rules)), stretch=[4, 3])
        self._stays = Text(tr("rollref stays in your tray."), wrap=False, muted=True)
        self._whole = column(
            halves, row(self.language, self.learn, None, self._stays, button(tr("Done"), self.accept, look="primary"))
        )
        self.setLayout(self._whole)

    def done(self, result: int) -> None:
        """However the window is closed, what was chosen is kept."""
        if self._timer.isActive():
            self._timer.stop()
            self._link.changed.disconnect(self.refresh)
            self._set_up(on=False)
            self._link.change(me=self.me.currentText().strip())
        super().done(result)

    def refresh(self) -> None:
        snapshot = self._link.snapshot
        if snapshot.terms.language.code != self.language.code:
            self._name, self._listed = self.me.currentText().strip(), []
            QWidget().setLayout(self._whole)  # This takes the old widgets away with it.
            self._lay_out()
        self._list_games(snapshot)
        self._look_for_roll(snapshot)
        self._offer_names(snapshot)
        profile = self._listed[self.games.currentIndex()][0] if self.games.currentIndex() >= 0 else None
        groups = catalogue.grouped(rulesets_of(snapshot.terms), profile.name if profile else "")
        self.rules.offer(groups, snapshot.settings.rules)
        self.turn_on.setText(tr(profile.turn_on) if profile else tr("Choose your game to see how."))
        self._addon_row.setVisible(bool(profile and profile.addon))
        why_not, may_be_taught = self._why_no_roll(snapshot, profile)
        if roll := self._roll:
            works = tr("It works: {name} rolled {total} ({span}).", name=roll.who, total=roll.total, span=roll.span)
            self.verdict.tell(works, "good")
        elif time.time() - self._opened > PATIENCE or snapshot.status.state == "trouble":
            self.verdict.tell(" ".join([tr("No roll has been read."), why_not]))
        else:
            self.verdict.tell(_how_to_test(profile, snapshot), "wait")
        self.learn.setVisible(may_be_taught and self.verdict.tone == "bad")
        self.language.offer_for(profile, snapshot)
        self._stays.setVisible(self.learn.isHidden())

    def _set_up(self, on: bool, name: str = "") -> None:
        self._awaits_test = on
        self._link.do(SetUp(on=on, name=name), then=lambda _: None)  # With no log, there is nothing to refuse.

    def _await_roll(self, snapshot: Snapshot) -> None:
        table = snapshot.table
        self._log, self._roll = snapshot.log, None
        self._earlier_rolls = {roll.fingerprint for roll in table.rolls}
        is_busy = any(fight.state == "running" for fight in table.fights)
        if self._timer.isActive() and (table.owner or not is_busy):  # With no name, it might take a fight's roll.
            self._set_up(on=True, name=table.owner)

    def _look_for_roll(self, snapshot: Snapshot) -> None:
        """Only one roll is a test, so a duel that begins while this window is still open loses nothing."""
        table = snapshot.table
        if snapshot.log != self._log:
            self._await_roll(snapshot)
        rolls = self._new_rolls()
        test_roll = table.set_up_roll.fingerprint if table.set_up_roll else ""
        if self._awaits_test and (test := next((roll for roll in rolls if roll.fingerprint == test_roll), None)):
            self._roll = test
            self._set_up(on=False)
            if not self.me.currentText():
                self.me.setCurrentText(test.who)
                self._name_given()
        if self._roll is None and rolls and not table.owner:
            self._roll = rolls[0]
        if own := [roll for roll in rolls if key(roll.who) == key(table.owner)]:
            self._roll = own[0]

    def _new_rolls(self) -> list[RollView]:
        return [roll for roll in self._link.snapshot.table.rolls if roll.fingerprint not in self._earlier_rolls]

    def _name_given(self) -> None:
        name = self.me.currentText().strip()
        if name == self._name or not self._timer.isActive():
            return
        self._name = name
        self._link.change(me=name)
        own = [roll for roll in self._new_rolls() if key(roll.who) == key(name.partition("-")[0])]
        if not own:
            self._roll = None
            self._earlier_rolls |= {roll.fingerprint for roll in self._new_rolls()}
            self._set_up(on=True, name=name.partition("-")[0])
        elif own[0] != self._roll and own[0].state == "free":  # A stranger's roll was taken for the test.
            self._link.do(ForgetLooseLines())

    def _offer_names(self, snapshot: Snapshot) -> None:
        names = sorted(snapshot.table.about)
        if names != [self.me.itemText(place) for place in range(self.me.count())] and not self.me.hasFocus():
            typed = self.me.currentText()
            self.me.clear()
            self.me.addItems(names)
            self.me.setCurrentText(typed)

    def _why_no_roll(self, snapshot: Snapshot, profile: Profile | None) -> tuple[str, bool]:
        """Gives the reason, and says whether teaching the roll's line could help."""
        if snapshot.log is None and snapshot.status.state != "trouble":
            return tr("No chat log was found. Turn logging on as above, or choose the file."), False
        if snapshot.log and snapshot.status.state == "trouble" and not snapshot.profile:
            return tr("rollref does not know this game's log yet. Roll once, then show it the line."), True
        if snapshot.status.state != "following":
            return tr(snapshot.status.text), False
        if snapshot.written < self._opened:
            cure = tr("Install the addon, and type /rollref.") if profile and profile.addon else tr("Is logging on?")
            return " ".join([tr("The game has not written to its log since this window opened."), cure]), False
        return tr("The log is growing, but rollref sees no roll of yours in it. If you rolled, show it the line."), True

    def _load_games(self) -> None:
        def keep(games: Games) -> None:
            self._games = games.all()
            self.refresh()

        in_background(self, profiles.load, keep, self._link.note)

    def _list_games(self, snapshot: Snapshot) -> None:
        followed = str(snapshot.log or "")
        listed = [(found.profile, str(found.target)) for found in snapshot.found]
        if followed not in [log for _, log in listed]:
            listed[:0] = [(game, followed) for game in self._games if game.name == snapshot.profile]
        listed += [(game, "") for game in self._games if game.name not in [known.name for known, _ in listed]]
        if [(game.name, log) for game, log in listed] != [(game.name, log) for game, log in self._listed]:
            self._listed = listed
            self.games.clear()
            self.games.setPlaceholderText(tr("Choose your game…"))
            self.games.addItems([f"{game.title}: {_short(log) or tr('no log found')}" for game, log in listed])
        if followed and self.games.currentIndex() < 0:
            self.games.setCurrentIndex(next((place for place, (_, log) in enumerate(listed) if log == followed), -1))

    def _game_chosen(self, place: int) -> None:
        if log := self._listed[place][1]:
            self._link.change(log=log, profile="")
        self.refresh()

    def _teach(self) -> None:
        if file := self._link.snapshot.file or self._link.snapshot.log:
            self.teaching = having(Teach(file, self.me.currentText(), self), taught=self._taught)
            self.teaching.open()

    def _taught(self) -> None:
        self._opened = time.time()
        self._load_games()
        self._link.when_done(self._link.session.follow_again(), self._link.note)
        self._link.do(ForgetLooseLines())  # The roll that was taught is read now, and was only a test.
        self._link.ask(Session.snapshot, self._await_roll)


def _how_to_test(profile: Profile | None, snapshot: Snapshot) -> str:
    if profile is None:
        return tr("Type /roll in the game now.")
    game = snapshot.game if snapshot.game and snapshot.profile == profile.name else profile.game
    games = [game]
    if game.roll == profile.game.roll:  # No bot has shown that it wants another command.
        games += [profile.with_bot(form.literal, "").game for form in profile.roll if form.nick]
    commands = list(dict.fromkeys(Dice(1, 100).typed_in(each) for each in games))
    if len(commands) > 1:
        return tr("Type {commands} now, whichever your dice bot answers.", commands=tr(" or ").join(commands))
    if commands[0][0].isalpha():
        return tr("Roll in the game now.")
    return tr("Type {command} in the game now.", command=commands[0])


def _short(log: str) -> str:
    """Keeps the end of a long path, which is what tells two logs of one game apart."""
    return log if len(log) < 40 else f"…{log[-38:]}"
