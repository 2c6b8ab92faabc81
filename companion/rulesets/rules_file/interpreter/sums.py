"""This says how a formula came to its total: in a few words for a ruling, and term by term for the record."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import cast

from companion.referee.moves import Dice, Modifier
from companion.referee.outcome import Sum
from companion.referee.phrases import Text, phrase
from companion.rulesets.rules_file.formulas.formula import Formula, from_tree
from companion.rulesets.rules_file.formulas.syntax import Node
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import NoTarget, Scene
from companion.rulesets.rules_file.state.vocabulary import Vocabulary, seen_by
from companion.rulesets.rules_file.system import label

Terms = Callable[[Scene], list[Modifier]]
_MOST_SHOWN = 12  # A ruling shows this many single dice at most.
_dice_text = lru_cache(maxsize=256)(Dice.__str__)


def arithmetic(formula: Formula, faces: Sequence[int], total: int) -> Text:
    """Gives `14`, `14+3=17` or `3 (from 5 19 23)`."""
    if not faces or (len(faces) == 1 and faces[0] == total):
        return total
    shown = faces if len(faces) <= _MOST_SHOWN else [sum(faces)]
    if not formula.adds_up:
        return phrase("from_dice", total=total, dice=" ".join(map(str, shown)))
    rest = total - sum(faces)
    return f"{'+'.join(map(str, shown))}{f'{rest:+}' if rest else ''}={total}"


def term_by_term(formula: Formula, summed: Sum) -> Text:
    """Gives `14+2+3=19`, where the formula is such a plain sum."""
    added = [term.amount for term in summed.modifiers]
    if not (added and formula.adds_up and summed.natural + sum(added) == summed.total):
        return arithmetic(formula, summed.faces, summed.total)
    return f"{'+'.join(map(str, summed.faces))}{''.join(f'{amount:+}' for amount in added)}={summed.total}"


def figure_terms(scene: Scene, fighter: Combatant, name: str) -> list[Modifier]:
    return [Modifier(fighter.figure_now(name), label(name)), *scene.added(fighter, name)]


def sum_of(formula: Formula, scene: Scene, who: str, purpose: str, total: int, more: Sequence[Modifier] = ()) -> Sum:
    """Describes a formula that has just been worked out. `more` has been added to it."""
    tray, (terms, inputs) = scene.tray, _explained(formula)
    summed = Sum(who, purpose, total, "", sum(tray.kept), tuple(tray.kept))
    added = terms(scene)
    for dice, _, rolls in tray.rolled:
        summed.dice += f"+{_dice_text(dice)}" if summed.dice else _dice_text(dice)
        for roll in rolls:
            added += roll.modifiers
    if added or more:
        summed.modifiers = tuple([term for term in (*added, *more) if term.amount])
    if tray.counted > len(tray.kept):
        summed.dropped = tuple((Counter(face for face, _, _ in tray.single_dice()) - Counter(tray.kept)).elements())
    if inputs is not None:
        summed.formula, read = formula.text, list[Modifier]()
        for each in inputs:
            with suppress(NoTarget):  # The formula did not need this one.
                read += each(scene)
        summed.inputs = tuple(read)
    return summed


@lru_cache(maxsize=4096)
def _explained(formula: Formula) -> tuple[Terms, list[Terms] | None]:
    """Returns what a formula adds up. If it does more than add, that comes with each name that the rest of it uses."""
    vocabulary, others = cast(Vocabulary, formula.vocabulary), list[Node]()
    terms = _terms(formula.tree, vocabulary, "", others)
    names = dict.fromkeys(
        name for node in others for name in (*_names_in(node, vocabulary), *_look_ups(node, vocabulary))
    )
    return terms, [_terms(name, vocabulary, "", []) for name in names] if others else None


def _terms(node: Node, vocabulary: Vocabulary, source: str, others: list[Node]) -> Terms:
    """A plain number goes by `source`, or else by its action. A part that is no plain term is added to `others`."""
    match node:
        case Node("arithmetic", (first, "+" | "-" as sign, second)):
            left, right = _terms(first, vocabulary, source, others), _terms(second, vocabulary, source, others)
            if sign == "+":
                return lambda scene: left(scene) + right(scene)
            if not from_tree(second, vocabulary).has_dice:
                return lambda scene: left(scene) + [Modifier(-term.amount, term.source) for term in right(scene)]
        case Node("choice", (first, test, second)) if not (condition := from_tree(test, vocabulary)).has_dice:
            chosen = _terms(first, vocabulary, _source(test, vocabulary) or source, others)
            otherwise = _terms(second, vocabulary, source, others)
            return lambda scene: chosen(scene) if condition.exact(scene) else otherwise(scene)
        case Node("name", (name,)):
            named, own = vocabulary.split(name)
            person = named or vocabulary.person("self")
            if vocabulary.kind_of(own) == "figure":
                return lambda scene: figure_terms(scene, person(scene), own)
            if vocabulary.kind_of(own) == "formula":
                inside = list[Node]()
                terms = _terms(vocabulary.formulas[own].tree, vocabulary, label(own), inside)
                others += [node] if inside and named else inside
                return seen_by(named, terms) if named else terms
    part, source = from_tree(node, vocabulary), _source(node, vocabulary) or source
    is_dice = part.has_dice and part.adds_up and node.kind != "choice"
    if not (is_dice or node.kind == "name" or part.constant is not None):
        others.append(node)
    if part.has_dice:
        return lambda scene: []
    return lambda scene: [Modifier(part.value(scene), source or label(scene.cause))]


def _names_in(node: Node, vocabulary: Vocabulary) -> Iterator[Node]:
    if node.kind == "name" and node.parts[0] not in ("dice", "their_dice"):
        yield node
    is_table_first = node.kind == "call" and node.parts[0] == "each"
    for part in node.parts[2:] if is_table_first else node.parts:
        if isinstance(part, Node):
            yield from _names_in(part, vocabulary)


def _look_ups(node: Node, vocabulary: Vocabulary) -> Iterator[Node]:
    """Gives each part of a larger formula that takes a number from a table."""
    for part in (each for each in node.parts if isinstance(each, Node)):
        is_look_up = part.kind == "call" and part.parts[0] in vocabulary.tables
        yield from [part] if is_look_up else _look_ups(part, vocabulary)


def _source(node: Node, vocabulary: Vocabulary) -> str:
    if node.kind == "call" and node.parts[0] in vocabulary.tables:
        return label(node.parts[0])
    return ", ".join(dict.fromkeys(label(name.parts[0]) for name in _names_in(node, vocabulary)))
