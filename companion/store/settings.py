"""The settings are the user's choices. They are kept in one file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from companion.store import files
from parsers.errors import BadInput, unknown

USUAL_DUEL = "hits"
_PREFIX = r"^[!#$+.?@^~]{1,2}$"
Prefix = Annotated[str, Meta(pattern=_PREFIX)]


class Settings(Struct, frozen=True, omit_defaults=True):
    log: str = ""
    profile: str = ""
    rules: str = USUAL_DUEL
    duel_rules: str = USUAL_DUEL  # These are for the owner's own duels, while `rules` are an event's.
    roster: str = ""
    me: str = ""
    prefix: Prefix = "!"
    language: str = "en"  # The table is heard and answered in it.
    also_heard: tuple[Literal["whisper", "public"], ...] = ()
    bot: str = ""
    text_size: Annotated[int, Meta(ge=10, le=32)] = 14  # This is the overlay's, in pixels.
    opacity: Annotated[int, Meta(ge=30, le=100)] = 90  # per cent
    screen: str = ""  # The overlay is on this screen.
    places: dict[str, tuple[int, int, int]] = {}  # These are the overlay's left, top and width on each screen.
    next_key: str = "Ctrl+Shift+F9"
    overlay_key: str = "Ctrl+Shift+F10"
    console_key: str = "Ctrl+Shift+F11"
    duel_key: str = "Ctrl+Shift+F5"
    accept_key: str = "Ctrl+Shift+F6"
    not_a_fight_key: str = "Ctrl+Shift+F7"
    yield_key: str = "Ctrl+Shift+F8"
    go_on_key: str = "Ctrl+Shift+F4"


HOTKEYS = {  # If two have the same keys, the earlier one gets them.
    "next_key": "Next unposted line",
    "overlay_key": "Show or hide the overlay",
    "console_key": "Open the console",
    "duel_key": "Duel someone",
    "accept_key": "Accept the duel",
    "not_a_fight_key": "Not a fight",
    "yield_key": "They yield",
    "go_on_key": "Close the round, or go on to the next step",
}


def path() -> Path:
    return files.home() / "settings.toml"


def load() -> Settings:
    if not path().exists():
        return Settings()
    table = files.read(path())
    for key in table.keys() - Settings.__struct_fields__:
        raise BadInput(f"{path()}: {unknown('setting', key, Settings.__struct_fields__)}")
    try:
        return msgspec.convert(table, Settings, strict=False)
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
