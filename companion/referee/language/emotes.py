"""This reads an emote for what it suggests. A reading is only ever offered to the host."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import dropwhile, takewhile

from msgspec import Struct

from companion.referee.declarations import Option
from companion.referee.language.clauses import LONGEST_TEXT, pieces_outside_speech
from companion.referee.language.words import (
    SHORTEST_NAME,
    Entries,
    Language,
    Someone,
    Word,
    has,
    is_unknown,
    nearest,
    pieces_of,
    plain,
    players_in,
    with_foes_counted,
    with_names,
    with_short_names_spelt_out,
)

_ASIDE = re.compile(r"\(\(([^()]*)(?:\)\)|$)")  # This is talk out of character.
_BRACKET = re.compile(r"[(\[][^()\[\]]*[)\]]")  # This is a declaration, or else no prose.
_TERMS = r"((?: ?[+-] ?[0-9]{1,3}){1,5})"
_SUM = re.compile(rf"(?<![\w+-])([0-9]{{1,4}}){_TERMS}(?![0-9])(?: ?= ?([0-9]{{1,4}}))?")
_BONUS = re.compile(r"(?:(?:^|\()\s*(?=[+-])|(?<=[^\W\d] )(?=\+))([+-][0-9]{1,3})(?![0-9])")
SHARE_WITHIN = 5  # words
MENDED_WITHIN = 80  # words
LARGEST_BONUS = 10  # A total that is further from the roll is some other number.


class EmoteReading(Struct, frozen=True, kw_only=True):
    """This is what an emote seems to say of a roll. Each part may be missing."""

    option: Option | None = None
    target: str = ""  # This is a fighter's name.
    friend: str = ""  # It speaks of this friend, who is not its target.
    unknown: str = ""  # It says what they do in words that are in no list, of which this is the first.


@lru_cache(maxsize=64)  # An emote is read when it comes, and again for its roll.
def read_emote(
    text: str,
    language: Language,
    options: tuple[Option, ...],
    actor: Someone,
    friends: tuple[Someone, ...] = (),
    foes: tuple[Someone, ...] = (),
) -> EmoteReading:
    """Returns what a player's message suggests for their roll."""
    text = text[:LONGEST_TEXT]
    entries = with_names(language, _actions(language, options), tuple(dict.fromkeys((actor, *friends))), foes)
    prose = with_short_names_spelt_out(_BRACKET.sub(" . ", _ASIDE.sub(" . ", text)), friends, entries)
    words = with_foes_counted(entries.read(pieces_outside_speech(prose)))
    place = _place_of_action(words, actor, options)
    if place is None or not has(words, "foe", "marker_name"):
        words = _with_typos_mended(words, entries, options, has_action=place is not None)
        place = _place_of_action(words, actor, options)
    option = None if place is None else options[words[place].number or 0]
    group = "" if place is None else words[place].meaning
    asides = [entries.read(pieces_outside_speech(aside)) for aside in _ASIDE.findall(text)]
    aiming, start = words, place or 0
    for aside in asides:  # An aside that is only a name, as in "(( moon ))", says who is meant.
        if len(aside) == 1 and aside[0].names:
            aiming, start = [Word("", frozenset({"towards"})), *aside], 0
    if group in language.hears.for_friends:
        target = _target(aiming, start, friends, actor)
    elif option and group not in language.hears.against_foes:
        target = _target(aiming, start, foes + friends, actor)
    else:
        target = _target(aiming, start, foes, None)
    # Speech and asides suggest nothing. But "(( healing Ann ))" or "Light, mend her!" may be all that a player says.
    written = entries.read(pieces_of(prose))
    doubts = [word for aside in asides for word in aside if _is_hinted(word, options)]
    if not (option and option.hinted) and not (target or has(words, "foe")):  # This is as in "throws a potion".
        doubts += [word for word in words if _is_hinted(word, options)] or _other_things(words)
    elif not (option and option.hinted):  # This is as in "cuts the rope above the troll".
        doubts += _other_things(words, only_the_first=True)
    if not (option or any("blow" in word.senses and not _is_denied(words, place) for place, word in enumerate(words))):
        doubts += [word for word in written if is_unknown(word) or "negation" in word.senses]
    return EmoteReading(
        option=option,
        target=target if option is None or option.targeted else "",
        friend=next((name for name in players_in(words + aiming) if name not in (actor.name, target)), ""),
        unknown=doubts[0].text if doubts else "",
    )


