"""This puts a ruling's facts, and a sheet's figures, into words that a player can check."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from companion.referee.moves import Modifier
from companion.referee.outcome import Act, Sum

EFFECTS = ("damage", "healing")
# Players type these short forms, and a report spells them out.
_IN_FULL = {
    "hp": "HP",
    "mp": "MP",
    "exp": "EXP",
    "atk": "attack",
    "def": "defence",
    "spd": "speed",
    "act": "actions",
    "dmg": "damage",
    "rng": "range",
    "rds": "shots",
    "amm": "ammunition",
    "at": "starts at",
}


def working(acts: Sequence[Act]) -> str:
    """Returns, for example, "Ann: Rifle on Bob; attack 17 = 14 (d20) + 3 (atk); Bob's defence 9 (d20)."."""
    sentences = []
    for (who, action), alike in groupby(acts, lambda act: (act.who, act.action)):
        parts = list(alike)
        targets = list(dict.fromkeys(act.whom for act in parts if act.whom not in ("", who)))
        is_on_several = len({act.whom or who for act in parts}) > 1
        rolls, sums = set[str](), []
        for act in parts:
            for summed in act.sums:
                is_effect = summed.purpose in EFFECTS
                text = _sum(summed, act, f" to {act.whom or who}" if is_on_several and is_effect else "")
                if is_effect or not is_on_several or text not in rolls:  # One roll may stand against each target.
                    sums.append(text)
                rolls.add(text)
        sentences.append("; ".join([f"{who}: {action}{' on ' if targets else ''}{', '.join(targets)}", *sums]) + ".")
    return " ".join(sentences)


def _sum(summed: Sum, act: Act, whom: str) -> str:
    owner = "" if summed.who in (act.who, "") and summed.purpose != "reduction" else f"{summed.who}'s "
    purpose = "against" if summed.purpose == "needed" else summed.purpose  # Some rules need a roll to beat it.
    head, dice = f"{owner}{purpose}{whom} {summed.total}", _dice(summed)
    modifiers = [(each.amount, _source(each, summed)) for each in summed.modifiers if each.amount]
    unexplained = summed.total - summed.natural - sum(amount for amount, _ in modifiers)
    inputs = ", ".join(f"{each.source} is {each.amount}" for each in summed.inputs)
    formula = (
        f" [{summed.formula.replace(' * ', ' × ')}{', where ' if inputs else ''}{inputs}]" if summed.formula else ""
    )
    if unexplained and formula:  # The rules count or look up the dice, and do not add them.
        added = "".join(f", with {amount:+} ({source})" for amount, source in modifiers)
        rolled = f"{summed.natural} ({dice})" if dice == summed.dice else dice  # One die has not been shown yet.
        return f"{head}{f' from {rolled}' if dice else ''}{formula}{added}"
    if unexplained and (dice or modifiers):
        modifiers.append((unexplained, "by the rules"))
    if not modifiers:
        return f"{head}{f' ({dice})' if dice else ''}{formula}"
    if not (dice or summed.natural) and len(modifiers) == 1:
        source = modifiers[0][1]
        return f"{head}{'' if source == summed.purpose else f' ({source})'}{formula}"
    added = "".join(f" {'+' if amount > 0 else '-'} {abs(amount)} ({source})" for amount, source in modifiers)
    first = f"{summed.natural} ({dice})" if dice else str(summed.natural or "")
    return f"{head} = {first + added if first else added.removeprefix(' +').lstrip()}{formula}"


def _source(term: Modifier, summed: Sum) -> str:
    if term.source == summed.dice:  # An older summary has a rules file's formula as the source.
        return "bonus"
    name = term.source.replace(".", " ")
    is_worked_out = any(each.source in name and each.amount != abs(term.amount) for each in summed.inputs)
    return f"from {name}" if is_worked_out else term.source


def _dice(summed: Sum) -> str:
    faces = f": {', '.join(map(str, summed.faces))}" if len(summed.faces) > 1 or summed.dropped else ""
    dropped = f", with {', '.join(map(str, summed.dropped))} dropped" if summed.dropped else ""
    return f"{summed.dice}{faces}{dropped}" if summed.dice else ""


def sheet(figures: Mapping[str, Any]) -> str:
    """Returns, for example, "HP 50, speed 3. Weapons: Rifle (damage 12, range 6)."."""
    plain = {key: value for key, value in figures.items() if not isinstance(value, dict)}
    tables = [f"{_label(key)}: {stated(value)}" for key, value in figures.items() if isinstance(value, dict) and value]
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in [stated(plain), *tables] if part)


def stated(figures: Mapping[str, Any]) -> str:
    return ", ".join(_figure(key, value) for key, value in figures.items() if value not in (None, "", [], ()))


def _figure(key: str, value: object) -> str:
    if isinstance(value, dict):
        return f"{key} ({value.get('description') or stated(value)})" if value else key
    if isinstance(value, bool):
        return _label(key) if value else f"no {_label(key)}"
    return f"{_label(key)} {' and '.join(map(str, value)) if isinstance(value, list | tuple) else value}"


def _label(key: str) -> str:
    return " ".join(_IN_FULL.get(word, word) for word in key.split("_"))
