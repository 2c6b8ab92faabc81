"""Which encoding a file was saved in."""

import codecs
from contextlib import suppress

_SAVED_AS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251"]


def encoding_of(data: bytes) -> str:
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            data.decode()
            return "utf-8"
    from charset_normalizer import from_bytes  # slow to load, and seldom needed

    best = from_bytes(data, cp_isolation=_SAVED_AS, threshold=1, preemptive_behaviour=False).best()
    return codecs.lookup(best.encoding if best else "utf-8").name
