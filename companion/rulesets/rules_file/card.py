"""A card states a rules file in plain words, for a guild's Discord or the head of an audit."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from textwrap import wrap

from companion.referee.ruleset import Rules
from companion.rulesets.rules_file import sheets
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.plain_words import PlainWords, figure, joined, quoted, sentence
from companion.rulesets.rules_file.play.bout import FileBout
from companion.rulesets.rules_file.ranges import RangeTable
from companion.rulesets.rules_file.reading.section import printable
from companion.rulesets.rules_file.steps.kinds import Deal, Share
from companion.rulesets.rules_file.system import Action, Phase, Pick, RestRules, Status, label

_ORDERS = {
    "listed": "Take turns in the order listed.",
    "sides": "The sides take turns. Within a side, act in any order.",
    "any": "Everyone acts once a round, in any order.",
}
_ACTORS = {"players": "each player", "npcs": "each NPC", "everyone": "everyone"}
_DECLARED = {"before": "Say which before you roll.", "ahead": "You can say which before the call."}
_EVENT = {
    "players_vs_npcs": "NPCs do not roll.",
    "unknown_hp": "An NPC whose HP is not stated never falls.",
    "whole_rounds": "Each call is a round, and everyone who was called gets their roll.",
}
_ALL = {
    "enemy": "all enemies",
    "ally": "your whole side",
    "other ally": "all your allies",
    "any": "everyone",
    "other": "everyone else",
    "self": "yourself",
}
_LONG_RUN = 5  # So many rows of a table that go up evenly are told by their first two and their last.
_MOMENTS = {
    "hurt": "when you are hurt",
    "ally hurt": "when an ally is hurt",
    "rolled": "after you roll",
    "ally rolled": "after an ally rolls",
    "enemy rolled": "after an enemy rolls",
    "anyone rolled": "after anyone rolls",
    "acted": "after you act",
    "ally acted": "after an ally acts",
    "enemy acted": "after an enemy acts",
    "anyone acted": "after anyone acts",
    "about to roll": "just before you roll",
    "any time": "at any time",
    "fight starts": "as the fight starts",
    "round starts": "as a round starts",
    "round ends": "as a round ends",
    "turn starts": "as your turn starts",
    "turn ends": "as your turn ends",
    "attacked": "when you are attacked",
    "healed": "when you are healed",
    "deals damage": "when you deal damage",
    "fells": "when you fell someone",
    "ally falls": "when an ally falls",
}


def card_of(rules: Rules) -> list[str] | None:
    """Returns the card's lines, with any house rules worked in, or None for rules that are no rules file."""
    return list(_Card(rules).lines()) if issubclass(rules, FileBout) else None


def about_of(rules: type[FileBout]) -> str:
    """Sums the rules up in a line, by their first action."""
    action = rules.SYSTEM.turn_actions[0]
    rolls = [sentence(f"to {action.label}, {said}") for said in _Card(rules).rolls(action)]
    return " ".join(["The host calls for each roll." if rules.SYSTEM.phases else "Take turns.", *rolls])


def in_messages(lines: Iterable[str], longest: int) -> list[str]:
    """Splits a card between its lines, into messages of at most so many characters."""
    messages: list[str] = []
    for line in (part for whole in lines for part in wrap(whole, longest)):
        if messages and len(messages[-1]) + len(line) < longest:
            messages[-1] += f"\n{line}"
        else:
            messages.append(line)
    return messages


def _may_overlap(action: Action) -> bool:
    """Says whether one roll could fit two of an action's rows, as far as their keys show."""
    rows = [row for row in action.rows if row.key != "else"]
    return len(rows) > 1 and not (
        action.has_bands
        or all(row.span for row in rows)
        or all(row.key in ("win", "tie", "lose") for row in rows)
        or all(re.fullmatch(r"roll ?= ?\d+", row.key) for row in rows)
    )


def _scores(table: RangeTable) -> Iterator[str]:
    told = [f"{span.text} gives {score}" for span, score in table.rows]
    rises = [(b.low - a.low, b.high - a.high, more - less) for (a, less), (b, more) in pairwise(table.rows)]
    place = 0  # The rows before this one have been told.
    start = 0
    for _, run in groupby(rises):
        first, last = max(start, place), start + len(list(run))
        if last - first + 1 >= _LONG_RUN:
            yield from told[place : first + 2]
            yield f"and so on until {told[last]}"
            place = last + 1
        start = last
    yield from told[place:]


