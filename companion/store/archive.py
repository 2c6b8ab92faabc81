"""A backup file holds all that a user has: the journal, settings, roster, rules, wording and taught games.

It is a zip file. Restoring one first saves what is there as another, so that a restore can be undone.
"""

import re
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from companion.store import backups, database, files, settings, tables
from companion.store.database import Damaged, Database
from companion.store.journal import Journal
from parsers.errors import BadInput, unreadable

JOURNAL, SETTINGS, ROSTER = "journal.sqlite", "settings.toml", "roster.toml"
MARK = b"rollref backup, version "  # The zip file's comment is this and a number.
VERSION = 1
LARGEST_JOURNAL = 2_000_000_000  # bytes
LARGEST_REST = 100_000_000  # bytes, of all the other files together
MOST_FILES = 5000
# No part of a name can lead out of the folder, or be a drive or a device, on any system.
_DEVICE = r"(?i:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *[./]"
_PART = rf'(?!\.|{_DEVICE})[^\x00-\x1f\\/:*?"<>|]{{1,200}}'
_NAME = re.compile(rf"(?:{_PART}(?<![. ])/){{0,2}}{_PART}\.(?i:toml)")
_SPOILT = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError


def write(file: Path, journal: Journal) -> None:
    """Saves a backup file. It never takes the place of a file of another kind, such as a log."""
    if file.exists() and not (file.is_file() and _is_backup(file)):
        raise BadInput(f"{file}: this is there already, and is no backup. Choose another name, ending in .zip.")
    with _scratch(file) as folder:
        journal.database.copy_to(folder / JOURNAL)
        if not backups.is_good(folder / JOURNAL):
            raise Damaged()
        _pack(file, folder / JOURNAL, _own_files())


def restore(file: Path, journal: Journal) -> Path:
    """Puts a backup's files in place, and returns the backup of what was there.

    The file may also be one of the journals in the folder `backups`.
    """
    if journal.trouble == database.NOT_THE_WRITER:
        raise BadInput("rollref is running. Quit it first, or restore from its campaign page.")
    with _scratch(file) as folder:
        others = _unpack(file, folder / JOURNAL)
        _check(file, folder / JOURNAL)
        if SETTINGS in others:
            others[SETTINGS] = _fitted(others[SETTINGS], file)
        before = files.unused(files.home() / "backups" / f"before-restore-{time.strftime('%Y%m%d-%H%M%S')}.zip")
        before.parent.mkdir(exist_ok=True)
        journal.database.copy_to(folder / "before.sqlite")
        own = _own_files()
        for name in others.keys() - {SETTINGS}:  # A roster from elsewhere may have been given this name.
            if (path := files.home() / name).is_file() and own.get(name) != path.read_bytes():
                own[f"replaced/{name}"] = path.read_bytes()
        _pack(before, folder / "before.sqlite", own)
        for name, data in others.items():
            files.replace(files.home() / name, data)
        journal.database.take_all_from(folder / JOURNAL)
    backups.make()  # Damage must never be mended from a backup of the other campaign.
    return before


def set_aside() -> list[Path]:
    return sorted((files.home() / "backups").glob("before-restore-*.zip"))


def change_journal(file: Path, change: Callable[[Path], None]) -> None:
    with _scratch(file) as folder:
        others = _unpack(file, folder / JOURNAL)
        change(folder / JOURNAL)
        _pack(file, folder / JOURNAL, others)


@contextmanager
def _scratch(file: Path) -> Iterator[Path]:
    try:
        files.home().mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="unpacked-", dir=files.home()) as folder:
            yield Path(folder)
    except OSError as error:
        raise unreadable(file, error) from None
    except sqlite3.OperationalError as error:
        raise BadInput(f"{files.home()}: {error}. Check the folder and the disk.") from None
    except sqlite3.DatabaseError:
        raise Damaged() from None


