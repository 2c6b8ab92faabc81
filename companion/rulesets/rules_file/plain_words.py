"""This puts a file's formulas, rows and steps into a player's words. The player is "you"."""

from collections.abc import Iterable
from copy import copy
from typing import Any

from companion.rulesets.rules_file.formulas.formula import literal
from companion.rulesets.rules_file.formulas.syntax import Node
from companion.rulesets.rules_file.system import MAX_HP, Action, Duration, Row, Step, Steps, System, label

_NAMES = {
    "roll": "your roll",
    "total": "your total",
    "their_roll": "their roll",
    "their_total": "their total",
    "margin": "your lead",
    "last_total": "your last total",
    "amount": "the amount",
    "dealt": "the damage dealt",
    "round": "the round",
    "turn": "the turn",
    "targets": "the number of targets",
    "dice": "your dice",
    "their_dice": "their dice",
}
_PERSONS = {"self": "you", "target": "the target", "giver": "the giver", "attacker": "your attacker"}
# Each of these names has some words, and whether they say that it holds.
_STATES = {"npc": ("an NPC", True), "defending": ("defending", True), "acted": ("yet to act", False)}
_GROUPS = {"allies": "your side", "other allies": "your allies", "enemies": "all enemies"}
_COMPARED = {
    "=": "{}",
    "==": "{}",
    "!=": "not {}",
    "<": "under {}",
    "<=": "{} or less",
    ">": "over {}",
    ">=": "{} or more",
}
_FUNCTIONS = {
    "floor": "{0}, rounded down",
    "ceil": "{0}, rounded up",
    "abs": "{0}, either way",
    "each": "what each die of {1} scores on the {0} table",
    "matching": "the most matching dice in {0}",
    "explode": "{0}, rolling again on each top face",
    "reroll": "{0}, rolled again",
    "die": "your die number {0}",
    "their_die": "their die number {0}",
    "their": "their {0}",
}
_LENGTHS = {
    "fight": "for the rest of the fight",
    "rest": "until a rest",
    "this round": "for this round",
    "this turn": "for this turn",
    "until next turn": "until the next turn",
    "until giver's next turn": "until the next turn of whoever gave it",
}
# A part is put in brackets where it binds more loosely than the part around it.
_BINDING = {"choice": 0, "either": 1, "both": 2, "negation": 3, "comparison": 4, "among": 4, "not_among": 4}
_SUM, _PRODUCT, _TIGHTEST = 5, 6, 7
_OPPOSITE = {"either": "both", "both": "either"}
_CONDITIONS = ("either", "both", "negation", "comparison", "among", "not_among", "same", "not_same")


def joined(words: Iterable[str], last: str = "and") -> str:
    *first, final = list(words) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def sentence(words: str) -> str:
    words = words[:1].upper() + words[1:]
    return words if words.endswith((".", "!", "?", '."', '!"', '?"')) else f"{words}."


def figure(name: str) -> str:
    return name.upper() if name in ("hp", "dc", "mp", "ac") else "full HP" if name == MAX_HP else label(name)


def quoted(name: str) -> str:
    """Marks a word that the file has made up, for a formula or for something that is stated with an action."""
    return "the DC" if name == "dc" else f'"{label(name)}"'


