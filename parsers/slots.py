"""This finds the name, the die and the result in a line whose roller and dice the user has named."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import regex

from parsers.errors import BadInput
from parsers.shape import NUMBER, Shape, Slot, shape_of
from parsers.working import dice_in, modifier_terms

_WORD = r"[\p{L}\p{M}\p{N}_'’.-]{0,40}"
NAME = rf"[\p{{L}}\p{{N}}]{_WORD}(?: [\p{{Lu}}\p{{N}}]{_WORD}){{0,3}}"
_NAME_OF_LETTERS = r"\p{L}[\p{L}\p{M}'’-]{0,40}(?: \p{Lu}[\p{L}\p{M}'’-]{0,40}){0,3}"
_NICK = r"[\w\[\]\\`^{|}-]{1,40}"
_ANY_NAME = r"[^\s:<>\[\]][^:<>]{0,79}?"

_TERMS = r"(?:\s?[-+]\s?[0-9]{1,9}(?![0-9]*[dD][0-9]))++"
# The looks to either side keep out what is no plain sum of like dice: 1d8+1d6, 4d6k3, 5d10>7, 2*1d6.
_NOTATION = (
    r"(?<![\w#]|[0-9)]\s?[-+*/]\s?)(?P<count>[0-9]{1,3})?[dD](?P<high>[0-9]{1,10}+)"
    rf"(?P<bonus>{_TERMS})?+(?![\p{{L}}0-9]|![0-9\s:]|[<>]=?[0-9]|\s?[-+*/^]\s?[0-9(d])"
)
_SIDED = r"(?<![0-9])(?:(?P<count>[0-9]{1,3})(?: x)? )?(?P<high>[0-9]{1,10})-sided"
_RANGE = regex.compile(r"(?<![0-9])[01](\s*(?:-|–|to|and|\.\.)\s*)([0-9]{1,10})|(?<=out of )([0-9]{1,10})")
_COUNT = r"(?<![0-9-])(?P<count>[0-9]{1,3})(?= (?:die|dice)\b)"
_ONE_NUMBER = f"(?P<value>{NUMBER})"
_SEVERAL_DICE = rf"(?P<dice>{NUMBER}(?:(?:[\s,+]|and){{1,8}}{NUMBER})+)"
_ADDED_UP = rf"\s?[-+]\s?{NUMBER}\s?=\s?-?{NUMBER}"
_MODIFIER = r"(?<!\w)(?P<bonus>[-+]\s?[0-9]{1,9})(?![0-9])"
_NUMBER_IN_TEXT = regex.compile(r"(?<![0-9]|#[0-9A-Fa-f]{0,7})[0-9]+")
_WHOLE_NUMBER = r"[0-9]{1,10}+(?![dD][0-9]|\.[0-9]|-sided)"
_SIGNS = r"[\s,+=:()\[\]*<>→|-]|and|[Tt]otal"
_LONGEST_BETWEEN_NUMBERS = 30  # characters
_MOST_NUMBERS = 40


class Example(NamedTuple):
    line: str
    who: str
    dice: tuple[int, ...]
    sides: int | None
    before: str = ""  # This is the line above, which may name the roller or hold their request.
    comment: str = ""  # The roller added these words to their request.


def shapes_of(example: Example, text: str, by: str) -> list[Shape]:
    """Returns each way in which the text can mean what the user says. The text is the line without its start."""
    name = _name_slots(example, text, by)
    numbers = [found.span() for found in _NUMBER_IN_TEXT.finditer(text) if _is_clear(found.span(), name)]
    if len(numbers) > _MOST_NUMBERS or any(end - start > 10 for start, end in numbers):
        raise BadInput(f"The line {example.line!r} has too many numbers, or too long a one. Try another line.")
    dice = [
        found
        for pattern in (_NOTATION, _SIDED)
        for found in regex.finditer(pattern, text)
        if _is_clear(found.span(), name) and example.sides in (None, int(found["high"]))
    ]
    if dice:
        shapes = [shape for die in dice for shape in _with_working(example, text, name, die, numbers)]
    elif not example.sides and regex.search(r"(?<!\p{L})[0-9]*[dD][0-9]", text):
        raise BadInput(f"The line {example.line!r} is not a plain roll of dice of one kind. Try another line.")
    else:
        shapes = list(_with_plain_result(example, text, name, numbers))
    if not shapes:
        raise BadInput(f"The roll {' '.join(map(str, example.dice))} is not in the line {example.line!r}.")
    return shapes


def without_modifier(shape: Shape) -> Shape:
    """Returns the shape for a bot that shows the modifier, and leaves it out of the result."""
    slots = (slot._replace(pattern=slot.pattern.replace("(?P<bonus>", "(?:")) for slot in shape.slots)
    return shape._replace(slots=tuple(slots))


def _name_slots(example: Example, text: str, by: str) -> list[Slot]:
    found = regex.search(rf"(?<!\p{{L}}){regex.escape(example.who)}(?!\p{{Ll}})", text)
    if not found:
        if by == "roller":
            return []
        raise BadInput(f"{example.who!r} is not in the line {example.line!r}. Spell the name as the line does.")
    start, end = found.span()
    before, after = text[max(0, start - 1) : start], text[end : end + 1]
    name = f"{NAME}|{_NICK}" if by == "bot" else NAME
    is_enclosed = before.strip() and after.strip()
    if is_enclosed or not regex.fullmatch(name, example.who):
        name = _ANY_NAME
    if before.isdigit() or after.isdigit():  # Only its letters tell the name from the number that it touches.
        name = _NAME_OF_LETTERS
    opening = "(?<=[0-9])" if before.isdigit() else f"(?<={regex.escape(before)})" if before.strip() else r"(?<!\S)"
    if not before:  # The line's stamp may come right before it.
        opening = r"(?<!\w)"
    closing = "(?=[0-9])" if after.isdigit() else f"(?={regex.escape(after)})" if after.strip() else r"(?!\S)"
    return [Slot("name", start, end, rf"{opening}(?:You|(?P<who>{name})){closing}")]


def _with_working(
    example: Example, text: str, name: list[Slot], die: regex.Match[str], numbers: list[tuple[int, int]]
) -> Iterator[Shape]:
    """Yields the shapes of a line with dice notation, whose result may be any arithmetic that adds up."""
    slots = [*name, Slot("die", *die.span(), die.re.pattern)]
    bonus = die.groupdict().get("bonus")
    results = _workings(example, text, slots, die, bonus, numbers)
    yield from (shape_of(text, [*slots, result]) for result in results)
    if results or bonus:
        return
    for modifier in regex.finditer(_MODIFIER, text):  # It stands apart, as in "rolls d20 with +3: 17".
        if _is_clear(modifier.span(), slots):
            with_modifier = [*slots, Slot("modifier", *modifier.span(), _MODIFIER)]
            for result in _workings(example, text, with_modifier, die, modifier[0], numbers):
                yield shape_of(text, [*with_modifier, result])


def _workings(
    example: Example,
    text: str,
    slots: list[Slot],
    die: regex.Match[str],
    bonus: str | None,
    numbers: list[tuple[int, int]],
) -> list[Slot]:
    """Returns the longest stretches of the text that add up to what the user says was rolled."""
    fitting = []
    for (start, _), (last, end) in combinations_with_replacement(numbers, 2):
        working = text[start:end]
        between = regex.split("[0-9]+", working)
        if not _is_clear((start, end), slots) or max(map(len, between)) > _LONGEST_BETWEEN_NUMBERS:
            continue
        if not (dice := dice_in(working, int(die["count"] or 1), int(die["high"]), bonus)):
            continue
        # People give the dice, their sum, or the total with the modifier in it.
        totals = [dice.total, dice.total + sum(modifier_terms(bonus)), int(text[last:end])]
        if sum(example.dice) == dice.total or (len(example.dice) == 1 and example.dice[0] in totals):
            own = [regex.escape(sign) for sign in between if not regex.fullmatch(f"(?:{_SIGNS})*", sign)]
            signs = f"(?:{'|'.join([*dict.fromkeys(own), _SIGNS])}){{1,12}}"
            pattern = rf"(?<![0-9.#]|[dD](?<!\p{{L}}.))(?P<working>-?{_WHOLE_NUMBER}(?:{signs}{_WHOLE_NUMBER})*+)"
            fitting.append(Slot("result", start, end, pattern))
    return [
        slot
        for slot in fitting
        if not any(other != slot and other.start <= slot.start and slot.end <= other.end for other in fitting)
    ]


def _with_plain_result(
    example: Example, text: str, name: list[Slot], numbers: list[tuple[int, int]]
) -> Iterator[Shape]:
    """Yields the shapes of a line with a range, or with no sign of the die."""
    stated_count = regex.search(_COUNT, text)
    placed = name
    if stated_count and _is_clear(stated_count.span(), name):
        placed = [*name, Slot("count", *stated_count.span(), _COUNT)]
        numbers = [number for number in numbers if number != stated_count.span()]
    values, count = [int(text[start:end]) for start, end in numbers], len(example.dice)
    runs = [
        (numbers[first][0], numbers[first + count - 1][1])
        for first in range(len(numbers))
        if tuple(values[first : first + count]) == example.dice
    ]
    if not runs:
        return
    ranges = _range_slots(example, text, name, numbers)
    for start, end in runs:
        if regex.search(r"[0-9]\S*\s*[-+]\s*[0-9]+\S*\s*=\s*\S*$", text[:start]):
            if len(runs) > 1:
                continue
            raise BadInput(f"In {example.line!r}, {example.dice[0]} is a sum. Give the dice themselves.")
        may_be_several = count > 1 or stated_count or text[start - 1 : end + 1] == f"[{text[start:end]}]"
        result = Slot("result", start, end, f"(?:{_SEVERAL_DICE}|{_ONE_NUMBER})" if may_be_several else _ONE_NUMBER)
        if count == 1 and (added := regex.match(_ADDED_UP, text, pos=end)):  # It can be checked against itself.
            end = added.end()
            result = Slot("result", start, end, f"(?<![0-9])(?P<working>{NUMBER}{_ADDED_UP})", sign="=")
        clear = [die for die in ranges if _is_clear((start, end), [die])]
        yield from (shape_of(text, [*placed, die, result]) for die in clear)
        if not ranges or (not clear and len(runs) == 1 and example.sides):
            if not example.sides:
                raise BadInput(
                    f"The line {example.line!r} does not show the die. Say how many sides it has with --sides."
                )
            yield shape_of(text, [*placed, result], unstated=(1, example.sides))


def _range_slots(example: Example, text: str, name: list[Slot], numbers: list[tuple[int, int]]) -> list[Slot]:
    high = f"(?P<high>{NUMBER})"
    for found in _RANGE.finditer(text):
        if _is_clear(found.span(), name) and example.sides in (None, int(found[2] or found[3])):
            low = f"(?P<low>{NUMBER}){regex.escape(found[1])}" if found[1] else ""
            return [Slot("die", *found.span(), low + high)]
    return [Slot("die", start, end, high) for start, end in numbers if int(text[start:end]) == example.sides]


def _is_clear(span: tuple[int, int], slots: list[Slot]) -> bool:
    return all(span[1] <= slot.start or slot.end <= span[0] for slot in slots)
