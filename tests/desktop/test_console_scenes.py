"""A host prepares an evening of scenes, plays it with one button, and passes it on."""

import pytest
from msgspec.structs import replace

from companion.desktop.console.encounters.prepared import FIRST_PARTY, Prepared
from companion.desktop.console.encounters.steps import lines_of
from companion.referee.state.actions import AddToRoll
from companion.store import encounters, evening_file
from companion.store.encounters import Check, Foes, Scene, Twist
from companion.store.journal import Journal
from parsers.errors import BadInput
from parsers.events import Game
from tests.desktop.host import clipboard, plain

DOOR = Scene(
    id="door",
    name="The door",
    rules="host-d20",
    narration="The crypt door looms.\nSomething scratches behind it.",
    notes="The third step is trapped.",
    check=Check(skill="perception", dc=15),
)
CRYPT = Scene(
    id="crypt",
    name="The crypt",
    rules="host-d20",
    foes=(Foes(name="2 x Ghoul", hp=2, marker="skull"),),
    twists=(
        Twist(narration="The tomb opens.", foes=(Foes(name="Lord Vex", hp=6, marker="star"),)),
        Twist(boss="Vex", at_hp=3, narration="Vex sheds his skin.", figures="hp=5", foes=(Foes(name="Ghoul", hp=2),)),
    ),
)


def ready(host, *scenes):
    prepared = Prepared.of(host.link)
    prepared.mark(FIRST_PARTY, {"Ann": True, "Bob": True})
    prepared.save(*scenes)
    host.turn_to("Scenes")
    host.click("Start")
    return host


def next_step(host):
    button = host.console.scene.next
    return plain(button.text()).removeprefix("Next: ") if button.isVisible() else None, button.property("look")


def go_on(host):
    host.click_at(host.console.scene.next)


def test_an_evening_is_played_with_one_button(host, until):
    host = ready(host(), DOOR, CRYPT)
    assert (clipboard(), host.console.scene.notes.text()) == ("The crypt door looms.", "The third step is trapped.")
    host.chat("Max: The crypt door looms.")
    until(lambda: clipboard() == "Something scratches behind it.")
    host.chat("Max: Everyone roll perception, DC 15 | Ann 14/20 | Bob 15/20")
    assert len(host.fight.rounds) == 1
    assert "15" in host.pasted and "Success" in host.pasted and "Failure" in host.pasted
    go_on(host)
    assert host.hp == {"Ann": 10, "Bob": 10, "Ghoul 1": 2, "Ghoul 2": 2}
    assert next_step(host) == ("Bring in the next wave", "")
    host.chat("Max: Roll to defend | Ann 2/20 | Bob 15/20 | Max: Roll to attack")
    host.chat("Ann: (Ghoul 1) | Ann 15/20 | Bob: (Ghoul 2) | Bob 15/20")
    assert next_step(host) == ("Bring in the next wave", "primary")
    go_on(host)
    assert (host.hp["Ann"], host.hp["Lord Vex"], clipboard()) == (8, 6, "The tomb opens.")
    host.chat("Max: The tomb opens.")
    until(lambda: "vs Lord Vex (star)." in clipboard())
    assert next_step(host) == ("Vex changes at 3 HP", "")
    host.chat("Max: Roll to attack | Ann 15/20 | Bob 15/20")
    assert next_step(host) == ("Vex changes", "primary")
    go_on(host)
    assert (host.hp["Lord Vex"], host.hp["Ghoul 3"], clipboard()) == (5, 2, "Vex sheds his skin.")
    assert next_step(host)[0] is None
    assert not any("trapped" in line for lines in host.pastes for line in lines)


@pytest.mark.parametrize(("at_hp", "offered"), [(0, "Lich changes"), (1, "The door")])
def test_a_fallen_boss_changes_only_if_the_phase_is_for_that(host, at_hp, offered):
    lich = replace(CRYPT, foes=(Foes(name="Lich", hp=2),), twists=(Twist(boss="Lich", at_hp=at_hp, figures="hp=2"),))
    host = ready(host(), lich, DOOR)
    host.chat("Max: Roll to attack | Ann 15/20 | Bob 2/20")
    assert next_step(host) == (offered, "primary")
    go_on(host)
    assert (host.hp.get("Lich"), host.fight.over) == (None if at_hp else 2, False)


