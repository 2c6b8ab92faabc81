"""This makes up rules files that use every part of the language, and evenings of chat under them."""

import json

from companion.rulesets.rules_file.system import REACTIONS, TRIGGERS, EventRules

FIGURES = ["might", "mana", "ward"]
STATUSES = ["burning", "dazed", "marked"]
ACTIONS = ["attack", "bolt", "mend", "dodge", "sting"]
NAMES = ["Ann", "Bob", "Cid", "Orc", "Imp"]
SIDES = ["Ann vs Bob", "Ann, Cid vs Bob", "Ann, Bob, Cid vs Orc, Imp", "Ann vs Bob vs Orc"]
FACTS = (
    "hp max.hp target.hp target.might round turn npc target.npc last_total amount dealt targets acted allies enemies"
)
FACTS += " mage tough dazed target.burning burning.amount attacker.hp giver.might marked.giver.hp edge fire dc swing"
FACTS += " target.swing"
ROLLS = "roll total their_roll their_total margin die(1) their_die(2) count(dice>3) best(dice) matching(their_dice)"
DICE = "d6 d20 2d6 d(might) (mana)d4 best(2d6) worst(3d4,2) each(score,2d6) count(3d6>=4) explode(d2) their(d6) d1"
DICE += " explode(d4>=3) reroll(2d4=1)"
WHOM = ["self", "target", "attacker", "giver", "allies", "other allies", "enemies", "other enemies", "everyone"]
LASTS = ["1 round", "2 rounds", "next roll", "2 rolls", "next turn", "d2 turns", "2 hits", "next action", "fight"]
LASTS += ["this round", "this turn", "until next turn", "until rest", "until giver's next turn"]


