"""This reads what a sheet is made of: `[sheet]`, `[choice.NAME]`, `[perks.NAME]` and `[limits]`."""

from graphlib import CycleError, TopologicalSorter

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.mistakes import Mistake, at
from companion.rulesets.rules_file.reading.actions import SectionReader
from companion.rulesets.rules_file.reading.names import PERK_KEYS
from companion.rulesets.rules_file.reading.section import Section
from companion.rulesets.rules_file.state.vocabulary import check_name
from companion.rulesets.rules_file.system import Perks

Choices = dict[str, dict[str, dict[str, Formula]]]
_KNOWN_BEFORE_A_FIGHT = ("figure", "choice", "perk", "number", "formula")


def read_sheet(reader: SectionReader, top: Section) -> tuple[dict[str, Formula], Choices]:
    """This returns the usual figures, each after those that it is worked out from, and the choices."""
    _check_keys(reader, top)
    usual = dict.fromkeys(reader.vocabulary.named("figure"), reader.from_text("0"))
    usual |= _figures(reader, top.section("sheet"))
    choices = {
        name: {word: _figures(reader, section.section(word)) for word in section}
        for name, section in top.sections("choice").items()
    }
    needs: dict[str, list[str]] = {name: [] for name in usual}
    for figures in [usual, *(figures for choice in choices.values() for figures in choice.values())]:
        for name, formula in figures.items():
            needs[name] += sorted({used.removeprefix("max.") for used in formula.names} & usual.keys())
    try:
        return {name: usual[name] for name in TopologicalSorter(needs).static_order()}, choices
    except CycleError as error:
        loop = error.args[1]
        cause = f"'{loop[0]}' is worked out from itself ({', from '.join(loop[::-1][:6])})."
        raise Mistake(f"{cause} Give one of these a plain number.", ("sheet", loop[0])) from None


def _check_keys(reader: SectionReader, top: Section) -> None:
    if len(figures := reader.vocabulary.named("figure")) > limits.ENTRIES + 1:  # Every sheet has a bonus too.
        raise Mistake(f"A sheet has {limits.ENTRIES} figures at most, with its choices'. Leave some out.", ("choice",))
    keys = {"marker", "npc", *figures}
    if "marker" in figures:
        raise Mistake("Every sheet has a 'marker', for a raid marker. Pick another name.", ("sheet", "marker"))
    for section in [*top.sections("choice").values(), *top.sections("perks").values()]:
        with at(*section.place):
            if (name := check_name(section.place[1])) in keys:
                raise Mistake(f"The sheet has a '{name}' already. Give one of them another name.")
            if not section.values.keys() - PERK_KEYS:
                raise Mistake("There is nothing to pick here. Add a line such as mage = { mana = 6 }.")
        keys.add(name)


def read_recoveries(reader: SectionReader, section: Section) -> dict[str, Formula]:
    """This returns how much of each figure a rest gives back. Between fights only the sheet is known."""
    reader.by_figure(section)
    return _figures(reader, section)


def _figures(reader: SectionReader, section: Section) -> dict[str, Formula]:
    figures = {}
    for name in section:
        with at(*section.place, name):
            figures[name] = formula = _of_the_sheet(reader, section.text(name))
        if formula.constant is not None:
            section.checked(name, formula.constant, 0 if name == "hp" else -limits.FIGURE, limits.FIGURE)
    return figures


def _of_the_sheet(reader: SectionReader, text: str) -> Formula:
    formula = reader.from_text(text, dice=False)
    for name in sorted(formula.names - {"npc"}):
        if reader.vocabulary.kinds.get(name.removeprefix("max.")) not in _KNOWN_BEFORE_A_FIGHT:
            raise Mistake(
                f"A sheet is worked out before the fight, when '{name.rstrip('.')}' is not known. "
                "Use its other figures, its choices and the numbers under [rules]."
            )
    return formula


def read_perks(reader: SectionReader, section: Section) -> Perks:
    figures = {}
    for perk in section:
        if perk not in PERK_KEYS:
            adds = section.section(perk)
            reader.by_figure(adds)
            figures[perk] = {name: adds.number(name) for name in adds}
    worth = section.values.get("worth", [])
    if not isinstance(worth, list):
        raise section.mistake("worth", "This must be a list of numbers, as in worth = [3, 2, 1].")
    return Perks(
        pick=section.number("pick", low=1) if "pick" in section else len(worth) or None,
        worth=tuple(section.checked("worth", number, 1, limits.FIGURE) for number in worth),
        figures=figures,
    )


def read_limits(reader: SectionReader, section: Section, has_house_rules: bool) -> tuple[tuple[Formula, str], ...]:
    """Returns the limits on a sheet. One that names only numbers is a limit on house rules, and is checked here."""
    found = []
    for key in section:
        with at(*section.place, key):
            condition = _of_the_sheet(reader, key)
            if not (condition.names and condition.names <= reader.vocabulary.numbers.keys()):
                found.append((condition, section.text(key)))
            elif has_house_rules and not condition.value(None):
                raise Mistake(section.text(key))
    return tuple(found)
