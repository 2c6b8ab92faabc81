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


def to_save(title: str, name: str, kinds: str = "") -> Path | None:
    """It always gets the ending of the chosen kind, so that it cannot land on a log."""
    dialog = QFileDialog(None, title, Path(name).stem, kinds or f"*{Path(name).suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition("*")[2].rstrip(")")))
    if not dialog.exec():
        return None
    chosen, ending = Path(dialog.selectedFiles()[0]), f".{dialog.defaultSuffix()}"
    return chosen if f"*{chosen.suffix.lower()})" in kinds or chosen.suffix == ending else Path(f"{chosen}{ending}")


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
