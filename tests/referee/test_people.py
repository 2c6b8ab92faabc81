"""One person has all their names, and one role in each fight."""

import pytest

from companion.referee.state.actions import GiveName, MakeHost, TakeSeat
from companion.store.journal import Journal
from tests.chat import Chat

each_called_ruleset = pytest.mark.parametrize("rules", ["check", "host-d20"])
ROUND = "Max: Roll to defend! DC 12 | Ann 3/20 | Bob 4/20"


def test_a_name_with_no_accent_is_the_person_who_has_one():
    assert Chat("Bob: !fight Bob vs Zoe | Bob 15 | Zoë 90").hp == {"Bob": 1, "Zoë": 3}


def test_a_role_play_name_works_in_a_bracket_and_outlasts_a_restart():
    chat = Chat("Aldrîc: hello", me="Max", journal=(journal := Journal()))
    assert chat.do(GiveName(name="Sir Aldric the Bold", person="Aldrîc")) == ""
    again = Chat(me="Max", journal=journal)
    again.script = chat.script
    again("Max: !bracket Sir Aldric the Bold, Ann | Aldrîc 60 | Ann 20")
    assert again.hp == {"Aldrîc": 3, "Ann": 2}


def test_a_name_that_is_someone_elses_cannot_be_given():
    assert Chat("Ann: hello | Bob: hello", me="Max").do(GiveName(name="ann", person="Bob"))


def test_a_tournament_match_starts_whatever_the_accents():
    assert Chat("Max: !bracket Sylviel, Ann | Sylvièl 60 | Ann 20", me="Max").fights[0].confirmed


@pytest.mark.parametrize("line", ["Cid: Do we roll to attack now?", "Cid: Roll to attack! DC 5"])
def test_nobody_becomes_a_host_by_plain_words(line):
    chat = Chat(f"{line} | {ROUND}", "host-d20", me="Max")
    assert [(fight.fight.arrangement.host, [*fight.fighters]) for fight in chat.fights] == [("max", ["Ann", "Bob"])]


def test_the_owner_makes_a_host_with_one_click():
    chat = Chat(ROUND, "host-d20", me="Ann")
    assert (chat.table.fights, chat.do(MakeHost(person="Max"))) == ({}, "")
    assert chat(f"+1000 | {ROUND}").hp == {"Ann": 8, "Bob": 8}


def test_an_event_waits_for_its_players_through_a_break():
    assert Chat("Max: !defend 12 | Ann 3/20 | +2400 | Bob 4/20", "host-d20", me="Max").hp == {"Ann": 8, "Bob": 8}


def test_a_stranger_changes_nobodys_saved_wounds():
    chat = Chat("Max: !adventure | Zed: !fight Ann vs Orc | Zed: !set Ann hp=1 | Zed: !end | +200", me="Max")
    assert chat("Max: !fight Ann vs Bob").hp["Ann"] == 3


def test_a_win_that_was_only_typed_is_in_nobodys_standings():
    chat = Chat("Zed: !fight Yan vs Ann | Zed: !end Ann yields")
    assert (chat.winners, [each.counts for each in chat.fights[0].fighters.values()]) == (["Yan"], [False, False])


def test_a_namesake_cannot_forfeit_the_owners_duel():
    chat = Chat("Ann-Gold: !fight me vs Bob | Ann 95 | Bob 20 | Ann-Silver: !leave", me="Ann-Gold")
    assert not chat.fights[0].over


def test_an_owner_who_hosts_states_a_foes_sheet_before_the_first_call():
    assert Chat("Max: !sheet Troll hp=8 | Max: !attack Troll 12", "host-d20", me="Max").hp == {"Troll": 8}


def test_whoever_takes_the_nick_that_a_fighter_has_left_is_not_that_fighter():
    rolls = [f"<GameServ> {name} rolled 1d100: {total}  <Total: {total}>" for name, total in [("Ann", 70), ("Bob", 30)]]
    changes = ["* Bob is now known as Sir_Robert", "* Zed is now known as Bob"]

    def logged(*lines):
        return "".join(f"[20:00:00] {line}\n" for line in lines)

    chat = Chat(profile="irc").raw(logged("<Ann> !fight Ann vs Bob", *rolls, *changes, "<Bob> !leave"))
    assert chat.winners == []
    assert chat.raw(logged("<Sir_Robert> !leave")).winners == ["Ann"]


