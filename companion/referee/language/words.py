"""This splits a line of chat into words, and says what each may mean in a language and at a table."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property, lru_cache
from gettext import c2py
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from companion.referee.wording import Plurals

SHORTEST_NAME = 3  # So many letters are enough to name someone, or to be a stem.
LIKENESS = 0.75  # A word of four letters with one wrong is so like the right one.
_APOSTROPHES_AND_ACCENTS = re.compile(r"['‘’ʼ`´\u0300-\u036f]")
_SHORT_NAME = re.compile(r"(?<=[\w,] )(\w{2,3}|\w+(?=['’]s\b))(?:['’]s)?\b")
# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|[0-9]+|\{\w{1,12}\}|\(\(|\)\)|\.\.+|:\((?!\S)|[^\w\s*/]")


class Hears(Struct, forbid_unknown_fields=True):
    """This is the `[hears]` table of a language's file, where each part is explained."""

    endings: list[str]
    die_letters: str
    numbers: list[str]
    markers: list[list[str]]
    kinds: dict[str, list[str]]
    skills: dict[str, list[str]]
    words: dict[str, list[str]]
    against_foes: dict[str, list[str]]
    for_friends: dict[str, list[str]]
    ordinals: list[list[str]] = []
    elisions: list[str] = []
    of_a_blow: list[str] = []
    hand_outs: list[str] = []
    totals: list[str] = []
    the_same: list[str] = []
    other_uses: list[str] = []
    reminders: list[str] = []
    courtesies: list[str] = []
    before_a_mention: list[str] = []
    after_a_mention: list[str] = []
    compounds: list[str] = []
    declines_names: bool = False
    commands: dict[str, list[str]] = {}
    labels: dict[str, list[str]] = {}


class LanguageFile(Struct, forbid_unknown_fields=True):
    """This is the whole of a language's file. English says what the wording files and the windows have."""

    name: str
    hears: Hears
    plural: str = "n != 1"
    says: dict[str, dict[str, str]] = {}  # These are the sentences of the referee and of each ruleset, by key.
    terms: dict[str, str] = {}  # These are the names of actions, statuses and figures, by their English names.
    shows: dict[str, str] = {}  # These are the texts of windows, by their English texts.


class Someone(Struct, frozen=True):
    """This is a fighter whom a line may name."""

    name: str
    also: tuple[str, ...] = ()  # They go by these names too.
    marker: str = ""


class Word(Struct, frozen=True):
    """This is a word, a mark of punctuation, or several words that have one meaning."""

    text: str
    senses: frozenset[str] = frozenset()  # These are the lists that hold it, or what the table knows it as.
    number: int | None = None
    kind: str = ""  # It names this kind of call.
    skill: str = ""
    meaning: str = ""  # This is what its number is, such as the DC, or which list of actions holds it.
    names: tuple[str, ...] = ()  # It names these fighters, or this call.


def has(words: Iterable[Word], *senses: str) -> bool:
    """Says whether any of the words has any of the senses."""
    return any(not word.senses.isdisjoint(senses) for word in words)


def players_in(words: Iterable[Word]) -> list[str]:
    """Lists the players whom some words name, each once and in their order."""
    return list(dict.fromkeys(name for word in words if "player" in word.senses for name in word.names))


def is_unknown(word: Word) -> bool:
    return not word.senses and word.text.isalpha()


def nearest(typo: Word, words: Iterable[Word]) -> Word:
    """Of words that are equally near, the one with most letters in the same places is meant."""
    known = {word.text: word for word in words}
    near = get_close_matches(typo.text, known, cutoff=LIKENESS)
    return known[max(near, key=lambda text: sum(map(str.__eq__, text, typo.text)))] if near else typo


def with_foes_counted(words: list[Word]) -> list[Word]:
    """Reads "the fourth ghoul" as Ghoul 4."""
    return words[:1] + [
        replace(word, names=tuple(name for name in word.names if name.split()[-1] == before.meaning))
        if "ordinal" in before.senses and "foe" in word.senses and len(word.names) > 1
        else word
        for before, word in pairwise(words)
    ]


