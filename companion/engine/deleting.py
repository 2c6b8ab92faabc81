"""This deletes from the campaign, and from every copy of it that rollref has made. It runs on the session's thread.

The table is closed meanwhile, and then opened as the journal has it. Only digests of the deleted lines stay.
"""

from collections.abc import Callable, Collection
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from shutil import rmtree

from companion.engine.saved_table import BRACKET, CARRYOVER, OPEN_BRACKETS, PEOPLE
from companion.engine.session import Session
from companion.referee.names import key
from companion.referee.output.notices import Paste
from companion.referee.state.brackets import Bracket
from companion.referee.state.carryover import Carryover
from companion.referee.state.seating import REACHABLE
from companion.store import archive, backups, copied, database, files, recovery, version_1
from companion.store.database import Database
from companion.store.journal import EVENING_ENDS, PLACE, TABLE, Journal, evening_of
from parsers.errors import BadInput, unreadable

_LASTING = PEOPLE, CARRYOVER, OPEN_BRACKETS, BRACKET  # The table's other documents hold its latest lines.


def delete_fights(session: Session, fight_ids: Collection[str], keep_exp: bool, evening: str = "") -> None:
    """Deletes fights for good. With an evening, its brackets and its copied chat go too. Wounds stay as they are."""

    def delete(journal: Journal) -> None:
        for fight_id in {*fight_ids, *journal.fight_ids(evening)}:
            journal.remove_fight(fight_id, keep_earnings=keep_exp)
        for bracket in journal.documents(BRACKET, Bracket).values():
            if evening_of(bracket.opening) == evening:
                journal.remove(BRACKET, bracket.id)
        open_ones = journal.load(OPEN_BRACKETS, dict[str, Bracket]) or {}
        left = {host: bracket for host, bracket in open_ones.items() if evening_of(bracket.opening) != evening}
        journal.keep(OPEN_BRACKETS, left)
        journal.remove_documents(TABLE, but_kinds=_LASTING)

    log = str(copied.path().absolute())
    times = {seen.at for fight_id in fight_ids for seen in session.journal.sightings.of_fight(fight_id, log)}

    def was_copied_then(at: float) -> bool:
        return at in times or (datetime.fromtimestamp(at, UTC) - EVENING_ENDS).date().isoformat() == evening

    _delete(session, delete, was_copied_then)
    _take_back_pastes(session, fight_ids)


def delete_character(session: Session, character: str) -> None:
    """Deletes a character's wounds, EXP and record. The fights that they were in stay."""

    def delete(journal: Journal) -> None:
        for stored in journal.fights(journal.latest_fights(REACHABLE)):
            if stored.summary.over and any(key(each.character) == character for each in stored.summary.fighters):
                stored.record.situation.sealed = True  # A correction would bring all of it back.
                journal.save_situation(stored.record)
        journal.remove_character(character)
        if carryover := journal.load(CARRYOVER, Carryover):
            carryover.forget(character)
            journal.keep(CARRYOVER, carryover)

    if session.live and (seat := session.live.engine.table.seat(character)) and seat.running:
        raise BadInput(f"{seat.fighter.name} is in a fight. End it first.")
    _delete(session, delete, lambda _: False)


def delete_everything(session: Session) -> None:
    """Empties the journal. What the host has prepared stays, and so does the place reached in each log."""

    def delete(journal: Journal) -> None:
        journal.remove_all_fights()
        journal.remove_documents(TABLE, but_kinds=())
        journal.remove_kinds(BRACKET, *version_1.KINDS)

    fight_ids = session.journal.latest_fights(REACHABLE)
    _delete(session, delete, lambda _: True)
    _take_back_pastes(session, fight_ids)


def _delete(session: Session, delete: Callable[[Journal], None], was_copied_then: Callable[[float], bool]) -> None:
    def erase(journal: Journal) -> None:
        with journal.changing():
            delete(journal)
        journal.database.erase_the_deleted()

    def erase_in(file: Path) -> None:
        if not backups.is_good(file):  # Only what can be read can be deleted, so only that is kept.
            recovery.salvage(file, backups.draft())
            files.put_in_place(backups.draft(), file)
            for side in ("-wal", "-shm"):
                file.with_name(file.name + side).unlink(missing_ok=True)
        with closing(Journal(Database.at(file))) as copy:
            erase(copy)
            copy.database.read("PRAGMA journal_mode = DELETE")

    if session.journal.trouble == database.NOT_THE_WRITER:
        raise BadInput("Another rollref is running, and keeps the journal. Delete it there.")
    with session.away_from_the_log():
        try:
            _forget_copied(session.journal, was_copied_then)
            erase(session.journal)
            if session.journal.database.file:
                for file in [*database.backups(), *recovery.set_aside()]:
                    erase_in(file)
                for file in archive.set_aside():
                    archive.change_journal(file, erase_in)
                backups.draft().unlink(missing_ok=True)
                for folder in files.home().glob("unpacked-*"):  # A crash has left it.
                    rmtree(folder)
        except OSError as error:
            raise unreadable(Path(error.filename or files.home()), error) from None


def _forget_copied(journal: Journal, was_copied_then: Callable[[float], bool]) -> None:
    if times := copied.remove(was_copied_then):
        log = str(copied.path().absolute())
        with journal.changing():
            journal.remove(PLACE, log)
            journal.sightings.move(log, f"deleted {copied.NAME}", times)


def _take_back_pastes(session: Session, fight_ids: Collection[str]) -> None:
    session.tell([Paste(fight_id, (), is_ruling=True, last=True) for fight_id in fight_ids])
