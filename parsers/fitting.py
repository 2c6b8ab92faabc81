"""Fits the shape of one example to a whole log, and refuses a shape that would read a wrong value there."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from parsers.errors import BadInput
from parsers.events import Roll
from parsers.parser import Parser
from parsers.profile import Profile, RollForm
from parsers.shape import Shape
from parsers.slots import Example, shapes_of, without_modifier

SHORTEST_LITERAL = 3  # characters of fixed wording, below which players' chat could pass for a roll
MOST_FAILING = 0.2  # of the lines that have the wording
MOST_LOOSENINGS = 60  # Each costs the time to compile a pattern.
_COMMENT = r""" ?(?:\(\p{L}[^()0-9]*\)|"[^"0-9]*"|# ?\p{L}[\p{L} ]*)|(?<=[0-9\])]) \p{L}[\p{L} ]*$"""
_STAMP = "said "  # With none, the start of a text could be taken for the markup of a paste.


class ShapeReader:
    """Reads texts with one shape."""

    def __init__(self, shape: Shape, example: Example) -> None:
        self.shape = shape
        self.form = RollForm(shape.literal(example.line), shape.pattern, unstated=shape.unstated or (1, 100))
        profile = Profile(name="", title="", mark="", stamp=_STAMP, roll=[self.form])
        self._pattern, self._parser = profile.pattern(self.form.pattern), Parser(profile)

    def matches(self, text: str) -> bool:
        return self.form.literal in text and self._pattern.read(text) is not None

    def roll(self, text: str) -> Roll | None:
        """Returns the roll in the text, if it is one that its dice can give."""
        roll = self._parser.parse(1, _STAMP + text)
        if not isinstance(roll, Roll) or not roll.count * roll.low <= roll.total <= roll.count * roll.high:
            return None
        return roll if all(roll.low <= die <= roll.high for die in roll.dice) else None


class Fit(NamedTuple):
    trial: ShapeReader
    totals: dict[str, int]  # by the text that was read
    failing: list[str]  # These have the wording, and numbers that the dice cannot give.


def fitted(example: Example, text: str, by: str, log: list[str], also_taught: list[str]) -> ShapeReader:
    """Returns the reading of the example that best fits the log's texts."""
    fits = []
    for shape in shapes_of(example, text, by):
        trial = ShapeReader(shape, example)
        if not trial.form.literal.strip():
            raise BadInput(
                "That line has no wording besides the name and the numbers, so chat could not be told from it."
            )
        if trial.roll(text):
            # With no die in the line, only the user can tell a roll from another line with a name and a number.
            others = [
                *also_taught,
                *_with_other_comments(text, example.comment, shape),
                *([] if shape.unstated else log),
            ]
            trial = _loosened(trial, example, text, by, others)
        fits.append(_best_use_of_modifier(trial, example, text, log))
    best = max(fits, key=lambda fit: (text in fit.totals, len(fit.totals)))
    _check(best, text, example)
    for rival in fits:
        if len(rival.totals) == len(best.totals) and len(rival.failing) <= len(best.failing):
            differing = [other for other, total in best.totals.items() if rival.totals.get(other, total) != total]
            if differing:
                raise BadInput(
                    f"In {example.line!r}, the roll could be more than one number. "
                    f"Give a line where they differ, such as the one with {differing[0]!r}."
                )
    return best.trial


def _with_other_comments(text: str, comment: str, shape: Shape) -> Iterator[str]:
    """Yields the text as it would be with another comment, and with none, since the log may have no such roll."""
    after_the_die = next((slot.end for slot in shape.slots if slot.kind == "die"), len(text))
    set_apart = regex.compile(_COMMENT).finditer(text, pos=after_the_die)
    spans = [
        found.span()
        for found in set_apart
        if all(slot.end <= found.start() or found.end() <= slot.start for slot in shape.slots)
    ]
    if comment and (start := text.rfind(comment)) >= 0:
        spans.append((start - text[:start].endswith(" "), start + len(comment)))
    for start, end in spans:
        yield from (f"{text[:start]}{other}{text[end:]}" for other in (" zz", ""))


def _loosened(trial: ShapeReader, example: Example, text: str, by: str, others: list[str]) -> ShapeReader:
    """Turns into free text the words that other rolls of the same kind do not share."""
    expected, tried = trial.roll(text), set[Shape]()
    shortest = 1 if by == "bot" else SHORTEST_LITERAL
    for other in others:
        if trial.matches(other) or not (shape := trial.shape.loosened_for(other)) or shape in tried:
            continue
        if len(shape.literal(example.line).strip()) < shortest:
            continue
        looser = ShapeReader(shape, example)
        if looser.roll(other) and looser.roll(text) == expected:
            trial = looser
        else:
            tried.add(shape)
            if len(tried) > MOST_LOOSENINGS:
                break
    return trial


def _best_use_of_modifier(trial: ShapeReader, example: Example, text: str, log: list[str]) -> Fit:
    """A lone result is taken to include the modifier, unless the log's numbers make sense only without it."""
    included = _fit(trial, [text, *log])
    if not included.failing:
        return included
    left_out = _fit(ShapeReader(without_modifier(trial.shape), example), [text, *log])
    return left_out if not left_out.failing and left_out.totals[text] == sum(example.dice) else included


def _fit(trial: ShapeReader, texts: list[str]) -> Fit:
    rolls = {text: trial.roll(text) for text in texts if trial.matches(text)}
    totals = {text: roll.total for text, roll in rolls.items() if roll}
    return Fit(trial, totals, [text for text, roll in rolls.items() if not roll])


def _check(fit: Fit, text: str, example: Example) -> None:
    failing, unstated = fit.failing, fit.trial.shape.unstated
    if failing and unstated:
        on_any_die = ShapeReader(fit.trial.shape._replace(unstated=(0, 10**10)), example)
        if beyond := next(filter(on_any_die.roll, failing), None):
            raise BadInput(
                f"The log has {beyond!r}, which a die of {unstated[1]} sides cannot give. Check the number of sides."
            )
    if len(failing) > max(1, MOST_FAILING * (len(failing) + len(fit.totals))):
        raise BadInput(
            f"Read like that line, the numbers in {len(failing)} others do not add up, as in {failing[0]!r}. "
            "Check what was rolled, or try another line."
        )
    if text not in fit.totals:
        raise BadInput(f"No profile could be made from {example.line!r}. Try another line.")