class Entries:
    """These are the words and the runs of words that are known, for finding the longest at a place in a line."""

    def __init__(self, known: "Entries | None" = None) -> None:
        self.words: dict[str, Word] = dict(known.words) if known else {}
        self._beginnings: set[str] = set(known._beginnings) if known else set()

    def put(self, word: Word) -> None:
        self.words[text := word.text] = word
        while " " in text:
            self._beginnings.add(text := text.rpartition(" ")[0])

    def add(self, text: str, sense: str, **meaning: object) -> None:
        """Gives an entry one more sense."""
        known = self.words.get(text) or Word(text)
        self.put(replace(known, senses=known.senses | {sense}, **meaning))

    def senses_of(self, text: str) -> frozenset[str]:
        return self.words[text].senses if text in self.words else frozenset()

    def read(self, pieces: list[str]) -> list[Word]:
        found, start = [], 0
        while start < len(pieces):
            text, reached, end = pieces[start], start + 1, start + 1
            word = self.words.get(text)
            while text in self._beginnings and reached < len(pieces):
                text, reached = f"{text} {pieces[reached]}", reached + 1
                if text in self.words:
                    word, end = self.words[text], reached
            if word is None:
                text = pieces[start]
                word = Word(text, number=int(text[:9])) if "0" <= text[0] <= "9" else Word(text)
            found.append(word)
            start = end
        return found


class Language:
    """This is what rollref says and listens for in one language."""

    def __init__(self, code: str, file: LanguageFile, english: "Language | None" = None) -> None:
        self.code, self.name, self.hears = code, file.name, file.hears
        self.says, self.terms, self.shows = file.says, file.terms, file.shows
        self.plurals = Plurals(c2py(file.plural))
        self._english = english
        self._endings = list(map(plain, file.hears.endings))

    @cached_property
    def entries_for_rules(self) -> Entries:
        """Gives the words in which a rules file names its calls and figures, which may be English at any table."""
        entries = Entries(self._english.entries if self._english else None)
        for word in self.entries.words.values():
            entries.put(word)
        return entries

    @cached_property
    def entries(self) -> Entries:
        hears, entries = self.hears, Entries()
        for sense, listed in hears.words.items():
            for text in self.spelt_out(listed):
                entries.add(text, sense)
        for number, text in enumerate(map(plain, hears.numbers), 1):
            entries.add(text, "number", number=number)
        for number, listed in enumerate(hears.ordinals, 1):
            for text in self.spelt_out(listed):
                entries.add(text, "ordinal", meaning=str(number))
        for kind, listed in hears.kinds.items():
            for text in self.spelt_out(listed):
                entries.add(text, "kind", kind=kind)
        for skill, listed in hears.skills.items():
            for text in self.spelt_out([skill, *listed]):
                entries.add(text, "skill", skill=skill)
        for word in [word for word in entries.words.values() if word.senses & {"kind", "skill"}]:
            for ending in map(plain, hears.compounds):
                senses = frozenset({"a_roll", "compound", *word.senses & {"kind", "skill"}})
                entries.put(replace(word, text=word.text + ending, senses=senses))
        return entries

    @cached_property
    def mentions(self) -> Entries:
        """Gives the words that tell whether a command or a bracket is only spoken of. English ones always count."""
        entries = Entries(self._english.mentions if self._english else None)
        hears = self.hears
        lists = {"courtesy": hears.courtesies, "before": hears.before_a_mention, "after": hears.after_a_mention}
        for sense, listed in lists.items():
            for text in self.spelt_out(listed):
                entries.add(text, sense)
        return entries

    @cached_property
    def words_for_roll(self) -> tuple[str, ...]:
        """Gives each word for a roll, with no ending, to search a log for."""
        return tuple(entry.removesuffix("*") for entry in self.hears.words["roll"])

    @cached_property
    def meanings(self) -> dict[str, list[str]]:
        """Gives the English commands and terms that each word may stand for. An English command is only itself."""
        meanings: dict[str, list[str]] = {}
        for english in {**self.hears.commands, **self.terms}:
            for word in map(plain, self.words_for(english)):
                meanings.setdefault(word, []).append(english)
        return meanings | {english: [english] for english in self.hears.commands}

    @cached_property
    def labels(self) -> dict[str, str]:
        """Gives the English for each word that labels a figure in brackets."""
        return {plain(word): english for english, words in self.hears.labels.items() for word in words}

    def tr(self, english: str, /, **blanks: object) -> str:
        """Translates a window's text, and fills in its blanks. One that the language lacks is shown in English."""
        text, plurals = (self.shows[english], self.plurals) if english in self.shows else (english, Plurals())
        return plurals.vformat(text, (), blanks) if blanks else text

    def words_for(self, english: str) -> list[str]:
        """Lists this language's words for an English command or term, with the usual one first."""
        term = [self.terms[english].lower()] if english in self.terms else []
        return [*self.hears.commands.get(english, []), *term]

    def word_for(self, english: str) -> str:
        return next(iter(self.words_for(english)), english)

    def undeclined(self, typed: str, names: Iterable[str]) -> str | None:
        """Returns the one name that was typed, with or without another ending on each of its words."""
        words, fitting = pieces_of(typed), []
        for name in names:
            parts = pieces_of(name)
            if parts == words:
                return name
            if len(parts) == len(words) and all(map(list.__contains__, map(self.forms, parts), words)):
                fitting.append(name)
        return fitting[0] if len(fitting) == 1 else None

    def forms(self, text: str) -> list[str]:
        """Lists a word with each ending in place of its own, so that "parry" gives "parries"."""
        endings = ["", *self._endings]
        stems = [text.removesuffix(ending) for ending in endings if text.endswith(ending)]
        forms = [text, *(stem + ending for stem in stems if len(stem) >= SHORTEST_NAME for ending in endings)]
        return [*forms, *self._elided(forms)]

    def actions(self) -> Iterator[tuple[str, str]]:
        """Gives each word that suggests an action in an emote, with that action."""
        for action, listed in (self.hears.against_foes | self.hears.for_friends).items():
            for text in self.spelt_out([action, *listed]):
                yield text, action

    def marker_names(self, marker: str) -> list[str]:
        """Lists all the names of a raid marker, given any of them."""
        wanted = plain(marker.strip("{} ")) if marker else ""
        return self._markers.get(wanted, [wanted] if wanted else [])

    @cached_property
    def _markers(self) -> dict[str, list[str]]:
        listed = ([*map(plain, names), f"rt {number}"] for number, names in enumerate(self.hears.markers, 1))
        return {name: names for names in listed for name in names}

    def spelt_out(self, listed: Iterable[str]) -> Iterator[str]:
        for entry in listed:
            text = plain(entry) or entry
            forms = [text, *(text + ending for ending in self._endings if entry.endswith("*"))]
            yield from (*forms, *self._elided(forms))

    def _elided(self, forms: list[str]) -> list[str]:
        return [
            short + form for short in self.hears.elisions for form in forms if len(form) > 3 and form[0] in "aeiouh"
        ]


