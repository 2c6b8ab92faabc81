"""This keeps a log of its own, for chat that the user copies out of a game."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from companion.store import files
from parsers.errors import BadInput

NAME = "copied-chat.log"
MOST_LINES = 2000
_STAMP = re.compile(r"^\S+ copied: ")


def path() -> Path:
    return files.home() / NAME


def is_named(log: str) -> bool:
    """The journal may have been on another computer, where this log had another folder."""
    return log.endswith(NAME)


def remove(is_unwanted: Callable[[float], bool]) -> set[float]:
    """Removes whatever was copied at some times, and returns those times. They are on the log's own clock."""
    if not path().is_file():
        return set()
    lines = path().read_bytes().splitlines(keepends=True)
    times = list(map(_time_of, lines))
    if unwanted := set(filter(is_unwanted, times)):
        files.replace(path(), b"".join(line for line, at in zip(lines, times, strict=True) if at not in unwanted))
    return unwanted


def _time_of(line: bytes) -> float:
    try:
        return datetime.fromisoformat(line.partition(b" ")[0].decode()).replace(tzinfo=UTC).timestamp()
    except ValueError:
        return 0


def add(text: str) -> int:
    """Returns how many of the lines were new."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_LINES or len(text) > 500 * MOST_LINES:
        raise BadInput(f"That is too much chat at once. Copy at most {MOST_LINES:,} lines.")
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with path().open("a+b") as log:
            log.seek(max(0, log.tell() - 600 * MOST_LINES))
            earlier = [_STAMP.sub("", line) for line in log.read().decode("utf-8", "replace").splitlines()]
            new = lines[_overlap(earlier[-MOST_LINES:], lines) :]
            stamp = datetime.now().isoformat(timespec="seconds")
            log.write("".join(f"{stamp} copied: {line}\n" for line in new).encode("utf-8", "replace"))
    except OSError as error:
        raise BadInput(f"{path()}: could not be saved: {error.strerror}. Check the folder and the disk.") from None
    return len(new)


def _overlap(earlier: list[str], lines: list[str]) -> int:
    """Counts how many of the first lines were in an earlier copy, which may have begun above or below this one."""
    for end in range(len(lines), 0, -1):
        shared = min(end, len(earlier))
        if shared and lines[end - shared : end] == earlier[-shared:]:
            return end
    # One or two lines can repeat by chance. More, and this is an older part of the chat.
    again = len(lines) > 2 and "\n".join(["", *lines, ""]) in "\n".join(["", *earlier, ""])
    return len(lines) * again
