"""`cancel` and `cover` restore a copy of the state, so they take back whatever any step has done."""

from random import Random

import pytest

from companion.rulesets.rules_file.loading import RulesMistake, load
from tests.rulesets.rules_file import made_up
from tests.rulesets.rules_file.playing import awaited, duel, figure, play, statuses

VETO = '[action.veto]\nwhen = "anyone acted"\ndo = "cancel"\n'
PARRY = '[action.parry]\nwhen = "hurt"\ndo = "cover free"\n'
NOT_STATE = ("entrant", "sheet", "worked", "system", "resources", "hp_changes", "target", "aimed_at", "statuses")


def made_up_rules(chance):
    """Makes up rules in which an attack costs 1 focus and takes one turn, and in which it can be cancelled."""
    while True:
        lines = made_up.Author(chance).rules().splitlines()
        dropped = ('"phase"', '"turns"', '"rules"."dc"', '"ending"', '"sheet"."hp"')
        dropped += tuple(
            f'"action"."attack"."{key}"' for key in ("cost", "free", "host", "requires", "uses", "choose", "cooldown")
        )
        lines = [line for line in lines if not line.startswith(dropped)]
        lines += ["rules.dc = 9", "sheet.hp = 40", "sheet.focus = 99", "action.attack.cost.focus = 1"]
        text = "\n".join([*lines, 'action.veto.when = "anyone acted"', 'action.veto.do = "cancel"'])
        try:
            load("guild", text)
        except RulesMistake:
            continue
        if '"spur"."when" = "attacked"' not in text:  # The veto itself would set that off.
            return text


def attack(chat, chance, name):
    """Plays one attack to its end, and returns the lines that it took."""
    run_of = chat.fight.bout.latest
    lines = [f"{name}: (attack)"]
    chat(lines[0])
    while len(lines) < 40 and chat.fight.wait.rolls and (chat.fight.bout.runs or len(lines) == 1 or not run_of):
        owed = chat.fight.wait.rolls[0]
        lines.append(f"{owed.fighter.name} {chance.randint(1, owed.dice.sides)}/{owed.dice.sides}")
        chat(lines[-1])
    return lines


def state_of(chat):
    def plain(value):
        return {key: each for key, each in value.items() if each} if isinstance(value, dict) else str(value)

    bout = chat.fight.bout
    fighters = [
        {name: plain(getattr(value, "name", value)) for name, value in each.copy().items() if name not in NOT_STATE}
        for each in bout.fighters
    ]
    held = [{status.name: status for status in each.statuses} for each in bout.fighters]
    return fighters, held, awaited(chat), bout.over, bout.round


def test_a_cancelled_action_leaves_the_state_as_a_pass_would_but_for_its_cost():
    compared = 0
    for seed in range(120):
        chance = Random(seed)
        rules, script = made_up_rules(chance), ["Maera: !fight Ann vs Bob"]
        chat = play(rules, script[0])
        for _ in range(chance.randint(0, 2)):
            script += attack(chat, chance, awaited(chat)[0]) if awaited(chat) else []
        bout = chat.fight.bout
        if bout.over or bout.runs or list(bout.acts.values()) != [1] or bout.course.need != "players":
            continue
        (actor,) = bout.acts
        other, focus = bout.fighters[1 - actor.seat].name, actor.figure_now("focus")
        attack(chat, chance, actor.name)
        if chat.fight.bout.runs or figure(chat, actor.name, "focus") == focus:  # A status has barred it, or the like.
            continue
        if "taken back" not in " ".join(" ".join(each.sentences) for each in chat(f"{other}: (veto)").announced):
            continue
        assert figure(chat, actor.name, "focus") == focus - 1, seed
        cancelled, passed = state_of(chat), state_of(play(rules, " | ".join([*script, f"{actor.name}: !pass"])))
        for fighters in (cancelled[0], passed[0]):
            for cost in ("spent", "used", "used_in"):
                fighters[actor.seat][cost].pop("focus" if cost == "spent" else "attack", None)
        assert cancelled == passed, seed
        compared += 1
    assert compared > 30


@pytest.mark.parametrize("step", ["win", "act again", "withdraw", "go next", "add 5 to max.hp", "ask deal 2"])
@pytest.mark.parametrize("veto", [VETO, VETO + 'roll = "d4"'], ids=["at once", "with a die"])
def test_cancel_takes_back_what_steers_the_fight(step, veto):
    chat = duel(f'[action.attack]\ntarget = "enemy"\nroll = "d20"\ndo = "{step}"\n{veto}', "Ann 5/20 | Bob: (veto)")
    bout = chat("Bob 2/4" if "d4" in veto else "").fight.bout
    assert (bout.over, awaited(chat), bout.round, chat.fight.wait.question) == (False, ["Bob"], 1, None)
    assert [(fighter.max_hp, fighter.left) for fighter in bout.fighters] == [(10, False)] * 2


@pytest.mark.parametrize("step", ["win", "act again"])
def test_cover_takes_back_all_that_the_damage_set_off(step):
    rules = f'[action.attack]\nroll = "d20"\ndo = "deal roll"\n[trigger.glee]\nwhen = "deals damage"\ndo = "{step}"\n'
    chat = duel(rules + PARRY, "Ann 5/20 | Bob: (parry)")
    assert (chat.hp["Bob"], chat.winners, awaited(chat)) == (10, [], ["Bob"])


def test_a_cost_in_hp_stays_spent():
    rules = f'[action.attack]\nroll = "d20"\ncost = {{ hp = 2 }}\ndo = "deal 3; take 1"\n{VETO}'
    assert duel(rules, "Ann 5/20 | Bob: (veto)").hp == {"Ann": 8, "Bob": 10}


def test_what_others_have_done_in_the_phase_since_stays():
    rules = (
        f'[sheet]\nhp = 20\n[phase.go]\n[action.attack]\nroll = "d20"\ndo = "deal d6; add 1 to target.bonus"\n{VETO}'
    )
    chat = play(rules, "Maera: !go Orc | Ann 5/20 | Bob 5/20 | Bob 2/6 | Ann 3/6 | Cid 5/20 | Cid 4/6", npcs="Orc")
    assert (chat("Cid: (veto Ann)").hp["Orc"], figure(chat, "Orc", "bonus")) == (14, 2)


def test_a_win_stands_after_a_reaction_that_does_not_cancel_it():
    rules = '[sheet]\nhp = 9\n[phase.go]\nwho = "everyone"\n[action.attack]\nroll = "d20"\ndo = "deal 1; win"\n'
    rules += '[action.spite]\nwhen = "hurt"\ndo = "deal 1"'
    chat = play(rules, "Maera: !fight Ann vs Bob | Maera: !go | Ann 5/20 | Bob: (spite)")
    assert (chat.hp["Ann"], chat.winners) == (8, ["Ann"])


@pytest.mark.parametrize("step", ["win if target.hp < 8", "act again if dealt > 2", "withdraw if dealt", "take dealt"])
def test_cover_takes_back_the_later_steps_that_went_by_the_damage_and_no_others(step):
    rules = f'[status.cut]\n[action.attack]\nroll = "d20"\ndo = "deal roll; {step}; give cut if target.hp > 0"\n'
    chat = duel(rules + PARRY, "Ann 5/20 | Bob: (parry)")
    assert (chat.hp, chat.winners, awaited(chat), statuses(chat, "Bob")) == (
        {"Ann": 10, "Bob": 10},
        [],
        ["Bob"],
        ["cut"],
    )
