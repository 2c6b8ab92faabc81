"""One example must find a bot's other rolls, and never a wrong value."""

import random
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from companion.engine.teaching import Teacher, example
from companion.follow.finished_log import read_finished
from companion.store import profiles
from parsers.errors import BadInput
from parsers.events import Chat, Roll
from parsers.reader import Reader, Reading, opened

NICKS = ["Ann", "bob_2", "Cid|away", "Zoë", "[Dan]"]
NAMES = ["Ann", "Bob Roe", "Goblin 3", "Zoë", "Sir Cid d'Or"]
LABELS = ["", "[SAVE] Wisdom", "[ATTACK (M)] Longsword [EFFECTS +1]", "[DAMAGE] Axe [TYPE: slashing (1d8+3=7)]", "+5"]
COMMENTS = ["", "", "attack", "to hit the troll", "(sneaking)"]


class Throw(NamedTuple):
    who: str
    each: list[int]
    sides: int
    modifier: int
    label: str
    comment: str

    def fill(self, wording):
        added = f"{self.modifier:+}" if self.modifier else ""
        total = sum(self.each) + self.modifier
        is_plain = len(self.each) == 1 and not self.modifier
        return wording.format(
            who=self.who,
            count=len(self.each),
            sides=self.sides,
            dice=f"{len(self.each)}d{self.sides}",
            added=added,
            always_added=f"{self.modifier:+}",
            commas=", ".join(map(str, self.each)),
            pluses="+".join(map(str, self.each)),
            spaces=" ".join(map(str, self.each)),
            total=total,
            equals="" if is_plain else f"={total}",
            die="die" if len(self.each) == 1 else "dice",
            label=self.label,
            comment=f" {self.comment}" if self.comment else "",
        )


BOT = "[20:01] <Dicey> "
WORDINGS = [
    BOT + "{who} rolls {count}D{sides}{added}{comment} and gets [{pluses}{added}{equals}]",
    BOT + "{who} rolled {dice}: {commas} = {total}",
    BOT + "{who} rolled {dice}: {spaces} (Total: {total})",
    BOT + "{who} rolled {total} ({dice}{added}){comment}",
    BOT + "{who}: You get {dice}{added}: ({pluses}){added} = {total}",
    BOT + "{who}, {dice}{added}{comment}: {total} [{commas}]",
    BOT + "🎲 {who} throws {count} {sides}-sided {die}: {commas}",
    BOT + "\x02{who}\x02 rolled \x02{total}\x02 on {dice}{added}.",
    "[20:01] * Dicey rolls {dice}{added} for {who}: {total}",
    "(OOC) {who} rolls {dice}{always_added} resulting in a roll of... {total}!",
    "* {who} rolls {dice}{added}: [{commas}]{added} = {total}",
    "{who} rolls {dice} and gets: {total}",
    "OOC: {who} rolls {dice}, the result is {total}.",
    '<font color="#660066">{who}: {label}</font> [{dice}{added} = {total}]<br />',
    "[CHAT WINDOW TEXT] [Tue Dec 07 17:11:21] {who}: {label} Dice say {dice}{added} -> {total}",
]


def throws(wording, seed):
    chance = random.Random(seed)
    names = NICKS if wording.startswith(BOT) else NAMES if "<font" in wording else NAMES[:4]
    for _ in range(120):
        sides = chance.choice([4, 6, 20, 20, 100])
        each = [chance.randint(1, sides) for _ in range(chance.choice([1, 1, 1, 2, 3]))]
        modifier = chance.choice([0, 0, 1, 3, 12, -2]) if "added" in wording else 0
        yield Throw(chance.choice(names), each, sides, modifier, chance.choice(LABELS), chance.choice(COMMENTS))


