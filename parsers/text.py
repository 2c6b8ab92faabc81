"""Which encoding a file was saved in."""

import chardet

_SAVED_AS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251"]


def encoding_of(data: bytes) -> str:
    return chardet.detect(data, include_encodings=_SAVED_AS)["encoding"] or "utf-8"
