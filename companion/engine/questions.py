"""This writes a first rules file from the answers to a few questions."""

import re
from typing import Literal

from msgspec import Struct

from companion.engine import study
from companion.store.rules_editing import written
from parsers.errors import BadInput

Kind = Literal["opposed", "alone", "called"]
Tie = Literal["miss", "hit", "again"]
_DICE = re.compile(r"(?:(?P<number>[1-9][0-9]?)?d)?(?P<sides>[0-9]{1,9})|(?P<low>[0-9]{1,9})[-–](?P<high>[0-9]{1,9})")


class Answers(Struct, frozen=True, kw_only=True):
    kind: Kind = "opposed"  # Both fighters roll, or only the attacker does, or everyone does when a host calls.
    dice: str = "d20"
    hp: int = 3
    needed: int = 11  # This is the least roll that succeeds, where nobody rolls against it. With 0, all do.
    tie: Tie = "miss"
    hit: int = 1  # A hit deals this.
    deals_roll: bool = False  # A hit deals what was rolled instead.
    critical: int = 0  # The best roll deals this. With 0 it is like any other.
    miss: int = 0  # A miss costs the attacker this or, under a host's calls, a failed defence does.
    fumble: int = 0  # The worst roll costs this. With 0 it is like any other.


def rules_from(answers: Answers) -> str:
    """Returns the file's text. Raises `BadInput` if the dice cannot be read."""
    dice, worst, best = _dice(answers.dice)
    write = _called if answers.kind == "called" else _in_turns
    rows = [f'on."roll = {best}" = "deal {answers.critical}"'] if answers.critical else []
    rows += [f'on."roll = {worst}" = "take {answers.fumble}"'] if answers.fumble else []
    sections = write(answers, dice, rows, "total" if answers.deals_roll else str(answers.hit))
    text = "\n\n".join([f"[sheet]\nhp = {answers.hp}", *map("\n".join, sections)])
    return f"about = {written(study.about(study.terms_for('new-rules', text)))}\n\n{text}\n"


def _dice(typed: str) -> tuple[str, int, int]:
    """Returns the dice as a formula, with their worst and best roll."""
    if found := _DICE.fullmatch("".join(typed.lower().split())):
        number, low, high = int(found["number"] or 1), int(found["low"] or 1), int(found["sides"] or found["high"])
        if low < high:
            die = f"d{high}" if low == 1 else f"d({low}, {high})"
            return die if number == 1 else f"{number}{die}", number * low, number * high
    raise BadInput("Write the dice as in d20, 2d6 or 0-999.")


def _in_turns(answers: Answers, dice: str, first_rows: list[str], amount: str) -> list[list[str]]:
    attack, hit = ["[action.attack]", f'roll = "{dice}"'], f'"deal {amount}"'
    if answers.kind == "opposed":
        attack += [f'against = "{dice}"', *first_rows, f"on.win = {hit}"]
        attack += {"miss": [], "hit": [f"on.tie = {hit}"], "again": ['on.tie = "then attack"']}[answers.tie]
    elif answers.needed:
        attack += [*first_rows, f'on."{answers.needed}+" = {hit}']
    else:
        attack += [*first_rows, f"on.else = {hit}" if first_rows else f"do = {hit}"]
    can_miss = answers.kind == "opposed" or answers.needed
    attack += [f'on.else = "take {answers.miss}"'] if answers.miss and can_miss else []
    return [["[turns]", f'order = "{dice}"'], attack]


def _called(answers: Answers, dice: str, first_rows: list[str], amount: str) -> list[list[str]]:
    roll, gives = [f'roll = "{dice}"', 'against = "dc"'], f"gives = {{ dc = {answers.needed} }}"
    fumbles = [row for row in first_rows if '"take ' in row]
    return [
        ["[phase.attack]", 'actions = ["attack", "heal"]', 'call = ["roll to attack"]', gives],
        ["[phase.defend]", 'actions = ["defend"]', 'call = ["roll to defend"]', gives],
        ["[action.attack]", *roll, *first_rows, f'on.meets = "deal {amount}"'],
        ["[action.heal]", *roll, f'on.meets = "heal {amount}"'],
        ["[action.defend]", *roll, *fumbles, f'on.lose = "take {answers.miss}"'],
    ]
