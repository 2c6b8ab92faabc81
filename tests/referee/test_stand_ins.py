"""Any rules can be played in any game: each prompt is one that the game takes, and each stand-in is fair."""

import re
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from companion.engine.terms import reading_of, rulesets_of
from companion.referee import stand_ins
from companion.referee.moves import Dice, Rolled
from companion.referee.output.prompts import how_to_roll
from companion.referee.output.views import invitation
from parsers.games import Games
from parsers.profile import RollForm
from parsers.reader import Reader
from tests import autoplay
from tests.chat import Chat

GAMES = Games()
PROFILES = {profile.name: profile for profile in GAMES.all()} | {
    form.nick: GAMES["irc"].with_bot(form.literal, "") for form in GAMES["irc"].roll if form.nick
}
ANY = 10**9
# What each game takes is written out here again, so that a mistake in a profile shows.
# Each command has the range that it rolls if it gives none, its fewest and most faces, and its most dice.
WOW = [(r"/roll(?: (?:(?P<low>\d+)-)?(?P<high>\d+))?", (1, 100), 1, 10**6, 1)]
AOL = [(r"//roll-dice(?P<count>\d+)-sides(?P<high>\d+)", (1, 6), 1, 999, 15)]
FFXIV = [(r"/random (?P<high>\d+)", (1, 0), 2, 999, 1), (r"/random", (0, 999), 1, ANY, 1)]
EVERQUEST = [(r"/random (?P<low>\d+) (?P<high>\d+)", (0, 0), 1, ANY, 1)]
DICE = r"(?P<count>\d+)d(?P<high>\d+)"
GAMESERV = [(f"!roll {DICE}", (1, 0), 1, 100, 100)]
SPOKEN = [(r"roll d(?P<high>\d+)", (1, 0), 1, ANY, 1)]
GRAMMARS = {
    **dict.fromkeys(["wow", "copied"], WOW),
    **dict.fromkeys(["aol", "aim", "pidgin"], AOL),
    **dict.fromkeys(["ffxiv", "ffxiv-gobchat"], FFXIV),
    **dict.fromkeys(["everquest", "everquest2"], EVERQUEST),
    **dict.fromkeys(["irc", "pidgin-irc", "GameServ"], GAMESERV),
    **dict.fromkeys(["eve", "secondlife"], SPOKEN),
    "Sopel": [(rf"\.roll {DICE}", (1, 0), 1, ANY, 1000)],
    "DiceServ": [(f"!roll {DICE}", (1, 0), 1, 99_999, 99_999)],
    "coh": [(f"/roll {DICE}", (1, 0), 1, 100_000, 100)],
    "daoc": [(r"/random (?P<high>\d+)", (1, 0), 2, ANY, 1)],
    "eso": [(f"/roll {DICE}", (1, 0), 1, ANY, 10)],
    "ffxi": [(r"/random", (0, 999), 1, ANY, 1)],
    "lotro": [(r"/roll(?: (?P<high>\d+))?", (1, 100), 1, ANY, 1)],
    "minecraft": [(r"/random roll (?P<low>\d+)\.\.(?P<high>\d+)", (1, 0), 2, ANY, 1)],
    "mush": [(rf"\+roll {DICE}", (1, 0), 1, ANY, 999)],
    "nwn": [(r"dice bag (?P<count>\d+)d(?P<high>4|6|8|10|12|20|100)", (1, 0), 1, 100, 10)],
    "uo": [(r"use the dice", (1, 6), 1, 6, 2)],
    "zomboid": [(r"/roll (?P<high>\d+)", (1, 0), 1, ANY, 1)],
}
SEVERAL = RollForm("throws", r"(?P<who>\w+) throws (?P<dice>[\d ]+) \((?P<low>\d+)-(?P<high>\d+)\)")
each_game = pytest.mark.parametrize("game", PROFILES)


