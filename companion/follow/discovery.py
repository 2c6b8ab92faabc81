"""This finds the games on this computer, and their logs."""

from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path, PurePath
from stat import S_ISREG
from typing import NamedTuple

from companion.follow.places import matches, places
from parsers.games import Games
from parsers.profile import Profile

MOST_IN_A_FOLDER = 10  # of a game's separate logs, such as one for each channel


class FoundLog(NamedTuple):
    profile: Profile
    target: Path  # what to follow: a file, or a name with * in it
    newest: Path | None  # None: the game is there, and has not logged yet
    written: float
    where: tuple[Path, PurePath]  # This folder and pattern found it.


def discover(games: Games) -> list[FoundLog]:
    """Returns the logs of every game that can be found, the most recently written first."""
    roots = places()
    found: dict[Path, FoundLog] = {}
    for profile in games.all():
        for pattern in map(PurePath, filter(None, profile.logs)):
            first, *below = pattern.parts
            for root in roots.get(first, [Path(first)]):
                for log in _logs(profile, root, PurePath(*below)):
                    with suppress(OSError):
                        found.setdefault(log.target.parent.resolve() / log.target.name, log)
    return sorted(found.values(), key=lambda log: -log.written)


def found_again(logs: list[FoundLog]) -> list[FoundLog]:
    """Looks only where these logs were found, which is much quicker than a new search."""
    searched = dict.fromkeys((log.profile, *log.where) for log in logs)
    return [log for profile, root, pattern in searched for log in _logs(profile, root, pattern)]


def channels_in(folder: Path, games: Games) -> list[FoundLog]:
    """Lists the logs of a folder that has one for each IRC channel, the most recently written first."""
    return sorted(_logs(games["irc"], folder, PurePath("*#*")), key=lambda log: -log.written)


def story_of(log: Path, games: Games) -> Path:
    """Returns what to follow when the user picks this file or folder.

    For a file, that includes the files that will continue it. A folder may be the game's own, above its logs.
    """
    patterns = [(profile, PurePath(pattern)) for profile in games.all() for pattern in profile.logs]
    inside = [file.name for file in matches(log, "*")]
    folder, names = (log, inside) if inside else (log.parent, [log.name])
    for profile, pattern in patterns:
        if (inside or profile.one_story) and _names_one_story(pattern, folder, names):
            return folder / pattern.name
    below = [found for profile, pattern in patterns for found in _logs_in_subfolders(profile, log, pattern)]
    return max(below, key=lambda found: found.written).target if below else log


def _names_one_story(pattern: PurePath, folder: Path, names: list[str]) -> bool:
    """Tells whether the pattern's file name fits one of these files, and would take in no other kind of file."""
    if "#" in pattern.name:  # each IRC channel is a story of its own
        return False
    if pattern.name.startswith("*.") and not fnmatch(folder.name, pattern.parent.name):
        return False
    return any(fnmatch(name, pattern.name) for name in names)


def _logs_in_subfolders(profile: Profile, folder: Path, pattern: PurePath) -> Iterator[FoundLog]:
    """Tries the folder as each of the pattern's folders, since the user may have moved or renamed the game's."""
    parts = pattern.parts
    for start in range(1, len(parts) - 1):
        is_named_so = parts[start - 1] != "*" and fnmatch(folder.name, parts[start - 1])
        for found in _logs(profile, folder, PurePath(*parts[start:])):
            if found.newest or is_named_so:
                yield found


def _logs(profile: Profile, root: Path, pattern: PurePath) -> Iterator[FoundLog]:
    where = root, pattern
    folders = [folder for folder in matches(root, str(pattern.parent)) if folder.is_dir()]
    if pattern.parent.name.lower() == "logs":  # a game makes this folder only when it first logs
        folders += [game / pattern.parent.name for game in matches(root, str(pattern.parent.parent))]
    for folder in dict.fromkeys(folders):
        logs = _oldest_first(matches(folder, pattern.name))
        if not logs:
            if not pattern.name.startswith(("*", "#")):
                yield FoundLog(profile, target=folder / pattern.name, newest=None, written=0, where=where)
        elif profile.one_story and "#" not in pattern.name:
            written, file = logs[-1]
            yield FoundLog(profile, target=folder / pattern.name, newest=file, written=written, where=where)
        else:
            for written, file in logs[-MOST_IN_A_FOLDER:]:
                yield FoundLog(profile, target=file, newest=file, written=written, where=where)


def _oldest_first(files: list[Path]) -> list[tuple[float, Path]]:
    """Returns each file that can be reached, with the time when it was last written."""
    logs = []
    for file in files:
        with suppress(OSError):
            if S_ISREG((status := file.stat()).st_mode):
                logs.append((status.st_mtime, file))
    return sorted(logs)
