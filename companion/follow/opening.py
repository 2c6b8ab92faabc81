"""Opens a log without getting in the game's way."""

import os
import sys
from io import FileIO
from pathlib import Path

if sys.platform == "win32":
    import _winapi
    import msvcrt

    _SHARE_READ_WRITE_DELETE = 7  # Python's own open() would stop the game from renaming or deleting its log

    def _descriptor(path: str, flags: int) -> int:
        handle = _winapi.CreateFile(
            os.fspath(path), _winapi.GENERIC_READ, _SHARE_READ_WRITE_DELETE, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return msvcrt.open_osfhandle(handle, os.O_RDONLY)

else:
    _descriptor = os.open


def open_log(path: Path) -> FileIO:
    return FileIO(path, opener=_descriptor)
