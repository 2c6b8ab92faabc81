"""These made-up players mostly do what the referee asks. They drive the property tests and the benchmark."""

from companion.referee.features import HostCalled
from tests.chat import Chat

NAMES = ["Ann", "Bob", "Cid", "Zoë"]
SIDES = ["Ann vs Bob", "Ann, Zoë vs Bob", "Ann, Cid vs Bob, Zoë"]
SHEETS = {
    "hits": ['class = "mage", allies = ["Tom"]', 'class = "fighter", hits = 6', 'class = "rogue"', 'class = "healer"'],
    "accuracy": [
        f'hp = 60, mp = 10, evade = 40, accuracy = {n}, speed = 9, dice = "2d10", damage = 2, defense = 3, '
        'spells.Fire = "2d8+3, acc 9, 5 MP"'
        for n in range(4)
    ],
    "statdice": [
        f"strength = 16, reaction = 13, stamina = 17, aura = 14, specials = {{ {specials} }}"
        for specials in [
            'X = "aura, ice, 4 MP", Y = "follow-up, fire, power 1, 3 MP", Z = "+3 stamina for 2 turns, 2 MP"',
            'X = "strength x1.5, poison, 4 MP", Y = "reaction x1.5, auto-counter, 3 MP"',
            'X = "aura, electric, ranged, 3 MP", Y = "strength, unblockable, 4 MP"',
            'X = "strength, guardbreaker, 4 MP", Y = "a cloud of smoke"',
        ]
    ],
    "d20grid": [
        f'hp = 50, spd = 3, act = 2, atk = 3, def = 2, at = "A{n}", weapons = {{ X = "12/6/1/3", Y = "9/6/4/-" }}'
        for n in (1, 3, 4, 6)
    ],
}
OPTIONS = {
    "hits": [""],
    "accuracy": [""],
    "duel": ["", "die=6"],
    "deathroll": ["top=1000", "top=100000"],
    "statdice": ["", "revives=1", "kos=2", "rounds=4", "minutes=1", "mode=story", "mode=dynasty soldiers=7"],
    "d20grid": ["", "map=canyon", "turns=6", "posts=9 operation=on"],
}
ACTIONS = {
    "hits": ["!use nuke", "!use parry", "!use backstab {}", "!use heal {}", "!attack {}", "!ally Tom", "!adventure",
             "({})", "(nuke)", "(-1 {})"],
    "accuracy": ["!attack {}", "!use Fire {}", "!flee", "!chase", "!pass", "(+7)", "(evade 30)", "(evade 70, 2 def)",
                 "(+3 damage)", "(20/40)", "*Zap* (-2 MP, 4/6 MP)", "(total 9)", "(speed 8)", "(0/40)"],
    "statdice": ["!attack {}", "!counter", "!defend", "!use X {}", "!use Y", "!use Z", "!pass", "({})", "(X, 4 MP)"],
    "duel": ["!attack {}"],
    "deathroll": ["!pass"],
    "check": ["!defend", "!attack {}", "(heal {})", "(Orc)", "(+1 {})"],
    "highest": ["!board lowest", "!board nearest 3"],
    "d20grid": ["!attack {} with X", "!attack {} with Y", "!move A2", "!move B3", "!reload", "!pass", "!post",
                "({})", "Moved To: A2 Attacks: {} with X", "Attacks: none", "HP Lost: 12"],
}  # fmt: skip
RULES = list(ACTIONS)  # These players know what to say under each of these.
HOSTS = """undo | void {} | set {} hp=1 | set {} hp=0 | rolled {} 3 | skip {} | next | end | resume | allow | allow 75
 | deny | join {} as Cid | set {} ice=2 | set {} mp=0 | set {} at=A2 | set {} act=1 | set {} stamina=10 | status"""
ANYONE = [
    "!leave",
    "!join {}",
    "!iam {}",
    "!undo",
    "!sheet hp=30",
    "!sheet hits=6",
    "!fight me vs {}",
    "!bracket Ann, {}, Cid",
    "!bracket next",
]


def roster(rules, names=NAMES):
    return "".join(
        f'characters."{name}".{rules} = {{ {sheet} }}\n'
        for name, sheet in zip(names, SHEETS.get(rules, ()), strict=False)
    )


def declare(rules, chance):
    if rules in ("check", "highest"):
        return "Max: !check" if rules == "check" else "+40 | Ann 3/6 | Bob 4/6"
    return (
        f"Max: !fight {rules} {chance.choice(SIDES) if rules in SHEETS else SIDES[0]} {chance.choice(OPTIONS[rules])}"
    )


def latest_fight(chat):
    return chat.fight


def as_asked(chat, chance):
    """Returns a line that gives the fight what it is waiting for."""
    fight = latest_fight(chat)
    rolls = [owed for owed in fight.wait.rolls if not owed.optional]
    if not fight.wait.awaited():  # anyone may roll, or the host may call
        is_event = isinstance(fight.bout, HostCalled)
        sides = 20 if is_event else 6
        calls = ["Max: !defend", "Max: !attack Orc", "Max: !check 5"] if is_event else []
        if is_event and fight.rules.NAME != "check":
            calls = [f"Max: !{call} Orc" for call in fight.rules.CALLS]
        return chance.choice([*calls, *(f"{name} {chance.randint(1, sides)}/{sides}" for name in NAMES)])
    fighter = chance.choice(fight.wait.awaited())
    who = next(name for name in [*NAMES, "Max"] if name == "Max" or name.lower() == fighter.character)
    if owed := next((owed for owed in rolls if owed.fighter is fighter), None):
        _, sides, lowest = owed.dice or (1, 6, 1)
        total = chance.randint(lowest, sides)
        return f"{who} {total}/{sides}" if lowest == 1 else f"={who} rolls {total} ({lowest}-{sides})"
    return f"{who}: {action(fight, fighter, chance)}"


def action(fight, fighter, chance):
    enemy = chance.choice(fight.bout.enemies(fighter) or fight.bout.fighters)
    own = [f"({option.name} {{}})" for option in fight.bout.options_of(fighter)]
    return chance.choice(ACTIONS.get(fight.rules.NAME, own)).format(enemy.name)


def anything(chat, rules, chance):
    fight, name, luck = latest_fight(chat), chance.choice(NAMES), chance.random()
    if fight.bout.over and luck < (0.05 if rules == "highest" else 0.3):
        return declare(rules, chance)
    if (rules == "highest" or not fight.bout.over) and luck < 0.65:
        return as_asked(chat, chance)
    if luck < 0.85:
        return f"{name}: {chance.choice(ACTIONS[rules]).format(chance.choice(NAMES))}"
    if luck < 0.95:
        return f"Max: !{chance.choice(HOSTS.split('|')).strip().format(name)}"
    return chance.choice(
        [f"{name} 7/{chance.choice([6, 20, 100])}", f"{name}: {chance.choice(ANYONE).format('Bob')}", "+40"]
    )


def evening(rules, chance, lines, **settings):
    """Yields the chat after each line. Under `accuracy`, two of the four have no sheet."""
    chat = Chat(declare(rules, chance), rules, roster(rules, NAMES[::2] if rules == "accuracy" else NAMES), **settings)
    for _ in range(lines):
        yield chat(anything(chat, rules, chance))