@pytest.fixture
def teach(tmp_path, home):
    def teach(lines, *examples, sides=None, encoding="utf-8", **options):
        log = tmp_path / "chat.log"
        log.write_text("\n".join(lines), encoding)
        teacher = Teacher(log)
        shown = [example(teacher.line(str(place + 1)), who, str(rolled), sides) for place, who, rolled in examples]
        return teacher.teach(shown, **options)

    return teach


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("wording", WORDINGS)
def test_one_example_finds_nearly_all_rolls_of_its_kind_and_no_wrong_value(teach, wording, seed):
    made = list(throws(wording, seed))
    place, shown = next((place, throw) for place, throw in enumerate(made) if throw.who == "Ann")
    taught = teach([throw.fill(wording) for throw in made], (place, "Ann", sum(shown.each)))
    found = {roll.line: (roll.who, roll.total, roll.count, roll.high) for roll in taught.rolls}
    true = {line: (throw.who, sum(throw.each), len(throw.each), throw.sides) for line, throw in enumerate(made, 1)}
    assert {line: roll for line, roll in found.items() if roll != true[line]} == {}
    assert len(found) >= 0.95 * len(true)
    assert {line for line, _ in taught.missed} == true.keys() - found.keys()


def totals(taught):
    return [(roll.who, roll.total) for roll in taught.rolls]


@pytest.mark.parametrize("rolled", [5, 7])
def test_a_modifier_is_left_out_whether_the_user_gives_the_die_or_the_total(teach, rolled):
    lines = ["* Ann rolls 1d20+2 for 7", "* Bob rolls 1d20+4 for 23"]
    assert totals(teach(lines, (0, "Ann", rolled))) == [("Ann", 5), ("Bob", 19)]


def test_the_log_can_show_that_a_result_has_no_modifier_in_it(teach):
    lines = ["* Ann rolls 1d20+2 for 7", "* Bob rolls 1d20+4 for 2"]
    assert totals(teach(lines, (0, "Ann", 7))) == [("Ann", 7), ("Bob", 2)]


def test_a_modifier_may_stand_apart_from_the_dice(teach):
    lines = ["* Ann rolls d20 with +3 to make 17", "* Bob rolls d20 with -1 to make 4"]
    assert totals(teach(lines, (0, "Ann", 14))) == [("Ann", 14), ("Bob", 5)]


def test_rolls_that_are_no_plain_sum_are_shown_and_not_read(teach):
    asked = ["1d20", "1d8+1d6", "4d6k3", "5d10>7", "2*1d6", "1d6 + 1d20", "1d6*2"]
    taught = teach([f"{BOT}Ann rolls {dice} and gets 6" for dice in asked], (0, "Ann", 6))
    assert [roll.line for roll in taught.rolls] == [1]
    assert "It does not read 6 lines" in taught.summary()


def test_free_text_never_hides_a_modifier_or_a_die(teach):
    ends = ["1d20 and gets 5", "1d20 to hit and gets 6 ha", "1d20 (+3) and gets 8", "2d6 and gets 3 & 5"]
    taught = teach([f"{BOT}Ann rolls {end}" for end in ends], (0, "Ann", 5))
    assert (totals(taught), [line for line, _ in taught.missed]) == ([("Ann", 5), ("Ann", 6)], [3, 4])


@pytest.mark.parametrize("ends", [("[4]", "[1, 5]"), ("1 dice: 4 = 4", "2 dice: 1 + 5 = 6")])
def test_one_die_teaches_several_where_the_line_has_a_list_or_a_count(teach, ends):
    taught = teach([f"{BOT}Ann rolled {end}" for end in ends], (0, "Ann", 4), sides=6)
    assert [roll.dice for roll in taught.rolls] == [(4,), (1, 5)]


def test_a_count_in_words_is_learnt(teach):
    taught = teach(["* Ann throws 1 die (1-6): 4", "* Bob throws 2 dice (1-6): 5"], (0, "Ann", 4))
    assert [(roll.total, roll.count) for roll in taught.rolls] == [(4, 1), (5, 2)]


def test_chat_that_quotes_a_roll_does_not_widen_the_wording(teach):
    lines = ["Ann rolls 1d20: 5", "Bob says: Ann rolls 1d20: 20", "Bob: I got 1d20: 20", "Bob wants 1d20: 20"]
    assert totals(teach([f"[3 Jan 20:01] {line}" for line in lines], (0, "Ann", 5))) == [("Ann", 5)]


