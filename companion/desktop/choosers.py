"""Asks for files."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from companion.desktop.session import Session
from companion.follow import addon
from companion.store import profiles
from parsers.errors import BadInput


def to_open(title: str, start: str = "", kinds: str = "") -> Path | None:
    chosen = QFileDialog.getOpenFileName(None, title, start, kinds)[0]
    return Path(chosen) if chosen else None


def to_save(title: str, name: str) -> Path | None:
    """It always gets the ending of `name`, so that it cannot land on a log."""
    dialog, ending = QFileDialog(None, title, name, f"*{Path(name).suffix}"), Path(name).suffix
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(ending)
    if not dialog.exec():
        return None
    chosen = Path(dialog.selectedFiles()[0])
    return chosen if chosen.suffix.lower() == ending else chosen.with_name(chosen.name + ending)


def install_addon() -> str:
    """Asks for the game's folder if it cannot be found. Returns what happened."""
    try:
        games, folder = profiles.load(), ""
        if not (
            addon.flavours(games) or (folder := QFileDialog.getExistingDirectory(None, "Choose the game's folder"))
        ):
            return ""
        addon.install(Path(folder) if folder else None, games)
    except BadInput as error:
        return str(error)
    return "The addon is installed. Start the game again, and type /rollref in it."


def log(session: Session, folder: bool = False) -> None:
    if folder:
        chosen = QFileDialog.getExistingDirectory(None, "Choose the folder of your chat logs")
    else:
        chosen = str(to_open("Choose your game's chat log", session.settings.log) or "")
    if chosen:
        session.choose(chosen)