def _own_files() -> dict[str, bytes]:
    """A roster or a rules file that the settings name is taken too, wherever it is."""
    home = files.home()
    found = {path.relative_to(home).as_posix(): path for path in sorted(home.rglob("*")) if path.is_file()}
    own = {name: path.read_bytes() for name, path in found.items() if _NAME.fullmatch(name)}
    with suppress(BadInput):  # Broken settings are taken as they are.
        chosen, table = settings.load(), files.read(settings.path())
        for key, folder in (("roster", ""), ("rules", "rules/")):
            path = Path(getattr(chosen, key))
            if path.is_file() and (key == "roster" or path.suffix.lower() == ".toml"):
                inside = next((name for name in own if found.get(name, home).samefile(path)), None)
                name = inside or folder + (path.name if _NAME.fullmatch(path.name) else ROSTER)
                while not inside and name in (*own, SETTINGS, "wording.toml"):
                    name = f"{folder}my {name.removeprefix(folder)}"
                own[name], table[key] = path.read_bytes(), name
                own[SETTINGS] = files.encoded(table)
    return own


def _fitted(data: bytes, file: Path) -> bytes:
    """Has the settings name the restored files. A log that this computer lacks is left for rollref to find."""
    with suppress(BadInput, UnicodeError):
        table = files.table_in(data.decode(), file)
        for key in ("roster", "rules"):
            if _NAME.fullmatch(name := str(table.get(key, ""))):
                table[key] = str(files.home().absolute() / name)
        log = Path(str(table.get("log", "")))
        if not (log.is_absolute() and log.parent.is_dir()):
            table.pop("log", None)
        return files.encoded(table)
    return data


def _pack(file: Path, journal: Path, others: dict[str, bytes]) -> None:
    with files.replacing(file) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        packed.comment = b"%b%d" % (MARK, VERSION)
        packed.write(journal, JOURNAL)
        for name, data in others.items():
            packed.writestr(name, data)


def _is_backup(file: Path) -> bool:
    with suppress(OSError, *_SPOILT), zipfile.ZipFile(file) as packed:
        return packed.comment.startswith(MARK)
    return False


def _unpack(file: Path, journal: Path) -> dict[str, bytes]:
    """Writes out the journal, and returns the other files by name."""
    with file.open("rb") as source, journal.open("wb") as copy:
        if source.read(16) == b"SQLite format 3\0":
            source.seek(0)
            copyfileobj(source, copy)
            return {}
        try:
            with zipfile.ZipFile(source) as packed:
                names = _checked_names(file, packed)
                with packed.open(JOURNAL) as inside:
                    copyfileobj(inside, copy)
                return {name: packed.read(name) for name in names}
        except (*_SPOILT, KeyError):
            raise BadInput(f"{file}: this is damaged, or is no backup of rollref's. Nothing was changed.") from None


def _checked_names(file: Path, packed: zipfile.ZipFile) -> list[str]:
    if packed.comment.startswith(MARK):
        files.check_version(file, int(packed.comment.removeprefix(MARK)), VERSION)
    others = [each for each in packed.infolist() if each.filename != JOURNAL and not each.is_dir()]
    is_too_large = sum(each.file_size for each in others) > LARGEST_REST or len(others) > MOST_FILES
    if packed.getinfo(JOURNAL).file_size > LARGEST_JOURNAL or is_too_large:
        raise BadInput(f"{file}: this holds more than any backup of rollref's can. Nothing was changed.")
    for each in others:
        if not _NAME.fullmatch(each.filename):
            raise BadInput(f"{file}: it holds {each.filename[:80]!r}, which no backup does. Nothing was changed.")
    return [each.filename for each in others]


def _check(file: Path, journal: Path) -> None:
    """Brings the journal up to date. Its tables must be only rollref's own, since someone else may have made it."""
    with suppress(Damaged, sqlite3.DatabaseError, UnicodeError):
        with closing(backups.opened(journal)) as stored:
            version = stored.execute("PRAGMA user_version").fetchone()[0]
            files.check_version(file, version, *range(tables.VERSION + 1))
            is_plain = not stored.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone()
        if version and is_plain:
            Database.at(journal).close()
            if backups.is_good(journal):
                return
    raise BadInput(f"{file}: the journal in it is damaged. Nothing was changed.")
