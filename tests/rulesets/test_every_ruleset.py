"""What every ruleset must do, whatever the players and the host do, and at whatever moment."""

import re
import tomllib
from contextlib import suppress
from random import Random

import pytest

from companion.referee import figures
from companion.referee.declarations import Call, Declaration
from companion.referee.features import HostCalled, ReadsChat, RollBoard
from companion.referee.kit.statuses import Status
from companion.referee.moves import Declared, Dice, Entrant, Modifier, NeedsHost, Rolled, Said, Setup
from companion.referee.phrases import Listed, Phrase
from companion.referee.refusal import Refusal
from companion.referee.state import record
from companion.referee.state.fight import Fight
from companion.referee.state.terms import Ruleset
from companion.referee.wording import Words
from companion.store import languages
from companion.store.rulesets import Rulesets
from parsers.events import Event, Game
from tests import autoplay
from tests.chat import Chat

GAME = Game(limit=255, roll="/roll {sides}")
CHAT = [
    *autoplay.ACTIONS["accuracy"],
    "(-2 MP)",
    "Moved To: A2 Attacks: Bob with X",
    "Attacks: Ann with Y x2",
    "Attacks: none",
    "Actions Used: 2",
    "Attack Total: 12 HP Lost: 3",
]
FIGURES = [{"hp": "0"}, {"hp": "1"}, {"mp": "0"}, {"ice": "2"}, {"poison": "1"}, {"at": "A2"}, {"stamina": "10"}]
OWN_WORDS = {*autoplay.NAMES, "X", "Y", "Z", "Fire", "Zap", "Tom", "a cloud of smoke", "at", "A2"}


def begin(name, chance):
    rules = Rulesets()[name].rules
    sides = [0, 1] if name in ("duel", "deathroll") else chance.choice([[0, 1], [0, 0, 1], [0, 0, 1, 1]])
    sheets = [tomllib.loads(f"sheet = {{ {text} }}")["sheet"] for text in autoplay.SHEETS.get(name, [""] * 4)]
    if name == "check":
        sheets = [{"hp": 9, "bonus": bonus} for bonus in range(4)]
    if name == "accuracy":
        sheets[1] = {}
    entrants = [
        Entrant(who, side, figures.read(rules.SHEET, sheet))
        for who, side, sheet in zip(autoplay.NAMES, sides, sheets, strict=False)
    ]
    options = figures.read(rules.OPTIONS, figures.pairs(chance.choice(autoplay.OPTIONS.get(name, [""])))[1])
    setup = Setup(entrants=[] if name == "highest" else entrants, options=options, game=GAME, at=0, timed=True)
    ruleset = Ruleset(rules=rules, words=Words({}), language=languages.load())
    terms = record.FightTerms(rules=name, setup=setup)
    return Fight(
        record.Record(id="1", opening=Event(0, None, 0, ""), terms=terms, situation=record.Situation()), ruleset
    )


def any_move(fight, chance):
    bout, event = fight.bout, Event(len(fight.record.moves), None, 0, chance.choice(autoplay.NAMES))
    if isinstance(bout, RollBoard):
        return Rolled(event=event, seat=0, dice=Dice(1, chance.choice([3, 3, 3, 6])), natural=chance.randint(1, 3))
    luck, other = chance.random(), chance.choice(bout.fighters).seat
    fighter = chance.choice(fight.wait.awaited() if fight.wait.awaited() and luck < 0.7 else bout.fighters)
    if fight.wait.rolls and luck < 0.5:
        owed = chance.choice(fight.wait.rolls)
        dice = owed.dice or Dice(1, 8)
        bonus = (Modifier(chance.choice([-3, 2]), "host"),) if luck < 0.05 else ()
        natural = chance.randint(dice.number, dice.number * dice.sides)
        return Rolled(
            event=event, seat=owed.fighter.seat, dice=dice, natural=natural, modifiers=bonus, why=owed.purpose
        )
    if isinstance(bout, HostCalled) and not fight.wait.rolls and luck < 0.5:
        return record.Called(event=event, call=Call(chance.choice(list(bout.CALLS)), npc=chance.choice([None, other])))
    if isinstance(bout, ReadsChat) and luck < 0.6 and bout.heeds(fighter, text := chance.choice(CHAT)):
        return Said(event=event, seat=fighter.seat, text=text)
    if luck < 0.9:
        declarations = [Declaration(targets=(other,)), Declaration(targets=(other,), amounts=(chance.choice([-1, 1]),))]
        for option in bout.options_of(fighter):
            targets = (other,) if option.targeted and chance.random() < 0.7 else ()
            text = chance.choice(["A2", "B3", "A5"]) if option.verb == "move" else ""
            declarations.append(Declaration(option.verb, option.thing, targets, text=text))
        return Declared(event=event, seat=fighter.seat, declaration=chance.choice(declarations), granted=True)
    status = Status(chance.choice(["Blessed", "ice", "X"]), left=chance.choice([None, 1]), amount=2)
    return chance.choice(
        [
            record.HpChanged(event=event, seats=(other,), amount=chance.choice([-99, -2, 2, 99])),
            record.StatusChanged(event=event, seats=(other,), status=status, cleared=chance.random() < 0.3),
            record.Benched(event=event, seat=other, back=bout.fighters[other].benched),
            record.Skipped(event=event, seats=tuple(each.seat for each in fight.wait.awaited()[:1])),
            record.FiguresSet(event=event, seat=other, figures=chance.choice(FIGURES)),
            record.Resumed(event=event),
        ]
    )


