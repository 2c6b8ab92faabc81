"""The user's choices."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from companion.store import files
from parsers.errors import BadInput, unknown

_PREFIX = r"^[!#$+.?@^~]{1,2}$"
Prefix = Annotated[str, Meta(pattern=_PREFIX)]


class Settings(Struct, frozen=True, omit_defaults=True):
    log: str = ""
    profile: str = ""
    rules: str = "hits"
    roster: str = ""
    me: str = ""
    prefix: Prefix = "!"
    also_heard: tuple[Literal["whisper", "public"], ...] = ()
    bot: str = ""
    text_size: Annotated[int, Meta(ge=10, le=32)] = 14  # on the overlay, in pixels
    opacity: Annotated[int, Meta(ge=30, le=100)] = 90  # per cent
    screen: str = ""  # that the overlay is on
    places: dict[str, tuple[int, int, int]] = {}  # its left, top and width, on each screen
    next_key: str = "Ctrl+Shift+F9"
    overlay_key: str = "Ctrl+Shift+F10"
    console_key: str = "Ctrl+Shift+F11"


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


def changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    if not re.match(_PREFIX, changes.get("prefix", "!")):
        raise BadInput("A command starts with one or two of ! # $ + . ? @ ^ ~")
    return msgspec.structs.replace(settings, **changes)


def save(**changes: Any) -> None:
    """Reads the file again first, so that an edit is kept and a broken file is left as it is."""
    files.write(path(), msgspec.to_builtins(changed(load(), changes)))
