"""This says what each number in a host's line is: the DC, the damage, the die, or how many rolls."""

from typing import NamedTuple

from companion.referee.language.words import Word, has

NOTHING = Word("")
LOWEST_BARE_DC = 5  # A smaller number with no word beside it could as well be the damage.


class Number(NamedTuple):
    """`meaning` is "dc", "damage", "times", "die", "round", a figure's name, or empty if it is not understood.

    It is "lowest" for the lowest roll that passes, "bare" for a lone number that could be a DC, "other_die" for a die
    that the rules do not roll, and "label" for a number that no call needs, such as a distance.
    """

    meaning: str
    value: int
    start: int  # It takes up the words from here
    end: int  # up to here.
    doubtful: bool = False


def with_numbers_read(words: list[Word], die_letters: str, sides: int | None) -> list[Word]:
    """Puts one word in place of each number and the words that explain it."""
    read: list[Word] = []
    done = 0
    for place, word in enumerate(words):
        if place < done or (word.number is None and "twice" not in word.senses):
            continue
        if number := _read(words, place, done, die_letters, sides):
            senses = {"figure", "doubtful"} if number.doubtful else {"figure"}
            read += words[done : number.start]
            read.append(Word(word.text, frozenset(senses), number.value, meaning=number.meaning))
            done = number.end
    return read + words[done:]


def _read(words: list[Word], place: int, first: int, die_letters: str, sides: int | None) -> Number | None:
    """Reads the number at a place. The words before `first` belong to an earlier number."""

    def at(index: int) -> Word:
        return words[index] if first <= index < len(words) else NOTHING

    def die(faces: int) -> str:
        return "die" if sides in (None, faces) else "other_die"

    word, before, after, end = words[place], at(place - 1), at(place + 1), place + 1
    if (value := word.number) is None:
        return Number("times", 2, place, end)
    if len(after.text) == 1 and after.text in die_letters and (faces := at(end + 1).number):
        return Number(die(faces) if value == 1 else "", faces, place, end + 2)
    if value <= 1 and after.text in ("-", "–") and (faces := at(end + 1).number):
        return Number(die(faces), faces, place, end + 2)
    if (len(before.text) == 1 and before.text in die_letters) or "die" in before.senses:
        return Number(die(value), value, place - 1, end)

    for ahead in (1, 2):  # This is as in "a 20-sided die".
        if "die" in at(place + ahead).senses and at(place + ahead + 1).number is None:
            return Number(die(value), value, place, end + ahead)

    start = place - 1
    while "between" in at(start).senses and place - start < 4:
        start -= 1
    label = at(start).senses
    past = end + 1 if "or_more" in after.senses and at(end + 1).number is None else end
    if "figure_name" in label and not (after.senses & {"damage", "health"} and "dc" not in label):
        return Number(at(start).meaning, value, start, past)
    if "damage" in after.senses or (not after.senses and after.text.isalpha() and "damage" in at(end + 1).senses):
        reach = end + 1 if "damage" in after.senses else end + 2
        return Number("damage", value, start if "loses" in label else place, reach)
    if "health" in after.senses:
        is_lost = "loses" in label or before.text == "-" or "fails" in label
        return Number("damage" if is_lost else "", value, start if "loses" in label else place, end + 1)
    if ("unit" in after.senses and "dc" not in label) or ("critical" in label | after.senses and value in (1, sides)):
        return Number("label", value, place, end + 1)
    if "times" in after.senses:
        return Number("times", value, place, end if "a_roll" in after.senses else end + 1)
    if 1 < value < LOWEST_BARE_DC and after.senses & {"kind", "skill", "phrase"} and "phase" not in before.senses:
        return Number("times", value, place, end)
    if value < LOWEST_BARE_DC and "times" in before.senses and "a_roll" not in before.senses:
        return Number("times", value, place - 1, end)
    if "damage" in label or "loses" in label:
        return Number("damage", value, start, end)
    if "number" in word.senses and value < LOWEST_BARE_DC:
        return None  # This is "the big one", or "two ghouls".
    if "roll" in before.senses and past == end and value in (sides, 100):
        return Number("die" if value == sides else "other_die", value, place, end)
    closing = at(past).senses
    past += 1 if closing & {"succeeds", "more_than"} else 0
    if "dc" in label:
        return Number("dc", value, start, past)
    if "dc" in closing and not any(at(past + ahead).number for ahead in (1, 2)):
        return Number("dc", value, place, past + 1)
    if "less_than" in label or "or_less" in after.senses:
        # "Under 12 fails" gives a DC. With no harm named, these may be rules in which a low roll is good.
        is_doubtful = not has(words, "fails", "loses", "damage")
        if "less_than" in label:
            return Number("lowest", value, start, end, is_doubtful)
        return Number("lowest", value + 1, place, end + 1, is_doubtful)
    if "more_than" in label | closing and "or_more" not in after.senses:
        return Number("lowest", value + 1, start if "more_than" in label else place, past)
    if label & {"at_least", "more_than"}:
        return Number("lowest", value, start, past)
    if past > end or ("purpose" in after.senses and at(end + 1).senses & {"kind", "skill"}):
        return Number("lowest", value, place, past)
    if "phase" in before.senses and (value < LOWEST_BARE_DC or "kind" not in at(place - 2).senses):
        return Number("round", value, place if "kind" in at(place - 2).senses else place - 1, end)
    if "number" in word.senses and after.text.isalpha():
        return None
    stands_alone = not after.text.isalpha() and before.text != "+"
    follows_call = not before.text.isalpha() or label & {"kind", "skill", "a_roll", "phrase"}
    is_dc = stands_alone and follows_call and LOWEST_BARE_DC <= value < (sides or 0)
    return Number("bare" if is_dc else "", value, place, end)
