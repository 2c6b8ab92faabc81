import random

import pytest

from companion.referee.declarations import Option
from companion.referee.language.emotes import read_emote, stated_modifier
from companion.referee.language.words import Someone
from companion.referee.state.actions import Newcomer, StartFight
from companion.store import languages
from tests.chat import Chat

OPTIONS = [
    Option("attack", hinted=False),
    *map(Option, ["heal", "guard", "aid", "stunt", "try"]),
    Option("use", "Frost Nova"),
    Option("parry", targeted=False),
]
FRIENDS = (Someone("Aldrîc", also=("Sir Ironhand",)), Someone("Mirabelle"))
FOES = (Someone("Ghoul 1", marker="skull"), Someone("Ghoul 2", marker="moon"), Someone("Bog Hag", marker="cross"))
FOES += (Someone("Mud Lurker 2"), Someone("Mud Lurker 3"))


def read(text):
    return read_emote(text, languages.load(), tuple(OPTIONS), Someone("Dara"), FRIENDS, FOES)


@pytest.mark.parametrize(
    ("emote", "action", "target"),
    [
        ("tries to stab the hag.", "attack", "Bog Hag"),
        ("tries her luck.", None, ""),
        ("chops at lurker 3", "attack", "Mud Lurker 3"),
        ("heels Mir", "heal", "Mirabelle"),
        ("drinks a potion.", "heal", "Dara"),
        ("plants herself between the hag and Mir.", "guard", "Mirabelle"),
        ("swings wildly at the nearest ghoul", "attack", ""),
        ("steps past the hag and cuts at ghoul 2", "attack", "Ghoul 2"),
        ("turns on {rt8} with a snarl", None, "Ghoul 1"),
        ("lunges at the moon ghoul", "attack", "Ghoul 2"),
        ("hurls fire at the moon one", "attack", "Ghoul 2"),
        ("smites the moon.", "attack", "Ghoul 2"),
        ("hammers away, and hits the ghoul marked with the moon", "attack", "Ghoul 2"),
        ("mends Mira's wounds", "heal", "Mirabelle"),
        ("whispers a prayer over Aldric, and his cuts begin to close", "heal", "Aldrîc"),
        ("lays a glowing hand on Mira", "heal", "Mirabelle"),
        ("charges the hag and tries to knock her prone", "stunt", "Bog Hag"),
        ("cleaves the second ghoul", "attack", "Ghoul 2"),
        ("cleaves the 1st ghoul", "attack", "Ghoul 1"),
        ("cleaves the fourth ghoul", "attack", ""),
        ("strikes for the second time at ghoul 1", "attack", "Ghoul 1"),
        ("howls beneath the moon and charges", "attack", ""),
        ("chops the one on the left (( skull ))", "attack", "Ghoul 1"),
        ("nods to Mira, thanking her for healing him, and shoots {x}", "attack", "Bog Hag"),
        ("kneels beside Aldric and bandages his arm", "heal", "Aldrîc"),
        ("kicks the hag aside and tends to Sir Ironhand’s wounds", "heal", "Aldrîc"),
        ("is mending her own leg", "heal", "Dara"),
        ("slashes at the hag while Mira heals Aldric", "attack", "Bog Hag"),
        ("has no time to heal, and strikes the hag", "attack", "Bog Hag"),
        ('shouts "Heal me, Mira!" and swings at the hag', "attack", "Bog Hag"),
        ("is in good health", None, ""),
        ("(( should I heal Mira or hit the hag? ))", None, ""),
        ("raises her shield and stabs the hag", "attack", "Bog Hag"),
        ("throws herself in front of Mirabelle", "guard", "Mirabelle"),
        ("blesses Aldric's sword", "aid", "Aldrîc"),
        ("shoots the rope, to drop the chandelier on the hag", "stunt", "Bog Hag"),
        ("unleashes a frost nova on Ghoul 1", "Frost Nova", "Ghoul 1"),
        ("heels Mirabelle", "heal", "Mirabelle"),
        ("gaurds young Aldric", "guard", "Aldrîc"),
        ("heals Mirbaelle", "heal", "Mirabelle"),
        ("mendds herself", "heal", "Dara"),
        ("stabs gohul 2", "attack", "Ghoul 2"),
        ("heads for the door", None, ""),
        ("parries the hag's claws", "parry", ""),
    ],
)
def test_an_emote_suggests_an_action_and_a_target(emote, action, target):
    suggestion = read(emote)
    assert (suggestion.option and suggestion.option.name, suggestion.target) == (action, target)


