"""This reads the sections `[action.NAME]` and `[trigger.NAME]`."""

import re
from functools import partial
from typing import Any, TypeVar, get_args

from msgspec.structs import replace

from companion.rulesets.rules_file import limits, ranges, slips
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.mistakes import Mistake, at
from companion.rulesets.rules_file.reading import reachable
from companion.rulesets.rules_file.reading.section import Section, tidy
from companion.rulesets.rules_file.state.vocabulary import OF_THE_ROLL, check_name
from companion.rulesets.rules_file.steps.kinds import Deal
from companion.rulesets.rules_file.steps.reader import StepReader
from companion.rulesets.rules_file.system import (
    DAMAGE,
    MAX_HP,
    REACTIONS,
    TRIGGERS,
    Action,
    Pick,
    Row,
    Steps,
    Target,
    every_step,
)

_TRIGGER_KEYS = ["about", "when", "kind", "roll", "against", "unopposed", "on", "do", "target"]
_TRIGGER_KEYS += ["requires", "cost", "uses", "cooldown"]
_ACTION_KEYS = [*_TRIGGER_KEYS, "contest", "targets", "reaches", "free", "hidden", "by_hand", "words", "choose", "host"]
S = TypeVar("S")
_FIRST_AIMS: tuple[Target, ...] = ("any", "enemy", "other", "other ally", "ally")
_OUTCOMES = {"win": "margin > 0", "tie": "margin = 0", "lose": "margin < 0", "meets": "margin >= 0", "else": "1"}


class SectionReader(StepReader):
    """This reads the formulas and steps of any section, and tells a mistake in one by its key."""

    def formula(self, section: Section, key: str, dice: bool = True) -> Formula:
        with at(*section.place, key):
            return self.from_text(section.text(key), dice)

    def from_text(self, text: str, dice: bool = True) -> Formula:
        return slips.with_cures(partial(self.formula_from, dice=dice), text)

    def optional(self, section: Section, key: str, dice: bool = True) -> Formula | None:
        return self.formula(section, key, dice) if key in section else None

    def filled(self, kind: type[S], section: Section, **read: object) -> S:
        """Makes a part of the rules. A field that has not been `read` is the key of its name, and has no dice."""
        readers: dict[Any, Any] = {bool: section.flag, str: section.text, Steps: partial(self.steps, section)}
        for key, annotation in kind.__annotations__.items():
            if key not in read:
                read[key] = readers[annotation](key) if annotation in readers else self.optional(section, key, False)
        return kind(**read)

    def by_figure(self, section: Section, may_be_max: bool = False) -> dict[str, Formula]:
        for name in section:
            with at(*section.place, name):
                if name == MAX_HP and not may_be_max:
                    raise Mistake("Only a step or a status can change max.hp. Write hp here.")
                self.vocabulary.must_be(name, "figure")
        return {name: self.formula(section, name, dice=False) for name in section}

    def steps(self, section: Section, key: str, when: str = "", chosen: tuple[str, ...] = ()) -> Steps:
        """`when` is what the steps answer, or "hidden" where that is up to the action that leads to them."""
        with at(*section.place, key):
            steps = self.steps_from(section.text(key), chosen)
            for step in every_step(steps):
                if step.ANSWERS and when not in (*step.ANSWERS, "hidden"):
                    cure = f'when = "{step.ANSWERS[0]}"'
                    raise Mistake(f"'{step.text}' belongs in a reaction. Put it in an action that has {cure}.")
        return steps


def read_bands(reader: SectionReader, section: Section) -> dict[str, Row]:
    bands: dict[str, Row] = {}
    for name in section:
        with at(*section.place, name):
            bands[check_name(name)] = _row(reader, tidy(section.text(name)), list(bands.values()))
    return bands


def read_actions(
    reader: SectionReader, top: Section, bands: dict[str, Row]
) -> tuple[dict[str, Action], dict[str, Action]]:
    """This returns the file's actions and its triggers."""
    drafts = {name: _action(reader, section, bands) for name, section in top.sections("action").items()}
    triggers = {name: _action(reader, section, bands) for name, section in top.sections("trigger").items()}
    reachable.check_loops(drafts)
    stated = {name for name, section in top.sections("action").items() if "target" in section}

    def finished(draft: Action, section: Section) -> Action:
        chain = _chain(draft, drafts)
        effects = frozenset(type(step) for action in chain for step in action.steps if step.whom.text == "target")
        target = draft.target if "target" in section else _usual_target(chain, stated)
        return replace(draft, target=target, effects=effects)

    actions = {name: finished(drafts[name], section) for name, section in top.sections("action").items()}
    return actions, {name: finished(triggers[name], section) for name, section in top.sections("trigger").items()}


def _action(reader: SectionReader, section: Section, bands: dict[str, Row]) -> Action:
    trigger = section.place[0] == "trigger"
    section.allow(_TRIGGER_KEYS if trigger else _ACTION_KEYS)
    when = section.word("when", TRIGGERS if trigger else REACTIONS)
    choose, host = _picks(reader, section.section("choose")), _picks(reader, section.section("host"))
    chosen = tuple(name for name, pick in (choose | host).items() if pick.of_status)
    answers = "hidden" if section.flag("hidden") else "" if trigger and when not in DAMAGE else when
    has_bands = bool(bands) and "roll" in section and not when
    action = reader.filled(
        Action,
        section,
        name=section.place[1],
        words=section.words("words"),
        kinds=frozenset(section.words("kind")),
        roll=reader.optional(section, "roll"),
        against=reader.optional(section, "against"),
        rows=_rows(reader, section.section("on"), bands if has_bands else {}, answers, chosen),
        do=reader.steps(section, "do", answers, chosen),
        target=section.word("target", get_args(Target), "self"),
        targets=None if tidy(section.text("targets")) == "all" else section.number("targets", 1, 1, limits.ENTRIES),
        reaches=reader.optional(section, "reaches"),
        cost=reader.by_figure(section.section("cost", example="mana = 2")),
        cooldown=section.number("cooldown", low=0),
        free=section.flag("free") or bool(when),
        when=when,
        choose=choose,
        host=host,
        is_trigger=trigger,
        has_bands=has_bands,
        effects=frozenset(),
    )
    _check(action, section)
    return action