def rolled_by(command, game):
    """Returns the number of dice that the game rolls for a command, and their range."""
    for pattern, (low, high), fewest, most, most_dice in GRAMMARS[game]:
        if typed := re.fullmatch(pattern, command):
            given = {key: int(value) for key, value in typed.groupdict().items() if value}
            count, low, high = (
                given.get("count", 2 if game == "uo" else 1),
                given.get("low", low),
                given.get("high", high),
            )
            assert fewest <= high - low + 1 <= most and 1 <= count <= most_dice, f"{game} refuses {command}"
            return count, low, high
    raise AssertionError(f"{game} does not know {command!r}")


def obeyed(asked, game):
    """Returns what a prompt's words have someone roll, one item for each line."""
    command, times = re.fullmatch(r"(.*?)(?: x(\d+))?(?: \(.*\))?", asked).groups()
    return [rolled_by(command, game)] * int(times or 1)


def table_in(game, rules, roster="", **settings):
    """The game's dice are rolled in World of Warcraft's log, which can then show several dice in a line."""
    chat = Chat(rules=rules, roster=roster, **settings)
    profile = replace(GAMES["wow"], game=PROFILES[game].game, roll=[*GAMES["wow"].roll, SEVERAL])
    chat.reader = Reader(Path("chat.log"), replace(reading_of(chat.settings, finished=False), given=profile))
    return chat


@each_game
def test_every_shipped_ruleset_asks_only_for_what_the_game_takes_and_counts_it(game):
    chance, played = Random(1), set()
    for rules in rulesets_of(Chat().engine.terms):
        chat = table_in(game, rules, autoplay.roster(rules))
        options = {"deathroll": "top=1000", "duel": "die=1000"}.get(rules, "")
        chat(f"Max: !fight {rules} Ann vs Bob {options}")
        ruleset, ours = chat.table.terms.selected, PROFILES[game].game
        invited = " ".join(part.removeprefix(ours.say)[len("((Ref: ") : -2] for part in invitation(ruleset, ours))
        if rules != "highest" or "{roll}" in invited:
            opening = ruleset.rules.opening(ruleset.rules.usual_sheet()) or Dice(1, ruleset.rules.USUAL_DIE)
            asked = ruleset.words.text(how_to_roll(opening, ours))
            assert obeyed(asked, game) and asked in invited
        for _ in range(8 if chat.table.fights else 0):
            fight = chat.fight
            owed = next((owed for owed in fight.wait.rolls if owed.dice and not owed.optional), None)
            if fight.bout.over:
                break
            if owed is None or owed.fighter.npc:
                if not (line := autoplay.as_asked(chat, chance))[-1].isdigit() or ": " in line:
                    chat(line)
                continue
            asked, who = fight.words.text(how_to_roll(owed.dice, ours)), owed.fighter.name
            paid = len([move for move in fight.record.moves if isinstance(move, Rolled)])
            for count, low, high in obeyed(asked, game):
                chat(f"={who} throws {' '.join(str(chance.randint(low, high)) for _ in range(count))} ({low}-{high})")
            is_counted = len([move for move in fight.record.moves if isinstance(move, Rolled)]) > paid
            assert is_counted or "again" in chat.prompt, (rules, asked)
            played.add(rules)
        assert not [finding for finding in chat.findings if finding[0] == "wrong-die"], rules
    assert played >= {"hits", "duel", "deathroll", "accuracy", "statdice", "d20grid", "grindstone", "thousand-hp"}


@each_game
def test_any_dice_are_asked_for_in_a_way_that_the_game_takes_and_each_stand_in_is_fair(game):
    ours = PROFILES[game].game
    ranges = [(1, 1), (1, 2), (1, 7), (1, 20), (1, 100), (1, 537), (1, 1000), (0, 999), (0, 100), (5, 20), (-3, 3)]
    for number, (low, high) in product([1, 3, 20], [*ranges, (1, 1001), (1, 10**8)]):
        rolled_by(stand_ins.command(number, low, high, ours)[0], game)
    for low, high in ranges:
        count, *rolled = rolled_by(stand_ins.command(1, low, high, ours)[0], game)
        if stand_in := stand_ins.stand_in(low, high, ours):
            every_way = product(range(rolled[0], rolled[1] + 1), repeat=count * stand_in.lines)
            results = Counter(map(stand_in.result, every_way))
            assert results.pop(None, 0) <= results.total()
            assert (sorted(results), len(set(results.values()))) == (list(range(low, high + 1)), 1)
        else:
            assert (count, *rolled) == (1, low, high)