@pytest.mark.parametrize(
    ("emote", "friend", "unknown"),
    [
        ("stabs the hag", "", ""),
        ("(( brb, cat ))", "", ""),
        ("prays over Aldric", "Aldrîc", "prays"),
        ("throws a potion to Aldirc", "Aldrîc", "potion"),
        ("lowers his daggers and refuses to strike the hag", "", "lowers"),
        ("hurries to Mira's side", "Mirabelle", "hurries"),
        ("hums softly", "", "hums"),
        ('"Light, preserve us!"', "", "light"),
        ("(( healing Mira ))", "", "healing"),
    ],
)
def test_an_emote_says_what_is_in_doubt(emote, friend, unknown):
    assert (read(emote).friend, read(emote).unknown) == (friend, unknown)


def test_no_typo_turns_help_for_a_friend_into_a_plain_attack():
    chance = random.Random(1)
    for _ in range(500):
        verb = chance.choice(["heals", "mends", "bandages", "guards", "shields", "blesses", "helps", "tends to"])
        letters = list(f"{verb} {chance.choice(['Mirabelle', 'Mira', 'Aldric', 'the knight', 'her friend'])}")
        place = chance.randrange(len(letters) - 1)
        pair = letters[place : place + 2]
        letters[place : place + 2] = chance.choice([pair[::-1], pair[1:], [chance.choice("aeiost"), pair[1]]])
        read_as = read("".join(letters))
        assert read_as.friend or read_as.unknown or read_as.option.hinted, "".join(letters)


@pytest.mark.parametrize(
    ("said", "modifier"),
    [
        ("14+3=17", 3),
        ("(( 14 + 2 + 1 = 17, with the blessing ))", 3),
        ("14-2=12", -2),
        ("so 14+4", 4),
        ("(+2)", 2),
        ("14+3=19", None),
        ("9+3=12", None),
        ("back at 14-15 past", None),
        ("(( that's 16 with my bonus ))", 2),
        ("total: 17", 3),
        ("14 plus 3, 17", 3),
        ("9 plus 3, 12", None),
        ("(( I have +3 to melee ))", 3),
        ("15 with armour", 1),
        ("back in five -2 if I run", None),
        ("16 w/ mod", 2),
        ("hits ghoul 4 with my axe", None),
        ("90 gold in total", None),
    ],
)
def test_a_stated_modifier_is_read_if_it_fits_the_roll(said, modifier):
    assert stated_modifier(said, 14, languages.load()) == modifier


def test_a_marker_is_known_by_its_name_in_the_tables_language():
    chat = Chat("Ann: hi", me="Max", language="de")
    ghouls = (Newcomer("Ghul 1", True, {"marker": "cross"}), Newcomer("Ghul 2", True, {"marker": "skull"}))
    chat.do(StartFight(rules="host-d20", sides=((Newcomer("Ann"),), ghouls)))
    chat("Max: Angriffswurf bitte | /me Ann schlägt nach dem {Totenschädel}. | Ann 15/20")
    assert chat.hp == {"Ann": 10, "Ghul 1": 10, "Ghul 2": 8}


@pytest.mark.parametrize(
    ("emote", "is_in_doubt"),
    [
        ("slashes the chain of the bell above the hag", True),
        ("slashes the ugly hag", False),
        ("swings an axe at the hag", False),
    ],
)
def test_a_blow_at_a_thing_is_in_doubt_though_it_names_a_foe(emote, is_in_doubt):
    assert bool(read(emote).unknown) == is_in_doubt