def test_with_no_die_in_the_line_other_lines_with_a_number_are_not_taken_for_rolls(teach):
    lines = ["* Ann casts the bones: 17", "* Bob counts the bones: 3", "* Bob casts the bones: 4"]
    assert totals(teach(lines, (0, "Ann", 17), sides=20)) == [("Ann", 17), ("Bob", 4)]


@pytest.mark.parametrize(
    ("lines", "rolled", "message"),
    [
        (["* Ann casts 17", "* Bob casts 85"], 17, "20 sides cannot give"),
        (["* Ann casts 2 + 4 = 6"], 6, "6 is a sum"),
        (["* Ann, level 5, casts 5", "* Bob, level 3, casts 9"], 5, "more than one number"),
        (["* Ann casts 1d20 hits 3", *(f"* Bob casts 1d20 hits {n}" for n in (0, 21, 30))], 3, "do not add up"),
    ],
)
def test_a_reading_that_the_log_speaks_against_is_refused_and_not_saved(teach, home, lines, rolled, message):
    with pytest.raises(BadInput, match=message):
        teach(lines, (0, "Ann", rolled), sides=20)
    assert list(home.iterdir()) == []


def test_the_manual_s_table_is_what_one_line_teaches(teach):
    page = (Path(__file__).parents[2] / "docs/profiles.md").read_text("utf-8")
    lines = ["Bob rolls 1D20 and gets [4]", *re.findall(r"^\| `(Ann rolls .*?)` \|", page, re.MULTILINE)]
    taught = teach([BOT + line for line in lines], (0, "Bob", 4))
    assert [roll.dice for roll in taught.rolls] == [(4,), (2, 5, 1), (9,), (7,)]
    assert [line for line, _ in taught.missed] == [5, 6]


CLIENTS = Path(__file__).parent / "clients"


def heard(log):
    """Reads a log as rollref does afterwards, with no game named."""
    reader = Reader(log, Reading(profiles.load(), prefix="!"))
    found = list(opened(read_finished(log, reader)))
    rolls = [(event.who, event.total) for event in found if isinstance(event, Roll)]
    return rolls, [(event.who, event.text) for event in found if isinstance(event, Chat)], reader


@pytest.fixture
def later(tmp_path):
    def later(*lines):
        (log := tmp_path / "later.log").write_text("\n".join(lines), "utf-8")
        return heard(log)

    return later


def test_a_server_s_log_is_learnt_from_its_first_minute_with_its_chat_and_as_no_other_game(teach):
    log = CLIENTS / "minetest-server/debug.txt"
    taught = teach(log.read_text("utf-8").splitlines()[:25], (22, "Ann", 5), name="minetest")
    assert (taught.profile.title, taught.profile.bots, taught.profile.game.roll) == ("minetest", [], "roll d{sides}")
    rolls, chat, _ = heard(log)
    assert (rolls[-2:], ("Bob", "!status") in chat) == ([("Ann", 48), ("Ann", 36)], True)


@pytest.mark.parametrize("name", ["", "mux"])
def test_a_mush_needs_only_its_roll_line_and_is_then_read_in_colour_too(name):
    teacher = Teacher(CLIENTS / "tinyfugue-bob/mux.log")
    taught = teacher.teach([example(teacher.line("Ann rolls 1d20"), "Ann", "7", None)], name)
    assert taught.profile.game.command(1, 1, 100) == "+roll 1d100"
    rolls, chat, reader = heard(CLIENTS / "tintin-ann/mux.log")
    assert (rolls[-2:], reader.warnings) == ([("Ann", 43), ("Bob", 94)], [])
    assert ("Bob", "staggers. (!status)") in chat