@pytest.mark.parametrize(
    ("game", "rules", "rolls", "prompt", "ruled"),
    [
        ("daoc", "thousand-hp", ["1000 (1-1000)", "1 (1-1000)"], "/random 1000 (less 1)", "999"),
        ("aol", "thousand-hp", ["5 10 3 (1-10)", "10 10 10 (1-10)"], "//roll-dice3-sides10 (as 0-999)", "503"),
        ("ffxi", "hits", ["500 (0-999)", "923 (0-999)"], "/random (last two digits)", "Ann 100 vs Bob 23"),
        ("ffxiv", "deathroll top=1000", ["0 (0-999)"], "/random (as d1000)", "1000"),
    ],
)
def test_a_stand_in_is_named_and_converted(game, rules, rolls, prompt, ruled):
    name, _, options = rules.partition(" ")
    chat = table_in(game, name)(f"Max: !fight {name} Ann vs Bob {options}")
    assert prompt in " ".join([*chat.pastes, *(notice.text for notice in chat.announced)])
    for who, roll in zip(["Ann", "Bob"], rolls, strict=False):
        chat(f"={who} throws {roll}")
    assert ruled in chat.rulings[-1]


def test_the_lines_of_two_people_s_stand_ins_may_cross_and_a_roll_that_is_set_aside_is_none_of_them():
    chat = table_in("uo", "hits")("Max: !fight hits Ann vs Bob")
    for who, dice in [("Ann", "6 6"), ("Bob", "6 1"), ("Ann", "1 2"), ("Ann", "5 5"), ("Bob", "6 6")]:
        chat(f"={who} throws {dice} (1-6)")
    assert "Ann 8 vs Bob 36" in chat.rulings[-1]
    for who, dice in [("Ann", "6 6"), ("Ann", "5 5"), ("Bob", "6 6"), ("Bob", "6 5")]:
        chat(f"={who} throws {dice} (1-6)")
    assert "Ann 35 vs Bob 5" in chat.rulings[-1]


@pytest.mark.parametrize(
    ("game", "rules", "rolls", "ruled"),
    [
        ("ffxi", "hits", ["560 (0-999)", "923 (0-999)"], "Ann 60 vs Bob 23"),
        ("aol", "thousand-hp", ["5 10 3 (1-10)", "1 10 10 (1-10)"], "503"),
        ("daoc", "grindstone", ["601 (1-1000)", "301 (1-1000)"], "600"),
        ("GameServ", "deathroll", ["5 3 7 (1-10)", "100 42 (1-100)"], "Bob 42 of 537"),
        ("ffxiv", "deathroll", ["537 (0-999)", "42 (1-537)"], "Bob 42 of 537"),
        ("ffxi", "deathroll", ["537 (0-999)", "42 (0-999)"], "Bob 42 of 537"),
    ],
)
def test_two_people_who_obey_an_invitation_are_ruled_on(game, rules, rolls, ruled):
    chat = table_in(game, rules, me="Ann")
    for who, roll in zip(["Ann", "Bob"], rolls, strict=True):
        chat(f"={who} throws {roll}")
    assert ruled in " ".join(chat.pastes)


@pytest.mark.parametrize("rules", ["check", "host-d20"])
def test_a_stand_in_answers_a_host_s_call(rules):
    chat = table_in("ffxi", rules, me="Max")("Max: !defend")
    chat("=Ann throws 517 (0-999)")
    assert "Ann" in chat.rulings[-1] and " 17" in chat.rulings[-1]
