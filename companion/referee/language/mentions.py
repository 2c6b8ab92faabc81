"""People explain commands and brackets to each other, and ask about them. This tells such talk from their use."""

import re
from functools import lru_cache

from companion.referee.language.words import Language, has, pieces_of
from companion.referee.syntax import Command, commands_in

_CLAUSE_END = re.compile(r"[,;!]|\.(?!\d)|\s-\s")
_OUT_OF_CHARACTER = re.compile(r"\(\((?P<before>[^()]*\w[^()]*)\([^()]*\)(?P<after>.*?)\)\)")


def is_only_mentioned(before: str, after: str, language: Language) -> bool:
    """Says whether whatever stands between these words is only spoken of, as in "just say ..." and "does ... work?"."""
    earlier, later = _CLAUSE_END.split(before)[-1].rpartition("?")[2], _CLAUSE_END.split(after)[0].rstrip()
    if later.endswith("?") and not later.endswith("=?"):
        return True
    next_words = language.mentions.read(pieces_of(later))[:1] if later.lstrip()[:1].islower() else []  # No name is one.
    return has(next_words, "after") or has(language.mentions.read(pieces_of(earlier)), "before")


def without_mentioned_brackets(text: str, language: Language) -> str:
    """Takes out each remark in (( )) that only speaks of a bracket."""

    def kept(remark: re.Match[str]) -> str:
        return " " if is_only_mentioned(remark["before"], remark["after"], language) else remark[0]

    return _OUT_OF_CHARACTER.sub(kept, text) if "((" in text else text


@lru_cache(maxsize=512)  # Players say the same few things, round after round.
def commands_meant(message: str, prefix: str, is_emote: bool, language: Language) -> tuple[Command, ...]:
    """Finds the commands in a message, but for those that it only speaks of. A form may hold any words."""
    commands = commands_in(without_mentioned_brackets(message, language), prefix, is_emote)
    talk = [each for each in commands if is_only_mentioned(each.said_before, each.text, language)]
    return tuple(each for each in commands if each.verb == "sheet" or each not in talk)
