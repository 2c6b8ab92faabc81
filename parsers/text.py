"""This tells which encoding a file was saved in."""

import codecs
import re
from contextlib import suppress

# These are the colour codes of terminals, IRC, Minecraft and World of Warcraft.
COLOUR_CODES = (
    r"\x1b\[[0-9;]*[A-Za-z]|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x16\x1d\x1f]|§[0-9a-fk-or]"
    r"|\|c[0-9A-Fa-f]{8}|\|r(?<=\|c[0-9A-Fa-f]{8}.{0,300})"
)

_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]
# Russian words are made wholly of bytes outside ASCII, and Western words hardly ever are.
_RUSSIAN_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xa8\xb8\xc0-\xff]{2,}(?![A-Za-z\x80-\xff])")

# A log's encoding is told from its first lines, which may be plain ASCII. With this as `errors` in `bytes.decode`,
# the accented letters of a log that was saved as ANSI are kept, and so Zoë and Zoé stay two people.
STRAY_BYTES_AS_ANSI = "rollref-ansi"


def _as_ansi(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(STRAY_BYTES_AS_ANSI, _as_ansi)


def encoding_of(data: bytes) -> str:
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            data.decode()
            return "utf-8"
    from charset_normalizer import from_bytes  # It is slow to load, and seldom needed.

    possible = [
        "utf_8",
        "cp1252",
        *(_WIDE if b"\0" in data else []),
        *(["cp1251"] if _RUSSIAN_WORD.search(data) else []),
    ]
    best = from_bytes(data, cp_isolation=possible, threshold=1, preemptive_behaviour=False).best()
    return codecs.lookup(best.encoding if best else "utf-8").name
