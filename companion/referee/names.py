"""This matches names as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from companion.referee.phrases import listed, term
from companion.referee.refusal import Refusal

T = TypeVar("T")
_NAME = re.compile(r"[^\W_][^,=!<>|\[\]()]{0,59}")
_REALM = re.compile(r"(?<=\w)-\S+$|(?<=[a-z])[A-Z][a-z]+$")
_WORD = re.compile(r"[^\W_]+(?:['’`´][^\W_]{2,})*")
# Unicode does not take these letters for plain ones with an accent, but people who type them do.
_AS_TYPED = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ð": "d", "đ": "d", "ł": "l", "þ": "th"} | dict.fromkeys("'‘’`´ʼ", "")
)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Returns the form under which a name is kept. Zoe and Zoë may be two people, so it keeps the accents."""
    return "".join(unicodedata.normalize("NFC", name).casefold().replace("#", "").split())


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Returns a name as anyone might type it, with no capitals, spaces, accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", key(name).translate(_AS_TYPED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=1024)
def words(text: str) -> frozenset[str]:
    """Returns the plain form of each word of a name or a message."""
    return frozenset(map(plain, _WORD.findall(text)))


def without_realm(name: str) -> str:
    return _REALM.sub("", name)


def split_realm(name: str) -> tuple[str, str]:
    """Splits "Ann-MoonGuard" or "Ann Lee@Balmung" into the name and the realm, which is empty if there is none."""
    found = re.fullmatch(r"(.*\w)[-@]([^-@]+)", name)
    return (found[1], found[2]) if found else (name, "")


def is_a_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def checked(name: str) -> str:
    if not is_a_name(name := unicodedata.normalize("NFC", name).strip()):
        raise Refusal("not_a_name", name=name[:20]) if name else Refusal("no_name")
    return name


def find(typed: str, bearers: Mapping[str, T], beginnings: bool = True) -> T | None:
    """Returns the bearer of the name that `typed` is, or is a word or the beginning of. Several are refused."""
    if typed in bearers:
        return bearers[typed]
    exact, wanted, bare = key(typed), plain(typed), plain(without_realm(typed))
    found = (
        [name for name in bearers if key(name) == exact]
        or [name for name in bearers if plain(name) == wanted]
        or [name for name in bearers if plain(name) == bare]
        or [name for name in bearers if " " in name and wanted in words(name)]
        or [name for name in bearers if beginnings and wanted and plain(name).startswith(wanted)]
    )
    if len({bearers[name] for name in found}) > 1:
        raise Refusal("ambiguous", name=typed, names=listed(found[:4]))
    return bearers[found[0]] if found else None


def match(typed: str, names: Iterable[str]) -> str | None:
    """Returns the one of these names that `typed` stands for."""
    return find(typed, {name: name for name in names})


def nearest(typed: str, names: Iterable[str], likeness: float) -> str | None:
    """Returns the name that `typed` most likely is a slip for, as "Cdi" is for Cid, and "Sir Aldric" for Aldrîc."""
    spelling, wanted = {plain(name): name for name in names}, plain(typed)
    near = (
        [name for name in spelling if name in words(typed) or sorted(name) == sorted(wanted)]
        or [name for name in spelling if len(wanted) > 2 and name.startswith(wanted)]
        or get_close_matches(wanted, spelling, 1, likeness)
    )
    return spelling[near[0]] if near else None


def pick(typed: str, names: Iterable[str]) -> str:
    known = list(names)
    if found := match(typed, known):
        return found
    if near := nearest(typed, known, 0.6):
        raise Refusal("did_you_mean", name=typed[:30], near=term(near))
    raise Refusal("none_such" if known else "none_at_all", name=typed[:30], names=listed(map(term, known[:6])))


def split(text: str, names: Iterable[str]) -> tuple[str, str]:
    """Takes a name, which may hold spaces, off the front of `text`, and returns it with the rest."""
    known, typed = list(names), text.split()
    if typed and typed[0] in known and not any(" " in name for name in known):
        return typed[0], " ".join(typed[1:])
    for count in range(min(len(typed), 6), 1, -1):
        if found := match(" ".join(typed[:count]), known):
            return found, " ".join(typed[count:])
    return pick(typed[0] if typed else "", known), " ".join(typed[1:])
