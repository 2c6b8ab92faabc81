"""A mistake in a rules file is told with its line, its cause and what to write."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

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
        self.message, self.place = message, place


@contextmanager
def at(*place: str) -> Iterator[None]:
    """A mistake that is raised inside `with at(...)` gets that place, unless it has one already."""
    try:
        yield
    except Mistake as mistake:
        mistake.place = mistake.place or place
        raise


def unknown(what: str, typed: str, known: Collection[str], cure: str = "") -> Mistake:
    """This names the nearest of the known words or, where none is near, gives the cure or the choices."""
    if near := get_close_matches(typed, known, n=1):
        cure = f"Did you mean {near[0]}?"
    elif not cure:
        cure = f"Choose from: {', '.join(known)}."
    return Mistake(f"There is no {what} called '{typed[:40]}'. {cure}")