def _other_things(words: list[Word], only_the_first: bool = False) -> list[Word]:
    """Lists the things after a blow that have no part in one, as in "slashes the rope" but not "swings a heavy axe"."""
    later, things = list(dropwhile(lambda word: "blow" not in word.senses, words)), []
    for place, word in enumerate(later[:2] if only_the_first else later):
        if has([word], "article", "definite"):
            thing = list(takewhile(lambda each: is_unknown(each) or "of_a_blow" in each.senses, later[place + 1 :]))
            describes_a_foe = has(later[place + len(thing) + 1 :][:1], "foe", "marker_name", "number")
            things += [] if describes_a_foe or has([word, *thing], "of_a_blow") else thing[:1]
    return things


def _is_denied(words: list[Word], place: int) -> bool:
    return has(words[max(place - 3, 0) : place], "negation", "thanks")


def _with_typos_mended(words: list[Word], entries: Entries, options: Sequence[Option], has_action: bool) -> list[Word]:
    """Reads "heels Bryn", "heals Brny" and "gohul 2". Any word is nearly some other, so its neighbours must fit."""
    mended, has_name = words.copy(), has(words, "player")
    for place, word in enumerate(words[:MENDED_WITHIN]):
        if not is_unknown(word) or len(word.text) <= SHORTEST_NAME:
            continue
        alike = (each for each in entries.words.values() if each.text[0] == word.text[0])
        if number := next((each.text for each in words[place + 1 : place + 2] if each.text.isdecimal()), ""):
            numbered = (each for each in alike if "foe" in each.senses and each.text.endswith(f" {number}"))
            mended[place] = nearest(Word(f"{word.text} {number}"), numbered)
        elif not has_action and has(words[place + 1 : place + 3], "player", "oneself"):
            mended[place] = nearest(word, (each for each in alike if _is_hinted(each, options)))
        elif not has_name and has(words[max(place - 4, 0) : place], "action"):
            mended[place] = nearest(word, (each for each in alike if "player" in each.senses))
    return mended


def _is_hinted(word: Word, options: Sequence[Option]) -> bool:
    return "action" in word.senses and options[word.number or 0].hinted


@lru_cache(maxsize=64)
def _actions(language: Language, options: tuple[Option, ...]) -> Entries:
    """Adds the words that suggest each option. Such a word's `number` is the option's place in the list."""
    entries, suggesting = Entries(language.entries), dict(language.actions())
    own: list[tuple[str, int, str]] = []
    for text, action in suggesting.items():
        if action == "attack":  # This is understood even where the rules call their action something else.
            entries.add(text, "blow")
    for text in language.spelt_out(language.hears.of_a_blow):
        entries.add(text, "of_a_blow")
    for number, option in reversed(list(enumerate(options))):
        names = [plain(name) for name in (option.name, *option.words)]
        group = suggesting.get(names[0], "")
        for text in (text for text, action in suggesting.items() if action == group):
            entries.add(text, "action", number=number, meaning=group)
        own += [(text, number, group) for name in names for text in language.forms(name)]
    for text, number, group in own:
        if text and "no_action" not in entries.senses_of(text):
            entries.add(text, "action", number=number, meaning=group)
    return entries


