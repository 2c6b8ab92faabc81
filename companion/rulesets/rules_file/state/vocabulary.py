"""The vocabulary of a file says what each name in its formulas means."""

import re
from collections.abc import Callable, Collection
from operator import attrgetter
from typing import Any, Literal, TypeVar

from msgspec.structs import replace

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas import formula
from companion.rulesets.rules_file.formulas.formula import Formula, Value
from companion.rulesets.rules_file.mistakes import Mistake, at, unknown
from companion.rulesets.rules_file.ranges import RangeTable
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Scene
from companion.rulesets.rules_file.system import MAX_HP, Whom

T = TypeVar("T")
Kind = Literal["number", "figure", "choice", "perk", "status", "given", "formula", "kind", "stated"]
Person = Callable[[Scene], Combatant]

_DESCRIPTIONS: dict[Kind, str] = {
    "number": "a number under [rules]",
    "figure": "a figure of the sheet",
    "choice": "a word of a choice",
    "perk": "a perk",
    "status": "a status",
    "given": "a figure that the host gives",
    "formula": "a named formula",
    "kind": "a kind of action or damage",
    "stated": "something that is stated with an action",
}
_SHARED: tuple[Kind, ...] = ("figure", "given", "kind", "stated")  # Several sections can name the same one.
_OF_FIGHTERS: tuple[Kind, ...] = ("figure", "choice", "perk", "status")
_NAME = re.compile(r"[^\W\d_]\w*")
_DIE = re.compile(r"d[0-9]*")
_KEYWORDS = ("and", "or", "not", "if", "else", "in", "is")

OF_THE_ROLL = ("roll", "total", "their_roll", "their_total", "margin")
_RESERVED = (*OF_THE_ROLL, "last_total", "amount", "round", "npc", "target")
# A file may give a meaning of its own to any of these names that is not reserved.
_OF_THE_SCENE: dict[str, Value] = {
    **{name: attrgetter(name) for name in ("roll", "total", "their_roll", "their_total", "amount", "dealt", "targets")},
    "margin": lambda scene: scene.total - scene.their_total,
    "round": attrgetter("bout.round"),
    "turn": attrgetter("bout.turn"),
}
_FACTS: dict[str, Callable[[Combatant, Scene], int]] = {
    "npc": lambda fighter, scene: int(fighter.npc),
    "last_total": lambda fighter, scene: scene.previous_totals.get(fighter, fighter.last_total),
    "acted": lambda fighter, scene: int(fighter.acted_in == scene.bout.round),
    "defending": lambda fighter, scene: int(scene.defender is fighter),
    "allies": lambda fighter, scene: len(scene.bout.allies(fighter)),
    "enemies": lambda fighter, scene: len(scene.bout.enemies(fighter)),
}
_PERSONS: dict[str, Person] = {
    "self": attrgetter("actor"),
    "target": attrgetter("target"),
    "giver": lambda scene: scene.giver or scene.bout.nobody,
    "attacker": lambda scene: scene.actor.attacker or scene.bout.nobody,
}
_GROUPS: dict[str, Callable[[Scene], list[Combatant]]] = {
    "allies": lambda scene: scene.bout.allies(scene.actor),
    "other allies": lambda scene: [ally for ally in scene.bout.allies(scene.actor) if ally is not scene.actor],
    "enemies": lambda scene: scene.bout.enemies(scene.actor),
    "other enemies": lambda scene: [enemy for enemy in scene.bout.enemies(scene.actor) if enemy is not scene.target],
    "everyone": lambda scene: [fighter for fighter in scene.bout.fighters if fighter.standing],
}


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name) or len(name) > limits.NAME_LENGTH:
        cure = "_".join(re.findall(r"[^\W_]+", name.lstrip("0123456789")))[: limits.NAME_LENGTH] or "might"
        raise Mistake(
            f"'{name[:60]}' cannot be a name. A name starts with a letter and has up to {limits.NAME_LENGTH} "
            f"letters, digits and _, as in {cure}."
        )
    return name