class Author:
    def __init__(self, chance):
        self.chance, self.pick = chance, chance.choice

    def sometimes(self, share, **makers):
        return {key: make() for key, make in makers.items() if self.chance.random() < share}

    def formula(self, dice=False, rolls=False, depth=2):
        if depth == 0 or self.chance.random() < 0.4:
            kinds = [["0", "1", "2", "3", "-2", "7", "99999"], FIGURES, FACTS.split()]
            kinds += [DICE.split()] * 2 if dice else []
            kinds += [ROLLS.split()] if rolls else []
            return self.pick(self.pick(kinds))
        forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "({} > {})", "({} or {})", "(not {})"]
        forms += ["min({}, {})", "score({})", "({} if {} else {})", "({} in ({}, {}))", "(target is attacker)"]
        return self.pick(forms).format(*(self.formula(dice, rolls, depth - 1) for _ in range(3)))

    def step(self, answers):
        amount, status, whom = self.formula(True, True, 1), self.pick(STATUSES), self.pick(WHOM)
        figure, action = self.pick(["", "target."]) + self.pick([*FIGURES, "hp", "max.hp"]), self.pick(ACTIONS)
        steps = [f"{verb} {amount}" for verb in ("deal", "deal", "deal", "take", "heal", "recover", "share")]
        steps += [f"deal {amount} as fire to {whom}", f"heal 2 to {whom}", f"give {status} {amount}", f"gain {status}"]
        steps += [f"give {status} to {whom} for {self.pick(LASTS)}", f"clear {status}", f"lose {status}", "nothing"]
        steps += [f"set {figure} to {amount}", f"add {amount} to {figure}", f"then {action}", f"ask deal {amount}"]
        steps += [f"then {action} on {whom}", self.pick(["act again", "target acts again", "go next", "withdraw"])]
        steps += ["win if total > 19", *answers * 8]
        step = self.pick(steps)
        return (
            f"if {self.formula(True, True, 1)}: {step}" if self.chance.random() < 0.2 and " if " not in step else step
        )

    def steps(self, when=""):
        answers = {
            "hurt": ["cover", "cover free"],
            "rolled": ["reroll", "reroll worst", "change roll by d4"],
            "acted": ["cancel"],
        }
        return "; ".join(self.step(answers.get(when.split(" ")[-1], [])) for _ in range(self.chance.randint(1, 3)))

    def action(self, when="", trigger=False):
        action = {"when": when} if when else {}
        answers = when if not trigger or "hurt" in when else ""
        action |= self.sometimes(0.7, roll=lambda: self.formula(True), do=lambda: self.steps(answers))
        action |= self.sometimes(0.4, against=lambda: self.formula(True, True))
        keys = self.chance.sample(["win", "tie", "total > 3", self.formula(True, True)], self.chance.randint(0, 2))
        action["on"] = {key: self.steps(answers) for key in keys}
        action |= self.sometimes(
            0.15,
            requires=self.formula,
            cost=lambda: {self.pick([*FIGURES, "hp"]): self.formula(depth=0)},
            uses=lambda: 2,
            cooldown=lambda: 1,
            target=lambda: self.pick(["enemy", "ally", "any", "self", "other", "other ally"]),
        )
        if trigger:
            return action
        action |= self.sometimes(
            0.12,
            free=lambda: True,
            targets=lambda: self.pick([2, "all"]),
            choose=lambda: self.pick([{"stake": "1 to mana"}, {"element": ["fire", "ice"]}, {"effect": "status"}]),
        )
        action |= self.sometimes(0.04, host=lambda: {"need": 5})
        if "targets" in action:
            return action | self.sometimes(0.3, reaches=lambda: "d2")
        if "against" in action:
            return action | self.sometimes(0.2, unopposed=lambda: self.formula(rolls=True))
        return action | self.sometimes(0.2 if "roll" in action else 0, contest=lambda: True)

    def status(self):
        flags = dict.fromkeys(["skips", "stacks", "must_target_giver", "giver_takes_damage"], lambda: True)
        steps = dict.fromkeys(["each_round", "each_turn", "at_end"], self.steps)
        more = {"adds": lambda: {self.pick([*FIGURES, "bonus", "max.hp"]): self.formula()}, "counts": self.formula}
        more |= {"bars": lambda: [self.pick(ACTIONS)], "starts": lambda: self.pick(["now", "next fight"])}
        return {"lasts": self.pick(LASTS)} | self.sometimes(0.25, **flags, **steps, **more)

    def rules(self):
        """Returns the text of a file. Some have a mistake, such as a row that can never be reached."""
        file = {
            "rules": {"edge": 2},
            "formula": {"swing": "might + 1"},
            "sheet": {"hp": self.pick([3, 12, "4 + might"]), "might": 3, "mana": 2, "ward": 1},
            "choice": {"class": {"mage": {"mana": 4}, "knight": {}}},
            "perks": {"traits": {"tough": {"hp": 2}}},
            "table": {"score": {"2-4": 1, "5+": 2}},
            "action": {name: self.action() for name in ACTIONS[:3]},
            "trigger": {"spur": self.action(self.pick(TRIGGERS), True)} if self.chance.random() < 0.5 else {},
            "status": {name: self.status() for name in STATUSES},
            "damage": self.sometimes(
                0.25,
                reduce_by=lambda: self.formula(True),
                at_least=self.formula,
                at_most=self.formula,
                absorbed_by=lambda: "ward",
            ),
            "down": self.sometimes(0.3, revive=lambda: True, do=self.steps),
            "ending": self.sometimes(
                0.08,
                **dict.fromkeys(["rounds", "turns", "score", "wins", "loses"], self.formula),
                do=lambda: "recover 1; add 1 to mana",
            ),
            "rest": {"long": {"restores": self.chance.sample(["hp", "mana", "bolt", "dazed"], 2)}},
        }
        file["rest"]["long"]["recovers"] = {self.pick([*FIGURES, "hp"]): self.pick([2, "might / 2", "0 - might"])}
        if self.chance.random() < 0.1:
            file["ending"] = {"rounds": 1, "score": self.formula(), "play_on": True}
        file["action"] |= {name: self.action(self.pick(REACTIONS)) for name in ACTIONS[3:]}
        file["action"]["attack"] |= {"kind": "fire", "roll": f"d20 + {self.formula(depth=0)}"}
        if self.chance.random() < 0.4:
            who, acts = self.pick(["players", "npcs", "everyone"]), self.pick([1, 2, "any"])
            file["phase"] = {"combat": {"gives": {"dc": 9}}, "peril": {"who": who, "acts": acts, "declare": "before"}}
        else:
            file["rules"]["dc"] = 9
            file["turns"] = {"order": self.pick(["d6", "listed", "first to roll", "sides", "any", "might"])}
            file["turns"] |= self.sometimes(0.2, finish_round=lambda: True, each_round=lambda: True, acts=self.formula)
        return "\n".join(_lines(file, ()))


