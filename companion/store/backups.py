"""This checks the journal and backs it up, with no set-up. It keeps a few recent backups and a few old ones."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from threading import Lock, Thread

from companion.store import database, files, tables
from companion.store.database import Database

EVERY = timedelta(days=1)
RECENT = 3
OLD = timedelta(days=7), timedelta(days=30), timedelta(days=365)  # The oldest backup within each of these stays.
_NAME = "journal-%Y%m%d-%H%M%S.sqlite"


class Backups:
    def __init__(self, on_damage: Callable[[], object]) -> None:
        """`on_damage` is called on a thread of its own."""
        self.busy = Lock()  # Whoever holds this has the journal's file and its backups to themselves.
        self._on_damage = on_damage
        self._checked: datetime | None = None

    def check_if_due(self, is_fighting: bool) -> None:
        """Checks the journal in the background, at a start and then daily, with a backup if the last is a day old."""
        now = datetime.now()
        if self._checked is None or (abs(now - self._checked) >= EVERY and not is_fighting):
            newest = next(map(made, database.backups()), None)
            is_due = newest is None or abs(now - newest) >= EVERY
            self._checked = newest if newest and not is_due else now
            Thread(target=self._check, args=[is_due], name="rollref backup", daemon=True).start()

    def _check(self, with_backup: bool) -> None:
        with self.busy:
            is_sound = make() if with_backup else is_good(database.path())
        if not is_sound:
            self._on_damage()


def make() -> bool:
    """Backs the journal up, unless it is damaged. It returns False if it is."""
    folder = files.home() / "backups"
    try:
        folder.mkdir(exist_ok=True)
        draft().unlink(missing_ok=True)
        with closing(opened(database.path())) as journal:
            Database(journal).copy_to(draft())
        if not is_good(draft()):
            draft().unlink()
            return False
        newest = next(map(made, database.backups()), datetime.min)
        now = datetime.now()
        # The newest must sort first, even if the clock has been put back by an hour.
        stamp = max(now, newest + timedelta(seconds=1)) if newest < now + EVERY else now
        files.put_in_place(draft(), folder / stamp.strftime(_NAME))
        _thin_out(stamp)
    except (OSError, sqlite3.Error) as error:
        if database.is_damage(error):
            return False
        logging.getLogger("rollref").error("rollref could not back the journal up into %s (%s)", folder, error)
    return True


def draft() -> Path:
    return files.home() / "backups" / "journal.new"


def made(backup: Path) -> datetime:
    return datetime.strptime(backup.name, _NAME)


def is_good(file: Path) -> bool:
    """A file that is only busy, or on a disk that refuses, is not called damaged."""
    try:
        with closing(opened(file)) as connection:
            return tables.is_sound(connection)
    except (sqlite3.Error, UnicodeError, MemoryError) as error:
        return database.is_refusal(error) and file == database.path()


def opened(file: Path | None) -> sqlite3.Connection:
    """Opens a file only to read it. With none, there is nothing to read."""
    if file is None or not file.is_file():
        return sqlite3.connect(":memory:")
    return database.read_only(file)


def _thin_out(now: datetime) -> None:
    backups = database.backups()
    old = {min((each for each in backups if now - made(each) <= age), default=None) for age in OLD}
    for backup in set(backups[RECENT:]) - old:
        backup.unlink()
