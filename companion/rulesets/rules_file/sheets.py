"""This makes the kind of sheet that a file describes, and works a sheet's figures out."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, defstruct
from msgspec.structs import replace

from companion.referee import names
from companion.referee.figures import Bonus, Figures, Positive, Sheet
from companion.referee.moves import Modifier
from companion.referee.refusal import Refusal
from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas.formula import whole
from companion.rulesets.rules_file.system import SKILLS, System
from parsers.events import Game

NO_GAME = Game(limit=255, roll="")  # A sheet is worked out alike in any game.
_Number = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
_FIELD = "file_"  # A file's name for a figure then never meets one of Python's, or of `Figures`.


def sheet_type(system: System) -> type[Figures]:
    """A figure that is not stated is None, since a choice or a formula may then give it."""
    fields: dict[str, tuple[Any, Any]] = {}
    for name, words in system.choices.items():
        fields[name] = Literal[tuple(words)], next(iter(words))
    for name, perks in system.perks.items():
        fields[name] = tuple[Literal[tuple(perks.figures)], ...], ()  # type: ignore[misc]
    for name in system.figures:
        fields[name] = (Positive if name == "hp" else Bonus) | None, None
    if system.has_skills:
        fields[SKILLS] = dict[str, Bonus], {}
    return _struct("Sheet", Sheet, fields)


def house(system: System) -> Figures:
    return _struct("House", Figures, {name: (_Number | None, usual) for name, usual in system.rules.items()})()


def _struct(name: str, base: type[Figures], fields: Mapping[str, tuple[Any, Any]]) -> type[Figures]:
    listed = [(_FIELD + key, kind, usual) for key, (kind, usual) in fields.items()]
    rename = {_FIELD + key: key for key in fields}
    made: Any = defstruct(name, listed, bases=(base,), rename=rename, frozen=True, kw_only=True, module=__name__)
    return made  # type: ignore[no-any-return]


def stated_on(figures: Figures) -> dict[str, Any]:
    """Returns the values of a sheet, or of house rules, by the file's names for them."""
    return {field.removeprefix(_FIELD): getattr(figures, field) for field in figures.__struct_fields__}


def with_hp(sheet: Figures, hp: int) -> Figures:
    return replace(sheet, **{f"{_FIELD}hp": hp})


class WorkedSheet:
    """This has the figures that a sheet comes to. It is also the scene, and the actor, for formulas of the sheet."""

    def __init__(self, system: System, sheet: Figures, npc: bool) -> None:
        self.system, self.npc, self.actor = system, npc, self
        self.stated = stated = stated_on(sheet)
        self.words = {stated[name]: 1 for name in system.choices}  # This is what each choice and perk counts as.
        for name, perks in system.perks.items():
            for place, perk in enumerate(dict.fromkeys(stated[name])):
                self.words[perk] = perks.worth[place] if place < len(perks.worth) else 1
        formulas = dict(system.sheet)
        for name, choice in system.choices.items():
            formulas |= choice[stated[name]]
        picked = [adds for perks in system.perks.values() for perk, adds in perks.figures.items() if perk in self.words]
        self.full: dict[str, int] = {}
        for name, formula in formulas.items():
            figure = formula.value(self) if stated[name] is None else stated[name]
            if picked:
                figure = whole(figure + sum(adds.get(name, 0) for adds in picked))
            self.full[name] = max(1, figure) if name == "hp" else figure

    def figure(self, fighter: object, name: str) -> int:
        return self.full[name.removeprefix("max.")]

    def skill_called(self, skill: str) -> list[Modifier]:
        known = self.stated[SKILLS] if skill and self.system.has_skills else {}
        return [Modifier(amount, name) for name, amount in known.items() if names.key(name) == names.key(skill)]

    def faults(self) -> list[Refusal]:
        found = []
        for name, perks in self.system.perks.items():
            picked, most = self.stated[name], perks.pick or len(perks.figures)
            if len(picked) > most or len(set(picked)) < len(picked):
                found.append(Refusal("too_many_perks", key=name, most=most))
        broken = [words for condition, words in self.system.limits if not condition.value(self)]
        return found + [Refusal("sheet_limit", limit=words.rstrip(".")) for words in broken]
