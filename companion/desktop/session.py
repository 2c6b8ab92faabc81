"""The log that the desktop follows. Every window looks at the referee, and sends it orders, through this."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from companion.desktop.widgets import having
from companion.engine.engine import Engine
from companion.engine.live import Front, Live, News, Ready, Status
from companion.engine.setup import plain_terms, terms_of
from companion.engine.stream import Stream, Told
from companion.follow.discovery import Found, discover, story_of
from companion.referee.commands import Command
from companion.referee.referee import Referee
from companion.referee.table import IDLE
from companion.referee.views import FightView, views
from companion.store import copied, profiles
from companion.store import settings as stored
from companion.store.journal import Journal
from companion.store.settings import Settings
from parsers.errors import BadInput
from parsers.games import Games

T = TypeVar("T")
SEARCH_EVERY = 60  # seconds
AFTER_THE_CLIPBOARD = 5  # ms: drawing must not hold a ruling up
NO_LOG = "No game's chat log was found yet. Turn logging on, or right-click the die in your tray to choose one."
_REFEREE_AGAIN = {"log", "profile", "rules", "roster", "me", "prefix", "also_heard", "bot"}


class Session(QObject):
    heard = Signal(object)  # the engine's news, at once
    told = Signal(object, bool)  # rows for the stream, and whether they replace it
    changed = Signal()  # soon after anything that a window shows
    noted = Signal(str)
    copy_wanted = Signal(object)  # chat lines
    _relayed = Signal(object, object)
    _discovered = Signal(object)

    def __init__(
        self,
        settings: Settings,
        also: Front | None = None,
        poll: bool = False,
        from_start: bool = False,
        saves: bool = True,
    ) -> None:
        super().__init__()
        self.settings = settings
        self.terms = plain_terms()
        self.status = Status()
        self.live: Live | None = None
        self.fights: list[FightView] = []
        self.found: list[Found] = []
        self._also, self._poll, self._from_start, self._saves = also, poll, from_start, saves
        self._stream: Stream | None = None
        self._ready = False
        self._copied: str | None = None
        self._soon = having(QTimer(self), singleShot=True, interval=AFTER_THE_CLIPBOARD)
        self._soon.timeout.connect(self._look_again)
        self._search_timer = having(QTimer(self), singleShot=True)
        self._search_timer.timeout.connect(self.search)
        self._relayed.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self._discovered.connect(self._consider, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        try:
            self._follow(self.settings, self._from_start)
        except BadInput as error:  # the menu can put it right
            self.status = Status("trouble", str(error))
        self.search()
        self.noted.emit(self.status.text)

    def close(self) -> None:
        self.blockSignals(True)
        self._search_timer.stop()
        if self.live:
            self.live.stop()

    def look(self, question: Callable[[Referee], T]) -> T | None:
        return self.ask(lambda engine: question(engine.referee) if engine.referee else None)

    def ask(self, question: Callable[[Engine], T]) -> T | None:
        """None while there is no log, or its past is being read."""
        if not (self.live and self._ready):
            return None
        with self.live.lock:
            return question(self.live.engine)

    def order(self, verb: str, args: str = "", scope: str = "", who: str = "") -> str:
        """Returns the reason, if it is refused."""
        return (
            self.live.order(Command(verb, " ".join(args.split())), scope, who) if self.live else "Choose a log first."
        )

    def past(self) -> list[Told]:
        return self.ask(lambda _: self._stream.past() if self._stream else []) or []

    def now(self) -> float:
        """On the log's clock."""
        return self.ask(lambda e: e.reader.end()[2] + self.live.idle if e.reader.parser and self.live else 0.0) or 0.0

    def change(self, again: bool = False, **changes: Any) -> str:
        """Returns what is wrong, if anything. `again` is for a file that has changed under the same name."""
        try:
            settings = stored.changed(self.settings, changes)
            if again or _REFEREE_AGAIN & changes.keys():
                self._follow(settings)
            self.settings = settings
            self._soon.start()
            if self._saves and not (again and not changes):
                stored.save(**changes)
        except BadInput as error:
            self.noted.emit(str(error))
            return str(error)
        return ""

    def choose(self, log: str) -> None:
        self.change(log=str(story_of(Path(log), Games())), profile="")

    def referee_copied(self, text: str) -> None:
        if self.live and self.live.engine.log == copied.path() and self._copied is None:
            self._add_copied(text)
        else:
            self._add_copied("")
            self._follow(replace(self.settings, log=str(copied.path()), profile=""))
            self._copied = text  # until the old lines have been read, or it would count as one of them

    def search(self) -> None:
        def search() -> None:
            with suppress(BadInput, RuntimeError):  # a broken profile is reported elsewhere; the session may be gone
                self._discovered.emit(discover(profiles.load()))

        Thread(target=search, daemon=True).start()
        self._search_timer.start(1000 * (SEARCH_EVERY if self.live else SEARCH_EVERY // 6))

    def _follow(self, settings: Settings, from_start: bool = False) -> None:
        """With no log chosen, the one that was written last."""
        log = settings.log or next((str(found.target) for found in self.found), "")
        self.terms = terms_of(settings)
        engine = Engine(replace(settings, log=log), Journal.kept() if self._saves else None) if log else None
        if self.live:
            self.live.stop()
        self.live, self._ready, self._copied = None, False, None
        self.status = Status() if engine else Status("waiting", NO_LOG)
        if engine:
            live = self.live = Live(engine, self._poll, from_start)
            self._stream = Stream(engine)
            Thread(target=live.run, args=[lambda news: self._relay(live, news)], daemon=True).start()

    def _consider(self, found: list[Found]) -> None:
        self.found, log = found, self.live and self.live.engine.log
        fighting = self.live and self.live.idle < IDLE and not all(fight.over for fight in self.fights)
        if found and not (self.settings.log or fighting or log in (copied.path(), found[0].target)):
            self.change(again=True)
        self._soon.start()

    def _add_copied(self, text: str) -> None:
        try:
            count = copied.add(text)
            self.noted.emit(f"Read {count} new line{'s' * (count != 1)} of copied chat.")
        except BadInput as error:
            self.noted.emit(str(error))

    def _relay(self, live: Live, news: list[News]) -> None:
        """On the engine's thread."""
        self._relayed.emit(live, news)
        if self._also:
            self._also(news)

    def _hear(self, live: Live, news: list[News]) -> None:
        if live is not self.live or not self._stream:
            return
        self.heard.emit(news)
        for item in news:
            if isinstance(item, Status):
                self.status = item
                self.noted.emit(item.text)
            elif isinstance(item, Ready):
                self._caught_up(live)
        if not any(isinstance(item, Ready) for item in news):
            self.told.emit(self._stream.of(news), False)
        if not self._soon.isActive():
            self._soon.start()

    def _caught_up(self, live: Live) -> None:
        self._ready = True
        self.told.emit([], True)
        if self._copied is not None:
            text, self._copied = self._copied, None
            self._add_copied(text)
        else:
            self.noted.emit(f"rollref is following {live.file.name}.")

    def _look_again(self) -> None:
        if self._ready or not self.live:
            self.fights = self.look(lambda referee: views(referee.table)) or []
        self.changed.emit()
