"""This puts the addon into World of Warcraft."""

from pathlib import Path

from companion.engine.addon import contents
from companion.follow.discovery import discover
from parsers.errors import BadInput
from parsers.games import Games

_FLAVOUR = "_*_"  # _retail_, _classic_era_ and the like
_CURE = 'Give the folder that has _retail_ or _classic_ in it: rollref addon install "GAME_FOLDER"'


def flavours(games: Games) -> list[Path]:
    """Returns the folder of each flavour of the game on this computer."""
    logs = [log.target.parent for log in discover(games) if log.profile.name == "wow"]
    return sorted({folder.parent for folder in logs if folder.name.lower() == "logs" and folder.parent.is_dir()})


def install(game_folder: Path | None, games: Games) -> list[Path]:
    """Installs into the flavours at that folder, or else all that can be found, and returns the folders written."""
    files = contents.files(for_host=True)
    try:
        found = _flavours_at(game_folder.expanduser().resolve()) if game_folder else flavours(games)
        folders = [_inside(_inside(flavour, "Interface"), "AddOns") / "rollref" for flavour in found]
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (folder / name).write_bytes(content)
    except OSError as error:
        place = error.filename or "The addon's folder"
        raise BadInput(f"{place}: {error.strerror}. Check the disk, and that your account may write there.") from None
    if not folders:
        raise BadInput(f"World of Warcraft was not found {f'in {game_folder}' if game_folder else 'here'}. {_CURE}")
    return folders


def _flavours_at(folder: Path) -> list[Path]:
    """Finds the flavours from the game's folder, a flavour's, or its Interface or AddOns folder."""
    if not folder.is_dir():
        return []
    for name in ("addons", "interface"):
        folder = folder.parent if folder.name.lower() == name else folder
    if below := sorted(child for child in folder.glob(_FLAVOUR) if child.is_dir() and not child.match("__*")):
        return below
    return [folder] if folder.match(_FLAVOUR) or any(folder.glob("[Ww]o[Ww]*.exe")) else []


def _inside(folder: Path, name: str) -> Path:
    """Under Wine, a second folder that differs only by case would hide the player's other addons."""
    children = folder.iterdir() if folder.is_dir() else ()
    return next((child for child in children if child.name.lower() == name.lower()), folder / name)
