"""This reads what a fighter says they do: after a command, in brackets, by a raid marker or as a signed result."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from companion.referee import names
from companion.referee.declarations import Declaration, Option
from companion.referee.fighter import Fighter
from companion.referee.language.words import Language, plain
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout

BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
LONGEST_NAME = 4  # words. A bracket with more than this that is not understood is only talk.
NEAR_A_NAME, NEAR_A_WORD = 0.6, 0.75  # A word that is this much like a known one is taken for a slip.
_NUMBER = re.compile(r"([0-9]{1,6})(?:\s+|$)")
_MARKER = re.compile(r"\{(\w{1,12})\}")


class _SmallWords:
    """These patterns find the small words of a declaration, in English and in the table's language."""

    def __init__(self, language: Language) -> None:
        def either(*english: str) -> str:
            own = (word for each in english for word in language.words_for(each))
            return f"(?:{'|'.join(map(re.escape, [*english, *own]))})"

        self.using = re.compile(rf"(?i)(?:^|\s){either('with')}\s")
        self.towards = re.compile(rf"(?i)^{either('on', 'at', 'to', 'vs', 'vs.', 'against')}\s+")
        self.aimed = re.compile(rf"(?i)(\S+)(?:\s\S+){{0,{LONGEST_NAME - 1}}}\s{either('on', 'at')}\s(.+)")
        self.article = re.compile(rf"(?i)^{either('the')}\s+")
        self.joining = re.compile(rf"\s*[,&]\s*(?:{either('and')}\s+)?|\s+{either('and')}\s+")
        self.oneself = re.compile(rf"(?i){either('me', 'myself', 'self')}")
        towards = rf"(?:(?:{either('hp')}\s+)?{either('to', 'on', 'for')}\s+)?"
        self.signed = re.compile(rf"(?i)([+-])\s?([0-9]{{1,6}})\s*{towards}(.+)")


_small_words = lru_cache(_SmallWords)


