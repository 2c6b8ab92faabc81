import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.json import encode

from companion.engine import replaying
from companion.engine.terms import rulesets_of
from companion.referee.commands import registry
from companion.referee.declarations import Declaration
from companion.referee.features import HostCalled
from companion.referee.moves import Declared
from companion.referee.output.notices import Paste, Posted
from companion.referee.output.summary import summary_of
from companion.referee.refusal import Refusal
from companion.referee.state import replays
from companion.referee.state.fight import Fight
from companion.referee.state.terms import Ruleset
from companion.rulesets import RULESETS
from companion.store.files import home
from companion.store.journal import Journal
from tests import autoplay
from tests.chat import TODAY, Chat

each_ruleset = pytest.mark.parametrize("rules", autoplay.RULES)
SEEDS = range(10)


@each_ruleset
def test_a_log_gives_the_same_rulings_in_whatever_pieces_it_arrives(rules):
    for chance in map(Random, SEEDS):
        by_line = []
        for chat in autoplay.evening(rules, chance, 150):
            by_line += chat.notices
        again = Chat(rules=rules, roster=(home() / "roster.toml").read_text("utf-8") if chat.settings.roster else "")
        at = 0
        while at < len(chat.log):
            size = chance.choice([1, 7, 60, 900])
            again.engine.take(again.reader.read(chat.log[at : at + size], TODAY), again.reader)
            at += size
        assert [fight.summary for fight in again.fights] == [fight.summary for fight in chat.fights]
        by_line, at_once = ([n for n in each if type(n) is not Paste] for each in (by_line, again.engine.notices()))
        assert at_once[-len(by_line) :] == by_line


@each_ruleset
def test_a_fight_is_a_function_of_its_stored_record(rules):
    for chance in map(Random, SEEDS):
        journal = Journal()
        *_, chat = autoplay.evening(rules, chance, 200, journal=journal)
        assert [stored.record.id for stored in journal.fights()] == list(chat.table.fights)
        for stored in journal.fights():
            replayed = replaying.fight_of(stored.record, rulesets_of(chat.engine.terms))
            assert summary_of(replayed) == summary_of(chat.table.fights[replayed.id])
            if not replayed.running:
                assert encode(stored.summary.rulings) == encode(summary_of(replayed).rulings)


@pytest.mark.parametrize("rules", [*autoplay.OPTIONS, "check"])
def test_a_replay_from_a_copy_of_the_play_is_the_same_as_one_from_the_start(rules, monkeypatch):
    monkeypatch.setattr(replays, "FEWEST_SPARED", 1)
    monkeypatch.setattr(replays, "MOVES_OF_A_FIGHTER", 1)
    for chance in map(Random, range(6)):
        for chat in autoplay.evening(rules, chance, 120):
            if chance.random() < 0.15:
                chat(f"Max: !{chance.choice(['undo', 'void Ann', 'void Bob'])}")
                fight = chat.fight
                assert summary_of(fight) == summary_of(fight.copy())


@each_ruleset
def test_hp_stays_in_range_and_a_running_fight_always_waits_for_someone(rules):
    for chance in map(Random, SEEDS):
        for chat in autoplay.evening(rules, chance, 300):
            for fight in chat.table.fights.values():
                assert all(0 <= f.hp <= f.max_hp and f.lost >= 0 for f in fight.bout.fighters)
                assert fight.bout.over or fight.wait.awaited() or isinstance(fight.bout, HostCalled)


@each_ruleset
def test_a_host_can_always_move_a_fight_on_and_end_it(rules):
    for chance in map(Random, SEEDS):
        *_, chat = autoplay.evening(rules, chance, chance.randint(1, 60))
        fight = autoplay.latest_fight(chat)
        if fight.arrangement.host == "max" and fight.running and fight.wait.awaited():
            name = fight.bout.fighters[0].name
            assert chat(f"Max: !next {name}").announced
            assert chat(f"Max: !end {name}") and fight.bout.over


@pytest.mark.parametrize("rules", autoplay.OPTIONS)
def test_an_undo_goes_back_to_how_things_stood_after_the_ruling_before(rules):
    """In a duel that is played only with dice, the rolls between two rulings are all that an undo takes back."""
    checked = 0
    for chance in map(Random, range(80)):
        chat = Chat(f"Max: !fight {rules} Ann vs Bob", rules, autoplay.roster(rules))
        after_rulings, only_rolls = [], True
        while not chat.fight.bout.over and len(after_rulings) < 9:
            line = autoplay.as_asked(chat, chance)
            only_rolls &= ":" not in line
            if chat(line).announced:
                after_rulings.append((chat.hp, chat.rulings, only_rolls))
                only_rolls = True
                if len(after_rulings) > 1 and chance.random() < 0.4:
                    break
        if len(after_rulings) > 1 and after_rulings[-1][2]:
            chat("Max: !undo")
            assert (chat.hp, chat.rulings) == after_rulings[-2][:2]
            checked += 1
    assert checked >= 3


VERBS = sorted({*registry.VERBS, "check", *(verb for rules in RULESETS.values() for verb in rules.VERBS)})
SCRAPS = [" ", " ", *re.findall(r"\S+", "Ann Bob vs = , . - 0 7 99999999 {x} % \x1b hp X with as ( ) / d A1 ² ٣ nan")]
SCRAPS += ["Strength:", "Weapons:", "1.", "Specials:"]


@each_ruleset
@given(verb=st.sampled_from(VERBS), scraps=st.lists(st.sampled_from(SCRAPS), max_size=12))
def test_no_wording_raises_or_passes_control_codes_on(rules, verb, scraps):
    args = "".join(scraps)
    chat = Chat(f"Max: !fight {rules} Ann vs Bob | Ann 20/20 | Bob 1/20", rules, autoplay.roster(rules))
    chat(f"Max: !{verb} {args} | Ann: !{verb} {args} | Zed: !{verb} {args} | Ann: ({args})")
    assert not any("\x1b" in getattr(each, "text", "") for each in chat.notices if not isinstance(each, Posted))
    assert "\x1b" not in "".join(chat.pastes)


def test_a_plugin_that_changes_its_state_and_then_refuses_is_put_back():
    class Careless(RULESETS["duel"]):
        VERBS, REFUSES_FIRST = ("charge",), False

        def on_charge(self, fighter, declaration):
            self.round = 99
            raise Refusal("over")

    fight = Chat("Ann: !fight Ann vs Bob", "duel").fight
    careless = Fight(fight.record, Ruleset(rules=Careless, words=fight.words, language=fight.language))
    with pytest.raises(Refusal, match="over"):
        careless.make(Declared(event=fight.record.opening, seat=0, declaration=Declaration("charge")))
    assert careless.bout.round == 1
