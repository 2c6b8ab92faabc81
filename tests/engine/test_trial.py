import pytest

from companion.engine import study
from companion.engine.trial import Trial, short_fight
from companion.store import rulesets
from parsers.errors import BadInput


def test_numbers_are_rolls_and_all_else_is_chat():
    trial = Trial(study.terms_for("host-d20"))
    assert (trial.awaited(), trial.suggestion("Host")) == ("Host", "!attack")
    for who, typed in [("Host", "!defend 15"), ("Ann", "3"), ("Host", "!attack"), ("Bob", "(heal Ann)"), ("Bob", "1")]:
        trial.enter(who, typed)
    assert trial.standing() == "Ann 8/10, Bob 10/10, Troll 10/10" and trial.awaited() == "Ann"


@pytest.mark.parametrize(("typed", "cause"), [("7", "one number for each die"), ("7 21", "shows 1 to 20")])
def test_a_roll_that_the_dice_cannot_show_is_refused(typed, cause):
    trial = Trial(study.terms_for("rhydin"))
    trial.enter("Ann", "6")
    trial.enter("Bob", "1")
    with pytest.raises(BadInput, match=cause):
        trial.enter("Ann", typed)
    trial.enter("Ann", "20, 15")
    assert trial.standing() == "Ann 20/20, Bob 17/20"


@pytest.mark.parametrize("name", sorted({*rulesets.shelf(), "hits", "duel", "deathroll"} - {"check"}))
def test_a_trial_of_any_rules_with_an_end_plays_itself_to_it(name):
    assert Trial(study.terms_for(name), seed=1).play_to(1000).over


def test_a_made_up_fight_with_no_end_is_ended_by_its_host():
    terms = study.terms_for("ours", '[phase.go]\n[action.try]\nroll = "d20"\non."11+" = "say Yes"')
    said = [event.text for event in short_fight(terms, 10) if hasattr(event, "text")]
    assert said[-1] == "!end" and not any("hp" in text for text in said)
