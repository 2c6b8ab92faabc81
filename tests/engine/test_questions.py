import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine import study
from companion.engine.questions import Answers, rules_from
from companion.engine.trial import Trial
from parsers.errors import BadInput


def standing(rolls, **answers):
    trial = Trial(study.terms_for("ours", rules_from(Answers(hp=9, **answers))))
    for typed in rolls.split(" | "):
        trial.enter(*typed.split(" ", 1))
    return trial.standing()


def test_each_answer_does_what_it_says():
    first = "Ann 9 | Bob 2"
    assert standing(f"{first} | Ann 20 | Bob 20", critical=3) == "Ann 9/9, Bob 6/9"
    assert standing(f"{first} | Ann 7 | Bob 7", tie="hit", hit=2) == "Ann 9/9, Bob 7/9"
    assert standing(f"{first} | Ann 7 | Bob 7 | Ann 8 | Bob 7", tie="again") == "Ann 9/9, Bob 8/9"
    assert standing(f"{first} | Ann 1 | Bob 14", kind="alone", needed=15, fumble=3, miss=1) == "Ann 6/9, Bob 8/9"
    assert standing(f"{first} | Ann 7 | Bob 2", kind="alone", needed=0, deals_roll=True) == "Ann 7/9, Bob 2/9"
    assert standing(f"{first} | Ann 7 | Bob 2", deals_roll=True) == "Ann 9/9, Bob 2/9"
    called = standing("Host !attack | Ann 11 | Bob 10 | Host !defend 5 | Ann 4 | Bob 5", kind="called", miss=2)
    assert called == "Ann 7/9, Bob 9/9, Troll 8/9"


@given(
    st.builds(
        Answers,
        kind=st.sampled_from(["opposed", "alone", "called"]),
        dice=st.sampled_from(["d20", "D 100", "2d6", "0-999", "1-20", "20"]),
        tie=st.sampled_from(["miss", "hit", "again"]),
        needed=st.integers(0, 12),
        deals_roll=st.booleans(),
        **dict.fromkeys(["hit", "critical", "miss", "fumble"], st.integers(0, 3)),
    )
)
def test_any_answers_give_rules_that_can_be_played(answers):
    trial = Trial(study.terms_for("ours", rules_from(answers)), seed=1)
    assert all(trial.play_on() or trial.over for _ in range(10))


@pytest.mark.parametrize("dice", ["", "d1", "9-3", 'd20"', "a big one"])
def test_dice_that_cannot_be_read_are_refused(dice):
    with pytest.raises(BadInput, match="as in d20"):
        rules_from(Answers(dice=dice))
