"""A host speaks in their own words, is sometimes late with a call, and moves on without tidying up."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QWindow
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from companion.desktop import theme
from companion.desktop.console.fight import fighter_offers
from tests.desktop.host import Host, clipboard


def begin(host, rules="host-d20", foes=(2, "Ghoul", 4), name="The crypt"):
    host.prepare(name, rules, foes)
    host.click("Tick everyone about")
    host.click("Start")
    return host


def awaited(host):
    return [fighter.name for fighter in host.fight.fighters if fighter.owes]


@pytest.mark.parametrize(
    ("rules", "said", "is_call"),
    [
        ("host-d20", "They claw back! Defend, DC 10", True),
        ("host-d20", "Roll your defense.", True),
        ("conquest", "A troll! Roll for combat.", True),
        ("check", "Roll to attack the ghouls, DC 11", True),
        ("check", "The ghouls attack the door.", False),
        ("check", "Attack or defend, DC 11", False),
        ("check", "Shall we defend at DC 11?", False),
    ],
)
def test_a_call_is_heard_in_the_hosts_own_words(host, rules, said, is_call):
    host = begin(host(), rules)
    host.chat(f"Max: {said}")
    assert awaited(host) == (["Ann", "Bob", "Cid"] if is_call else [])


def test_a_reminder_does_not_begin_the_round_again(host):
    host = begin(host(), "check")
    host.chat("Max: Defend, DC 10 | Ann 15/20 | Max: Bob, roll your defence please.")
    assert awaited(host) == ["Bob", "Cid"]


def test_the_next_encounter_closes_the_last_and_nobody_falls_to_a_change_of_rules(host):
    host = begin(host())
    host.chat("Max: Defend, DC 10 | Ann 1/20")
    begin(host, "hits", (1, "Wyrm", 8), "The lair")
    assert host.dialog.text() == "Close The crypt with no winner, and start The lair?"
    host.click_at(host.dialog.button(QMessageBox.StandardButton.Yes))
    assert host.hp == {"Ann": 1, "Bob": 3, "Cid": 3, "Wyrm": 8}


@pytest.mark.parametrize(("command", "hp"), [("status", 3), ("adventure", 1)])
def test_an_encounters_wounds_reach_a_bracket_only_in_an_adventure(host, command, hp):
    host = begin(host(), "hits")
    host.command("set Ann hp=1")
    host.click("End", "Close it")
    host.command(command)
    host.command("bracket hits Ann, Bob")
    host.command("bracket next")
    assert host.hp == {"Ann": hp, "Bob": 3}


def test_a_late_arrival_is_listed_with_their_side(host):
    host = begin(host())
    host.chat("Dee 12/20")
    host.on_roll("Dee", "Bring in", "With Ann")
    assert list(host.hp) == ["Ann", "Bob", "Cid", "Dee", "Ghoul 1", "Ghoul 2"]


def test_rolls_keep_their_emotes_through_a_restart(host, start, log, until):
    host = begin(host())
    host.chat("Max: Roll to attack | /me Ann heals Bob. | Ann 15/20 | /me Dee bursts in. | Dee 12/20")
    before = host.page.rolls.rows
    host.daemon.close()
    again = Host(start(), log, until, host.script)
    assert again.page.rolls.rows == before
    assert [(roll.who, roll.emote) for roll in before if roll.emote] == [("Ann", "heals Bob."), ("Dee", "bursts in.")]


def test_an_emote_that_came_while_rollref_was_stopped_goes_with_its_roll(host, start, log, until):
    host = begin(host())
    host.chat("Max: Roll to attack")
    host.daemon.close()
    with log.open("ab") as file:
        file.write(host.script("Ann 15/20 | /me Ann heals Bob.").encode())
    assert Host(start(), log, until, host.script).lit == {"Ann": ["Heal Bob?"]}


def test_a_row_is_painted_anew_when_its_hp_or_the_theme_changes(host, qapp):
    host = begin(host())
    pictures = [host.page.tracker.grab().toImage()]
    host.command("set Ann hp=1")
    pictures.append(host.page.tracker.grab().toImage())
    assert pictures[0] != pictures[1]
    theme.apply(qapp, theme.DARK)
    dark = host.page.tracker.viewport().grab().toImage()
    theme.apply(qapp)
    assert dark.pixelColor(dark.width() * 2 // 3, 8).name() == theme.DARK.card


@pytest.fixture
def game(qapp):
    """Gives a window that is none of rollref's. With no window manager, nothing else would take the focus."""
    window = QWindow()
    yield window
    window.close()


def test_the_overlay_steps_aside_for_the_console(host, game):
    host = begin(host())
    host.console.setGeometry(host.console.screen().geometry())
    host.console.activateWindow()
    host.until(lambda: not host.daemon.overlay.isVisible())
    game.show()
    host.until(host.daemon.overlay.isVisible)


def test_the_fallen_are_the_last_targets_on_offer(host):
    host = begin(host())
    host.command("set Ghoul 1 hp=0")
    offers = fighter_offers.target_offers(host.fight, host.fighter("Ann"), lambda seat: print)
    assert [offer.label for offer in offers][:2] == ["Ghoul 2", "Ghoul 1  (out)"]


def test_the_console_shows_what_is_ready_to_paste_until_it_is_posted(host):
    host = begin(host())
    host.chat("Max: Roll to attack")
    assert host.console.clipboard.isVisible()
    assert host.console.clipboard.text() == f"Ready to paste: {clipboard()}"
    host.chat(f"Max: {clipboard()}")
    assert host.console.clipboard.text() == ""


def test_a_refusal_stays_on_its_page(host):
    host = host()
    host.command("undo")
    assert host.message
    host.turn_to("Sheets")
    assert not host.message


def test_a_bracket_is_offered_only_rules_for_one_on_one(host):
    choice = host(rules="host-d20").turn_to("Bracket").rules
    assert (choice.currentText(), choice.findText("conquest"), choice.findText("check")) == ("hits", -1, -1)


def test_an_empty_box_of_a_sheet_shows_the_figure_that_counts(host):
    host = host(rules="howling-hills")
    fields = host.turn_to("Sheets").form.fields
    host.pick(fields["class"].widget, "caster")
    assert [fields[name].widget.placeholderText() for name in ("hp", "mana")] == ["5", "6"]


def test_the_overlay_steps_aside_for_any_window_of_ours(host, game):
    host = begin(host())
    game.show()
    host.until(host.daemon.overlay.isVisible)
    host.daemon.audit()
    host.daemon.auditing.setGeometry(host.console.screen().geometry())
    host.daemon.auditing.activateWindow()
    host.until(lambda: not host.daemon.overlay.isVisible())
    host.daemon.auditing.close()


def test_a_command_can_be_typed_before_the_last_is_answered(host):
    host = begin(host())
    for command in ("set Ann hp=1", "set Bob hp=2"):
        QTest.keyClicks(host.page.typed, command)
        QTest.keyClick(host.page.typed, Qt.Key.Key_Return)
    host.settle()
    assert (host.hp["Ann"], host.hp["Bob"]) == (1, 2)