def test_a_boss_who_falls_past_a_phase_rises_with_the_last_and_is_beaten_only_once(host):
    phases = Twist(boss="Lich", at_hp=2, figures="dc=14"), Twist(boss="Lich", figures="hp=4 dc=15")
    host = ready(host(), Scene(id="s", name="Lair", rules="host-d20", foes=(Foes(name="Lich", hp=4),), twists=phases))
    host.chat("Max: Roll to attack | Ann 15/20 | Bob 15/20")
    assert "Lich 0/4" in host.pasted and "win" not in host.pasted
    go_on(host)
    assert next_step(host)[0] is None
    host.link.do(AddToRoll(fight=host.fight.id, serial=host.link.snapshot.table.rolls[-1].serial, amount=1))
    host.chat("Zed: hm")
    assert "Bob 16" in host.pasted and "win" not in host.pasted
    host.chat("Max: Roll to attack | Ann 14/20 | Bob 15/20")
    assert host.hp["Lich"] == 2
    host.chat("Max: Roll to attack | Ann 20/20 | Bob 3/20")
    assert "Ann, Bob win!" in host.pasted


@pytest.mark.parametrize("before", [DOOR, Scene(id="t", name="Tale", rules="host-d20", narration="It is dark.")])
def test_a_call_to_attack_brings_on_the_foes_who_are_next(host, before):
    host = ready(host(rules="host-d20"), before, replace(CRYPT, narration="Two ghouls wake."))
    host.chat("Ann 14/20 | Bob 15/20 | +300 | Max: Ghouls! Roll to attack, DC 12")
    host.chat("Ann: (Ghoul 1) | Ann 12/20 | Bob 11/20")
    assert (host.fight.name, host.hp) == ("The crypt", {"Ann": 10, "Bob": 10, "Ghoul 1": 0, "Ghoul 2": 2})
    assert [fight.name for fight in host.link.snapshot.table.fights if fight.state == "running"] == ["The crypt"]


@pytest.mark.parametrize("chosen", ["hits", "host-d20"])
@pytest.mark.parametrize("twist", [Twist(boss="Lich", figures="hp=4"), Twist(foes=(Foes(name="Wight", hp=4),))])
def test_a_call_after_the_last_foe_brings_on_what_was_to_follow(host, chosen, twist):
    lair = Scene(id="s", name="Lair", rules="host-d20", foes=(Foes(name="Lich", hp=2),), twists=(twist,))
    host = ready(host(rules=chosen), lair)
    host.chat("Max: Roll to defend | Ann 2/20 | Bob 15/20 | Max: Roll to attack | Ann 15/20 | Bob 2/20")
    assert "win" not in host.fight.ruling
    host.chat("Max: It is not over. Ann, roll defence, DC 12")
    host.chat("Ann 11/20")
    assert not any(each.awaited for each in host.fight.fighters)
    assert (list(host.hp.values()), next_step(host)[0]) == ([6, 10, 4], None)
    assert {fight.name for fight in host.link.snapshot.table.fights} == {"Lair"}


def test_the_end_of_a_check_is_not_left_to_paste_in_the_next_scene(host):
    host = ready(host(), DOOR, CRYPT)
    host.chat("Max: Everyone roll perception, DC 15 | Ann 14/20 | Bob 15/20")
    host.chat(f"Max: {host.pasted}")
    go_on(host)
    assert host.daemon.pastes.waiting_fights == [host.fight.id]


def test_an_emote_may_begin_with_a_possessive(host):
    host = ready(host(), CRYPT)
    host.chat("Max: Roll to attack")
    with host.log.open("ab") as file:
        file.write(host.script("/me Ann hands glow as she mends Bob.").replace(" hands", "'s hands").encode())
    host.chat("Ann 15/20")
    assert host.link.snapshot.table.rolls[-1].hint.verb == "heal"


def test_a_roll_from_just_before_the_next_scene_can_be_counted_in_it(host):
    host = ready(host(), DOOR, replace(CRYPT, foes=(Foes(name="Ghoul", hp=9),)))
    host.chat("Ann 14/20 | Bob 15/20 | +300 | Ann 16/20 | Max: Roll to attack")
    host.turn_to("Fight")
    host.take_all()
    assert host.hp["Ghoul 1"] == 7


def test_rolls_from_before_a_check_are_on_its_sheet_with_what_was_said(host):
    host = host()
    host.chat("Ann 12/20 | Ann: 12+3=15 | Bob 3/20")
    ready(host, DOOR).turn_to("Fight")
    assert host.lit == {"Ann": ["Count?"], "Bob": ["Count?"]}
    host.take_all()
    assert "Ann 15: Success" in host.pasted


def test_a_wave_can_come_early_and_the_place_in_the_evening_is_kept(host):
    host = ready(host(), CRYPT)
    go_on(host)
    assert list(host.hp) == ["Ann", "Bob", "Ghoul 1", "Ghoul 2", "Lord Vex"]
    journal = Journal.to_read()
    assert encounters.load(journal).progress.done == ("fight", "0")
    journal.close()