def seen_by(person: Person, work: Callable[[Scene], T]) -> Callable[[Scene], T]:
    """Works something out with another fighter as the actor. The target's own target is then the actor."""

    def seen(scene: Scene) -> T:
        actor, target, other = scene.actor, scene.target, person(scene)
        scene.actor, scene.target = other, actor if other is target else target
        try:
            return work(scene)
        finally:
            scene.actor, scene.target = actor, target

    return seen


class Vocabulary:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.kinds: dict[str, Kind] = {"bonus": "figure"}
        self.tables: dict[str, RangeTable] = {}
        self.lists: dict[str, list[str]] = {}  # This has the words of each choice, and of each list of perks.
        self.formula_texts: dict[str, str] = {}
        self.formulas: dict[str, Formula] = {}
        self.used: set[str] = set()
        self._unfinished: list[str] = []
        self._length = 0  # The formulas that have been read have this many characters.

    def declare(self, name: str, kind: Kind) -> None:
        check_name(name)
        if name in _RESERVED or name in _KEYWORDS or _DIE.fullmatch(name):
            raise Mistake(f"'{name}' has a meaning of its own in formulas. Pick another name, such as my_{name}.")
        earlier = self.kinds.get(name)
        if earlier and (earlier != kind or kind not in _SHARED):
            raise Mistake(
                f"'{name}' would have two meanings in a formula: it is {_DESCRIPTIONS[earlier]} already. "
                "Give one of them another name."
            )
        self.kinds[name] = kind
        if len(self.kinds) > limits.NAMES:
            raise Mistake(f"A file has {limits.NAMES:,} names at most. Leave some out.")

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def kind_of(self, name: str) -> Kind | None:
        return self.kinds.get("hp") if name == MAX_HP and self.kinds.get("hp") == "figure" else self.kinds.get(name)

    def must_be(self, name: str, kind: Literal["figure", "status"]) -> str:
        if self.kind_of(name) != kind:
            if name.startswith("max."):
                raise Mistake(f"Only max.hp can change, in a file that has hp. Write {name[4:]} alone.")
            cure = f"Add it under [sheet], as in {name} = 0." if kind == "figure" else f"Add a [status.{name}] section."
            raise unknown(kind, name, self.named(kind), cure)
        return name

    def read(self, text: str) -> Formula:
        self._length += len(text)
        if self._length > limits.ALL_FORMULAS:
            raise Mistake(f"A file's formulas have {limits.ALL_FORMULAS:,} characters in all at most. Leave some out.")
        found = formula.read(text, self)
        self.used |= found.names
        return found

    def meaning(self, name: str) -> Value | Formula:
        person, rest = self.split(name)
        if person and self.kinds.get(rest) == "formula":
            named = self._named_formula(rest)
            return replace(named, exact=seen_by(person, named.exact))
        if person:
            return self._of_fighter(person, rest, name)
        match self.kinds.get(name):
            case "number":
                number = self.numbers[name]
                return lambda scene: number
            case "given":
                return lambda scene: scene.bout.given.get(name, 0)
            case "stated":
                return lambda scene: scene.stated.get(name, 0)
            case "kind":
                return lambda scene: 1 if name in scene.kinds else 0
            case "formula":
                return self._named_formula(name)
            case None if name in _OF_THE_SCENE:
                return _OF_THE_SCENE[name]
            case None if name in ("dice", "their_dice"):
                raise Mistake(f"'{name}' is several numbers. Write it as in count({name} >= 5) or best({name}).")
        return self._of_fighter(_PERSONS["self"], name, name)

    def likeness(self, one: str, other: str) -> Value:
        first = self.person(one)
        if other in ("ally", "enemy"):
            return lambda scene: int((first(scene).side == scene.actor.side) == (other == "ally"))
        second = self.person(other)
        return lambda scene: int(first(scene).seat == second(scene).seat)

    def person(self, name: str) -> Person:
        person, rest = self.split(f"{name}.")
        if person is None or rest:
            raise unknown("fighter", name, self.people(), "Use = to compare numbers, and 'is' for fighters.")
        return person

    def people(self) -> list[str]:
        return [*_PERSONS, *(f"{status}.giver" for status in self.named("status"))]

    def whom(self, text: str) -> Whom:
        if text in _GROUPS:
            return Whom(text, _GROUPS[text], needs_target=text == "other enemies")
        if text not in _PERSONS and text not in self.people():
            raise unknown("fighter or group", text, [*_PERSONS, *_GROUPS, "STATUS.giver"])
        person = self.person(text)
        if text in ("self", "target"):
            return Whom(text, lambda scene: [person(scene)], needs_target=text == "target")
        return Whom(text, lambda scene: [] if (found := person(scene)).left else [found])

    def split(self, name: str) -> tuple[Person | None, str]:
        """This parts a name such as `target.might` into the fighter and the rest."""
        first, dot, rest = name.partition(".")
        if dot and self.kinds.get(first) == "status" and rest.startswith("giver."):

            def giver(scene: Scene) -> Combatant:
                return scene.bout.giver_of(scene.actor.statuses.get(first)) or scene.bout.nobody

            return giver, rest.removeprefix("giver.")
        if dot and first in _PERSONS and not (rest == "amount" and first in self.kinds):
            return _PERSONS[first], rest
        return None, name

    def _of_fighter(self, person: Person, name: str, written: str) -> Value:
        first, _, second = name.partition(".")
        match self.kind_of(name):
            case "figure":
                return lambda scene: scene.figure(person(scene), name)
            case "choice" | "perk":
                return lambda scene: person(scene).words.get(name, 0)
            case "status":
                return lambda scene: 1 if name in person(scene).statuses else 0
            case None if name in _FACTS:
                fact = _FACTS[name]
                return lambda scene: fact(person(scene), scene)
            case None if first == "max" and self.kinds.get(second) == "figure":
                return lambda scene: person(scene).full.get(second, 0)
            case None if second == "amount" and self.kinds.get(first) == "status":
                return lambda scene: held.amount if (held := person(scene).statuses.get(first)) else 0
        raise self._unknown(name, written)

    def _unknown(self, name: str, written: str) -> Mistake:
        if name in self.tables:
            return Mistake(f"'{name}' is a table. Write it as in {name}(total).")
        prefix = written.removesuffix(name)
        if words := " or ".join(prefix + word for word in self.lists.get(name, [])[:8]):
            return Mistake(f"'{name}' is a list to pick from. Write one of its words alone, as in {words}.")
        if name in self.kinds or name in _OF_THE_SCENE:
            return Mistake(f"'{name}' does not belong to a fighter. Write it without '{prefix}'.")
        own = [*self.named(*_OF_FIGHTERS), *_FACTS, *(f"max.{figure}" for figure in self.named("figure"))]
        known: Collection[Any] = [prefix + each for each in own]
        if not prefix:
            known = [*self.kinds, *known, *_OF_THE_SCENE, *(f"target.{each}" for each in own)]
        return unknown("name", written, known, f"If it is a figure, add it under [sheet]: {name.split('.')[-1]} = 0.")

    def _named_formula(self, name: str) -> Formula:
        if name not in self.formulas:
            with at("formula", name):
                if name in self._unfinished:
                    raise Mistake(f"The formula '{name}' is worked out from itself. Take that use out.")
                if len(self._unfinished) >= limits.FORMULA_NESTING:
                    raise Mistake(f"Named formulas go {limits.FORMULA_NESTING} deep at most. Write one of them out.")
                self._unfinished.append(name)
                self.formulas[name] = self.read(self.formula_texts[name])
                self._unfinished.pop()
        return self.formulas[name]
