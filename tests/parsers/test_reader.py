import tracemalloc
from datetime import date
from pathlib import Path

import pytest

from parsers.errors import BadInput
from parsers.events import Forgery, Roll
from parsers.reader import Reader, Reading, Unread, opened
from parsers.scan import LONGEST_LINE

WRITTEN = date(2027, 1, 3)
LOG = "".join(f"11/14 20:01:0{n}.000  Zoë {text}\r\n" for n, text in enumerate(["says: olé", "rolls 7 (1-20)"] * 2))


def read(data, name="log", size=None):
    data = data.encode() if isinstance(data, str) else data
    reader, size = Reader(Path(name), Reading(prefix="!")), size or len(data)
    found = [event for at in range(0, len(data), size) for event in opened(reader.read(data[at : at + size], WRITTEN))]
    found += opened(reader.finish(WRITTEN))
    reader.raise_if_unreadable()
    return found


def rolls(data, **options):
    return [event for event in read(data, **options) if isinstance(event, Roll)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\n", "\r", "  \n"])
def test_a_log_saved_again_gives_the_same_rolls(encoding, end):
    found = rolls(LOG.replace("\r\n", end).encode(encoding))
    assert [(roll.line, roll.who, roll.total) for roll in found] == [(2, "Zoë", 7), (4, "Zoë", 7)]


def test_one_bad_byte_does_not_change_the_encoding():
    data = b"11/14 20:01:00.000  Ann says: \xd0\r\n" + "11/14 20:01:01.000  Анна выбрасывает 3 (1-20)\r\n".encode()
    assert [roll.who for roll in rolls(data)] == ["Анна"]


def test_last_line_counts_without_its_end():
    assert len(rolls(LOG.rstrip())) == 2


def test_prose_is_no_game():
    with pytest.raises(BadInput, match="profiles learn"):
        read("Shopping\n\nmilk: 2 pints\neggs\nand some bread\n")


def test_dates_with_no_year_cross_new_year():
    found = rolls("12/31 23:59:59.000  Ann rolls 1 (1-100)\n1/1 00:00:01.000  Ann rolls 2 (1-100)\n")
    assert [roll.time for roll in found] == ["2026-12-31T23:59:59.000", "2027-01-01T00:00:01.000"]
    assert found[1].at - found[0].at == 2


def test_an_impossible_date_keeps_its_roll():
    assert [(roll.time, roll.total) for roll in rolls("13/45 23:59:59.000  Ann rolls 1 (1-100)\n")] == [(None, 1)]


def test_an_untimed_line_is_five_seconds():
    first, second = rolls("OnlineHost: Ann rolled 1 6-sided die: 1\nAnn: hi\nOnlineHost: Ann rolled 1 6-sided die: 1\n")
    assert (second.time, second.at - first.at) == (None, 10)


def test_times_with_no_date_cross_midnight():
    line = "OnlineHost ({}): Ann rolled 1 6-sided die: 1\n"
    first, second = rolls(line.format("11:59:58 PM") + line.format("12:00:01 AM"))
    assert second.at - first.at == 3


def test_wow_rolls_are_verifiable_only_where_chat_names_carry_realms():
    assert not rolls(LOG)[0].verifiable
    assert rolls(LOG.replace("Zoë says", "Zoë-MoonGuard says"))[0].verifiable


def test_namesakes_keep_their_realm_only_while_both_are_about():
    line = "11/14 {}:00:00.000  Ann-{} says: hi\n"
    found = read(line.format(20, "Silver") + line.format(20, "Gold") + line.format(22, "Gold"))
    assert [event.who for event in found] == ["Ann", "Ann-Gold", "Ann"]


def test_the_owner_is_named_by_the_file_or_the_log():
    said = "[Tue Sep 07 17:32:52 2021] You say, '!status'\n"
    assert read(said, name="eqlog_Ann_green.txt")[0].who == "Ann"
    stamp = "2026-11-14T20:00:00.0000000-05:00"
    assert rolls(f"02|{stamp}|10FF|Ann Lee|9f\n00|{stamp}|084A||Random! You roll a 5.|9f\n")[0].who == "Ann Lee"


def test_memory_stays_flat_over_a_huge_line():
    reader = Reader(Path("log"), Reading(prefix="!"))
    list(reader.read(LOG.encode(), WRITTEN))
    tracemalloc.start()
    for _ in range(200):
        assert not list(reader.read(b" rolls " * (LONGEST_LINE // 7), WRITTEN))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * LONGEST_LINE
    assert [e.line for e in reader.read(b"\n" + LOG.encode(), WRITTEN) if isinstance(e, Roll)] == [7, 9]
    assert reader.skipped_lines == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("chat", "owner"),
    [
        ("11/14 20:00:00.000  Léa says: olé\n", "11/14 20:00:00.000  #rollref owner Zoë Lee\n"),
        ("00|2026-11-14T20:00:00Z|000A|Léa Roe|olé|9f\n", "02|2026-11-14T20:00:00Z|10FF|Zoë Lee|9f\n"),
    ],
)
def test_lines_that_are_passed_over_are_counted_and_show_the_owner(chat, owner, encoding):
    reader, data = Reader(Path("log"), Reading(prefix="!")), (chat * 3000 + owner + chat * 3000).encode(encoding)
    for at in range(0, len(data), 9999):
        reader.pass_over(data[at : at + 9999], WRITTEN)
    assert (reader.line, reader.parser.owner) == (6001, "Zoë Lee")


def test_a_roll_may_begin_in_lines_that_were_passed_over():
    reader, stamp = Reader(Path("log"), Reading()), b"[Tue Sep 07 17:32:49 2021] "
    reader.pass_over(stamp + b"**A Magic Die is rolled by Ann.\n", WRITTEN)
    second = stamp + b"**It could have been any number from 0 to 9, but this time it turned up a 5.\n"
    assert [(roll.line, roll.who, roll.total) for roll in reader.read(second, WRITTEN)] == [(1, "Ann", 5)]


def test_a_log_in_a_windows_code_page_is_searched_as_it_is():
    line = "11/14 20:01:01.000  Анна выбрасывает 3 (1-20)\r\n"
    assert [roll.who for roll in rolls((line * 2500).encode("cp1251"))] == ["Анна"] * 2500


def test_no_break_spaces_hide_no_roll():
    assert len(rolls(LOG + LOG.replace(" rolls ", "\xa0rolls\xa0") * 1500, size=999)) == 3002


def test_talk_about_rolls_is_left_unread_and_hides_no_roll_or_forgery():
    talk = "11/14 20:00:00.000  Ann-Silver rolls her eyes at all 3 of them.\n" * 100
    play = "11/14 20:00:01.000  Bob rolls 7 (1-20)\n11/14 20:00:02.000  Ann-Silver rolls 20 (1-20)\n"
    reader = Reader(Path("log"), Reading(prefix="!"))
    list(reader.read(talk.encode() * 20, WRITTEN))
    items = reader.read((play + talk + play).encode(), WRITTEN)
    assert [type(item) for item in items] == [Roll, Forgery, Unread, Roll, Forgery]


def test_talk_about_rolls_is_left_unread_where_a_roll_lists_its_dice():
    talk, roll = "[1/4/2027 8:01:02 PM]  Ann: she rolls her eyes\n", "[1/4/2027 8:01:02 PM]  dice: *Ann rolls 3, 5*\n"
    items = Reader(Path("log"), Reading(prefix="!")).read((talk * 100 + roll).encode(), WRITTEN)
    assert [type(item) for item in items] == [Unread, Roll]


def stretch(*said):
    reader = Reader(Path("eqlog_Ann_green.txt"), Reading(prefix="!"))
    (unread,) = reader.read("".join(f"[Tue Sep 07 17:32:52 2021] {line}\n" for line in said).encode(), WRITTEN)
    return unread


def test_a_stretch_can_be_limited_to_some_names():
    said = ["Cy says, 'kebobs'", "You say, 'hm'", "Cy says, 'You fool'", "Bob waves.", "Cy says, 'hi, BOB'"]
    assert [event.line for event in stretch(*said).events()] == [1, 2, 3, 4, 5]
    assert [event.line for event in stretch(*said).events(["Bob"])] == [4, 5]
    assert [event.line for event in stretch(*said).events(["Bob", "Ann"])] == [2, 4, 5]


def test_speakers_are_those_nearby():
    assert stretch("Cy says, 'hi'", "Di shouts, 'hi'", "Ed tells you, 'hi'", "Bob waves.").speakers() == [
        ("Cy", ""),
        ("Bob", ""),
    ]


def test_a_speaker_comes_with_their_realm():
    reader = Reader(Path("log"), Reading(prefix="!"))
    list(reader.read(LOG.encode() * 500, WRITTEN))
    (unread,) = reader.read(b"11/14 20:02:00.000  Ann-Gold says: hi\n11/14 20:02:01.000  Ann-Silver bows.\n", WRITTEN)
    assert unread.speakers() == [("Ann", "Gold"), ("Ann", "Silver")]


def test_the_end_of_a_log_has_the_time_of_a_roll_of_two_lines():
    reader, stamp = Reader(Path("log"), Reading()), "[Tue Sep 07 17:32:49 2021] **"
    roll = f"{stamp}A Magic Die is rolled by Ann.\n{stamp}It could have been any number from 0 to 9, "
    (found,) = reader.read(f"{roll}but this time it turned up a 5.\n".encode(), WRITTEN)
    assert (reader.end().line, reader.end().time) == (2, found.time)
