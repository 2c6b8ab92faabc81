"""A session is the one way in for the terminal and the desktop. It follows the chosen log on a thread of its own.

Any thread may queue work, and is given a future. All that comes out goes to one listener, as notices and snapshots.
"""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

from msgspec.structs import replace

from companion.engine.live import Live
from companion.engine.news import Listener, LogStatus, Remark, Snapshot
from companion.engine.terms import files_of, plain_terms, reading_of, terms_of
from companion.follow.discovery import FoundLog, channels_in, discover, story_of
from companion.follow.lookout import Lookout, SignOfPlay
from companion.follow.wake_up import WakeUp
from companion.referee.state.actions import Action
from companion.store import backups, copied, profiles, recovery, version_1
from companion.store import settings as stored
from companion.store.database import is_damage
from companion.store.journal import Journal
from companion.store.settings import Settings
from parsers.errors import BadInput
from parsers.games import Games

T = TypeVar("T")
NO_LOG = "No game's chat log was found yet. Turn logging on, or right-click the die in your tray to choose one."
SEARCH_EVERY = 60  # seconds between searches for the games' logs, and a sixth of that while there is none
CHECK_FILES_EVERY = 2  # seconds between looks at the roster, the wording and the rules files
SNAPSHOT_AFTER = 0.005  # seconds, so that drawing never holds a ruling up
AFTER_A_FAULT = 1  # second
_TERMS = {"profile", "rules", "duel_rules", "roster", "me", "prefix", "language", "also_heard", "bot"}