@pytest.mark.parametrize(
    ("chat", "name"),
    [("Bob says, 'hi'", ""), ("(Bob) hi", ""), ("[Tue Sep 07 17:32:52 2021] Bob says, 'hi'", "tales"), ("Bob: hi", "")],
)
def test_a_game_whose_chat_looks_like_another_s_borrows_neither_its_command_nor_its_promises(teach, later, chat, name):
    stamp = chat[: chat.find("] ") + 2] if "] " in chat else ""
    lines = [chat] * 5 + [f"{stamp}** Ann casts 1d20 and gets 7"]
    profile = teach(lines, (5, "Ann", 7), name=name).profile
    assert (profile.title, profile.turn_on, profile.game.command(1, 1, 100)) == (name or "mygame", "", "roll d100")
    assert "unverifiable" in profile.typed_rolls
    assert later(*lines)[0] == [("Ann", 7)]


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("", "/dice 1d100"),
        ("/roll 20", "/roll 100"),
        ("/random 1 20", "/random 1 100"),
        ("//roll-dice1-sides20", "//roll-dice1-sides100"),
        ("roll 1d20", "roll 1d100"),
    ],
)
def test_the_roll_command_is_learnt_from_the_log_or_from_the_user(teach, typed, command):
    taught = teach(["Ann: /dice 1d20+2", "~ Ann rolls 1d20+2 for 7"], (1, "Ann", 5), typed=typed)
    assert taught.profile.game.command(1, 1, 100) == command


@pytest.mark.parametrize(
    ("taught", "other"),
    [
        ("Monday, January 4, 2027 8:01 PM - Ann rolls 1d20: 7", "Friday, May 14, 2027 11:15 AM - Bob rolls 1d20: 9"),
        ("Mon 4 Jan | Ann rolls 1d20: 7", "Fri 14 May | Bob rolls 1d20: 9"),
        ("[20:01]Ann rolls 1d20: 7", "[21:15]Bob rolls 1d20: 9"),
        ("* Ann rolls 1d20 (to hit) and gets 7", "* Bob rolls 1d20 and gets 9"),
        ("* Ann rolls 1d20 and gets 7 # the troll", "* Bob rolls 1d20 and gets 9 # dodge"),
        ("* Ann rolled 7 (1d20) at the troll", "* Bob rolled 9 (1d20)"),
        ("* Ann rolls 1d20: 7", "\x1b[1m*\x1b[0m \x0304Bob\x03 rolls §e1d20§r: \x1b[32m9\x1b[0m"),
    ],
)
def test_no_date_comment_or_colour_of_the_one_line_that_was_shown_is_needed_again(teach, later, taught, other):
    teach([taught], (0, "Ann", 7))
    assert later(other)[0] == [("Bob", 9)]


def test_a_comment_is_known_by_the_request_that_had_it_in_pidgin_s_html_too(teach, later):
    def said(who, text):
        return f'<font color="#A82F2F"><font size="2">(9:14:47 PM)</font> <b>{who}:</b></font> {text}<br/>'

    def answer(who, comment, die):
        return said(
            "Dicey", f"<span style='color: red;'>{who}</span> throws <b>{comment}</b>: 1d20=(<i>{die}</i>)={die}"
        )

    heading = "<html><title>Conversation with #arena at 8/13/2012 on Max@irc.example.org (irc)</title>"
    taught = teach([heading, said("Cid", ".r d20 assist"), answer("Cid", "assist", 12)], (2, "Cid", 12))
    assert taught.at_table.game.command(1, 1, 1000) == ".r d1000"
    assert later(heading, answer("Ann", "", 9), answer("Bob", "spot", 20))[0] == [("Ann", 9), ("Bob", 20)]


def test_a_sum_is_checked_against_itself_where_the_name_touches_the_number(teach):
    rolls = ["Cid17 + 4 = 21", "Bob11 + 2 = 13", "Cid|cFFC435332|r + 4 = 6", "Bob3 + 2 = 5", "Bob9 + 2 = 5"]
    taught = teach([f"4/7 19:21:01.915  {roll}" for roll in rolls], (0, "Cid", 17), sides=30)
    assert totals(taught) == [("Cid", 17), ("Bob", 11), ("Cid", 2), ("Bob", 3)]


