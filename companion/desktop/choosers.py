"""These small dialogs ask for a file, a folder or a name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6 import QtWidgets  # Each class is loaded at its first use, which saves the tray some memory.
from PySide6.QtCore import QObject, QStandardPaths, Qt

from companion.desktop.background import in_background
from companion.desktop.link import Link
from companion.desktop.texts import tr
from companion.store import profiles

_open_dialogs: set[QObject] = set()  # Python would free a dialog that has no parent.
_chosen_files: list[Path] = []


def usual_folder() -> Path:
    """Returns the folder of the file that was chosen last, or else Documents.

    Qt would begin in the working folder, which for an installed rollref is its own or the system's.
    """
    if _chosen_files:
        return _chosen_files[-1].parent
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))


def to_open(title: str, start: str = "", kinds: str = "") -> Path | None:
    chosen = QtWidgets.QFileDialog.getOpenFileName(None, title, start or str(usual_folder()), kinds)[0]
    if not chosen:
        return None
    _chosen_files.append(Path(chosen))
    return Path(chosen)


def to_save(title: str, name: str, kinds: str = "") -> Path | None:
    """Asks where to save a file. It always gets the ending of the chosen kind, so that it cannot land on a log."""
    dialog = QtWidgets.QFileDialog(None, title, str(usual_folder()), kinds or f"*{Path(name).suffix}")
    dialog.setAcceptMode(QtWidgets.QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(Path(name).stem)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition("*")[2].rstrip(")")))
    if not dialog.exec():
        return None
    chosen, ending = Path(dialog.selectedFiles()[0]), f".{dialog.defaultSuffix()}"
    _chosen_files.append(chosen)
    return chosen if f"*{chosen.suffix.lower()})" in kinds or chosen.suffix == ending else Path(f"{chosen}{ending}")


def ask_name(title: str, question: str, names: Sequence[str], then: Callable[[str], object]) -> None:
    """Asks for a name, which may be typed or picked. The first of the names is filled in."""
    dialog = QtWidgets.QInputDialog()
    dialog.setWindowTitle(title)
    dialog.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)  # A hotkey may have opened it over the game.
    dialog.setLabelText(question)
    dialog.setComboBoxEditable(True)
    dialog.setComboBoxItems(list(dict.fromkeys(names)))
    dialog.setTextValue(names[0] if names else "")
    dialog.textValueSelected.connect(lambda name: then(name.strip()))
    dialog.finished.connect(dialog.deleteLater)
    dialog.destroyed.connect(lambda: _open_dialogs.discard(dialog))
    _open_dialogs.add(dialog)
    dialog.show()
    dialog.activateWindow()


def character(link: Link, then: Callable[[], object] | None = None) -> None:
    """Asks for the user's own name, and saves it."""

    def save(name: str) -> None:
        link.change(me=name)
        if then:
            then()

    question = tr("Your name, as it shows on your rolls.\nLeave it empty to referee everyone's duels.")
    ask_name(tr("My character"), question, [link.snapshot.settings.me, *link.snapshot.table.about], save)


def roster(link: Link) -> None:
    if file := to_open(tr("Choose a roster"), link.snapshot.settings.roster, "*.toml"):
        link.change(roster=str(file))


def install_addon(owner: QObject, tell: Callable[[str], object]) -> None:
    """Installs the addon, and tells what came of that. It asks for the game's folder if that cannot be found."""
    from companion.engine.addon import installing  # It loads the whole language of rules files, which takes memory.

    def install(folder: Path | None) -> str:
        installing.install(folder, profiles.load())
        return tr("The addon is installed. Start the game again, and type /rollref in it.")

    def install_or_ask(is_found: bool) -> None:
        if is_found:
            in_background(owner, lambda: install(None), tell, tell)
        elif folder := _folder(tr("Choose the game's folder")):
            in_background(owner, lambda: install(Path(folder)), tell, tell)

    in_background(owner, lambda: bool(installing.flavours(profiles.load())), install_or_ask, tell)


def log(link: Link, folder: bool = False) -> None:
    """Asks for a log or a folder of logs, and follows it."""
    if folder:
        chosen = _folder(tr("Choose the folder of your chat logs"))
    else:
        chosen = str(to_open(tr("Choose your game's chat log"), link.snapshot.settings.log) or "")
    if chosen:
        link.when_done(link.session.choose(chosen), link.note)


def _folder(title: str) -> str:
    return QtWidgets.QFileDialog.getExistingDirectory(None, title, str(usual_folder()))
