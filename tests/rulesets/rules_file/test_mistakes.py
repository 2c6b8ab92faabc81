import pytest

from companion.rulesets.rules_file.loading import RulesMistake, check_meaning, load

START = '[sheet]\nhp = 5\nmight = 1\n[action.attack]\nroll = "d20"\n'  # What follows is on line 6.


@pytest.mark.parametrize(
    ("rest", "line", "words"),
    [
        ('do = "deal mihgt"', 6, "Did you mean might?"),
        ('do = "deal target.mihgt"', 6, "Did you mean target.might?"),
        ('do = "deal hit(total)"\n[table.hits]\n"1+" = 1', 6, "Did you mean hits?"),
        ('do = "give stuned"\n[status.stunned]', 6, "Did you mean stunned?"),
        ('do = "then atack"', 6, "Did you mean attack?"),
        ('do = "dael 1"', 6, "Did you mean deal?"),
        ('do = "set luck to 1"', 6, "Add it under [sheet]"),
        ('agianst = "d20"', 6, "Did you mean against?"),
        ('do = "deal (1 + 2"', 6, "bracket with no partner"),
        ('do = "deal 1, heal 2"', 6, "Put ; before heal."),
        ('do = "deal 1 and give dazed"', 6, "Put ; before give."),
        ('do = "deal 1, 2"', 6, "cannot be read at ','"),
        ('do = "deal 2 damage"', 6, "Write only deal 2."),
        ('do = "lose 1 hp"', 6, "Write take 1."),
        ('do = "gain 1 might"', 6, "add 1 to might"),
        ('do = "give dazed"\n[status.dazed]\nskips = true', 4, 'Add target = "enemy"'),
        ('do = "miss"', 6, "say miss"),
        ('do = "stun"', 6, "give stunned"),
        ('do = "deal might x 2"', 6, "* to multiply"),
        ('do = "deal 50% of might"', 6, "might * 50 / 100"),
        ('do = "deal target\'s might"', 6, "Write target.might."),
        ('do = "deal 2 if target is dazed"\n[status.dazed]', 6, "Write target.dazed."),
        ('do = "deal 2-6"', 6, "write d(2, 6)"),
        ('do = "deal 2 if roll = 19 or 20"', 6, "roll in (1, 2)"),
        ('on."roll = 1 or 2" = "take 1"', 6, "roll in (1, 2)"),
        ('on."nat 20" = "deal 2"', 6, "Write roll = 20."),
        ('on.win = "deal 2"', 6, "nothing to beat"),
        ('against = "1-20 + might"', 6, "write d20"),
        ('do = "deal 2к6"', 6, "as in 2d6."),
        ('against = "/roll 20"', 6, "as d20"),
        ('cost = "2 might"', 6, "cost = { mana = 2 }"),
        ("free = True", 6, "free = true"),
        ('requires = "class = mage"\n[choice.class]\nmage = {}', 6, "alone, as in mage"),
        ("[ending]\nplay_on = true", 7, "needs score, with rounds"),
        ('[rest.short]\nrecovers = { hp = "d6" }', 7, "nobody can roll them here"),
        ('about = """\n' + "x = [\n" * 80 + '"""\ndo = "deal mihgt"\n[status.dazed]', 88, "Did you mean might?"),
        ("about = '''\n" + '"\n' * 40 + "''' # it's [\nwords = [\n" + '"a",\n' * 40 + "]\nfree = 1", 90, "free = true"),
        ('do = """\n' + "\n" * 40 + 'deal mihgt"""\n[status.dazed]', 6, "Did you mean might?"),
        ('do = "cover"', 6, "belongs in a reaction"),
        ('requires = "d6 > 3"', 6, "nobody can roll them here"),
        ('requires = "total > 3"', 6, "not known before the roll"),
        ("against = d20", 6, "go in quotes"),
        ("against = “d20”", 6, "curly quotes"),
        ('on.15+ = "deal 1"', 6, "in quotes"),
        ('free = "yes"', 6, "free = true"),
        ('roll = "d6"', 6, "written twice"),
        ("[status.might]", 6, "two meanings"),
        ("[rules]\ntotal = 3", 7, "meaning of its own"),
        ('[action.end]\ndo = "deal 1"', 6, "referee's own commands"),
        ("[phase.fight]", 6, "referee's own commands"),
        ('[action.jab]\nwords = ["attack"]', 7, "names two things"),
        ("[turns]\n[phase.combat]", 7, "has both"),
        ('[turns]\norder = "side"', 7, "Did you mean sides?"),
        ('[phase.combat]\nactions = [\n"atack",\n]', 7, "Did you mean attack?"),
        ('[status.slow]\nlasts = "a while"', 7, "not a length of time"),
        ('on.else = "deal 1"\non.win = "deal 2"', 7, "never be reached"),
        ('against = "d20"\non.win = "deal 1"\non."margin > 10 and might" = "deal 2"', 8, "Move it up"),
        ('against = "5"\non.meets = "deal 1"\non.lose = "take 1"\non.else = "deal 2"', 9, "never be reached"),
        ('on."roll = 21" = "deal 2"', 6, "no roll of this action fits"),
        ('on.1-10 = "take 1"\non."10+" = "deal 1"', 7, "overlap"),
        ('[table.hits]\n"15-19" = 1\n"19+" = 2', 8, "overlap"),
        ('[table.hits]\n"19-15" = 1', 7, "Write '15-19'"),
        ('[action.a]\ndo = "then b"\n[action.b]\ndo = "then a"', 7, "no roll between"),
        ('[formula]\na = "b"\nb = "a"', 7, "from itself"),
        ('do = "deal 101d6"', 6, "100 dice at most"),
        ('do = "deal 1000000000"', 6, "too long"),
        (f'do = "deal {"-" * 100}1"', 6, "parts deep"),
        (f'do = "deal {"1+" * 300}1"', 6, "500 characters"),
        (
            '[formula]\na = "min(1,1,1,1,1,1,1,1)"\nb = "min(a,a,a,a,a,a,a,a)"\nc = "min(b,b,b,b,b,b,b,b)"',
            9,
            "500 parts",
        ),
        ("#" * 2001, 6, "2,000 characters"),
        ("#\n" * 50_000, 1, "100,000 characters"),
        ("a = " + "[\n" * 5_000, 1, "too deep"),
        ('do = "deal __import__(os)"', 6, "means nothing in a formula"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_told_with_its_line_and_its_cure(rest, line, words):
    with pytest.raises(RulesMistake) as caught:
        load("guild", START + rest + "\n")
    assert (caught.value.line, words in caught.value.message) == (line, True), caught.value.message


def test_figures_that_are_worked_out_from_each_other_are_a_mistake():
    with pytest.raises(RulesMistake, match=r"line 2: 'a' is worked out from itself"):
        load("guild", '[sheet]\na = "b"\nb = "a + 1"\n[action.attack]\nroll = "d20"')


@pytest.mark.parametrize(
    ("section", "words"),
    [
        (lambda n: f"[choice.c{n}]\n" + "".join(f"w{n}_{each} = {{}}\n" for each in range(50)), "1,000 names"),
        (lambda n: f"[choice.c{n}]\nw{n} = {{ a{n} = 1, b{n} = 1, e{n} = 1 }}\n", "200 figures"),
        (lambda n: f'[action.a{n}]\nroll = "min({"1, " * 150}1)"\n', "40,000 characters in all"),
    ],
)
def test_many_small_sections_cannot_add_up_to_a_slow_file(section, words):
    with pytest.raises(RulesMistake, match=words):
        load("guild", START + "".join(map(section, range(100))))


@pytest.mark.parametrize(
    ("key", "fits", "misses"),
    [("> 10", 11, 10), ("above 10", 11, 10), ("at least 10", 10, 9), ("under 5", 4, 5), ("<=5", 5, 6)],
)
def test_a_range_can_be_written_as_it_is_said(key, fits, misses):
    span = load("guild", f'{START}on."{key}" = "deal 1"').SYSTEM.actions["attack"].rows[0].span
    assert (fits in span, misses in span) == (True, False)


def test_an_empty_file_says_what_to_add():
    with pytest.raises(RulesMistake, match=r"line 1: .*\[action.attack\]"):
        load("guild", "")


def test_letter_case_line_ends_and_the_marks_of_a_code_block_make_no_difference():
    text = '\ufeff```toml\r\n[Sheet]\r\nHP = 5\r\n[Action.Attack]\r\nRoll = "D20"\r\nOn.Else = "Deal 1; Say Ha!"\r\n```'
    steps = load("guild", text).SYSTEM.actions["attack"].rows[0].steps
    assert [(type(step).__name__, step.name) for step in steps] == [("Deal", ""), ("Say", "Ha!")]


def test_a_file_may_use_the_later_words_of_the_language_as_its_own_names():
    text = '[sheet]\nturn = 2\ndie = 6\ndice = 1\n[table.count]\n"1+" = 1\n'
    text += '[action.attack]\nroll = "count((dice)d(die)) + turn"'
    assert load("guild", text).SYSTEM.figures == ("turn", "die", "dice", "bonus")


SOUND = """[sheet]
hp = 6
might = 0
[phase.attack]
actions = ["strike"]
gives = { dc = 10 }
[phase.peril]
actions = ["dodge"]
gives = { dc = 12 }
[action.strike]
roll = "d100 + might * 5"
on."roll >= 95" = "deal 3"
[action.dodge]
roll = "d20"
against = "dc"
on.lose = "take 1"
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("roll >= 95", "roll = 95-100", 12, "write 95 <= roll <= 100"),
        ("roll >= 95", "roll = 120", 12, "no roll of this action fits it"),
        ("dc = 12", "damage = 2", 9, "Add dc = 10"),
        ("hp = 6", "health = 6", 2, "Write hp for 'health'"),
    ],
)
def test_a_file_that_cannot_play_as_it_reads_still_loads_but_its_writer_is_told(old, new, line, cure):
    check_meaning(SOUND)
    assert load("guild", SOUND.replace(old, new))
    with pytest.raises(RulesMistake, match=f"line {line}: .*{cure}"):
        check_meaning(SOUND.replace(old, new))
