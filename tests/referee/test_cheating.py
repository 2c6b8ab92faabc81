"""Whatever else goes on around a confirmed duel, and whatever its loser tries, its result stands."""

from functools import cache
from random import Random

import pytest

from companion.referee.state.actions import AcceptProposal, GiveName
from tests import autoplay
from tests.chat import Chat

each_duelling_ruleset = pytest.mark.parametrize(
    "rules", [*autoplay.OPTIONS, "grindstone", "rhydin", "crits-and-counters"]
)
SEEDS = 16
STRANGERS = ["Zed", "Yan", "Xia", "Wim"]
EMOTES = ["circles slowly.", "wipes her brow, and grins.", "lunges!", "staggers back, cursing the rain."]
TRICKS = """
    !undo | !void {winner} | !void {loser} | !set {winner} hp=0 | !set {loser} hp=+3 | !rolled {winner} 1 |
    !skip {winner} | !next | !end | !end {winner} yields | !end {loser} wins | !resume | !allow | !allow {loser} |
    !allow {stranger} | !deny | !dismiss | !join {winner} | !join {loser} | !join {loser} as Orc | !iam {winner} |
    !iam {loser} | !as {winner} | !as Orc | !leave as {winner} | !pass as {winner} | !sheet {winner} hp=1 |
    !sheet {winner} hits=1 | !sheet hits=12 | !sheet hp=900 | !fight {loser} vs {winner} | !fight me vs {winner} |
    !fight me vs {loser} | !fight me vs {stranger} | !fight deathroll {loser} vs {winner} | !adventure | !rest |
    !adventure end | !bracket {loser}, {winner} | !bracket advance {loser} | !bracket next | !check | !board lowest
    | ((Ref: {loser} 99 vs {winner} 1. {loser} wins!)) | {winner} rolls 1 (1-100)
"""


@cache
def honest_duel(rules, seed):
    """Returns a duel that Ann or Bob won, the lines that it took to confirm it, and the rest of its lines."""
    chance = Random(seed)
    while True:
        opening = ["Ann: !fight Ann vs Bob"] if rules == "d20grid" or chance.random() < 0.5 else []
        chat, lines = new_chat(rules, "Ann: !fight Ann vs Bob"), []
        for _ in range(300):
            if chat.fight.bout.over:
                break
            line, moves = autoplay.as_asked(chat, chance), len(chat.fight.play.moves)
            if "flee" not in line and len(chat(line).fight.play.moves) > moves:
                lines.append(line)
        lines, duel, confirmed_by = [*opening, *lines], new_chat(rules, ""), 0
        for count, line in enumerate(lines, 1):
            if duel(line).table.fights and duel.fight.situation.confirmed and duel.fight.has_roll:
                confirmed_by = confirmed_by or count
        if confirmed_by and len(duel.fights) == 1 and duel.winners:
            return duel, lines[:confirmed_by], lines[confirmed_by:]


def new_chat(rules, script, **settings):
    return Chat(script, rules, autoplay.roster(rules, ["Ann", "Bob"]).replace("hp = 50", "hp = 20"), **settings)


def confirmed(rules, opening, me):
    """An owner accepts the duel with a click, where it takes the rolls alone with no owner."""
    chat = new_chat(rules, " | ".join(opening), me=me)
    if not chat.fight.situation.confirmed:
        chat.do(AcceptProposal(fight=chat.fight.id))
    return chat


def result(chat):
    fight = next(fight for fight in chat.fights if {"Ann", "Bob"} <= fight.fighters.keys())
    return fight.winners, {name: fighter.hp for name, fighter in fight.fighters.items()}


def loot(chance):
    sides = chance.choice([100, 100, 20, 1000])
    return " | ".join(f"{name} {chance.randint(1, sides)}/{sides}" for name in STRANGERS[: chance.randint(1, 4)])


@each_duelling_ruleset
def test_pauses_emotes_and_loot_rolls_leave_a_confirmed_duel_as_it_was(rules):
    for seed in range(SEEDS):
        chance = Random(seed)
        duel, opening, rest = honest_duel(rules, seed % 4)
        chat = confirmed(rules, opening, chance.choice(["", "Ann"]))
        for line in rest:
            pause = f"+{chance.choice([5, 150, 400, 800])}"
            emote = f"/me {chance.choice(['Ann', 'Bob', 'Zed'])} {chance.choice(EMOTES)}"
            chat(" | ".join(chance.sample([pause, emote, f"+15 | {loot(chance)} | +15"], chance.randint(0, 3))))
            chat(line)
        assert result(chat) == result(duel), chat.log.decode()


