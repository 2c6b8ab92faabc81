"""A mistake in a rules file is told with its line, its cause and what to write."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Self

Place = tuple[str, ...]  # the keys that lead to a value, such as ("action", "attack", "roll")


class RulesMistake(Exception):
    """A rules file cannot be used. Lines count from 1."""

    def __init__(self, line: int, message: str, place: Place = ()) -> None:
        super().__init__(line, message)
        self.line, self.message, self.place = line, message, place

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


class Mistake(Exception):
    """This is a mistake whose line has not been looked up yet."""

    def __init__(self, message: str, place: Place = ()) -> None:
        super().__init__(message)
        self.message = message
        self.place = place


class At:
    """A mistake that is raised inside `with At(...)` gets that place, unless it has one already."""

    def __init__(self, *place: str) -> None:
        self.place = place

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if isinstance(error, Mistake) and not error.place:
            error.place = self.place


def unknown(what: str, typed: str, known: Collection[str], cure: str = "") -> Mistake:
    """This names the nearest of the known words or, where none is near, gives the cure or the choices."""
    if near := get_close_matches(typed, known, n=1):
        cure = f"Did you mean {near[0]}?"
    elif not cure:
        cure = f"Choose from: {', '.join(known)}."
    return Mistake(f"There is no {what} called '{typed[:40]}'. {cure}")