class DeclarationReader:
    """This reads one fighter's words. Whatever it cannot place is left in a declaration's `text`."""

    def __init__(self, bout: Bout[Any], fighter: Fighter[Any], seats: Mapping[str, int], language: Language) -> None:
        """`seats` gives the seat that each name of each fighter stands for."""
        self._bout, self._fighter, self._by_name = bout, fighter, seats
        self._options, self._language = _in_language(tuple(bout.options_of(fighter)), language), language
        self._small = _small_words(language)

    def after_verb(self, verb: str, text: str, strictly: bool = False) -> Declaration:
        """Reads what follows a verb. Read strictly, the name of a weapon or a spell cannot be shortened."""
        bout, options, thing = self._bout, self._options, ""
        longer, rest = _option(f"{verb} {text}", options, verb, strictly=True)
        if longer and len(rest) < len(text):  # The verb is the first word of a name such as "power attack".
            return self._aimed(longer.verb, longer.thing, rest)
        if (called := [option for option in options if verb != option.verb and verb in _words(option)]) and (
            verb not in bout.VERBS or not any(option.verb == verb for option in options)
        ):
            verb, thing = called[0].verb, called[0].thing
        text, *after_with = self._small.using.split(text, maxsplit=1)
        if after_with:
            chosen, rest = _option(after_with[0], options, verb, strictly)
            verb, thing = (chosen.verb, chosen.thing) if chosen and not rest else (verb, after_with[0].strip())
        elif not thing and text and (verb == "use" or self._seats(text) is None):
            chosen, rest = _option(text, [each for each in options if verb in ("use", each.verb)], verb, strictly)
            if chosen and (chosen.thing or verb == "use"):
                verb, thing, text = chosen.verb, chosen.thing, rest
        if verb not in bout.VERBS and not any(option.verb == verb for option in options):
            names.pick(text.partition(" ")[0], [option.name for option in options])
            raise Refusal("not_in_rules", verb=verb, rules=bout.NAME)
        return self._aimed(verb, thing, text.strip())

    def in_brackets(self, inside: str) -> Declaration | None:
        """Reads a bracket that begins with an action, or holds only targets or a signed result."""
        inside = " ".join(inside.split()).strip(" .!")
        if not inside or len(inside) > 200:
            return None
        with suppress(Refusal):
            if inside[0] in "+-":
                return self._signed_result(inside)
            first, _, rest = inside.partition(" ")
            first = "use" if first.lower() in self._language.words_for("use") else first
            chosen, after = _option(inside, self._options, "", strictly=True)
            if chosen and chosen.thing:
                return self._aimed(chosen.verb, chosen.thing, after)
            if chosen or knows(self._bout, self._fighter, first.lower()):
                verb, rest = (chosen.verb, after) if chosen else (first.lower(), rest)
                return self.after_verb(verb, rest, strictly=True)
            seats = self._seats(inside, strictly=True)
            return Declaration(targets=seats) if seats else None
        return None

    def is_clear(self, declaration: Declaration) -> bool:
        """Says whether every word of a bracket is known."""
        if not declaration.verb:
            return True
        if not declaration.text and not declaration.thing:
            return declaration.verb != "use"
        fitting = self._fitting(declaration)
        return any(
            not declaration.text or (each.more and re.fullmatch(each.more, declaration.text)) for each in fitting
        )

    def is_meant_as_one(self, declaration: Declaration, may_be_long: bool = False) -> bool:
        """Says whether a bracket with unknown words in it would change what a bare roll does, if they were known."""
        words = declaration.text.split()
        is_aimed = may_be_long and words and (self._small.article.match(declaration.text) or self._seats(words[0]))
        has_a_choice = len(self._bout.enemies(self._fighter)) > 1
        could_matter = any(each.targeted and (each.hinted or has_a_choice) for each in self._fitting(declaration))
        return could_matter and bool(len(words) <= LONGEST_NAME or is_aimed)

    def mended(self, declaration: Declaration) -> Declaration | None:
        """Returns what a declaration most likely is, if its unknown words nearly name an action or a fighter."""
        if declaration.verb == "use" and not declaration.thing:
            first, _, rest = declaration.text.partition(" ")
            word = names.nearest(first, [word for option in self._options for word in _words(option)], NEAR_A_WORD)
            return self.in_brackets(f"{word} {rest}") if word else None
        things = [option.thing for option in self._options if option.thing]
        if declaration.thing and declaration.thing not in things:
            thing = names.nearest(declaration.thing, things, NEAR_A_WORD)
            return replace(declaration, thing=thing) if thing else None
        if " " in declaration.text and (named := self._seats(declaration.text.split()[0], strictly=True)):
            return replace(declaration, targets=named, text="")
        near = names.nearest(declaration.text, self._by_name, NEAR_A_NAME) if declaration.text else None
        return replace(declaration, targets=(self._by_name[near],), text="") if near else None

    def nearly(self, inside: str) -> Declaration | None:
        """Returns what a bracket that is no declaration most likely was, as `(haal Bob)` or `(Bob, heal)`."""
        words = inside.strip(" .!").replace(",", " ").split()
        if len(words) > LONGEST_NAME + 1:
            return None
        actions = [word for option in self._options if option.hinted for word in _words(option)]
        for place, word in enumerate(words):
            if action := word.isalpha() and names.nearest(word, actions, NEAR_A_WORD):
                declaration = self.in_brackets(" ".join([action, *(words[place + 1 :] or words[:place])]))
                if declaration and self.is_clear(declaration):
                    return declaration
        if inside[:1] in ("+", "-"):
            name = names.nearest(words[-1], self._by_name, NEAR_A_WORD) if words[-1].isalpha() else None
            return self.in_brackets(" ".join([*words[:-1], name])) if name else None
        enemies = {enemy.name: enemy.seat for enemy in self._bout.enemies(self._fighter)}
        near = names.nearest(inside, enemies, NEAR_A_WORD) if len(enemies) > 1 and len(words) < 3 else None
        return Declaration(targets=(enemies[near],)) if near else None

    def has_unknown_action(self, inside: str) -> bool:
        """Says whether a bracket is a word and a name, as in `(rez Bob)`, and the rules have such a choice to make.

        Before "on" or "at", the action may have several words, as in `[Holy Light on Bob]`.
        """
        aimed = self._small.aimed.fullmatch(inside)
        word, rest = (aimed[1], aimed[2]) if aimed else inside.partition(" ")[::2]
        seats = self._seats(rest, strictly=True) if word.isalpha() and rest else None
        if not seats:
            return False
        if self._bout.fighters[seats[0]].side == self._fighter.side:
            return any(option.for_friends for option in self._options)
        return word[0].isupper() and any(option.thing and option.targeted for option in self._options)

    def _fitting(self, declaration: Declaration) -> list[Option]:
        return [
            each for each in self._options if each.verb == declaration.verb and each.thing in ("", declaration.thing)
        ]

    def _aimed(self, verb: str, thing: str, text: str) -> Declaration:
        patterns = [option.more for option in self._options if option.verb == verb and option.more]
        number, seats = None, self._seats(text) if text else ()
        named, _, more = text.rpartition(",")  # This is as in `(Frost Bob, 4 MP)`.
        has_more = seats is None and any(re.fullmatch(pattern, more.strip()) for pattern in patterns)
        if has_more and (listed := self._seats(named) if named else ()) is not None:
            return Declaration(verb, thing, listed, text=more.strip())
        if seats is None and (stated := _NUMBER.match(text)):
            number, text = int(stated[1]), text[stated.end() :]
            seats = self._seats(text) if text else ()
        if seats is not None:
            return Declaration(verb, thing, seats, number=number)
        word, _, rest = text.partition(" ")
        if rest and any(re.fullmatch(more, word) for more in patterns) and (seats := self._seats(rest)):
            return Declaration(verb, thing, seats, number=number, text=word)
        return Declaration(verb, thing, number=number, text=self._small.towards.sub("", text))

    def _seats(self, text: str, strictly: bool = False) -> tuple[int, ...] | None:
        """Returns the seats of the fighters whom a text lists, or None if it holds anything else."""
        text = text if strictly else self._small.towards.sub("", text.strip())
        for listed in ([text], self._small.joining.split(text)):
            seats = [self._seat(name, strictly) for name in listed]
            if None not in seats:
                return tuple(dict.fromkeys(seat for seat in seats if seat is not None))
        return None

    def _seat(self, typed: str, strictly: bool) -> int | None:
        """Read strictly, a name cannot be shortened, so that (lol) is not taken for Lola."""
        if typed in self._by_name:
            return self._by_name[typed]
        if marker := _MARKER.fullmatch(typed):
            return _marked(self._bout, self._language, marker[1])
        if self._small.oneself.fullmatch(typed) and not strictly:
            return self._fighter.seat
        for name in filter(None, dict.fromkeys([typed, self._small.article.sub("", typed)])):
            with suppress(Refusal):  # A name that could be several fighters' is not understood.
                if (seat := names.find(name, self._by_name, beginnings=not strictly)) is not None:
                    return seat
        if self._language.hears.declines_names and (seat := self._declined(typed)) is not None:
            return seat
        return _marked(self._bout, self._language, typed) if len(self._language.marker_names(typed)) > 1 else None

    def _declined(self, typed: str) -> int | None:
        """Finds whose name, or whose one word of a name, was typed with another ending."""
        undeclined = self._language.undeclined
        if whole := undeclined(typed, self._by_name):
            return self._by_name[whole]
        seats = {seat for name, seat in self._by_name.items() if undeclined(typed, name.split())}
        return seats.pop() if len(seats) == 1 and typed.isalpha() else None

    def _signed_result(self, inside: str) -> Declaration | None:
        targets, amounts = list[int](), list[int]()
        for item in re.split(r"\s*[,;]\s*(?=[+-])|\s+(?=[+-][0-9])", inside):
            found = self._small.signed.fullmatch(item)
            seats = self._seats(found[3], strictly=len(found[3]) < 3 or " " in found[3]) if found else None
            if not (found and seats) or found[3].lower() in ("hp", "mp", "acc", "def", "dmg", "dam"):
                return None
            targets += seats
            amounts += [int(found[1] + found[2])] * len(seats)
        return Declaration(targets=tuple(targets), amounts=tuple(amounts))