def test_a_scene_is_typed_in_moved_exported_and_imported(host, until, tmp_path):
    host = host()
    host.prepare("The pass", "hits", (1, "Orc", 2))
    page = host.prepare("The crypt", "host-d20", (1, "Lich", 12))
    page.editor.narration.setPlainText('He says: "Kneel."\n\nNobody does.')
    host.type(page.editor.skill, "lore")
    host.click("Add a boss phase")
    host.click("↑")
    prepared = Prepared.of(host.link)
    crypt, _ = scenes = prepared.in_order()
    assert (crypt.check, crypt.twists) == (Check(skill="lore"), (Twist(boss="Lich", at_hp=6),))
    page.export_to(tmp_path / "crypt.toml")
    until(lambda: "Saved" in host.message)
    page.import_from(tmp_path / "crypt.toml")
    until(lambda: "Imported My evening 2" in host.message)
    imported = prepared.scenes_of("My evening 2")
    assert [replace(each, id="", party="", evening="") for each in imported] == [
        replace(each, id="", party="", evening="") for each in scenes
    ]


def test_a_scene_keeps_rules_that_this_host_lacks(host):
    host = host()
    Prepared.of(host.link).save(replace(DOOR, rules="our-guild"))
    page = host.turn_to("Scenes")
    host.type(page.editor.name, "The gate")
    assert Prepared.of(host.link).scenes["door"].rules == "our-guild"


def test_a_stored_encounter_opens_as_a_scene():
    stored = (
        '{"id":"1","name":"The pass","rules":"hits","party":"p","foes":[{"name":"Orc","count":3,"hp":2,'
        '"marker":"skull","figures":"bonus=1"}],"options":{"mode":"x"},"roller":"Ann","carries_over":false}'
    )
    journal = Journal.to_keep()
    with journal.changing():
        journal.put("encounter", "1", stored)
    foes = (Foes(name="Orc", count=3, hp=2, marker="skull", figures="bonus=1"),)
    assert encounters.load(journal).scenes["1"] == Scene(
        id="1",
        name="The pass",
        rules="hits",
        party="p",
        foes=foes,
        options={"mode": "x"},
        roller="Ann",
        carries_over=False,
    )
    journal.close()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('about = "rules"', "no prepared evening"),
        ("scene = [1]", "scene 1"),
        ('[[scene]]\nname = "A"', "scene 1: .*rules"),
        ('[[scene]]\nname = "A"\nrules = "hits"\nnaration = "x"', "scene 1: .*naration"),
        ('[[scene]]\nname = "A"\nrules = "hits"\nfoes = [{ count = 900 }]', "50 in foes 1.count"),
        ("version = 2", "Update rollref"),
    ],
)
def test_a_mistake_in_an_evenings_file_is_named(tmp_path, text, said):
    (tmp_path / "evening.toml").write_text(text)
    with pytest.raises(BadInput, match=said):
        evening_file.read(tmp_path / "evening.toml")


def test_narration_is_split_at_sentences_and_gives_the_game_no_command():
    game = Game(limit=30, roll="/roll {sides}", unsafe="|")
    text = "Fog rolls in. Höhlen gähnen überall. Run!\n\n/gquit now\n" + "word " * 9
    assert lines_of(text, game) == (
        "Fog rolls in.",
        "Höhlen gähnen überall. Run!",
        "gquit now",
        "word word word word word word",
        "word word word",
    )


def test_a_bracket_is_picked_from_the_party_shuffled_and_marks_the_running_match(host):
    host = host()
    party = ["Ann", "Bob", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kit"]
    Prepared.of(host.link).mark(FIRST_PARTY, dict.fromkeys(party, True))
    page = host.turn_to("Bracket")
    host.click("The whole party")
    for place in (1, 2):  # Bob is unticked, and Cid is ticked.
        host.tick(page.people, page.people.topLevelItem(place))
    ticked = page.names.text().split(", ")
    assert ticked == ["Ann", *party[2:], "Cid"]
    host.click("Shuffle")
    shuffled = page.names.text().split(", ")
    assert shuffled != ticked and sorted(shuffled) == sorted(ticked)
    host.click("Draw the bracket")
    assert page.tree.bracket.rounds[0][0].one == shuffled[0]
    before = page.tree.grab().toImage()
    host.click("Start the next match")
    assert page.tree.running == [{name.lower() for name in shuffled[7:9]}] and page.tree.grab().toImage() != before


def test_an_evening_that_was_typed_by_hand_may_spell_a_marker_loosely_and_leave_a_name_empty(tmp_path):
    typed = '[[scene]]\nname = ""\nrules = "check"\n[[scene.foes]]\nname = "Imp"\nmarker = "{Skull}"'
    (tmp_path / "evening.toml").write_text(typed, "utf-8")
    (scene,) = evening_file.read(tmp_path / "evening.toml")
    assert (scene.name, scene.foes[0].marker) == ("Scene 1", "skull")
