"""This is the way in: it makes a ruleset from the text of a rules file."""

from companion.referee.commands import registry
from companion.referee.declarations import CallForm, Option
from companion.rulesets.rules_file import sheets
from companion.rulesets.rules_file.interpreter import picks
from companion.rulesets.rules_file.mistakes import RulesMistake
from companion.rulesets.rules_file.play.bands.bout import BandsBout
from companion.rulesets.rules_file.play.bout import FileBout
from companion.rulesets.rules_file.play.phases import PhasesBout
from companion.rulesets.rules_file.play.turns import TurnsBout
from companion.rulesets.rules_file.reading import file
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.steps.kinds import Deal, Heal, Share
from companion.rulesets.rules_file.system import MAX_HP, SKILL, Action, Phase, System

__all__ = ["RulesMistake", "check_meaning", "load"]


def load(name: str, text: str, is_stored: bool = False) -> type[FileBout]:
    """Returns the ruleset that a file states, with the file's description as its `SYSTEM`.

    It raises a `RulesMistake` for anything wrong, but for the sentences under `[wording]`. Whoever has the original
    sentences checks those, and can find their line with `line_of(text, ("wording", key))`. The rules of a stored
    fight may use a name that has become one of the referee's commands since.
    """
    # Every ruleset has `use` and `pass`. `!rest` gives way to a file's own action or call of that name.
    commands = () if is_stored else {*registry.VERBS, "use", "pass"} - {"rest"}
    system = file.read(text, commands, house={})
    base = BandsBout if system.bands else PhasesBout if system.phases else TurnsBout

    def under_house_rules(rules: type[FileBout]) -> None:
        """House rules make a subclass, for which the file is read again with their numbers."""
        for key, value in _by_the_numbers(file.read(text, commands, sheets.stated_on(rules.HOUSE))).items():
            setattr(rules, key, value)

    settable = tuple(dict.fromkeys(["hp", *system.figures, *([MAX_HP] if "hp" in system.figures else [])]))
    visible = [action.name for action in system.actions.values() if not action.hidden]
    members = {
        "__module__": base.__module__,
        "NAME": name,
        "__init_subclass__": under_house_rules,
        "FIGHTER": type("Combatant", (Combatant,), {"SETTABLE": settable}),
        "SHEET": sheets.sheet_type(system),
        "HOUSE": sheets.house(system),
        "WORDING": ({"about": system.about.replace("{", "{{").replace("}", "}}")} if system.about else {})
        | system.wording,
        "VERBS": tuple(dict.fromkeys([*visible, "attack", "pass"])),
        "DECLARABLE": _options(system),
        "RESTS": {rest.name: CallForm(rest.calls) for rest in system.rests.values()},
    }
    return type(base.__name__, (base,), members | _by_the_numbers(system))


def check_meaning(text: str) -> None:
    """Raises a `RulesMistake` for a file that loads, but would not play as it reads.

    Only its writer is told, since a table that has been playing it must be able to go on.
    """
    file.read(text, commands=(), house={}, is_strict=True)


def _by_the_numbers(system: System) -> dict[str, object]:
    """Gives those members of a ruleset that depend on the numbers under `[rules]`."""
    calls = {phase.name: _call_form(system, phase) for phase in system.phases.values()}
    return {"SYSTEM": system, "USUAL_DIE": system.first_die or FileBout.USUAL_DIE} | ({"CALLS": calls} if calls else {})


def _call_form(system: System, phase: Phase) -> CallForm:
    actions = [system.actions[name] for name in phase.actions]
    return CallForm(
        phrases=phase.calls,
        figures=tuple(phase.gives),
        usual=tuple(phase.gives.values()),
        ties_fail=_ties_fail(
            {row.key for action in actions for row in action.rows} | {row.key for row in system.bands.values()}
        ),
        brings_npc=phase.npc != "none",
        needs_npc=phase.npc == "needed",
        actions=phase.actions,
        names_skill=system.has_skills and all(map(_is_a_check, actions)),
        aimed=any(action.target in ("enemy", "any", "other") for action in actions),
    )


def _is_a_check(action: Action) -> bool:
    return action.target == "self" and action.roll is not None and SKILL in action.roll.names


def _ties_fail(rows: set[str]) -> bool:
    return bool(rows & {"win", "margin > 0", "margin <= 0"}) and not rows & {"meets", "tie"}


def _options(system: System) -> tuple[Option, ...]:
    actions = [action for action in system.actions.values() if not action.hidden]
    options = [
        Option(
            action.name,
            words=tuple(word for word in dict.fromkeys((*action.words, action.label)) if word != action.name),
            more=picks.pattern(action.choose),
            hinted=action is not actions[0],
            for_friends="ally" in action.target or action.effects & {Deal, Heal, Share} == {Heal},
            shares=Share in action.effects,
        )
        for action in actions
    ]
    words = {word for option in options for word in (option.verb, *option.words)}
    return *options, *(Option(v, targeted=v != "pass", hinted=False) for v in ("attack", "pass") if v not in words)