class Session:
    def __init__(
        self,
        settings: Settings,
        tell: Listener,
        *,
        poll: bool = False,
        from_start: bool = False,
        saves: bool = True,
        for_desktop: bool = False,
    ) -> None:
        """`tell` is called on the session's thread. Only a session for the desktop makes snapshots and seeks logs."""
        self.settings, self.terms = settings, plain_terms()
        self.journal = Journal()
        self.live: Live | None = None
        self._backups = backups.Backups(lambda: self.submit(lambda _: self._mend_the_journal()))
        self.tell, self._from_start = tell, from_start
        self._saves, self._for_desktop = saves, for_desktop
        self._status = LogStatus("waiting", NO_LOG)  # This stands while no log is followed.
        self._found: list[FoundLog] = []
        self._lookout = Lookout(lambda play: self.submit(lambda _: self._turn_to(play)))
        self._turned_to: FoundLog | None = None  # Of several logs, this is the one to follow.
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._wake_up = WakeUp(None, poll)
        self._stopping, self._stopped = False, Event()
        self._files: list[object] = []
        self._next_search = self._next_check = 0.0
        self._shown: object = None
        self._show_at: float | None = None

    # Any thread may call these.

    def start(self) -> None:
        Thread(target=self.run, name="rollref session", daemon=True).start()

    def stop(self, wait: float = 0) -> None:
        """Has the session save and end. It waits at most so many seconds for that."""
        self._stopping = True
        self._wake_up.wake()
        self._stopped.wait(wait)

    def submit(self, job: Callable[["Session"], T]) -> Future[T]:
        """Runs a job on the session's thread, where it may use `live`, `journal` and `terms`. It must be quick."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(job(self))
            except Exception as error:
                future.set_exception(error)
                if is_damage(error) or not isinstance(error, BadInput):
                    raise

        self._jobs.put(run)
        self._wake_up.wake()
        return future

    def do(self, action: Action) -> Future[str]:
        """Queues an action. Its result is "" once it is done and saved, or else the reason why it was refused."""
        return self.submit(lambda _: self.live.act(action) if self.live else "Choose a log first.")

    def change(self, **changes: Any) -> Future[str]:
        """Changes and saves some settings or, with none, reads the user's files again. The result is as in `do`."""
        return self.submit(lambda _: self._change(changes))

    def choose(self, log: str) -> Future[str]:
        """Follows a log, with the files that its game will write after it."""
        return self.submit(lambda _: self._change({"log": str(story_of(Path(log), Games())), "profile": ""}))

    def follow_again(self) -> Future[str]:
        """Opens the log afresh, since a profile has been taught or changed."""
        return self.submit(lambda _: self._change({"log": self.settings.log}))

    def referee_copied(self, text: str) -> Future[str]:
        """Turns to the log of copied chat, and adds this text to it. The result says what came of that."""
        return self.submit(lambda _: self._referee_copied(text))

    def search(self) -> None:
        """Looks for the games' logs again. That can be slow, so it has a thread of its own."""

        def search() -> None:
            with suppress(BadInput):  # A broken profile is reported elsewhere.
                found = discover(profiles.load())
                self.submit(lambda _: self._consider(found))

        self._next_search = time.monotonic() + (SEARCH_EVERY if self.live else SEARCH_EVERY / 6)
        Thread(target=search, daemon=True).start()

    # The rest runs on the session's thread.

    def run(self) -> None:
        """Works until it is stopped."""
        try:
            self._guarded(self._begin)
            while not self._stopping:
                self._guarded(self._work)
                self._wait()
        finally:
            self._lookout.stop()
            self._wake_up.close()
            self._guarded(self._end)
            self.journal.close()
            self._stopped.set()

    def _end(self) -> None:
        self._leave_the_log()
        if self.journal.has_news and self.journal.database.is_saved:
            with self._backups.busy:
                backups.make()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BrokenPipeError:  # Nobody reads what the terminal prints.
            raise
        except Exception as error:
            if is_damage(error):
                self._guarded(self._mend_the_journal)
                return
            logging.getLogger("rollref").exception("rollref met a fault while following the log")
            self._stopped.wait(AFTER_A_FAULT)

    def _mend_the_journal(self) -> None:
        self.live = None  # It must not save into the damaged one.
        with self._backups.busy:
            self.journal.close()
            self.journal = recovery.kept(is_damaged=True) if self.journal.database.file else Journal()
        self._follow(self.settings)

    def _begin(self) -> None:
        try:
            if self._saves:
                self.journal = recovery.kept()
            self._read_terms(self.settings)
            self._follow(self.settings)
        except BadInput as error:  # The menu can put it right.
            if is_damage(error):
                raise
            self._status = LogStatus("trouble", str(error))
            self.tell([self._status])

    def _work(self) -> None:
        if self.live:
            was_following = self.live.status.state == "following"
            self.live.read(self._wake_up.new_file())
            if not was_following and self.live.status.state == "following":
                self._wake_up.arm(self.live.log.folder)  # The folder may be a new one.
        with suppress(Empty):
            while not self._stopping:
                self._jobs.get_nowait()()
        now = time.monotonic()
        if now >= self._next_check:
            self._next_check = now + CHECK_FILES_EVERY
            if self.journal.database.is_saved:
                self._backups.check_if_due(self._is_fighting)
            if _stamps(self.settings) != self._files and (problem := self._change({})):
                self.tell([Remark(problem)])
        if self._for_desktop:
            if now >= self._next_search:
                self.search()
            self._show(now)

    def _wait(self) -> None:
        at_most = None if self._show_at is None else max(0.0, self._show_at - time.monotonic())
        if self._jobs.empty():
            self._wake_up.wait(self._is_fighting, at_most)

    @property
    def _is_fighting(self) -> bool:
        return self.live is not None and self.live.fighting

    @property
    def _is_on_copied_chat(self) -> bool:
        return self.live is not None and self.live.log.target == copied.path()

    def _show(self, now: float) -> None:
        live = self.live
        state = live, live and live.changes, self.settings, id(self.terms), id(self._found), self._status
        if state != self._shown and self._show_at is None:
            self._show_at = now + SNAPSHOT_AFTER
        if self._show_at is not None and now >= self._show_at:
            self._shown, self._show_at = state, None
            self.tell([self.snapshot()])

    def snapshot(self) -> Snapshot:
        snapshot = Snapshot(settings=self.settings, terms=self.terms, status=self._status, found=self._found)
        if self.live is None:
            return snapshot
        log, engine = self.live.log, self.live.engine
        return replace(
            snapshot,
            status=self.live.status,
            table=engine.view(),
            ready=True,
            log=log.target,
            file=log.file,
            profile=log.profile.name if log.profile else "",
            game=engine.game,
            late=log.late,
            written=log.written,
            at=log.end().at,
            changes=self.live.changes,
        )

    @contextmanager
    def away_from_the_log(self) -> Iterator[None]:
        """Closes the table meanwhile. Afterwards it is opened again, as the journal then has it."""
        is_copied = self._is_on_copied_chat
        self._leave_the_log()
        try:
            with self._backups.busy:
                yield
        finally:
            self._follow(_for_copied_chat(self.settings) if is_copied else self.settings)

    def restore(self, file: Path) -> Path:
        """Restores a backup file, and goes on with its settings. It returns the backup of what was there."""
        from companion.store import archive  # A start is quicker without it.

        with self.away_from_the_log():
            before = archive.restore(file, self.journal)
            settings = stored.load()
            self.settings = replace(settings, log=settings.log or self.settings.log)
            self._read_terms(self.settings)
        return before

    def latest_chat(self) -> list[str]:
        """Lists what each person said last, and what was said before the latest rolls."""
        if self.live is None:
            return []
        table = self.live.engine.table
        return [*(message.last.text for message in table.messages.values()), *(seen.emote for seen in table.seen_rolls)]

    def _read_terms(self, settings: Settings) -> None:
        self._files = _stamps(self.settings)  # If a file has a mistake, it is not read again until it changes.
        self.terms, self._files = terms_of(settings), _stamps(settings)

    def _change(self, changes: dict[str, Any]) -> str:
        """If a file has a mistake, the terms stay as they were."""
        try:
            if "rules" in changes and self.terms.duel_rules:  # These stay for duels, if the new rules are an event's.
                changes = {"duel_rules": self.terms.duel_rules} | changes
            settings = stored.changed(self.settings, changes)
            if not changes or not _TERMS.isdisjoint(changes) or self._status.state == "trouble":
                self._read_terms(settings)
                if self.live:
                    followed = _for_copied_chat(settings) if self._is_on_copied_chat else settings
                    is_leaving = "log" in changes
                    self.live.agree(self.terms, reading_of(self.settings if is_leaving else followed, finished=False))
            if "log" in changes or not self.live:
                self._turned_to = self._turned_to if settings.log == self.settings.log else None
                self._follow(settings)
            self.settings = settings
            if self._saves and changes:
                stored.save(**changes)
        except BadInput as error:
            return str(error)
        return ""

    def _follow(self, settings: Settings, live_from: str = "") -> None:
        """Of several logs, it follows the one that was played in last, or else the one that was written last."""
        reading = reading_of(settings, finished=False)
        logs = channels_in(Path(settings.log), reading.games) if settings.log else self._found
        found = (self._turned_to or logs[0]) if logs else None
        log = str(found.target) if found else settings.log
        self._lookout.watch(logs, reading, Path(log))
        self._leave_the_log()
        self._status = LogStatus("waiting", NO_LOG)
        if not log:
            self.tell([Remark(self.journal.trouble)] if self.journal.trouble else [])
            return
        if any(map(self.journal.keys, version_1.KINDS)):
            from companion.engine.importing import import_version_1  # Only one start needs it.

            import_version_1(self.journal, Path(log), reading, self.terms)
        live = Live(Path(log), reading, self.terms, self.journal, self.tell, has_clipboard=self._for_desktop)
        known = (each.profile for each in [*filter(None, [found]), *self._found] if str(each.target) == log)
        if not live.engine.game and (profile := reading.given or next(known, None)):
            live.engine.play_in(profile.game)
        self._wake_up.arm(live.log.folder)
        self.live, from_start, self._from_start = live, self._from_start, False
        live.catch_up(from_start, live_from)

    def _leave_the_log(self) -> None:
        live, self.live = self.live, None
        if live:
            live.close()

    def _consider(self, found: list[FoundLog]) -> None:
        """Turns to another game if its log was written last, unless the user has chosen a log, or a fight is running.

        Within one game, talk alone is no reason to leave a log.
        """
        self._found, live = found, self.live
        if not found or self.settings.log or self._status.state == "trouble" or self._is_on_copied_chat:
            return
        latest = found[0]
        of_its_game = [each.target for each in found if each.newest and each.profile.name == latest.profile.name]
        if live and (live.fighting or live.log.target in (latest.target, *of_its_game)):
            self._lookout.watch(found, reading_of(self.settings, finished=False), live.log.target)
        else:
            self._turned_to = latest
            self._follow(self.settings)

    def _turn_to(self, play: SignOfPlay) -> None:
        """A fight holds its log. Only one that the owner has no part in gives way, and only to the owner's own play."""
        live = self.live
        if not live or live.log.target in (play.log.target, copied.path()):
            return
        if live.fighting:
            is_held = not play.is_by_owner or play.owner_is_busy or live.owner_fights
        else:
            is_held = play.owner_is_busy and not play.is_by_owner
        is_watched = not self.settings.log or play.log.target.parent == Path(self.settings.log)
        if is_watched and not is_held:
            self._turned_to = play.log
            self._follow(self.settings, live_from=play.quote)

    def _referee_copied(self, text: str) -> str:
        try:
            if not self._is_on_copied_chat:
                copied.add("")
                self._follow(_for_copied_chat(self.settings))
            count = copied.add(text)
        except BadInput as error:
            return str(error)
        if self.live:
            self.live.read()
        return f"Read {count} new line{'' if count == 1 else 's'} of copied chat."


def _for_copied_chat(settings: Settings) -> Settings:
    return replace(settings, log=str(copied.path()), profile="")


def _stamps(settings: Settings) -> list[object]:
    """Returns something that changes whenever one of the files behind the terms does."""
    stamps: list[object] = []
    for path in files_of(settings):
        with suppress(OSError):
            stat = path.stat()
            stamps.append((path, stat.st_mtime_ns, stat.st_size))
    return stamps
