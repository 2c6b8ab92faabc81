"""These options say what an audit is asked for, besides the settings."""

from pathlib import Path

from msgspec import Struct, field

from companion.audit.scope import Scope


class AuditOptions(Struct, kw_only=True):
    scope: Scope = field(default_factory=Scope)
    owners: tuple[str, ...] = ()  # These people own the logs, in the order of the logs. A name may be empty.
    journal: Path | None = None  # This export of a host's is used in place of this computer's own journal.
    afresh: bool = False  # This computer's journal is not read.
    full: bool = True  # The report has log lines, rounds, dice and checksums, which all take time.
    with_working: bool = True  # A full report also has each ruling's lines and sums. Text and Markdown show neither.
    chat: bool = False  # The report has all that was said nearby during each fight.
    whispers: bool = False  # It has the whispers and the officer chat too.
    secrets: bool = False  # It has the HP and the DCs that the host kept from the players.
    keeps_language: bool = False  # The logs are heard in the settings' language, whatever their posted rulings are in.
    folders: bool = False
    anonymize: bool = False