class _Card:
    def __init__(self, rules: type[FileBout]) -> None:
        self.rules, self.system, self.words = rules, rules.SYSTEM, PlainWords(rules.SYSTEM)

    def lines(self) -> Iterator[str]:
        system = self.system
        if about := self.rules.WORDING.get("about"):
            yield printable(about.format())
        yield from self._sheet()
        yield from self._turns()
        yield from map(self._phase, system.phases.values())
        if event := [said for key, said in _EVENT.items() if getattr(system.event, key)]:
            yield " ".join(event)
        for name, formula in system.formulas.items():
            yield sentence(f'"{label(name).capitalize()}" means {self.words.definition(formula.tree)}')
        actions = [*system.actions.values(), *system.triggers.values()]
        if banded := next((action for action in actions if action.has_bands), None):
            bands = (f"{label(name)} ({self.words.when(band, banded)})" for name, band in system.bands.items())
            yield f"A roll is in the first of these that fits: {', '.join(bands)}."
        yield from map(self._action, actions)
        if any(map(_may_overlap, actions)):
            yield "Where several results fit, the first one counts."
        for name, table in system.tables.items():
            yield f"The {label(name)} table: {', '.join(_scores(table))}."
        yield from self._statuses()
        yield from self._damage()
        yield " ".join(self._ending())
        yield from map(self._rest, system.rests.values())

    def _said(self, formula: Formula) -> str:
        return self.words.formula(formula.tree)

    def _times(self, formula: Formula) -> str:
        return {1: "once", 2: "twice"}.get(formula.constant or 0, f"{self._said(formula)} times")

    def _option(self, word: str, gives: Mapping[str, Formula]) -> str:
        """A choice's figures are told only where they differ from the usual ones."""
        usual = sheets.stated_on(self.rules.usual_sheet())
        own = [
            f"{figure(name)} {self._said(formula)}"
            for name, formula in gives.items()
            if usual[name] is not None or name not in self.system.sheet or formula.text != self.system.sheet[name].text
        ]
        return f"{label(word)} ({', '.join(own)})" if own else label(word)

    def _sheet(self) -> Iterator[str]:
        system, stated = self.system, sheets.stated_on(self.rules.usual_sheet())
        usual = {
            name: self._said(system.sheet[name]) if stated[name] is None else str(stated[name])
            for name in system.figures
            if name in system.sheet
        }
        if hp := usual.pop("hp", ""):
            yield f"You start with {hp} HP." if hp.isdigit() else f"Your HP starts at {hp}."
        elif any(Deal in action.effects for action in system.actions.values()):
            yield "The sheet has no hp, so damage brings nobody down."
        figures = {figure(name): value for name, value in usual.items() if (name, value) != ("bonus", "0")}
        if figures:
            each = joined(f"{name} {value}" for name, value in figures.items())
            held = f"0 in {joined(figures)}" if set(figures.values()) == {"0"} else each
            yield f"Unless your sheet says otherwise, you have {held}."
        if system.has_skills:
            yield "A skill such as skills.stealth=3 on your sheet adds when the host calls for it."
        for name, choice in system.choices.items():
            options = [self._option(word, gives) for word, gives in choice.items()]
            yield f"Pick your {label(name)}: {joined(options, 'or')}. The usual one is {label(stated[name])}."
        for name, perks in system.perks.items():
            options = []
            for perk, adds in perks.figures.items():
                added = ", ".join(f"{figure(each)} {number:+}" for each, number in adds.items())
                options.append(f"{label(perk)} ({added})" if adds else label(perk))
            worth = f" In the order picked, they count {joined(map(str, perks.worth))}." if perks.worth else ""
            most = f"up to {perks.pick}" if perks.pick else "any"
            yield f"For your {label(name)}, pick {most} of {joined(options)}.{worth}"
        yield from (sentence(limit) for _, limit in system.limits)

    def _turns(self) -> Iterator[str]:
        if turns := self.system.turns:
            if isinstance(turns.order, str):
                said = [_ORDERS[turns.order]]
            else:
                how = "Everyone rolls" if turns.order.has_dice else "The order goes by"
                said = [f"{how} {self.words.of_others('self').formula(turns.order.tree)}, and the highest goes first."]
            if turns.each_round:
                said.append("The order is settled again each round.")
            if turns.acts:
                said.append(f"Actions in a turn: {self._said(turns.acts)}.")
            if turns.finish_round:
                said.append("If you fall, you still take your turn in that round.")
            yield " ".join(said)

    def _phase(self, phase: Phase) -> str:
        call = joined([f"!{phase.name}", *(f'"{words}"' for words in phase.calls[:1])], "or")
        may = joined(map(label, phase.actions), "or")
        if isinstance(phase.acts, Formula):
            often = self._times(phase.acts)
        else:
            often = "any number of times" if phase.acts else "once"
        said = [f"When the host says {call}, {_ACTORS[phase.who]} acts {often}: {may}."]
        if phase.gives:
            given = joined(f"{figure(name)} {number}" for name, number in phase.gives.items())
            said.append(sentence(f"usually {given}"))
        if phase.npc == "needed":
            said.append("Your roll is for the NPC whom the host names, unless you name someone else.")
        if phase.declare in _DECLARED:
            said.append(_DECLARED[phase.declare])
        return " ".join(said)

    def rolls(self, action: Action) -> list[str]:
        """Says what is rolled against what, if anything is."""
        words, said = self.words, []
        if action.roll and action.contest:
            said.append(f"you both roll {words.roll(action.roll.tree)}, and the rest is for whoever rolls higher")
        elif action.roll:
            said.append(f"roll {words.roll(action.roll.tree)}")
        if action.against:
            theirs = words.of_others("target") if action.against.has_dice else words
            against = theirs.roll(action.against.tree)
            if action.unopposed:
                against += f", unless {theirs.condition(action.unopposed.tree)}"
            if action.against.has_dice:
                rolls = f"the target rolls {against}"
                said.append(f"{said.pop()}, and {rolls}" if action.roll else rolls)
            else:
                said.append(f"{said.pop()} against {against}" if action.roll else f"this is against {against}")
        return said

    def _action(self, action: Action) -> str:
        words, said = self.words, [*filter(None, [action.about]), *self.rolls(action)]
        if action.reaches:
            said.append(f"the number of targets that it reaches is {self._said(action.reaches)}")
        for row in [row for row in action.rows if row.steps or not action.has_bands]:
            when, steps = words.row(row, action), words.steps(row.steps, action)
            said.append(
                f"{when}: {steps}"
                if row.span or action.has_bands
                else f"{'' if row.key == 'else' else 'if '}{when}, {steps}"
            )
        if action.do:
            said.append(f"{'in any case, ' if action.rows else ''}{words.steps(action.do, action)}")
        if action.by_hand:
            said.append(f"the host sees to this: {action.by_hand}")
        if any(isinstance(step, Share) for step in action.steps):
            said.append("what you share out hurts enemies and heals allies")
        terms = "; ".join(self._terms(action))
        name = action.label.capitalize()
        return " ".join([f"{name} ({terms}):" if terms else f"{name}:", *map(sentence, said)])

    def _terms(self, action: Action) -> Iterator[str]:
        """Gives what limits an action."""
        if action.kinds:
            yield joined(sorted(map(label, action.kinds)))
        if action.when:
            yield _MOMENTS.get(action.when, action.when)
        elif action.free:
            yield "a free action"
        if action.hidden and not any(action.name in phase.actions for phase in self.system.phases.values()):
            yield "a follow-up"
        if action.requires:
            yield from self.words.requirement(action.requires.tree, action)
        yield from (f"you pick {quoted(name)}: {self._pick(pick)}" for name, pick in action.choose.items())
        yield from (f"the host picks {quoted(name)}: {self._pick(pick)}" for name, pick in action.host.items())
        if action.cost:
            yield "costs " + joined(self.words.amount_of(cost.tree, figure(name)) for name, cost in action.cost.items())
        if action.uses:
            often = self._times(action.uses)
            yield f"{often} between rests" if action.name in self.system.kept else f"{often} a fight"
        if action.cooldown:
            yield f"then wait {action.cooldown} {'round' if action.cooldown == 1 else 'rounds'}"
        if action.targets != 1:
            yield f"up to {action.targets} targets" if action.targets else f"on {_ALL[action.target]}"

    def _pick(self, pick: Pick) -> str:
        if pick.low and pick.high:
            return f"{self._said(pick.low)} to {self._said(pick.high)}"
        if pick.usual:
            return f"a number, usually {self._said(pick.usual)}"
        return "a status" if pick.of_status else joined(map(label, pick.words), "or")

    def _statuses(self) -> Iterator[str]:
        """Statuses that are alike in all but their names share a line."""
        alike: dict[str, list[str]] = {}
        for status in self.system.statuses.values():
            alike.setdefault(self._status(status), []).append(label(status.name))
        for told, names in alike.items():
            yield sentence(f"{joined(names)} {'lasts' if len(names) == 1 else 'last'} {told}")

    def _status(self, status: Status) -> str:
        words = self.words
        said = [status.about] if status.about else []
        for name, amount in status.adds.items():
            whereto = f"to your {'rolls' if name == 'bonus' else figure(name)}"
            if amount.constant is None:
                said.append(f"add {self._said(amount).replace('the amount', 'its number')} {whereto}")
            else:
                said.append(f"you get {amount.constant:+} {whereto}")
        if status.bars:
            said.append(f"you cannot use {joined(sorted(map(label, status.bars)), 'or')}")
        if status.allows:
            said.append(f"you can use only {joined(sorted(map(label, status.allows)), 'or')}")
        flags = {
            "you lose your turn": status.skips,
            "you must aim at whoever gave it": status.must_target_giver,
            "whoever gave it takes your damage": status.giver_takes_damage,
            "a second one adds to the first": status.stacks,
            "it starts with your next fight": status.starts_next_fight,
        }
        said += [effect for effect, holds in flags.items() if holds]
        if status.counts:
            said.append(f"it counts down only if {words.condition(status.counts.tree)}")
        moments = {"each round": status.each_round, "each turn": status.each_turn, "when it ends": status.at_end}
        said += [f"{moment}, {words.steps(steps)}" for moment, steps in moments.items() if steps]
        return " ".join([f"{words.length(status.lasts)}.", *map(sentence, said)])

    def _rest(self, rest: RestRules) -> str:
        ended = [name for name in rest.restores if name in self.system.statuses]
        back = [figure(name) for name in rest.restores if name not in ended]
        back += [self.words.amount_of(amount.tree, figure(name)) for name, amount in rest.recovers.items()]
        effects = [f"gives back {joined(back)}"] if back else []
        effects += [f"ends {joined(map(label, ended))}"] if ended else []
        return f"The host's !{rest.name} is a rest{', which ' if effects else ''}{', and '.join(effects)}."

    def _damage(self) -> Iterator[str]:
        damage, down, said = self.system.damage, self.system.down, []
        if damage.reduce_by:
            said.append(f"Damage to you is reduced by {self._said(damage.reduce_by)}.")
        if damage.at_least:
            said.append(f"A hit deals at least {self._said(damage.at_least)}.")
        if damage.at_most:
            said.append(f"A hit deals at most {self._said(damage.at_most)}.")
        for name, condition in damage.absorbed_by:
            only = f", if {self.words.condition(condition.tree)}" if condition else ""
            said.append(f"You lose {figure(name)} before HP{only}.")
        if down.do:
            said.append(sentence(f"when you fall, {self.words.steps(down.do)}"))
        if down.revive:
            said.append("Healing raises the fallen.")
        if said:
            yield " ".join(said)

    def _ending(self) -> Iterator[str]:
        system, ending = self.system, self.system.ending
        if "hp" in system.sheet:
            yield "At 0 HP you are down." if system.phases else "At 0 HP you are down, and the last side standing wins."
        if ending.wins:
            yield f"You win once {self.words.condition(ending.wins.tree)}."
        if ending.loses:
            yield f"You are out once {self.words.condition(ending.loses.tree)}."
        for unit, limit in {"rounds": ending.rounds, "turns": ending.turns, "minutes": ending.minutes}.items():
            if limit:
                result = f"the highest score wins: {self._said(ending.score)}" if ending.score else "it is a draw"
                yield f"After {self._said(limit)} {unit}, {result}."
        if ending.play_on:
            yield "On a tie, play more rounds."
        if ending.do:
            yield sentence(f"afterwards, {self.words.steps(ending.do)}")
        if ending.keeps:
            yield f"You keep your {joined(map(figure, ending.keeps))} for the next fight."
        if system.rests:
            yield "What a rest gives back stays spent from fight to fight."
        has_limit = ending.rounds or ending.turns or ending.minutes
        if system.phases or not ("hp" in system.sheet or ending.wins or ending.loses or has_limit):
            yield "The host ends it with !end."
