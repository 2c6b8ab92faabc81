"""An export is what a host gives an auditor besides the log: the fights as they were ruled, and the host's terms."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomli_w
from msgspec import Meta, Struct

from companion.referee.state.brackets import Bracket
from companion.referee.state.record import Record, Source
from companion.store import files, migration
from companion.store.settings import Prefix
from companion.store.version_1 import Filed, OldEntry, Text
from parsers.errors import BadInput

VERSION = 4
LARGEST = 50_000_000  # bytes
MOST_FIGHTS, MOST_MOVES = 5000, 20_000
_Name = Annotated[str, Meta(pattern=r"^[\w-]{1,100}\Z")]


class HostsTerms(Struct, omit_defaults=True):
    """These let an auditor referee the rest of the log without any of the host's files."""

    rules: Text = ""
    me: Text = ""
    prefix: Prefix = "!"
    also_heard: tuple[Literal["whisper", "public"], ...] = ()
    roster: dict[str, Any] = {}
    rules_files: dict[_Name, str] = {}  # This gives the text of each.
    house_rules: dict[_Name, dict[str, Any]] = {}  # Version 1 gave their tables instead.

    def sources(self) -> list[Source]:
        try:
            texts = {name: tomli_w.dumps(table) for name, table in self.house_rules.items()} | self.rules_files
        except TypeError:
            raise BadInput("The exported house rules have an empty value. Ask the host for a new export.") from None
        return [Source(name, text) for name, text in texts.items()]


class Export(Struct, omit_defaults=True):
    """It holds no outcomes. Whoever reads it replays each record, so that an edited result shows."""

    version: int
    terms: HostsTerms | None = None
    fights: list[Record] = []
    brackets: list[Bracket] = []
    orders: list[Filed] = []  # Only version 1 has these two.
    entries: list[OldEntry] = []


def write(file: Path, export: Export) -> None:
    data = msgspec.json.encode(export)
    if len(data) > LARGEST:
        raise BadInput(f"An export holds at most {LARGEST // 10**6} MB. Export one evening, on the campaign page.")
    files.replace(file, data)


def read(file: Path) -> Export:
    try:
        table = msgspec.json.decode(files.text_of(file, LARGEST), type=dict)
        files.check_version(file, table.get("version", VERSION), *range(1, VERSION + 1))
        for record in records if isinstance(records := table.get("fights"), list) else ():
            migration.renew_record(record)
        export = msgspec.convert(table, Export, str_keys=True)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BadInput(f"{file}: {error}. Ask the host for the file from the console's Export actions.") from None
    lengths = [len(record.moves) + len(record.findings) for record in export.fights]
    if len(lengths) + len(export.brackets) > MOST_FIGHTS or max(lengths, default=0) > MOST_MOVES:
        raise BadInput(f"{file}: an export has at most {MOST_FIGHTS:,} fights, of at most {MOST_MOVES:,} moves each.")
    return export