def knows(bout: Bout[Any], fighter: Fighter[Any], verb: str) -> bool:
    """Says whether a command with this verb is one of the fighter's declarations."""
    if verb in bout.VERBS or verb == "use":
        return True
    return any(word.partition(" ")[0] == verb for option in bout.options_of(fighter) for word in _words(option))


def marked(bout: Bout[Any], language: Language, text: str) -> tuple[int, ...]:
    """Returns the seats of the fighters whose raid markers are in a message."""
    seats = (_marked(bout, language, marker) for marker in _MARKER.findall(text))
    return tuple(dict.fromkeys(seat for seat in seats if seat is not None))


@lru_cache(maxsize=256)
def _in_language(options: tuple[Option, ...], language: Language) -> tuple[Option, ...]:
    """Gives each option the language's words for it, but none that an option has already."""
    taken = {word for option in options for word in _words(option)}

    def added(option: Option) -> list[str]:
        own = [word for english in _words(option) for word in language.words_for(english)]
        return [word for word in dict.fromkeys([*own, *map(plain, own)]) if word not in taken]

    return tuple(replace(option, words=(*option.words, *added(option))) for option in options)


@lru_cache(maxsize=1024)
def _words(option: Option) -> tuple[str, ...]:
    words = [word.casefold() for word in (option.name, *option.words)]
    return (*words, *(word.replace("_", " ") for word in words if "_" in word))


@lru_cache(maxsize=1024)
def _by_word(options: tuple[Option, ...], verb: str) -> Mapping[str, Option]:
    """Gives the option that each word stands for. Among options of one name, the verb's own comes first."""
    by_word: dict[str, Option] = {}
    for option in sorted(options, key=lambda option: option.verb != verb):
        for word in _words(option):
            by_word.setdefault(word, option)
    return by_word


def _option(text: str, options: Sequence[Option], verb: str, strictly: bool) -> tuple[Option | None, str]:
    """Takes an option's name off the front of the text."""
    by_word = _by_word(tuple(options), verb)
    words = text.removeprefix("my ").split()
    for count in range(min(len(words), 6), 0, -1):
        start = " ".join(words[:count]).casefold().rstrip(",:")
        found = start if start in by_word else None if strictly else names.match(start, by_word)
        if found:
            return by_word[found], " ".join(words[count:])
    return None, text


def _marked(bout: Bout[Any], language: Language, marker: str) -> int | None:
    wanted = language.marker_names(marker)
    bearers = [each for each in bout.fighters if language.marker_names(each.raid_marker) == wanted]
    return next((each.seat for each in sorted(bearers, key=lambda each: not each.standing)), None)