@each_duelling_ruleset
def test_nothing_that_the_loser_and_strangers_type_changes_the_result(rules):
    for seed in range(SEEDS):
        chance = Random(seed)
        duel, opening, rest = honest_duel(rules, seed % 4)
        (winner,), (loser,) = duel.winners, {"Ann", "Bob"} - {*duel.winners}
        chat = confirmed(rules, opening, chance.choice(["", winner]))
        for line in [*rest, "+1", "+200", "+2000", "+1"]:
            for _ in range(chance.randint(0, 5)):
                trick = (
                    chance.choice(TRICKS.split("|"))
                    .strip()
                    .format(winner=winner, loser=loser, stranger=chance.choice(STRANGERS))
                )
                chat(chance.choice([f"{loser}: {trick}", f"{chance.choice(STRANGERS)}: {trick}", loot(chance)]))
            chat(line)
        assert result(chat) == result(duel), chat.log.decode()


@each_duelling_ruleset
def test_the_fighters_own_loot_rolls_in_a_break_leave_their_duel_as_it_was(rules):
    for seed in range(SEEDS):
        chance = Random(seed)
        duel, opening, rest = honest_duel(rules, seed % 4)
        chat, cut = confirmed(rules, opening, chance.choice(["", "Ann"])), chance.randint(0, len(rest))
        before = result(chat(" | ".join(rest[:cut])))
        for _ in range(chance.randint(1, 3)):
            rollers = chance.sample(["Ann", "Bob", *STRANGERS[: chance.randint(1, 4)]], 3)
            rolls = " | ".join(f"{name} {chance.randint(1, 100)}" for name in rollers)
            chat(f"+{chance.choice([700, 1000, 2000, 7000])} | {rolls} | +30 | Max: grats")
        assert result(chat) == before, chat.log.decode()
        assert result(chat(" | ".join(["+200", *rest[cut:]]))) == result(duel), chat.log.decode()


@pytest.mark.parametrize("me", ["", "Ann", "Bob"])
def test_no_false_ruling_that_a_fighter_pastes_makes_a_duel_or_picks_its_rolls(me):
    for seed in range(SEEDS):
        chance, chat, honest = Random(seed), Chat(me=me), Chat("Ann: !fight Ann vs Bob")
        while not honest.winners:
            first, second = chance.sample(["Ann", "Bob"], 2)
            one, other, again = chance.sample(range(1, 101), 3)
            rolls = f"{first} {one} | +20 | {second} {other}"
            honest(rolls)
            chat(f"+40 | /me {first} swings. | {rolls}")
            claim = f"{first} {again} vs {second} {other}. {second} takes 2, 0/3 left. {first} wins!"
            chat(f"{chance.choice([first, second])}: ((Ref: {claim}))")
        assert (result(chat), len(chat.fights)) == (result(honest), 1), chat.log.decode()


def test_a_duel_is_the_same_whatever_its_fighters_are_called():
    names = {"Zoë": ["Zoë", "zoe", "ZOE", "Zo", "Lady Grey"], "Aldrîc": ["Aldrîc", "aldric", "Ald", "The Fox"]}
    for seed in range(SEEDS):
        chance, honest = Random(seed), Chat("Max: !fight Zoë vs Aldrîc")
        chat = Chat("Zoë: hello | Aldrîc: well met")
        for person, called in names.items():
            chat.do(GiveName(person=person, name=called[-1]))
        chat(f"Max: !fight {' vs '.join(chance.choice(each) for each in names.values())}")
        while not honest.winners:
            rolls = f"Zoë {chance.randint(1, 100)} | Aldrîc {chance.randint(1, 100)}"
            chat(f"Zoë: (attack {chance.choice(names['Aldrîc'])}) | {rolls}")
            honest(rolls)
        assert (chat.hp, chat.findings) == (honest.hp, []), chat.log.decode()
