"""A player's addon is given only the pasted lines, and must show what the referee has."""

from random import Random

import pytest

from companion.referee.features import HostCalled, RollBoard
from companion.referee.output import describing
from companion.referee.output.notices import Paste
from companion.store import languages
from companion.store.rulesets import shelf
from tests import autoplay
from tests.addon.client import Client
from tests.chat import Chat

SHELF = sorted(shelf())
MEDDLING = ["!undo", "!set {} hp=1", "!set {} hp=2", "!status", "!next", "!skip {}", "!void {}", "!resume"]


def watcher(owner="Zed"):
    client = Client(None, for_host=False, owner=owner)
    client.group = client.leaders = ["Max"]
    return client


def paste(chat, *clients):
    parts = chat.pastes
    for part in parts:
        chat(f"Max: {part}")
        for client in clients:
            client.post(part)
    return parts


def check(client, fight, parts):
    frames, words = client.frames, fight.words
    others = frames.pop(words.sentences["the_others"], None) or frames.pop(words.sentences["whole_side"], None)
    fighters = [each for each in fight.bout.fighters if each.shown and each.max_hp and not each.left]
    assert {each.name for each in fight.bout.fighters} >= frames.keys(), parts
    for fighter in fighters:
        frame = frames.get(fighter.name, others)
        assert frame, (fighter.name, parts)
        states = ", ".join(map(words.text, describing.states(fighter, words)))
        assert (frame.health, frame.is_dim) == (words.text(fighter.health), not fighter.standing), (fighter.name, parts)
        assert frame.notes in (states, ", ".join(map(words.text, describing.notes(fighter, words)))), parts
    columns = {(each.side, frames[each.name].column) for each in fighters if each.name in frames}
    assert len(columns) == len({column for _, column in columns}), parts


def opening(rules, chance):
    if rules in autoplay.RULES:
        return autoplay.declare(rules, chance)
    return f"Max: !fight {rules} Ann vs Bob"


def next_line(chat, rules, chance):
    if rules in autoplay.RULES:
        return autoplay.anything(chat, rules, chance)
    if chat.fight.bout.over:
        return opening(rules, chance)
    if chance.random() < 0.15:
        return f"Max: {chance.choice(MEDDLING).format(chance.choice(['Ann', 'Bob']))}"
    return autoplay.as_asked(chat, chance)


@pytest.mark.parametrize("language", languages.codes())
@pytest.mark.parametrize("rules", dict.fromkeys([*autoplay.RULES, *SHELF]))
def test_the_frames_have_the_referee_s_hp_after_each_paste(rules, language):
    chance, client, checked = Random(f"{rules} {language}"), watcher(), 0
    chat = Chat(rules=rules, roster=autoplay.roster(rules), language=language)
    chat(opening(rules, chance))
    if rules not in autoplay.RULES and issubclass(chat.fight.rules, HostCalled):
        chat(f"Max: !fight {rules} Ann, Cid, Bob vs Orc")
    for _ in range(60):
        fight = chat.fight
        is_told = any(isinstance(each, Paste) and each.fight == fight.id and each.parts for each in chat.notices)
        is_told &= any(each.max_hp for each in fight.bout.fighters)
        parts = paste(chat, client)
        if isinstance(fight.bout, RollBoard) or rules == "deathroll":
            assert client.frames == {}
            checked += 1
        elif is_told and client.frames and fight.bout.over:
            check(client, fight, parts)
            client.wait(22, frame=11)
            assert client.frames.keys().isdisjoint(each.name for each in fight.bout.fighters), parts
        elif is_told and not fight.bout.over:
            check(client, fight, parts)
            checked += 1
        chat(next_line(chat, rules, chance))
    assert checked > 2
