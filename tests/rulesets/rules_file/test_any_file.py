"""No file and no evening under it crashes a fight, hangs it, or takes HP out of range."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.referee.output.summary import summary_of
from companion.referee.phrases import Listed, Phrase
from companion.referee.state import replays
from companion.referee.state.fight import Fight
from companion.rulesets.rules_file.loading import RulesMistake, load
from companion.store.rulesets import shelf
from tests.rulesets.rules_file import made_up
from tests.rulesets.rules_file.playing import SYSTEMS, play, system


def sound_rules(chance, is_event=False):
    while True:
        text = made_up.Author(chance).rules()
        try:
            load("guild", text := made_up.as_an_event(text, chance) if is_event else text)
        except RulesMistake:
            continue
        return text


def keys_in(said):
    if isinstance(said, Phrase):
        return {said.key}.union(*(keys_in(value) for _, value in said.blanks))
    return set().union(*map(keys_in, said.items)) if isinstance(said, Listed) else set()


def hold_an_evening(seed, lines=80, is_event=False):
    chance = Random(seed)
    chat = play(sound_rules(chance, is_event), npcs="Orc Imp", Ann='class = "knight"; traits = ["tough"]')
    for _ in range(lines):
        chat(made_up.next_line(chat, chance))
        if not chat.fights:
            continue
        fight = chat.fight
        assert all(0 <= fighter.lost <= (fighter.max_hp or fighter.lost) for fighter in fight.bout.fighters)
        assert fight.bout.over or fight.bout.SYSTEM.phases or fight.wait.awaited() or fight.wait.question
    for fight in chat.table.fights.values() if chat.fights else ():
        again = Fight(fight.record, chat.table.terms.rulesets["guild"])
        assert summary_of(again) == summary_of(fight)
        said = [each for ruled in fight.play.rulings for each in ruled.outcome.sentences + (ruled.outcome.paste or [])]
        assert keys_in(Listed(tuple(said))) <= fight.words.sentences.keys()
    return sum(len(fight.rulings) for fight in chat.fights)


def test_made_up_evenings_under_made_up_rules_hold_together():
    assert sum(map(hold_an_evening, range(40))) > 500


def test_made_up_events_hold_together():
    assert sum(hold_an_evening(seed, is_event=True) for seed in range(8)) > 100


def test_an_event_that_is_replayed_from_a_copy_is_the_same_as_from_the_start(monkeypatch):
    monkeypatch.setattr(replays, "FEWEST_SPARED", 1)
    monkeypatch.setattr(replays, "MOVES_OF_A_FIGHTER", 2)
    chance, copied = Random(1), 0
    on_shelf = [path.read_text("utf-8") for path in shelf().values()]
    for text in [*on_shelf, *(sound_rules(chance) for _ in range(8))]:
        if not (phases := load("guild", text).SYSTEM.phases):
            continue
        chat = play(text, npcs="Orc Imp")
        calls = [f"Maera: !{name} Orc" for name in phases]
        for turn in range(50):
            chat(chance.choice(calls) if turn % 6 == 0 else made_up.next_line(chat, chance))
            if chat.fights and chance.random() < 0.2:
                fight = chat(f"Maera: !void {chance.choice(['Ann', 'Bob'])}").fight
                assert summary_of(fight) == summary_of(fight.copy())
            copied += bool(chat.fights and chat.fight.bout.copy())
    assert copied > 20


@given(st.sampled_from(sorted(path.stem for path in SYSTEMS.iterdir())), st.data())
def test_a_damaged_file_loads_or_is_refused_with_one_of_its_lines(name, data):
    text = system(name)
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(text)))
        piece = data.draw(st.text(max_size=3) | st.sampled_from(['"', "[", "]", "= 1", ".x", "{}", "\n", "[]", "true"]))
        text = text[:start] + piece + text[start + data.draw(st.integers(0, 12)) :]
    try:
        assert load("guild", text).SYSTEM.actions
    except RulesMistake as mistake:
        assert 1 <= mistake.line <= len(text.replace("\r", "\n").split("\n"))


@pytest.mark.parametrize(
    "rules",
    [
        '[action.attack]\ndo = "then attack if d(hp - hp + 1)"',
        '[action.attack]\ndo = "take 10"\n[down]\nrevive = true\ndo = "recover 1; take 1"',
        '[action.attack]\ndo = "then a0"\n'
        + "".join(f'[action.a{n}]\nhidden = true\ndo = "then a{n + 1}; then a{n + 1}"\n' for n in range(60))
        + "[action.a60]\nhidden = true",
    ],
    ids=["a die with one face", "falling and rising", "doubling"],
)
def test_rules_that_would_go_on_for_ever_are_stopped_and_the_fight_is_as_it_was(rules):
    chat = play(f"[sheet]\nhp = 10\n{rules}", "Maera: !fight Ann vs Bob | Ann: !attack")
    assert "go on too long" in chat.prompt
    assert chat("Ann: !pass").hp == {"Ann": 10, "Bob": 10}
    assert chat.rulings == ["Ann passes."]


def test_a_fight_in_which_nobody_can_ever_act_is_a_draw():
    chat = play('[sheet]\nhp = 5\n[action.attack]\nuses = 1\ndo = "deal 1"', "Maera: !fight Ann vs Bob")
    assert chat("Ann: !attack | Bob: !attack").rulings[-1].endswith("Nobody can act. It's a draw.")