def pieces_of(text: str) -> list[str]:
    """Splits text into words, numbers and marks, with no letter case, accents or apostrophes."""
    return _WORD.findall(_APOSTROPHES_AND_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def plain(text: str) -> str:
    return " ".join(pieces_of(text))


def with_short_names_spelt_out(text: str, players: Iterable[Someone], known: Entries) -> str:
    """Two or three letters, or a possessive, begin a player's name only with a capital inside a sentence: "to Al"."""

    def spelt_out(found: re.Match[str]) -> str:
        start = plain(found[1])
        if "player" in known.senses_of(start):
            return found[1]
        named = [each.name for each in players if plain(each.name).startswith(start)]
        return named[0] if len(named) == 1 and found[1].istitle() and not known.senses_of(start) else found[0]

    return _SHORT_NAME.sub(spelt_out, text)


@lru_cache(maxsize=32)
def with_names(language: Language, known: Entries, players: tuple[Someone, ...], foes: tuple[Someone, ...]) -> Entries:
    """Adds the fighters' names. A part of a name, which must mean nothing else, stands for all who share it."""
    whole: dict[str, list[Someone]] = {}
    parts: dict[str, list[Someone]] = {}
    entries = Entries(known)
    for someone in (*players, *foes):
        for name in map(plain, (someone.name, *someone.also)):
            whole.setdefault(name, []).append(someone)
            for part in name.split():
                if len(part) >= SHORTEST_NAME and part.isalpha():
                    # A foe is "the hag" or "the ghouls", and a player's name is often cut short.
                    cut = [part[:length] for length in range(SHORTEST_NAME + 1, len(part))]
                    for text in [*language.forms(part), *(cut if someone in players else ())]:
                        parts.setdefault(text, []).append(someone)
            if (number := name.split()[-1:]) and number[0].isdecimal():  # Bog Lurker 3 is also "lurker 3".
                for part in name.split()[:-1]:
                    parts.setdefault(f"{part} {number[0]}", []).append(someone)
        for marker in language.marker_names(someone.marker):
            side = "player" if someone in players else "foe"
            entries.put(Word(f"{{{marker.replace(' ', '')}}}", frozenset({side, "marker"}), names=(someone.name,)))
            entries.add(marker, "marker_name", names=(someone.name,))
    for text, named in ({text: named for text, named in parts.items() if text not in known.words} | whole).items():
        names = tuple(dict.fromkeys(each.name for each in named))
        senses = {"player" if named[0] in players else "foe"}
        if "player" in senses and len(names) > 1:
            senses.add("shared_by_players")
        entries.put(Word(text, frozenset(senses), names=names))
    return entries