def fights(name, count=40, moves=80):
    for seed in range(count):
        chance = Random(seed)
        fight = begin(name, chance)
        for _ in range(moves):
            with suppress(Refusal, NeedsHost):
                fight.make(any_move(fight, chance))
            assert fight.bout.over or fight.wait.awaited() or isinstance(fight.bout, HostCalled), seed
        yield fight


def pieces(text):
    yield text
    if isinstance(text, Phrase | Listed):
        for inner in text.items if isinstance(text, Listed) else dict(text.blanks).values():
            yield from pieces(inner)


@pytest.fixture(
    scope="module", params=["hits", "statdice", "d20grid", "accuracy", "duel", "deathroll", "check", "highest"]
)
def played(request):
    return list(fights(request.param))


def test_a_replay_gives_the_same_outcomes(played):
    for fight in played:
        again = Fight(fight.record, Ruleset(rules=fight.rules, words=fight.words, language=fight.language))
        assert [ruled.outcome for ruled in again.play.rulings] == [ruled.outcome for ruled in fight.play.rulings]


def test_every_word_comes_from_the_wording(played):
    sentences = Rulesets()[played[0].rules.NAME].words.sentences
    for fight in played:
        said = [text for fighter in fight.bout.fighters for text in (fighter.health, *fighter.effects())]
        for ruled in fight.play.rulings:
            if isinstance(ruled.move, Rolled | Declared | Said | record.Called):
                said += [*ruled.outcome.sentences, *(ruled.outcome.paste or ()), *ruled.outcome.notes]
            said += [owed.why for owed in ruled.wait.rolls]
        for piece in (piece for text in said for piece in pieces(text)):
            if isinstance(piece, Phrase):
                assert set(re.findall(r"{(\w+)}", sentences[piece.key])) <= dict(piece.blanks).keys()
            elif isinstance(piece, Listed):
                assert piece.between in sentences
            elif isinstance(piece, str) and not piece.startswith("/roll"):
                assert piece.partition(" #")[0] in OWN_WORDS or not re.search("[a-zA-Z]{2}", piece)


def test_a_roll_is_in_one_ruling_with_its_sum(played):
    rolls = 0
    for fight in played:
        serials = [roll.serial for ruled in fight.play.rulings for roll in ruled.outcome.rolls]
        assert len(serials) == len(set(serials))
        rolls += len(serials)
        for outcome in (ruled.outcome for ruled in fight.play.rulings):
            sums = [each for act in outcome.acts for each in act.sums if each.dice]
            for roll in outcome.rolls:
                assert any(each.natural == roll.natural or roll.natural in each.faces for each in sums)
            for each in sums:
                added = each.natural + sum(modifier.amount for modifier in each.modifiers)
                assert each.total in (added, max(0, added))
    assert rolls > 50


def test_a_hosts_bonus_shows_in_the_ruling(played):
    for outcome in (ruled.outcome for fight in played for ruled in fight.play.rulings):
        shown = " ".join(piece for text in outcome.sentences for piece in pieces(text) if isinstance(piece, str))
        for roll in outcome.rolls:
            assert all(f"{modifier.amount:+}" in shown for modifier in roll.modifiers)


@pytest.mark.parametrize(
    ("rules", "rolls"),
    [
        ("hits", "Ann 60 | Bob 20"),
        ("statdice", "Ann 9/16 | Bob 5/13"),
        ("accuracy", "Ann 60 | Ann 5/10 | Ann 5/10"),
        ("d20grid", "Ann 9/20 | Bob 5/20 | Ann: (X Bob) | Ann 15/20 | Bob 5/20"),
        ("duel", "Ann 6/6 | Bob 1/6 | Ann 6/6 | Bob 1/6"),
    ],
)
def test_a_ruling_says_who_did_what_to_whom_and_how_the_hp_changed(rules, rolls):
    outcome = Chat(f"Max: !fight Ann vs Bob | {rolls}", rules, autoplay.roster(rules)).fight.play.rulings[-1].outcome
    (act,), (change,) = outcome.acts, outcome.hp_changes
    assert (act.who, act.whom, act.action) == ("Ann", "Bob", "X" if rules == "d20grid" else "attack")
    assert (change.seat, change.by, change.before - change.after) == (1, 0, outcome.damage)


def test_a_knockout_that_is_followed_by_a_revive_shows_both():
    script = "Max: !fight Ann vs Bob revives=1 | Max: !set Bob hp=3 | Ann 9/16 | Bob 5/13"
    outcome = Chat(script, "statdice", autoplay.roster("statdice")).fight.play.rulings[-1].outcome
    assert [(change.before, change.after) for change in outcome.hp_changes] == [(3, 0), (0, 34)]
