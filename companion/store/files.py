"""Reads and writes the TOML files that users keep."""

import os
import tomllib
from pathlib import Path
from typing import Any

import platformdirs
import tomli_w

from parsers.errors import BadInput, unreadable
from parsers.text import encoding_of

LARGEST_FILE = 5_000_000  # bytes
VERSION = 1  # of settings and rosters; a file that states none is version 1


def home() -> Path:
    return Path(os.environ.get("ROLLREF_HOME") or platformdirs.user_config_path("rollref", appauthor=False))


def read(path: Path) -> dict[str, Any]:
    """The file's table, with its top-level keys in lower case."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > LARGEST_FILE:
        raise BadInput(f"{path}: this is over {LARGEST_FILE // 10**6} MB. Check that it is the file you meant.")
    try:
        table = tomllib.loads(
            "\n".join(
                data.decode(encoding_of(data), "replace").removeprefix("\ufeff").replace("\xa0", " ").splitlines()
            )
        )
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{path}: {error}. Each line is a [heading], a # note or key = value, with text in straight "
            "quotes. Put a Windows path in 'single quotes'."
        ) from None
    table = {key.lower(): value for key, value in table.items()}
    if (version := table.pop("version", VERSION)) != VERSION:
        raise BadInput(f"{path}: this is version {version!r} of the format. Update rollref to open it.")
    return table


def write(path: Path, table: dict[str, Any]) -> None:
    """All or nothing: a crash leaves the old file."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            tomli_w.dump({"version": VERSION, **table}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise BadInput(f"{path}: could not be saved: {error.strerror}. Check the folder and the disk.") from None