def as_an_event(text, chance):
    """Gives a file that has phases some of what an event can have: bands, [event], and a phase for one NPC."""
    lines = text.split("\n") + [f"event.{key} = true" for key in EventRules.__struct_fields__ if chance.random() < 0.5]
    lines.append(f'phase.combat.npc = "{chance.choice(["optional", "needed", "needed", "none"])}"')
    if chance.random() < 0.6:
        lines += ['phase.combat.declare = "ahead"', f"phase.combat.actions = {ACTIONS[: chance.randint(1, 3)]}"]
    if chance.random() < 0.6:
        lines = [line for line in lines if '."on"' not in line]
        lines += ['bands = { critical = "roll > 17", success = "total >= dc", near_miss = "margin > -3" }']
        lines += [f"action.attack.on.{band} = {json.dumps(Author(chance).steps())}" for band in ("critical", "success")]
    return "\n".join(lines)


def _lines(table, place):
    for key, value in table.items():
        keys = (*place, json.dumps(key))
        if not isinstance(value, dict):
            yield f"{'.'.join(keys)} = {json.dumps(value)}"
        elif value:
            yield from _lines(value, keys)
        else:
            yield f"{'.'.join(keys)} = {{}}"


def next_line(chat, chance):
    """Returns what the fight waits for, or now and then anything that a table might say."""
    name, other = chance.sample(NAMES, 2)
    if not chat.fights or (chat.fight.bout.over and chance.random() < 0.6):
        return f"Maera: !fight {chance.choice(SIDES)}" if chance.random() < 0.9 else "Maera: !combat Orc"
    wait = chat.fight.wait
    if wait.rolls and chance.random() < 0.6:
        owed = chance.choice(wait.rolls)
        roller = "Maera" if owed.fighter.npc else owed.fighter.name
        return f"{roller} {chance.randint(1, owed.dice.sides)}/{owed.dice.sides}"
    if wait.awaited() and chance.random() < 0.6:
        name = chance.choice(wait.awaited()).name
    if chance.random() < 0.3:
        hosts = ["combat", f"combat {other}", "peril", "allow", "allow", "deny", "undo", "next", f"skip {name}"]
        hosts += [f"void {name}", f"set {name} hp=1", f"set {name} hp=0", f"set {name} mana=5", "rest long", "resume"]
        return f"Maera: !{chance.choice([*hosts, 'end'] if chance.random() < 0.2 else hosts)}"
    action = chance.choice(ACTIONS)
    said = [action, action, f"{action} {other}", f"{action} {other}, {name}", f"{action} 2 {other}", f"{action} ice"]
    said += [f"{action} dazed {other}", other, other, f"-2 {other}", f"+1 {other}, -1 {name}", "pass"]
    if name in ("Orc", "Imp"):
        return f"Maera: ({name}: {chance.choice(said)})"
    if chance.random() < 0.05:
        return chance.choice([f"{name}: !leave", f"{name}: !join {other}", f"{name} 7/20"])
    return f"{name}: ({chance.choice(said)})"
