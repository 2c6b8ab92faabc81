"""The owner duels in a busy city, where nobody types a command. They only paste a line if it names the right two."""

from random import Random

import pytest

from companion.referee.output.notices import Ruling
from companion.referee.state.actions import NextProposal
from tests.chat import Chat

CROWD = [first + last for first in "CDEFGHIJ" for last in ("ara", "olm", "ix")]
EMOTES = ["presses the attack.", "darts at {}.", "raises a blade against {}.", "steps in close."]


def duel(chance, pair, pace):
    """Returns each line with its time, and the HP at the end. An empty line is a moment at which to paste."""
    alone, at, lines = Chat(f"Max: !fight {pair[0]} vs {pair[1]}"), chance.uniform(0, 200), []
    while not alone.winners:
        first, second = chance.sample(pair, 2)
        rolls = [f"{name} {chance.randint(1, 100)}" for name in (first, second)]
        alone(" | ".join(rolls))
        at += chance.uniform(15, 100) * pace
        lines += [(at, f"/me {first} {chance.choice(EMOTES).format(second)}"), (at + 3, rolls[0])]
        at += 3 + chance.uniform(5, 70) * pace
        lines += [(at, rolls[1]), *([(at + 4, "")] if "Ann" in pair else [])]
    return lines, alone.hp


def evening(chance, pace):
    crowd = chance.sample(CROWD, len(CROWD))
    lines, hp = duel(chance, ["Ann", crowd.pop()], pace)
    end = lines[-1][0]
    for _ in range(2):
        lines += duel(chance, [crowd.pop(), crowd.pop()], pace)[0]
        pair, at, top = [crowd.pop(), crowd.pop()], chance.uniform(0, end), chance.choice([100, 1000])
        while top > 1:
            at, total = at + chance.uniform(2, 9), chance.randint(1, top)
            lines.append((at, f"{pair[0]} {total}/{top}"))
            pair, top = pair[::-1], total
        at = chance.uniform(0, end)
        lines += [(at + 3 * place, f"{name} {chance.randint(1, 100)}") for place, name in enumerate(crowd[:4])]
    return sorted(lines), hp


@pytest.mark.parametrize("pace", [0.5, 1, 3])
def test_with_the_key_for_the_next_opponent_every_duel_is_right(pace):
    for seed in range(8):
        (lines, hp), chat, now, ruling = evening(Random(seed), pace), Chat(me="Ann"), 0, ()
        for at, line in lines:
            if line:
                chat(f"+{max(0, round(at - now) - 1)} | {line}")
                now, ruling = at, chat.announced[-1].parts if chat.announced else ruling
                continue
            for _ in range(10):
                if chat.table.seat("ann") or all(name in " ".join(ruling) for name in hp):
                    break
                chat.do(NextProposal())
                ruling = chat.announced[-1].parts if chat.announced else ruling
            if all(name in " ".join(ruling) for name in hp):
                chat("\n".join(f"Ann: {part}" for part in ruling))
            ruling = ()
        own = [fight for fight in chat.fights if "Ann" in fight.fighters and fight.confirmed]
        assert [{name: each.hp for name, each in fight.fighters.items()} for fight in own] == [hp], chat.log.decode()


def test_a_duel_is_proposed_after_more_loose_rolls_than_are_kept():
    chat = Chat("Ann: hello", rules="hits", me="Ann")
    chat("\n".join(["Finn 3/6"] * 1100))
    assert 800 < len(chat.table.loose.lines) <= 1000
    chat("+60 | /me Ann lunges at Bob. | Ann 80 | /me Bob parries Ann. | Bob 20")
    assert [each for each in chat.notices if isinstance(each, Ruling)][-1].sentences[0].startswith("Ann 80")