def _place_of_action(words: list[Word], actor: Someone, options: Sequence[Option]) -> int | None:
    """Finds the word that best says what the actor does. What a bare roll does anyway yields to anything else."""
    ranks = {}
    for place, word in enumerate(words):
        if "action" not in word.senses or _is_denied(words, place):
            continue
        before = words[:place][-1:]
        is_anothers = has(before, "foe", "player") and before[0].names != (actor.name,)
        is_noun = has(before, "article", "definite")
        option = options[word.number or 0]
        is_done_to_a_friend = word.meaning == "stunt" and has(words[place + 1 : place + 2], "player")  # "shoves Ann"
        if not (is_anothers or is_done_to_a_friend):
            ranks[place] = (not is_noun or word.meaning == "stunt" or bool(option.thing), option.hinted)
    return max(ranks, key=ranks.__getitem__, default=None)


def _target(words: list[Word], start: int, among: tuple[Someone, ...], actor: Someone | None) -> str:
    """Finds the first of these who is named after the action, or else the last before it. `actor` may be their own."""
    wanted = {each.name for each in among} - ({actor.name} if actor else set())
    for places in (range(start, len(words)), reversed(range(start))):
        for place in places:
            word = words[place]
            if actor and "oneself" in word.senses and place >= start:
                return actor.name
            is_name = word.senses & {"foe", "player"} or ("marker_name" in word.senses and _is_a_marker(words, place))
            if is_name and len(word.names) == 1 and word.names[0] in wanted:
                return word.names[0]
    return ""


def _is_a_marker(words: list[Word], place: int) -> bool:
    """The moon is one in "the moon one", "at the moon" and "the ghoul with the moon", but not "beneath the moon"."""
    before = [word for word in words[:place] if "definite" not in word.senses]
    describes_a_foe = has(before[-1:], "preposition") and has(before[-3:], "foe")
    return describes_a_foe or has(before[-1:], "towards", "action") or has(words[place + 1 :][:1], "foe", "number")


def stated_shares(text: str, language: Language, fighters: tuple[Someone, ...]) -> dict[str, int]:
    """Reads "3 healing to Ann, 3 to Bob". Each amount goes to the one fighter who is named soon after it."""
    entries = with_names(language, language.entries, fighters, ())
    words, shares = entries.read(pieces_outside_speech(text[:LONGEST_TEXT])), {}
    for place, word in enumerate(words):
        if word.number and (word.text.isdecimal() or has(words[place + 1 : place + 2], "purpose")):
            following = takewhile(lambda each: each.number is None, words[place + 1 : place + 1 + SHARE_WITHIN])
            if named := next((each for each in following if "player" in each.senses and len(each.names) == 1), None):
                shares[named.names[0]] = word.number
    return shares


def stated_modifier(text: str, roll: int, language: Language) -> int | None:
    """Reads "14+3=17", "(+3)" or "17 with my bonus". A sum that does not add up is left alone."""
    text = _plus_in(language).sub("+", text)
    for found in _SUM.finditer(text):
        modifier = sum(map(int, re.findall(r"[+-][0-9]+", found[2].replace(" ", ""))))
        adds_up = int(found[3]) == int(found[1]) + modifier if found[3] else "+" in found[2]
        if adds_up and roll == int(found[1]):
            return modifier
    if bonus := _BONUS.search(text):
        return int(bonus[1])
    total = _total_in(language).search(plain(text[:LONGEST_TEXT]))
    added = int(next(filter(None, total.groups()))) - roll if total else 0
    return added if 0 < abs(added) <= LARGEST_BONUS else None


@cache
def _plus_in(language: Language) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b{_any_of(['plus', *language.words_for('plus')])} (?=[0-9])")


@cache
def _total_in(language: Language) -> re.Pattern[str]:
    words, using = _any_of(language.hears.totals), _any_of(["with", *language.words_for("with")])
    number = "([0-9]{1,4})"
    return re.compile(rf"\b{number} {words}\b|\b{words} (?:[:=] )?{number}\b|^\W*{number} {using}\b")


def _any_of(phrases: list[str]) -> str:
    return f"(?:{'|'.join(re.escape(plain(each)) for each in phrases) or '(?!)'})"