def test_only_lines_with_a_result_are_listed_as_missed(teach):
    texts = [
        "5E ruleset v3.1.7</font>",
        "Ann: Claw</font> [1d20+3 = 16]",
        "Bob: hi 5</font>",
        "Bob: Sling</font> [1g20 = 4]",
    ]
    taught = teach([f'<font color="#660066">{text}<br />' for text in texts], (1, "Ann", 13))
    assert [line for line, _ in taught.missed] == [4]


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ("[20:01] <{who}> @throw 1d{sides}", "[20:01] <Dicey> The dice say {die}."),
        ("[20:01] <{who}> !roll d{sides}", "[20:01] <Dicey> 1d{sides} comes up {die}"),
        ("[3 Jan 20:01] {who}: /roll {sides}", "[3 Jan 20:01] Oracle: It is a {die}!"),
        ("[3 Jan 20:01] {who} picks up 1d{sides}.", "[3 Jan 20:01] The table shows {die}."),
        ("{who} shakes the cup.", "Result of 1d{sides}: {die}"),
    ],
)
def test_the_roller_may_be_named_on_the_line_before(teach, later, asked, answered):
    def lines(*rolls):
        return [line.format(who=who, sides=sides, die=die) for who, sides, die in rolls for line in (asked, answered)]

    taught = teach(lines(("Ann", 20, 7), ("Bob", 20, 12)), (1, "Ann", 7))
    assert (totals(taught), taught.missed) == ([("Ann", 7), ("Bob", 12)], [])
    assert later(*lines(("Cid", 100, 85), ("Ann", 6, 2)))[0] == [("Cid", 85), ("Ann", 2)]


@pytest.mark.parametrize(("name", "encoding"), [("小明", "gbk"), ("さくら", "cp932"), ("Łucja", "cp1250")])
def test_a_name_shows_which_encoding_the_log_is_in(teach, tmp_path, name, encoding):
    teach([f"[15:53] <{name}> hi", f"[15:53] <Dicey> {name} rolls 1d20: 9"], (1, name, 9), encoding=encoding)
    assert heard(tmp_path / "chat.log")[0] == [(name, 9)]


def test_a_whisper_in_a_new_game_is_never_taken_for_the_owner_s_unless_they_sent_it(teach, later):
    teach(["[3 Jan 20:01] ~ Ann rolls 1d20: 7"], (0, "Ann", 7))
    said = ["~ Ann rolls 1d20: 7", "[Whisper] Bob: !undo", "[From Bob] !undo", "[To Bob] !status", "[Whisper] !undo"]
    assert later(*(f"[3 Jan 20:02] {line}" for line in said))[1] == [
        ("Bob", "!undo"),
        ("Bob", "!undo"),
        ("You", "!status"),
        ("Whisper", "!undo"),
    ]


@pytest.mark.parametrize("sides", [None, 100])
def test_a_bot_that_names_the_roller_and_not_the_die_rolls_the_die_that_was_asked_for(teach, sides):
    said = ["<Ann> @dice 1d100", "<Limnoria> Ann: 28", "<Bob> @calc 3*33", "<Limnoria> Bob: 99"]
    said += ["<Ann> @dice 1d20", "<Bob> @dice 1d6", "<Limnoria> Ann: 17", "<Limnoria> Bob: 4"]
    taught = teach([f"[20:01] {line}" for line in said], (1, "Ann", 28), sides=sides)
    assert [(roll.who, roll.total, roll.high) for roll in taught.rolls] == [
        ("Ann", 28, 100),
        ("Ann", 17, 20),
        ("Bob", 4, 6),
    ]
    assert "'@dice 1d20'" in taught.summary()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_end_of_a_long_log_is_listed_as_it_was_saved(tmp_path, encoding):
    said = [f"11/14 20:01:02.367  Zoë dit\xa0: {number}" for number in range(3000)]
    (log := tmp_path / "chat.txt").write_bytes("\r\n".join(["\ufeff", *said]).encode(encoding))
    teacher = Teacher(log)
    assert teacher.last_lines()[-1] == teacher.line(said[-1]) == "11/14 20:01:02.367  Zoë dit : 2999"
