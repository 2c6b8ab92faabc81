"""This is what characters take from one fight to the next: wounds in an adventure, and what a ruleset keeps."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol

from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace

from companion.referee.features import EarnsExp
from companion.referee.fighter import Fighter
from companion.referee.moves import Condition
from companion.referee.ruleset import Bout, Rules
from companion.referee.state.record import Request

HOSTS_ADVENTURE = ""  # This is the key of the adventure that a real host has called, which covers every fight.


class Carried(Struct, omit_defaults=True):
    """This is how the last fight of an adventure left a character."""

    name: str
    rules: str
    max_hp: int
    condition: Condition
    npc: bool = False
    full: dict[str, int] = {}  # This is the full amount of each of their resources.


class Adventure(Struct, omit_defaults=True):
    characters: dict[str, Carried] = {}
    requests: list[Request] = []  # These were made while no fight was running.
    only_encounters: bool = False  # An encounter began it, so it leaves duels and brackets alone.


class Carryover(Struct):
    """The campaign has one of these, whichever log is followed. EXP is added up from the fights that gave it."""

    adventures: dict[str, Adventure] = {}  # The key is whoever called it.
    kept: dict[str, dict[str, Mapping[str, Any]]] = {}  # This is by character, and then by ruleset.

    def note(self, fighter: Fighter[Any], bout: Bout[Any], adventure: str | None) -> None:
        """Remembers how a fighter's latest fight has left them."""
        rules = bout.NAME
        if not isinstance(bout, EarnsExp) and (kept := fighter.keep()):
            self.kept.setdefault(fighter.character, {})[rules] = kept
        if adventure is None or adventure not in self.adventures:
            return
        characters = self.adventures[adventure].characters
        if fighter.npc and fighter.out:  # The next NPC of that name is a new one.
            characters.pop(fighter.character, None)
        else:
            characters[fighter.character] = Carried(
                name=fighter.entrant.name,
                rules=rules,
                max_hp=fighter.max_hp,
                condition=fighter.condition(),
                npc=fighter.npc,
                full={level.name: level.full for level in fighter.resources},
            )

    def rest(self, character: str) -> None:
        """Forgets what rulesets have kept for a character. What they have earned stays."""
        self.kept.pop(character, None)

    def forget(self, character: str) -> None:
        self.rest(character)
        for adventure in self.adventures.values():
            adventure.characters.pop(character, None)

    def by_character(self) -> dict[str, Carried]:
        """Says what each player's character carries. The host's adventure outranks what a ruleset keeps."""
        carried = {}
        for character, by_rules in self.kept.items():
            for rules, kept in by_rules.items():
                with suppress(ValidationError):  # A ruleset may keep something that is no wound.
                    condition = convert(kept, Condition)
                    condition.lost = condition.spent.pop("hp", 0)
                    carried[character] = Carried(character.title(), rules, 0, condition)
        for caller in sorted(self.adventures, key=lambda caller: caller == HOSTS_ADVENTURE):
            carried |= self.adventures[caller].characters
        return {character: each for character, each in carried.items() if not each.npc}

    def adventure_of(self, callers: list[str]) -> str | None:
        """Returns the first of these callers whose adventure covers every fight."""
        adventures = self.adventures
        return next((each for each in callers if each in adventures and not adventures[each].only_encounters), None)

    def condition(self, character: str, adventure: str | None, rules: str) -> Condition | None:
        if adventure is None:
            return None
        carried = self.adventures[adventure].characters.get(character) if adventure in self.adventures else None
        if carried is None:
            return Condition()
        return replace(carried.condition, stays_up=carried.rules != rules and carried.condition.lost < carried.max_hp)


class Earnings(Protocol):
    """The journal knows what characters have earned in all their fights."""

    def total(self, character: str, rules: Rules) -> Mapping[str, Any]:
        """Returns all that the character has earned under these rules, in the form of `Entrant.kept`."""

    def players(self, character: str) -> set[str]:
        """Returns the people who have earned something as this character."""
