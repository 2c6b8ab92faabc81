import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.games import Games
from parsers.parser import Parser, ParserState

GAMES = Games()
STAMP = "11/14 20:01:02.367  "
WOW = ["#rollref owner Ann", "#rollref real 77 1-100 Ann", "#rollref typed 77 1-100 Ann", "Ann-Silvermoon says: hi"]


def read(parser, lines, first=1):
    return [event for number, line in enumerate(lines, first) for event in parser.take(number, line, True)]


@pytest.mark.parametrize("profile", GAMES.all(), ids=GAMES.names)
@given(data=st.data())
def test_a_parser_restored_from_json_reads_on_as_the_first_would(profile, data):
    known = [line for example in profile.examples for line in example["line"].splitlines()]
    if profile.addon:
        known = [known[0], f"{STAMP}Ann-MoonGuard says: hi", *(STAMP + line for line in WOW)]
    before, after = (data.draw(st.lists(st.sampled_from(known), max_size=6)) for _ in range(2))
    first, second = Parser(profile), Parser(profile)
    read(first, before)
    state = msgspec.json.encode(first.state_to_save())
    expected = [*read(first, after, len(before) + 1), *first.rest()]
    second.state = msgspec.json.decode(state, type=ParserState)
    assert [*read(second, after, len(before) + 1), *second.rest()] == expected
    assert second.state_to_save() == first.state_to_save()


def test_a_roll_is_unverifiable_while_two_people_of_its_name_are_about():
    roll = "Ann rolls 1 (1-100)"
    lines = [STAMP + line for line in ["Ann-MoonGuard says: hi", roll, "Ann-Silvermoon says: hi", roll]]
    ann, alone, other, shared, later = read(Parser(GAMES["wow"]), [*lines, f"11/14 21:00:00.000  {roll}"])
    assert [(ann.who, ann.realm), (other.who, other.realm)] == [("Ann", "MoonGuard"), ("Ann-Silvermoon", "Silvermoon")]
    assert [(r.namesake, r.verifiable) for r in (alone, shared, later)] == [(False, True), (True, False), (False, True)]


def test_the_addon_cannot_tell_which_namesake_rolled():
    lines = [WOW[0], "Ann-MoonGuard says: hi", WOW[3], "Ann rolls 77 (1-100)", WOW[1]]
    assert not read(Parser(GAMES["wow"]), [STAMP + line for line in lines])[-1].verifiable