def test_the_console_s_word_on_who_a_roller_is_counts_their_held_roll():
    chat = Chat("Max: !fight Ann vs Jonn | Ann 70 | Jon 20", me="Max")
    assert chat.do(TakeSeat(fight=chat.fight.id, seat=1, person="Jon")) == ""
    assert (chat.hp, chat.fight.situation.requests) == ({"Ann": 3, "Jon": 2}, [])


def test_a_name_that_someone_has_spoken_under_is_not_given_to_its_twin_with_an_accent():
    assert Chat("Zoe: hi | Zoë: hi | Max: !fight Zoe vs Bob | Zoë 5 | Zoe 60 | Bob 40").hp == {"Zoe": 3, "Bob": 2}


def test_a_roster_s_player_needs_no_accents_though_they_have_not_spoken_yet():
    chat = Chat("Max: !fight Aldrîc vs Bob | Aldrîc 70 | Bob 20", roster='characters."Sir Aldric".player = "Aldric"')
    assert chat.hp == {"Sir Aldric": 3, "Bob": 2}


@pytest.mark.parametrize(("typed", "name", "answer"), [("Zoe", "Zoë", "+1"), ("Brena", "Brenna", "Max: !allow")])
def test_a_bracket_goes_on_with_a_name_that_its_match_has_put_right(typed, name, answer):
    chat = Chat(f"Max: !bracket Ann, {typed} | Max: !bracket next | {name} 95 | {answer}", me="Max")
    assert chat(f"Ann 20 | {name} 95 | Ann 20").view.bracket.champion == name


@pytest.mark.parametrize("typed", ["Thal", "Lady Thal"])
def test_a_roller_whose_name_was_shortened_is_asked_about_once(typed):
    chat = Chat(f"Ann: !fight me vs {typed} | Ann 95 | Thalindra 40 | Ann: !allow | Ann 60 | Thalindra 40", me="Ann")
    assert chat.winners == ["Ann"]
    assert chat(f"Ann: !fight me vs {typed} | Ann 50 | Thalindra 40").hp == {"Ann": 3, "Thalindra": 2}


@each_called_ruleset
def test_a_new_foes_name_is_not_taken_for_the_beginning_of_a_players(rules):
    chat = Chat("Max: !defend 12 | Wolfgang 15/20 | Max: !attack Wolf 12 | Wolfgang 15/20", rules, me="Max")
    assert [(each.name, each.lost > 0) for each in chat.fight.bout.fighters] == [("Wolfgang", False), ("Wolf", True)]


def test_a_player_who_types_a_call_too_soon_still_joins_the_hosts_event():
    chat = Chat(f"Ann: !attack Troll | {ROUND}", "host-d20", me="Max")
    assert chat.hp == {"Ann": 8, "Bob": 8}


def test_a_host_can_be_listed_by_their_characters_name():
    roster = 'hosts = ["Sir Aldric"]\n[characters."Sir Aldric"]\nplayer = "Max"'
    chat = Chat(ROUND, "host-d20", roster)
    assert (chat.hp, chat.table.people.is_npc("siraldric")) == ({"Ann": 8, "Bob": 8}, False)


@pytest.mark.parametrize("nick", ["Bob|rp", "Bob[rp]"])
def test_a_nick_with_marks_in_it_can_be_named(nick):
    said = [f"{nick}\thi", f"Ann\t!fight me vs {nick}"]
    said += [f"GameServ\t{who} rolled 1d100: {total}  <Total: {total}>" for who, total in (("Ann", 60), (nick, 40))]
    chat = Chat(profile="irc", me="Ann").raw(
        "".join(f"2026-11-14 20:00:0{at}\t{each}\n" for at, each in enumerate(said))
    )
    assert (chat.hp, chat.fight.situation.confirmed) == ({"Ann": 3, nick: 2}, True)
