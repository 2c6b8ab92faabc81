"""The user's choices."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from companion.store import files
from parsers.errors import BadInput, unknown


class Settings(Struct, frozen=True, omit_defaults=True):
    log: str = ""
    profile: str = ""
    rules: str = "hits"
    roster: str = ""
    me: str = ""
    prefix: Annotated[str, Meta(pattern=r"^[!#$+.?@^~]{1,2}$")] = "!"
    also_heard: tuple[Literal["whisper", "public"], ...] = ()
    bot: str = ""


def path() -> Path:
    return files.home() / "settings.toml"


def load() -> Settings:
    if not path().exists():
        return Settings()
    table = files.read(path())
    for key in table.keys() - Settings.__struct_fields__:
        raise BadInput(f"{path()}: {unknown('setting', key, Settings.__struct_fields__)}")
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        cause, _, key = str(error).partition(" - at `$.")
        raise BadInput(f"{path()}: {key.rstrip('`')}: {cause}. Correct that line, or delete it.") from None


def save(**changes: Any) -> None:
    """Reads the file again first, so that an edit is kept and a broken file is left as it is."""
    files.write(path(), msgspec.to_builtins(msgspec.structs.replace(load(), **changes)))
