"""Finds the games on this computer, and their logs."""

import glob
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import platformdirs

from parsers.games import Games
from parsers.profile import Profile


class Found(NamedTuple):
    profile: Profile
    target: Path  # what to follow: a file, or a name with * in it
    newest: Path | None  # None: the game is there, and has not logged yet
    written: float


def discover(games: Games) -> list[Found]:
    """The most recently written first."""
    places = _places()
    found: dict[Path, Found] = {}
    for profile in games.all():
        for pattern in profile.logs:
            place, _, below = pattern.removeprefix("{").partition("}/")
            for whole in (
                [f"{glob.escape(str(root))}/{below}" for root in places[place]] if place in places else [pattern]
            ):
                for log in _matching(profile, whole):
                    found.setdefault(log.target.resolve(), log)
    return sorted(found.values(), key=lambda log: -log.written)


def story_of(log: Path, games: Games) -> Path:
    """What to follow when the user picks this file or folder: with it, the files that will continue it."""
    names = [file.name for file in log.iterdir()] if log.is_dir() else [log.name]
    for profile in games.all():
        for pattern in (Path(pattern) for pattern in profile.logs if profile.one_story or log.is_dir()):
            folder = log if log.is_dir() else log.parent
            telling = not pattern.name.startswith("*.") or fnmatch(folder.name, pattern.parent.name.replace("#*", "#"))
            if telling and any(fnmatch(name, pattern.name) for name in names) and "#" not in pattern.name:
                return folder / pattern.name
    return log


def _matching(profile: Profile, pattern: str) -> Iterator[Found]:
    folders, name = os.path.split(pattern)
    above, last = os.path.split(folders)
    existing = [Path(folder) for folder in glob.glob(folders)]  # noqa: PTH207 (the pattern starts at a root)
    # A game makes its Logs folder only when it first logs.
    unmade = [Path(game, last) for game in glob.glob(above)] if last.lower() == "logs" else []  # noqa: PTH207
    for folder in dict.fromkeys(existing + unmade):
        with suppress(OSError):
            logs = sorted((file.stat().st_mtime, file) for file in folder.glob(name))
            if not logs and name[0] not in "*#":
                yield Found(profile, folder / name, None, 0)
            for written, file in logs[-1:] if profile.one_story else logs[-10:]:
                yield Found(profile, folder / name if profile.one_story else file, file, written)


def _places() -> dict[str, list[Path]]:
    """What {documents} and the like stand for in a profile, here and in each Windows prefix."""
    home = Path.home()
    drives = list(_wine_drives(home))
    users = [user for drive in drives for user in drive.glob("users/*")]
    appdata = [user / folder for user in users for folder in ("AppData/Roaming", "Application Data")]
    config = [platformdirs.user_config_path(roaming=True), home / ".config", *appdata]
    programs = [Path("/Applications"), home / "Applications", home / "Games", *_installed()]
    if sys.platform == "win32":
        drives = [Path(f"{letter}:/") for letter in "CDEFGH" if Path(f"{letter}:/").exists()]
        appdata = config[:1]
    for drive in drives:
        programs += [drive, drive / "Games", *drive.glob("Program Files*")]
    programs += [library / "steamapps/common" for library in _steam_libraries(home, programs)]
    documents = [platformdirs.user_documents_path(), home / "Documents"]  # the system knows where OneDrive put it
    return {
        "home": [home],
        "documents": documents + [user / name for user in users for name in ("Documents", "My Documents")],
        "appdata": appdata,
        "config": config,
        "programs": programs,
        "public": [drive / users / "Public" for drive in drives for users in ("Users", "users")],
    }


def _wine_drives(home: Path) -> Iterator[Path]:
    prefixes = [Path(os.environ.get("WINEPREFIX") or home / ".wine"), *home.glob(".wine*"), *home.glob("Games/*")]
    prefixes += home.glob("Library/Application Support/CrossOver/Bottles/*")
    for lutris in (".config/lutris", ".local/share/lutris", ".var/app/net.lutris.Lutris/*/lutris"):
        for game in home.glob(f"{lutris}/games/*.yml"):
            prefixes += [
                Path(prefix).expanduser()
                for prefix in _listed(game, r"(?m)^\s*prefix:\s*['\"]?(/[^'\"\n]+|~/[^'\"\n]+)")
            ]
    for library in _steam_libraries(home, []):
        prefixes += library.glob("steamapps/compatdata/*/pfx")
    return (prefix / "drive_c" for prefix in dict.fromkeys(prefixes) if os.path.isdir(prefix / "drive_c"))  # noqa: PTH112


def _steam_libraries(home: Path, programs: list[Path]) -> list[Path]:
    own = [".steam/steam", ".local/share/Steam", ".var/app/com.valvesoftware.Steam/.local/share/Steam"]
    steams = [home / folder for folder in [*own, "Library/Application Support/Steam"]] + [p / "Steam" for p in programs]
    listed = [path for steam in steams for path in _listed(steam / "steamapps/libraryfolders.vdf", r'"path"\s+"(.+)"')]
    return steams + [Path(path.replace("\\\\", "\\")) for path in listed]


def _listed(file: Path, pattern: str) -> list[str]:
    with suppress(OSError):
        return [found.strip() for found in re.findall(pattern, file.read_text("utf-8", "replace"))]
    return []


def _installed() -> Iterator[Path]:
    """On Windows, the folders that hold installed programs, wherever the user put them."""
    if sys.platform == "win32":
        import winreg

        for branch in ("SOFTWARE", r"SOFTWARE\WOW6432Node"):
            path = rf"{branch}\Microsoft\Windows\CurrentVersion\Uninstall"
            with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as programs:
                for index in range(winreg.QueryInfoKey(programs)[0]):
                    with suppress(OSError), winreg.OpenKey(programs, winreg.EnumKey(programs, index)) as program:
                        if location := winreg.QueryValueEx(program, "InstallLocation")[0]:
                            yield Path(str(location).strip('"')).parent
    yield from ()