class PlainWords:
    def __init__(self, system: System) -> None:
        self._system = system
        self._their = ""
        self._choices = {word: name for name, choice in system.choices.items() for word in choice}
        self._perks = {perk for perks in system.perks.values() for perk in perks.figures}
        self._kinds: set[str] = set()
        self._picks: dict[str, str] = {}  # This has what each word that can be stated is a word for.
        for action in (system.actions | system.triggers).values():
            self._kinds |= action.kinds | {step.name for step in action.steps if step.WHY and step.name}
            self._picks |= {word: name for name, pick in (action.choose | action.host).items() for word in pick.words}

    def row(self, row: Row, action: Action) -> str:
        """Says when a row applies."""
        return label(row.key) if action.has_bands else self.when(row, action)

    def when(self, row: Row, action: Action) -> str:
        against = action.against
        if against and not against.has_dice:
            mark = self.formula(against.tree)
            verbs = {"win": "beat", "tie": "equal", "lose": "miss", "meets": "reach", "margin <= 0": "do not beat"}
            outcomes = {key: f"you {verb} {mark}" for key, verb in verbs.items()}
        elif action.contest:
            outcomes = {"win": "it is no tie", "tie": "it is a tie"}
        else:
            outcomes = {"win": "you roll higher", "tie": "you tie", "lose": "you roll lower", "meets": "you win or tie"}
        if row.span:
            return row.key
        return (outcomes | {"else": "otherwise"}).get(row.key) or self.condition(row.condition.tree)

    def steps(self, steps: Steps, of: Action | None = None) -> str:
        """`of` is the action that the steps belong to."""
        *first, last = [self._conditional(step, of) for step in steps] or ["nothing happens"]
        return f"{', '.join(first)}, {'then' if steps[-1].follows else 'and'} {last}" if first else last

    def roll(self, node: Node) -> str:
        """Says what follows the word "roll"."""
        if node.kind == "call" and node.parts[0] == "count":
            dice, bound = self._counted(node.parts[1])
            return f"{dice} and count the dice that show {bound}"
        return self.formula(node)

    def amount_of(self, node: Node, thing: str) -> str:
        """Says how much of something, as in "1 potion" or "2 mana if you are hidden"."""
        amount, condition = self._only_if(node) or (self.formula(node, _SUM), "")
        if amount == "1" and not thing.endswith(("ss", "us")):
            thing = thing.removesuffix("s")
        return f"{amount} {thing} if {condition}" if condition else f"{amount} {thing}"

    def requirement(self, node: Node, action: Action) -> list[str]:
        """Says who may use an action. A class or a perk is said first, and in few words."""
        brief, others = [], []
        for part in _chained(node, "both"):
            names = [each.parts[0] if each.kind == "name" else "" for each in _chained(part, "either")]
            if all(name in self._choices for name in names):
                brief.append(f"{joined(map(label, names), 'or')} only")
            elif names == [action.name] and action.name in self._perks:
                brief.append("if you picked it")
            else:
                others.append(part)
        within = _BINDING["negation"] if len(others) > 1 else 0
        conditions = " and ".join(self.condition(part, within) for part in others)
        return [*brief, f"only if {conditions}"] if conditions else brief

    def step(self, step: Step) -> str:
        whom, name = person(step.whom.text), figure(step.name)
        words = step.words.format(
            name=name,
            said=step.name,
            as_kind=f"as {name}" if name else "",
            amount=self.formula(step.amount.tree) if step.amount else "",
            lasts=self.length(step.lasts) if step.lasts else "",
            asked=self.step(step.asked) if step.asked else "",
            whom=whom,
            whose=whose(step.whom.text),
            to_whom="" if step.whom.text == "target" else f"to {whom}",
            on_whom="" if step.whom.text == "target" else f"on {whom}",
        )
        return " ".join(words.split())

    def of_others(self, whom: str) -> "PlainWords":
        """Returns words in which what belongs to "self" or to "target" is "their"."""
        words = copy(self)
        words._their = whom
        return words

    def length(self, lasts: Duration) -> str:
        if lasts.unit in _LENGTHS:
            return _LENGTHS[lasts.unit]
        if lasts.count is None:
            return f"for the next {lasts.unit}"
        return f"for {self.formula(lasts.count.tree)} {lasts.unit}{'' if lasts.count.constant == 1 else 's'}"

    def condition(self, node: Node, within: int = 0) -> str:
        if node.kind == "name":
            return self._truth(node.parts[0], holds=True)
        return self._bound(node, within) if node.kind in _CONDITIONS else f"{self.formula(node, _SUM)} is not 0"

    def formula(self, node: Node, within: int = 0) -> str:
        if only_if := self._only_if(node):
            return f"({' if '.join(only_if)})"
        return self._bound(node, within)

    def definition(self, node: Node) -> str:
        """Says what a named formula stands for, whether that is a condition or a number."""
        return self.condition(node) if node.kind in _CONDITIONS else self.formula(node)

    def _only_if(self, node: Node) -> tuple[str, str] | None:
        """Gives the amount and the condition of a formula that is otherwise 0, such as `2 * tank`."""
        parts: Any = node.parts
        if self._is_condition(node):
            return "1", self.condition(node)
        if node.kind == "choice" and literal(parts[2]) == 0:
            return self.formula(parts[0], 1), self.condition(parts[1])
        if node.kind == "arithmetic" and parts[1] == "*":
            for amount, condition in ((parts[0], parts[2]), (parts[2], parts[0])):
                if self._is_condition(condition):
                    return self.formula(amount, 1), self.condition(condition)
        return None

    def _is_condition(self, node: Node) -> bool:
        if node.kind != "name":
            return node.kind in _CONDITIONS
        own = _split(node.parts[0])[1]
        if own in self._perks:
            return not any(perks.worth for perks in self._system.perks.values())
        return any(own in names for names in (self._choices, self._system.statuses, self._kinds, self._picks, _STATES))

    def _bound(self, node: Node, within: int) -> str:
        if node.kind == "negation" and (denied := node.parts[0]).kind in _OPPOSITE:  # "not (a or b)" reads badly.
            node = Node(
                _OPPOSITE[denied.kind], tuple(node._replace(parts=(part,)) for part in denied.parts), node.depth
            )
        if node.kind == "die" and node.parts[1] and within >= _SUM:  # A bare range would look like a subtraction.
            return f"a roll of {self._die(*node.parts)}"
        if node.kind == "arithmetic" and node.parts[1] == "%":
            binding = _BINDING["comparison"]
        elif node.kind == "arithmetic":
            binding = _SUM if node.parts[1] in "+-" else _PRODUCT
        elif node.kind == "call" and node.parts[0] not in (*self._system.tables, "their", "die", "their_die"):
            binding = _BINDING["comparison"]
        else:
            binding = _BINDING.get(node.kind, _TIGHTEST)
        words = self._worded(node, binding)
        return f"({words})" if binding < within else words

    def _worded(self, node: Node, binding: int) -> str:
        parts: Any = node.parts
        match node.kind:
            case "number":
                return str(parts[0] if isinstance(parts[0], int) else float(parts[0]))
            case "name":
                return self._name(parts[0])
            case "choice":
                return f"{self.formula(parts[0], 1)} if {self.condition(parts[1], 1)}, or else {self.formula(parts[2])}"
            case "either" | "both":  # Not everyone knows that "and" comes before "or", so a mix is put in brackets.
                word, chain = " or " if node.kind == "either" else " and ", _chained(node, node.kind)
                return word.join(self.condition(part, _BINDING["negation"]) for part in chain)
            case "negation" if parts[0].kind == "name":
                return self._truth(parts[0].parts[0], holds=False)
            case "negation":
                return f"it is not so that {self.condition(parts[0], binding)}"
            case "comparison":
                return " and ".join(self._compared(*parts[at : at + 3]) for at in range(0, len(parts) - 1, 2))
            case "among" | "not_among":
                listed = joined((self.formula(part, _SUM) for part in parts[1:]), "or")
                return f"{self.formula(parts[0], _SUM)} is {'' if node.kind == 'among' else 'not '}{listed}"
            case "same" | "not_same":
                other = f"an {parts[1]}" if parts[1] in ("ally", "enemy") else person(parts[1])
                return _is(parts[0], other, holds=node.kind == "same")
            case "arithmetic" if parts[1] == "%" and literal(parts[2]) == 10:
                return f"the last digit of {self.formula(parts[0], _TIGHTEST)}"
            case "arithmetic" if parts[1] == "%":
                return f"the remainder of {self.formula(parts[0], _PRODUCT)} / {self.formula(parts[2], _TIGHTEST)}"
            case "arithmetic":
                sign = "×" if parts[1] == "*" else parts[1]
                return f"{self.formula(parts[0], binding)} {sign} {self.formula(parts[2], binding + 1)}"
            case "signed":
                return f"{parts[0]}{self.formula(parts[1], _TIGHTEST)}"
            case "die":
                return self._die(*parts)
            case "several":
                return f"{self._count(parts[0])}{self._die(*parts[1].parts)}"
        return self._call(*parts)

    def _count(self, node: Node) -> str:
        words = self.formula(node)
        return words if words.isdigit() else f"({words})"

    def _die(self, first: Node, second: Node | None) -> str:
        if second is None:
            return f"d{self._count(first)}"
        return f"{self._count(first)}-{self._count(second)}"

    def _compared(self, left: Node, sign: str, right: Node) -> str:
        number = literal(right)
        name = left.parts[0] if left.kind == "name" else ""
        if name in ("roll", "their_roll") and sign in ("=", "==") and number is not None:
            return f"{'you' if name == 'roll' else 'they'} roll a natural {number}"
        if name == "margin" and number and (sign, number > 0) in ((">", True), (">=", True)):
            return f"you win by {'more than' if sign == '>' else 'at least'} {number}"
        if name == "margin" and number and (sign, number < 0) in (("<", True), ("<=", True)):
            return f"you lose by {'more than' if sign == '<' else 'at least'} {-number}"
        return f"{self.formula(left, _SUM)} is {_COMPARED[sign].format(self.formula(right, _SUM))}"

    def _call(self, name: str, *parts: Node) -> str:
        words = [self.formula(part, _SUM) for part in parts]
        if name in self._system.tables:
            return f"the {label(name)} for {words[0] if parts[0].kind != 'arithmetic' else f'({words[0]})'}"
        if name in ("min", "max"):
            return f"the {'low' if name == 'min' else 'high'}{'er' if len(words) == 2 else 'est'} of {joined(words)}"
        if name in ("best", "worst"):
            return f"the {' '.join([name, *words[1:]])} of {words[0]}"
        if name in ("explode", "reroll") and parts[0].kind == "comparison":
            again = "one more for" if name == "explode" else "once again"
            return "{}, rolling {again} each die that shows {}".format(*self._counted(parts[0]), again=again)
        if name == "count":
            return "how many of {} show {}".format(*self._counted(parts[0]))
        if name == "each":
            words[0] = label(parts[0].parts[0])
        return _FUNCTIONS[name].format(*words)

    def _counted(self, comparison: Node) -> tuple[str, str]:
        dice, sign, bound = comparison.parts
        return self.formula(dice, _SUM), _COMPARED[sign].format(self.formula(bound, _SUM))

    def _name(self, name: str) -> str:
        if name in self._system.numbers and name not in self._system.figures:
            return str(self._system.numbers[name])
        who, own = _split(name)
        if own in self._perks:
            return f"{self._whose(who)} {label(own)}"
        if own.startswith("max."):
            return f"{self._whose(who)} full {figure(own.removeprefix('max.'))}"
        if own.endswith(".amount"):
            return f"{self._whose(who)} amount of {label(own.removesuffix('.amount'))}"
        if own in self._system.formulas and who != "self":
            return f"{self._whose(who)} {quoted(own)}"
        if own in self._system.figures or who != "self":
            return f"{self._whose(who)} {figure(own)}"
        if name in _NAMES and name not in self._system.formulas:
            return _NAMES[name]
        if name != "dc" and any(name in phase.gives for phase in self._system.phases.values()):
            return f"the host's {figure(name)}"
        return quoted(name)

    def _truth(self, name: str, holds: bool) -> str:
        who, own = _split(name)
        if own in self._choices:
            return f"{self._whose(who)} {label(self._choices[own])} is {'' if holds else 'not '}{label(own)}"
        if own in self._perks:
            return f"{person(who)} {'picked' if holds else 'did not pick'} {label(own)}"
        if own in self._system.statuses:
            return _is(who, label(own), holds)
        if own in self._system.formulas:
            return f"{self._name(name)} is {'true' if holds else 'false'}"
        if own in _STATES and own not in self._system.figures:
            return _is(who, _STATES[own][0], holds == _STATES[own][1])
        if name in self._picks:
            return f"the {label(self._picks[name])} is {'' if holds else 'not '}{label(name)}"
        if name in self._kinds:
            return f"it is {'' if holds else 'not '}{label(name)}"
        return f"{self._name(name)} is {'not 0' if holds else '0'}"

    def _conditional(self, step: Step, of: Action | None) -> str:
        words = "roll again" if of and (step.follows, step.whom.text) == (of.name, "target") else self.step(step)
        return f"{words} (if {self.condition(step.condition.tree)})" if step.condition else words

    def _whose(self, name: str) -> str:
        return "their" if name == self._their else whose(name)


def _chained(node: Node, kind: str) -> list[Node]:
    """Lists the parts of `a and b and c`, or of `a or b or c`."""
    return [each for part in node.parts for each in _chained(part, kind)] if node.kind == kind else [node]


def _split(name: str) -> tuple[str, str]:
    """Parts a name such as `target.might` into the fighter and what is theirs."""
    status, giver, rest = name.partition(".giver.")
    if giver:
        return f"{status}.giver", rest
    first, _, rest = name.partition(".")
    return (first, rest) if rest and first in _PERSONS else ("self", name)


def person(name: str) -> str:
    if name.endswith(".giver"):
        return f"the giver of {label(name.removesuffix('.giver'))}"
    return (_PERSONS | _GROUPS).get(name, name)


def whose(name: str) -> str:
    return "your" if name == "self" else f"{person(name)}'s"


def _is(who: str, what: str, holds: bool) -> str:
    return f"{person(who)} {'are' if who == 'self' else 'is'} {'' if holds else 'not '}{what}"
