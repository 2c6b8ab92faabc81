"""A phrase is something to be said, held as data. Only `wording.py` turns phrases into words."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

SECRET = "?"  # This stands for a secret number.


class Phrase(Struct, frozen=True, gc=False, omit_defaults=True):
    """This is the key of a sentence in the wording, with what goes in each of its blanks."""

    key: str
    blanks: tuple[tuple[str, "Text"], ...] = ()
    used_as: Literal["", "heading", "clause"] = ""  # A heading takes a capital, and a clause loses its full stop.


class Listed(Struct, frozen=True, gc=False):
    """These items are said one after another, with the wording that `between` names between them."""

    items: tuple["Text", ...]
    between: str = "comma"


# A plain string is a name or a user's own words, and is never English that rollref wrote.
Text: TypeAlias = str | int | float | Phrase | Listed


def phrase(key: str, /, **blanks: Text) -> Phrase:
    return Phrase(key, tuple(blanks.items()))


def term(name: str) -> Phrase:
    """Holds the name of an action, a status or a figure, which is said in the table's language if that has a word."""
    return Phrase("term", (("term", name),))


def listed(items: Iterable[Text], between: str = "comma") -> Listed:
    """Lists the items. `between` can also be "space", "semicolon", "versus" or "nothing"."""
    return Listed(tuple(items), between)
