"""This puts a ruling's facts, and a sheet's figures, into words that a player can check."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.referee.outcome import Act, Sum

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
    return " ".join(map(_act, acts))


def _act(act: Act) -> str:
    target = f" on {act.whom}" if act.whom and act.whom != act.who else ""
    return "; ".join([f"{act.who}: {act.action}{target}", *(_sum(each, act.who) for each in act.sums)]) + "."


def _sum(summed: Sum, actor: str) -> str:
    label = summed.purpose if summed.who in (actor, "") else f"{summed.who}'s {summed.purpose}"
    faces = f": {', '.join(map(str, summed.faces))}" if len(summed.faces) > 1 or summed.dropped else ""
    dropped = f", without {', '.join(map(str, summed.dropped))}" if summed.dropped else ""
    dice = f" ({summed.dice}{faces}{dropped})" if summed.dice else ""
    # An older summary has a rules file's formula as the source, which says nothing if the formula is only the dice.
    modifiers = [(m.amount, "bonus" if m.source == summed.dice else m.source) for m in summed.modifiers if m.amount]
    unexplained = summed.total - summed.natural - sum(amount for amount, _ in modifiers)
    if unexplained and (summed.dice or modifiers):
        modifiers.append((unexplained, "by the rules"))
    inputs = "".join(f", {each.source} {each.amount}" for each in summed.inputs)
    formula = f" [{summed.formula}{inputs}]" if summed.formula else ""
    if not modifiers:
        return f"{label} {summed.total}{dice}{formula}"
    if not (summed.dice or summed.natural) and len(modifiers) == 1:
        return f"{label} {summed.total} ({modifiers[0][1]}){formula}"
    added = "".join(f" {'+' if amount > 0 else '-'} {abs(amount)} ({source})" for amount, source in modifiers)
    terms = f"{summed.natural}{dice}{added}" if summed.dice or summed.natural else added.removeprefix(" +").lstrip()
    return f"{label} {summed.total} = {terms}{formula}"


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
