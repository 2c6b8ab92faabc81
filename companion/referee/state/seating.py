"""This knows who sits in which fight."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from companion.referee.fighter import Fighter
from companion.referee.state.fight import Fight

REACHABLE = 200  # A host can still correct this many finished fights.


class Seat(Struct, frozen=True):
    fight: Fight
    number: int

    @property
    def fighter(self) -> Fighter[Any]:
        fighter: Fighter[Any] = self.fight.play.bout.fighters[self.number]
        return fighter

    @property
    def running(self) -> bool:
        return self.fight.running and not self.fighter.left


class Seating:
    """People and characters are held by `names.key`."""

    def __init__(self) -> None:
        self._seat_of: dict[str, Seat] = {}  # This is each character's seat in their latest fight.
        self._characters_of: dict[str, dict[str, None]] = {}
        self._fights_of: dict[str, dict[str, Fight]] = {}  # A person plays in these fights, or hosts them.

    def seat(self, character: str) -> Seat | None:
        """Returns the character's seat in their latest fight. An undo can take a seat away."""
        seat = self._seat_of.get(character)
        if seat is None:
            return None
        fighters = seat.fight.play.bout.fighters
        return seat if seat.number < len(fighters) and fighters[seat.number].character == character else None

    def seats(self, person: str, running: bool = False) -> list[Seat]:
        """Lists the seats of all whom a person plays, each in their latest fight, in listed order."""
        seats = []
        for character in self._characters_of.get(person, ()):
            seat = self.seat(character)
            if seat and person in seat.fight.players.get(character, ()):
                seats.append(seat)
                for copy in seat.fighter.copies:
                    seats.append(Seat(seat.fight, copy.seat))
        if len(seats) > 1:
            seats.sort(key=lambda seat: (seat.fight.number, seat.number))
        return [seat for seat in seats if seat.running] if running else seats

    def running_seat(self, person: str) -> Seat | None:
        return next(iter(self.seats(person, running=True)), None)

    def is_fighting(self, character: str) -> bool:
        seat = self.seat(character)
        return bool(seat and seat.running)

    def fights_of(self, person: str) -> Iterator[Fight]:
        """Gives the latest fights that a person plays in or hosts, the newest first."""
        return reversed(self._fights_of.get(person, {}).values())

    def sit(self, seat: Seat) -> None:
        character = seat.fighter.character
        self._seat_of[character] = seat
        for person in seat.fight.players.get(character, ()):
            self._characters_of.setdefault(person, {})[character] = None
            self._list_for(person, seat.fight)

    def _list_for(self, person: str, fight: Fight) -> None:
        fights = self._fights_of.setdefault(person, {})
        fights[fight.id] = fight
        if len(fights) > REACHABLE:
            del fights[next(iter(fights))]

    def _unseat(self, fight: Fight) -> None:
        for person in (fight.arrangement.host, *fight.people):
            self._fights_of.get(person, {}).pop(fight.id, None)
        for character in fight.players:
            if (seat := self._seat_of.get(character)) and seat.fight is fight:
                del self._seat_of[character]
