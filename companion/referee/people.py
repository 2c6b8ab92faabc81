"""Who is about, whom they play, and the sheets that they have stated."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Literal

from companion.referee import names
from companion.referee.figures import Figures
from companion.referee.names import key
from companion.referee.terms import Roster

RECENT = 30 * 60  # seconds within which a name can be shortened

# "self" and "npc" were only claimed, and give way if a real person turns up under that name.
# A "stand-in" is a host rolling for a fighter, for one fight.
Bond = Literal["self", "npc", "agreed", "stand-in"]


class People:
    """People and characters are held by `names.key`. Everyone plays the character with their own name."""

    def __init__(self, roster: Roster, look_back: Callable[[], Iterable[str]]) -> None:
        self.hosts = {key(name) for name in roster.hosts}
        self.agreed: dict[str, dict[str, Figures]] = {}  # the roster's sheets, by character and ruleset
        self.stated: dict[str, dict[str, Figures]] = {}  # those from chat
        self.rollers: set[str] = set()
        self._speakers: set[str] = set()
        self._look_back = look_back
        self._now = 0.0
        self._seen: dict[str, float] = {}  # oldest first
        self._spelling = {key(name): name for name in [*roster.hosts, *roster.characters]}
        self._listed = list(self._spelling.values())
        self._npcs = {key(name) for name, character in roster.characters.items() if character.npc}
        self._bonds: dict[str, dict[str, Bond]] = {}  # person, character
        self._players: dict[str, list[str]] = {}
        for name, character in roster.characters.items():
            self.agreed[key(name)] = character.sheets
            if character.player and key(character.player) != key(name):
                self._spelling.setdefault(key(character.player), character.player)
                self.bind(key(character.player), name, "agreed")

    def meet(self, name: str, at: float, rolled: bool) -> list[str]:
        """Note a speaker or a roller. Returns the people who lose their claim to that name."""
        person = key(name)
        (self.rollers if rolled else self._speakers).add(person)
        known = self._seen.pop(person, None) is not None
        self._seen[person] = self._now = at
        if known:
            return []
        self._spelling.setdefault(person, name)
        return self.end_claims(person)

    def end_claims(self, character: str) -> list[str]:
        """A sheet that a claimant stated goes with the claim."""
        if claimants := self.unbind(character, "self", "npc"):
            self.stated.pop(character, None)
        return claimants

    def sheet(self, character: str, rules: str) -> Figures | None:
        return self.stated.get(character, {}).get(rules) or self.agreed.get(character, {}).get(rules)

    def spelling(self, person: str) -> str:
        return self._spelling[person]

    def has_spoken(self, person: str) -> bool:
        self._catch_up()
        return person in self._speakers

    def is_taken(self, character: str) -> bool:
        self._catch_up()
        return character in self._seen or character in self.hosts or bool(self._players.get(character))

    def resolve(self, typed: str) -> str:
        """The known name that `typed` stands for, or else `typed` itself."""
        if known := self._spelling.get(key(typed := names.checked(typed))):
            return known
        self._catch_up()
        recent = self.recent()
        played = [character for person in recent for character in self._bonds.get(person, ())]
        return names.match(typed, [*map(self.spelling, recent + played), *self._listed]) or typed

    def recent(self) -> list[str]:
        """The latest first."""
        return list(takewhile(lambda person: self._now - self._seen[person] < RECENT, reversed(self._seen)))

    def characters(self, person: str) -> list[str]:
        return [person, *self._bonds.get(person, ())]

    def players(self, character: str) -> list[str]:
        return [character, *self._players.get(character, ())]

    def bond(self, person: str, character: str) -> Bond | None:
        return "agreed" if person == character else self._bonds.get(person, {}).get(character)

    def main(self, person: str) -> str:
        """The character whom this person means by "me"."""
        bonds = self._bonds.get(person)
        if not bonds:
            return person
        chosen = [character for character, bond in bonds.items() if bond == "self"]
        agreed = [character for character, bond in bonds.items() if bond == "agreed" and character not in self._npcs]
        return chosen[-1] if chosen else agreed[0] if len(agreed) == 1 and person not in self.hosts else person

    def bind(self, person: str, name: str, bond: Bond) -> None:
        character = key(name)
        self._spelling.setdefault(character, name)
        bonds = self._bonds.setdefault(person, {})
        if bonds.pop(character, None) is None:
            self._players.setdefault(character, []).append(person)
        bonds[character] = bond

    def unbind(self, character: str, *bonds: Bond) -> list[str]:
        losers = [person for person in self._players.get(character, ()) if self._bonds[person][character] in bonds]
        for person in losers:
            del self._bonds[person][character]
            self._players[character].remove(person)
        return losers

    def _catch_up(self) -> None:
        """Plain chat is skipped for speed, so ask for its speakers only when a name is in doubt."""
        for name in self._look_back():
            if not self._players.get(key(name)):  # a claim gives way only to someone who takes part
                self.meet(name, self._now, rolled=False)
