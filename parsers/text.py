"""Which encoding a file was saved in."""

import codecs

from charset_normalizer import from_bytes

_SAVED_AS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251"]


def encoding_of(data: bytes) -> str:
    best = from_bytes(data, cp_isolation=_SAVED_AS, threshold=1, preemptive_behaviour=False).best()
    return codecs.lookup(best.encoding if best else "utf-8").name
