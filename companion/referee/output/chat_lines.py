"""This makes chat lines that are safe to paste."""

import re
from collections.abc import Sequence
from functools import cache

from parsers.events import MARK, Game

_OPEN, _CLOSE = f"(({MARK} ", "))"
_CHANGED_BY_GAMES = re.compile(rf"^.{{1,12}}?(?={re.escape(_OPEN)})|\s|(?<=[sS])h+")


def squeezed(text: str) -> str:
    """Leaves out what a game changes in a line: the word that says it, its spaces, and a drunk's "sh" for "s"."""
    return _CHANGED_BY_GAMES.sub("", text)


def fit(sentences: Sequence[str], game: Game, prompt: str = "") -> tuple[str, ...]:
    """Splits at sentences to fit the game's limit, and ends with the prompt if there is room for it."""
    opening = game.say + _OPEN
    room = game.limit - len(opening) - len(_CLOSE)
    whole = _clean(" ".join([*sentences, prompt]), game).strip()
    if len(whole.encode(game.charset)) <= room:
        return (f"{opening}{whole}{_CLOSE}",)
    parts: list[str] = []
    for sentence in sentences:
        for piece in _pieces(_clean(sentence, game), room, game):
            if parts and _size(f"{parts[-1]} {piece}", game) <= room:
                parts[-1] += f" {piece}"
            else:
                parts.append(piece)
    if prompt and parts and _size(ending := f"{parts[-1]} {_clean(prompt, game)}", game) <= room:
        parts[-1] = ending
    return tuple(f"{opening}{part}{_CLOSE}" for part in parts)


def _pieces(sentence: str, room: int, game: Game) -> list[str]:
    """A sentence that is too long by itself is cut after a comma, or failing that between words or characters."""
    pieces = []
    while _size(sentence, game) > room:
        most = sentence.encode(game.charset)[:room].decode(game.charset, "ignore")
        comma = most.rfind(", ", len(most) // 2)
        piece = most[: comma + 1] or most.rpartition(" ")[0] or most
        pieces.append(piece)
        sentence = sentence[len(piece) :].lstrip()
    return [*pieces, sentence]


def _size(text: str, game: Game) -> int:
    return len(text) if text.isascii() else len(text.encode(game.charset))


def _clean(text: str, game: Game) -> str:
    if not (text.isascii() or text.encode(game.charset, "ignore").decode(game.charset) == text):
        text = "".join(_typeable(character, game.charset) for character in text)
    if not text.isprintable() or any(map(text.__contains__, game.unsafe)):
        text = _blanks(game.unsafe, game.harmless).sub(lambda found: found["harmless"] or " ", text)
    return text


@cache
def _blanks(unsafe: str, harmless: str) -> re.Pattern[str]:
    return re.compile(rf"(?P<harmless>{harmless or '(?!)'})|[\x00-\x1f\x7f-\x9f\u2028\u2029{re.escape(unsafe)}]")


def _typeable(character: str, charset: str) -> str:
    """A letter that the game lacks is spelt in Latin ones, so that "ß" is "ss" and "ж" is "zh"."""
    from anyascii import anyascii  # Only a few old games need it.

    return character.encode(charset, "ignore").decode(charset) or anyascii(character)
