import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.rulesets.rules_file.formulas.tray import Tray, Unrolled
from companion.rulesets.rules_file.loading import load
from companion.rulesets.rules_file.mistakes import Mistake
from companion.rulesets.rules_file.state.vocabulary import Vocabulary
from tests.rulesets.rules_file.playing import duel

RULES = load("guild", '[sheet]\nmight = 3\n[action.attack]\nroll = "d20"')


def value_of(text, **named):
    """Works a formula out with a might of 3, and every die showing its lowest face."""
    vocabulary, scene = Vocabulary(), RULES.trial(RULES.usual_sheet())
    vocabulary.declare("might", "figure")
    for name in named:
        vocabulary.declare(name, "formula")
    vocabulary.formula_texts = named
    formula, scene.tray = vocabulary.read(text), Tray()
    while True:
        scene.tray.rewind()
        try:
            return formula.value(scene)
        except Unrolled as unrolled:
            dice = unrolled.lacking.dice
            scene.tray.rolled.append((dice, [dice.lowest] * dice.number, ()))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + 2 * 3", 7),
        ("10 - 2 - 3", 5),
        ("7 / 2 + 7 / 2", 7),
        ("-7 / 2", -4),
        ("might * 1.5", 4),
        ("5 / 0 + 5 % 0", 0),
        ("ceil(7 / 2) + floor(7 / 2) + abs(-1)", 8),
        ("min(4, might, 9) + max(1, 2)", 5),
        ("not might", 0),
        ("not 1 = 2 and 5", 1),
        ("0 or 7", 1),
        ("1 if 0 else 2 if 0 else 3", 3),
        ("might in (1, 3)", 1),
        ("might not in (1, 3)", 0),
        ("1 < might <= 3", 1),
        ("MIGHT × 2 ≥ 6", 1),
        ("(1 + might)d6", 4),
        ("(-1)d6 + d(might - 3)", 0),
        ("d(5, 10) + d1", 6),
        ("999999999 * 999999999", 999_999_999),
    ],
)
def test_a_formula_means_what_the_manual_says(formula, value):
    assert value_of(formula) == value


@pytest.mark.parametrize(
    ("roll", "dice", "shown"),
    [
        ("d20", "14/20", "14"),
        ("2d6 + 3", "5/6 6/6", "5+6+3=14"),
        ("best(2d20) - 1", "5/20 14/20", "14-1=13"),
        ("worst(3d6, 2)", "5/6 1/6 2/6", "1+2=3"),
        ("count(3d6 >= 5)", "5/6 1/6 6/6", "2 (from 5 1 6)"),
        ("matching(3d6)", "4/6 1/6 4/6", "2 (from 4 1 4)"),
        ("explode(d6)", "6/6 6/6 2/6", "6+6+2=14"),
        ("explode(2d6 >= 5)", "5/6 1/6 6/6 2/6", "5+1+6+2=14"),
        ("count(explode(2d6) > 3)", "6/6 1/6 4/6", "2 (from 6 1 4)"),
        ("reroll(2d6 = 1)", "1/6 4/6 1/6", "4+1=5"),
        ("best(reroll(2d6 < 3))", "2/6 3/6 5/6", "5"),
        ("d4 if d2 = 1 else d8", "2/2 7/8", "7 (from 2 7)"),
    ],
)
def test_dice_are_asked_for_in_order_and_shown_in_the_ruling(roll, dice, shown):
    chat = duel(f'[action.attack]\nroll = "{roll}"', " | ".join(f"Ann {die}" for die in dice.split()))
    assert (chat.rulings, chat.findings) == ([f"Ann rolls {shown}. No effect."], [])


SIGNS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: Fraction(left) / right if right else 0,
    "%": lambda left, right: left % right if right else 0,
    "<": lambda left, right: int(left < right),
    "=": lambda left, right: int(left == right),
    "and": lambda left, right: int(bool(left and right)),
    "or": lambda left, right: int(bool(left or right)),
}


def joined(parts):
    (left, one), sign, (right, other) = parts
    return f"({left} {sign} {right})", SIGNS[sign](one, other)


SUMS = st.recursive(
    st.integers(-9, 9).map(lambda number: (str(number), number)),
    lambda inner: (
        st.tuples(inner, st.sampled_from(list(SIGNS)), inner).map(joined)
        | inner.map(lambda part: (f"(not {part[0]})", int(not part[1])))
    ),
    max_leaves=8,
)


@settings(max_examples=200)
@given(SUMS)
def test_arithmetic_agrees_with_exact_fractions(case):
    text, value = case
    assert value_of(text) == math.floor(value)


@given(st.randoms(use_true_random=False))
def test_a_formula_gives_the_same_named_as_written_out(chance):
    def formula(*names):
        parts = [*names * 4, "might", "1.5", "0.25", "7", "d6", "2d4", "best(2d6)"]
        forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} if {} else {})", "min({}, {})", "({} > {})"]
        return chance.choice(forms).format(*chance.choices(parts, k=3))

    inner, middle, outer = formula(), formula("inner"), f"8 * {formula('inner', 'self.middle')}"
    written_out = outer.replace("self.middle", middle).replace("inner", inner)
    assert value_of(outer, inner=inner, middle=middle) == value_of(written_out)


def test_named_dice_can_be_looked_at_singly():
    assert value_of("best(pool, 2) + count(ones) + explode(pool)", pool="3d6", ones="pool = 1") == 8


PIECES = "0 1 2.5 99999999999 d d6 d( 2d20 ( ( ) ) , . + - * / % = != < >= and or not if else in is might target. max."
PIECES += " self min best worst each count explode matching die their dice total __import__ ' \" ** [ ² ٣ é \\ \x00"


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*PIECES.split(" "), " "]), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_a_whole_number_or_a_mistake(text):
    try:
        assert type(value_of(text)) is int
    except Mistake as mistake:
        assert mistake.message.endswith((".", "?"))
