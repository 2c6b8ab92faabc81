"""This reads and writes the TOML files that users keep."""

import os
import re
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO

import platformdirs
import tomli_w

from parsers.errors import BadInput, unreadable
from parsers.text import encoding_of

LARGEST_FILE = 5_000_000  # bytes
VERSION = 1  # of settings and rosters; a file that states none is version 1
IN_USE_WAIT = 0.5  # seconds
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)


class Unsaved(BadInput):
    """The disk has refused a file."""


def home() -> Path:
    return Path(os.environ.get("ROLLREF_HOME") or platformdirs.user_config_path("rollref", appauthor=False))


def text_of(path: Path, largest: int = LARGEST_FILE) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > largest:
        raise BadInput(f"{path}: this is over {largest // 10**6} MB. Check that it is the file you meant.")
    text = data.decode(encoding_of(data), "replace").removeprefix("\ufeff").replace("\xa0", " ")
    text = "".join(f"{line}\n" for line in text.splitlines())
    # A file that was passed on in Discord comes with the fence of its code block.
    return _FENCE.sub("", text) if text.lstrip().startswith("```") else text


def read(path: Path) -> dict[str, Any]:
    return table_in(text_of(path), path)


def table_in(text: str, path: Path) -> dict[str, Any]:
    """Returns the table in a file's text, with its top-level keys in lower case."""
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{path}: {error}. Each line is a [heading], a # note or key = value, with text in straight "
            "quotes. Put a Windows path in 'single quotes'."
        ) from None
    table = {key.lower(): value for key, value in table.items()}
    if (version := table.pop("version", VERSION)) != str(VERSION):  # People put numbers in quotes too.
        check_version(path, version, VERSION)
    return table


def check_version(path: Path, version: object, *known: int) -> None:
    if version not in known:
        raise BadInput(f"{path}: this is version {version!r} of the format. Update rollref to open it.")


def write(path: Path, table: dict[str, Any]) -> None:
    replace(path, encoded(table))


def encoded(table: dict[str, Any]) -> bytes:
    return tomli_w.dumps({"version": VERSION, **table}).encode()


def unused(path: Path) -> Path:
    """Returns this path or, if a file has it, one with a number added."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], others) if not each.exists())


def replace(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes a whole file at once, so that a crash leaves the old one."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, path)
    except OSError as error:
        cure = "Close it if it is open, and check the folder and the disk."
        raise Unsaved(f"{path}: could not be saved: {error.strerror}. {cure}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def put_in_place(draft: Path, path: Path) -> None:
    """Gives a finished draft its name, in place of the file that had it."""
    if sys.platform == "win32":  # It refuses while anything reads either file, as a virus scanner does for a moment.
        deadline = time.monotonic() + IN_USE_WAIT
        while time.monotonic() < deadline:
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(0.01)
    draft.replace(path)