def _check(action: Action, section: Section) -> None:
    if action.is_trigger and not action.when:
        raise section.mistake("when", f'A trigger needs a moment, as in when = "{TRIGGERS[3]}".')
    if action.by_hand and (action.rows or action.do):
        raise section.mistake("by_hand", "by_hand stands in place of rows and steps. Keep one or the other.")
    if action.contest and (not action.roll or action.against or action.targets != 1):
        raise section.mistake("contest", 'In a contest two fighters make the same roll. Write roll = "d20" alone.')
    if action.unopposed and not action.against:
        raise section.mistake("unopposed", 'unopposed spares a defence, and there is none. Add against = "d20".')
    if action.reaches and action.targets == 1:
        raise section.mistake("reaches", "reaches needs several targets. Add targets = 3, or another number.")
    for key, formula in {"roll": action.roll, "requires": action.requires}.items():
        if formula and not action.when and (early := formula.names.intersection(OF_THE_ROLL)):
            raise section.mistake(key, f"'{min(early)}' is not known before the roll. Use it in a row or a step.")
    reachable.check_rows(action, section.place)
    if action.roll and action.roll.tree.kind in ("die", "several") and not (action.against or action.contest):
        for row in action.rows:
            if row.key in ("win", "meets"):
                message = f'With nothing to beat, every roll would count as "{row.key}". Add against = "d20", or a DC.'
                raise section.section("on").mistake(row.key, message)


def _rows(
    reader: SectionReader, section: Section, bands: dict[str, Row], when: str, chosen: tuple[str, ...]
) -> tuple[Row, ...]:
    """Where there are bands, each is a row, whether or not the action gives it steps."""
    if bands:
        section.allow(bands)
    rows: list[Row] = []
    for key in bands or section:
        with at(*section.place, key):
            if isinstance(section.values.get(key), dict):
                raise Mistake('Put the whole condition in quotes, as in on."target.hp < 3" = "deal 2".')
            row = bands[key] if bands else _row(reader, key, rows)
        steps = reader.steps(section, key, when, chosen)
        is_harmless = not any(isinstance(step, Deal) and step.whom.text == "self" for step in steps)
        rows.append(replace(row, key=key, steps=steps, is_for_the_die=is_harmless and "roll" in row.condition.names))
    return tuple(rows)


def _row(reader: SectionReader, key: str, earlier: list[Row]) -> Row:
    """Reads when a row applies."""
    if span := ranges.read(key):
        span.must_avoid([row.span for row in earlier if row.span])
    condition = reader.from_text(f"{span.low} <= total <= {span.high}" if span else _OUTCOMES.get(key, key))
    if not condition.has_dice and any(row.condition.tree == condition.tree for row in earlier):
        raise Mistake(f"The row '{key}' can never be reached: one above it says the same. Take one out.")
    return Row(key=key, condition=condition, span=span)


def _picks(reader: SectionReader, section: Section) -> dict[str, Pick]:
    picks = {}
    for name in section:
        with at(*section.place, name):
            if isinstance(section.values[name], list):
                if not (words := section.words(name)):
                    raise Mistake(f'This list is empty. Write it as in {name} = ["fire", "ice"].')
                picks[name] = Pick(words=words)
            elif (text := tidy(section.text(name))) == "status":
                if not reader.vocabulary.named("status"):
                    raise Mistake("This file has no status to choose. Add a [status.NAME] section.")
                picks[name] = Pick(words=tuple(reader.vocabulary.named("status")), of_status=True)
            else:
                picks[name] = _number_pick(reader, name, text)
    return picks


def _number_pick(reader: SectionReader, name: str, text: str) -> Pick:
    """A range's usual number is its lowest, or 0 if it starts below that. A number alone allows any other."""
    low, between, high = re.sub(r"^([0-9]+) ?[-–] ?", r"\1 to ", text).partition(" to ")
    usual = reader.from_text(low, dice=False)
    if between:
        is_signed = (usual.constant or 0) < 0 and not high.startswith("-")
        zero, last = reader.from_text("0"), reader.from_text(high, dice=False)
        pick = Pick(usual=zero if is_signed else usual, low=usual, high=last)
    elif usual.constant is not None:
        pick = Pick(usual=usual)
    else:
        raise Mistake(f'Write a range as in {name} = "1 to 3", a usual number, a list of words, or "status".')
    if any(used.startswith("target.") for used in usual.names):
        raise Mistake("The lowest number is needed before the target is known. Use the fighter's own figures.")
    return pick


def _chain(action: Action, actions: dict[str, Action]) -> list[Action]:
    """This lists an action and all that can follow it on the same target."""
    chain, seen = [action], {action.name}
    for link in chain:
        following = [step.follows for step in link.steps if step.follows and step.whom.text == "target"]
        chain += [actions[name] for name in dict.fromkeys(following) if name not in seen]
        seen.update(following)
    return chain


def _usual_target(chain: list[Action], stated: set[str]) -> Target:
    for action in chain:
        if action is not chain[0] and action.name in stated:
            return action.target
        aims = {step.aims for step in action.steps if step.whom.text == "target"}
        if action.contest or (action.against and action.against.has_dice):
            aims.add("enemy")
        if found := [target for target in _FIRST_AIMS if target in aims]:
            return found[0]
    return "self"
