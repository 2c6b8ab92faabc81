"""These are whole tables in German, French, Spanish and Russian."""

import re
from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace

from companion.cli.demo import _script
from companion.engine.terms import terms_of
from companion.referee.output import chat_lines
from companion.referee.output.notices import Paste
from companion.referee.phrases import phrase
from companion.store import languages, rulesets, wording
from companion.store.journal import Journal
from companion.store.rulesets import Rulesets
from parsers.events import Game
from tests import autoplay
from tests.audit.evenings import audit, kinds
from tests.chat import Chat

OTHERS = [code for code in languages.codes() if code != languages.ENGLISH]
HOSTED = 'hosts = ["Max"]\n'


def pasted(chat):
    return " ".join(part for each in chat.notices if isinstance(each, Paste) for part in each.parts)


@pytest.mark.parametrize("rules", rulesets.names())
def test_no_demo_has_english_in_russian(rules):
    """Russian shares no letter with English, and every language has the same keys."""
    script, chat = _script(rules), Chat(rules=rules, language="ru")
    said = " ".join(pasted(chat(f"={line}")) for line in script)
    names = set(re.findall(r"\b[A-Z]\w*", " ".join(script).replace("SPARK", "Spark")))
    abbreviations = {"spd", "act", "atk", "def", "pilot", "nt", "at", "dmg", "rng", "amm"}  # These are d20grid's own.
    assert re.search("[а-я]", said)
    assert set(re.findall(r"[A-Za-z]{2,}", said)) <= {"Ref", "roll", *names, *abbreviations}


@pytest.mark.parametrize(
    ("code", "start", "call", "heal", "attack"),
    [
        ("de", "!kampf Ann und Bob gegen Ork, Wolf", "!angriff SG 12", "(heile Bob)", "(Angriff auf den Wolf)"),
        ("fr", "!combattre Ann et Bob contre Ork, Wolf", "!attaque 12", "(soigne Bob)", "(attaque le Wolf)"),
        ("es", "!luchar Ann y Bob contra Ork, Wolf", "!ataque CD=12", "(curo a Bob)", "!atacar al Wolf"),
        ("ru", "!бой Ann и Bob против Ork, Wolf", "!атака порог 12", "(лечу Bob)", "(атакую Wolf)"),
        ("de", "!fight Ann and Bob vs Ork, Wolf", "!attack 12", "(heal Bob)", "(attack the Wolf)"),
    ],
)
def test_commands_and_actions_are_heard_in_the_language_and_in_english(code, start, call, heal, attack):
    chat = Chat("Ann: hi | Bob: hi", rules="host-d20", roster=HOSTED, language=code)
    chat(f"Max: {start} | Max: !set Bob hp=5 | Max: {call} | Ann: {heal} | Ann 12/20 | Bob: {attack} | Bob 12/20")
    assert chat.hp == {"Ann": 10, "Bob": 7, "Ork": 10, "Wolf": 8}


def test_declined_names():
    chat = Chat("Дара: привет | Алдрик: привет", rules="host-d20", roster=HOSTED, language="ru")
    chat("Max: !бой Дара, Алдрик против Гуль 1, Гуль 2 | Max: !задать Алдрику ОЗ=5 | Max: !атака 12")
    chat("Дара: (лечу Алдрика) | Дара 15/20 | Алдрик: (атакую Гуля 2) | Алдрик 15/20")
    assert chat.hp == {"Дара": 10, "Алдрик": 7, "Гуль 1": 10, "Гуль 2": 8}
    assert set(Chat("Боб: привет | Аня: !бой я против Боба", language="ru").hp) == {"Аня", "Боб"}


@pytest.mark.parametrize("typed", ["Пещерного тролля", "тролля", "по пещерному троллю"])
def test_a_declined_name_of_two_words(typed):
    chat = Chat("Max: !бой Сергей против Гуль, Пещерный тролль | Max: !атака", "host-d20", HOSTED, language="ru")
    assert chat(f"Сергей: (атакую {typed}) | Сергей 15/20").hp["Пещерный тролль"] == 8


def test_one_word_is_a_call_to_the_host_and_an_action_to_a_player():
    chat = Chat("Ann: hi | Max: !kampf Ann gegen Ork | Max: !verteidigung", "clemency-d20", HOSTED, language="de")
    assert chat("Ann: !verteidigung | Ann 3/20").hp["Ann"] == 18


def test_sheets_and_stated_figures():
    chat = Chat("Ann: !bogen Klasse=Magier Treffer=4", language="de")
    assert "Ann: Klasse=Magier Treffer=4." in pasted(chat)
    chat = Chat("Ann: !bogen TP=30 | Bob: !bogen TP=30", rules="accuracy", language="de")
    chat("Ann 64 | Ann: (+12 Präzision) | Bob: (Ausweichen 45)")
    assert "Ann 64+12 gegen Bob 45: Treffer." in pasted(chat)


def test_a_guilds_file_in_its_own_language_keeps_its_own_words(home):
    (home / "rules").mkdir()
    (home / "rules/gilde.toml").write_text(
        '[sheet]\nhp = 9\n"stärke" = 1\n[turns]\norder = "W20"\n'
        '[action.hieb]\nroll = "W20 + stärke"\nagainst = "W20"\non.win = "deal stärke"\n'
        '[action."rückzug"]\ndo = "say Weg hier"\n[action.angriff]\ndo = "deal 5"\n'
        '[wording]\ndown = "{name} küsst den Boden."\n',
        "utf-8",
    )
    chat = Chat("Ann: !bogen stärke=4 | Ann: !kampf Ann gegen Bob | Ann 15/20 | Bob 3/20", "gilde", language="de")
    assert chat("Ann 10/20 | Bob 2/20").hp["Bob"] == 5
    assert "Weg hier." in chat("Bob: !rückzug").rulings[-1]
    assert "Bob küsst den Boden." in chat("Ann: !angriff").rulings[-1]


def test_a_file_may_still_have_a_figure_that_looks_like_a_german_die(home):
    (home / "rules").mkdir()
    (home / "rules/arms.toml").write_text('[sheet]\nhp = 9\nw2 = 3\n[action.cut]\ndo = "deal w2 + 2W6"\n', "utf-8")
    assert Chat("Ann: !fight Ann vs Bob | Ann: !cut | Ann 1/6 | Ann 2/6", "arms").hp["Bob"] == 3


def test_a_users_own_wording_wins_and_may_have_plurals(home):
    (home / "wording.toml").write_text('[hits]\ntakes = "{name}: {hits} {hits:рана|раны|ран}."\n', "utf-8")
    assert Chat("Ann 94 | Bob 41", language="ru").rulings == ["Ann 94 — Bob 41. Крит! Bob: 2 раны."]


def test_a_missing_sentence_is_said_in_english(monkeypatch):
    monkeypatch.delitem(languages.load("de").says["hits"], "tie")
    assert Chat("Ann: !fight Ann vs Bob | Ann 50 | Bob 50", language="de").rulings == ["Ann 50 gegen Bob 50. A tie."]


@pytest.mark.parametrize(("count", "said"), [(1, "1 раунд"), (3, "3 раунда"), (11, "11 раундов"), (21, "21 раунд")])
def test_plurals(count, said):
    assert Rulesets(language="ru").words.text(phrase("rounds", count=count)) == said


def test_the_prefix_is_put_before_a_command_in_any_alphabet():
    assert Rulesets(prefix=".", language="ru").words.text(phrase("usage_end")) == "скажите .конец."
    assert Rulesets(prefix=".", language="fr").words.text(phrase("wins", names="Ann")) == "Ann gagne !"


def test_a_fight_keeps_its_language_when_the_setting_changes_and_after_a_restart():
    with closing(Journal.to_keep()) as journal:
        chat = Chat("Ann: !kampf Ann gegen Bob | Ann 60 | Bob 41", journal=journal, language="de")
        chat.table.agree(terms_of(replace(chat.settings, language="fr")))
        assert "Bob verliert 1" in chat("Ann 60 | Bob 41").rulings[-1]
        later = Chat(journal=journal, language="fr")
        later.script = chat.script
        assert later("Ann 60 | Bob 41").rulings[-1].endswith("Ann gewinnt!")
        assert later("Cid: !fight Cid vs Dot | Cid 60 | Dot 41").rulings == [
            "Cid 60 contre Dot 41. Dot subit 1, reste 2/3."
        ]


def audited(tmp_path, chat, old="", new="", rules="hits", **settings):
    log = tmp_path / "WoWChatLog.txt"
    log.write_text(chat.log.decode().replace(old, new), "utf-8", newline="")
    return audit(log, rules=rules, settings=settings)


@pytest.mark.parametrize("code", OTHERS)
def test_an_audit_in_english_knows_a_false_ruling_in_any_language(tmp_path, code):
    chat = Chat("Ann: !fight Ann vs Bob | Ann 60 | Bob 41", language=code).post("Ann")("Ann 61 | Bob 42").post("Ann")
    english = Chat("Cid: !fight Cid vs Dot")
    english.script = chat.script
    for _ in range(3):
        english("Cid 70 | Dot 30").post("Cid")
    for log in (chat.log, chat.log + english.log[english.log.index(b"\n") + 1 :]):
        chat.log = log
        honest = audited(tmp_path, chat)
        assert (kinds(honest), honest.warnings) == ([], [])
        assert kinds(audited(tmp_path, chat, "1/3", "0/3"))[:1] == ["ruling-differs"]


def test_an_audit_hears_a_hosts_calls_in_the_language_of_the_posted_rulings(tmp_path):
    chat = Chat("Ann: hi | Max: !kampf Ann gegen Ork", rules="host-d20", roster=HOSTED, language="de")
    chat("Max: Alle würfeln auf Angriff, Schwierigkeit 12!").post()("Ann 15/20").post()
    report = audited(tmp_path, chat, rules="host-d20", roster=chat.settings.roster)
    assert [[each.hp for each in fight.summary.fighters] for fight in report.fights] == [[10, 8]]


@pytest.mark.parametrize("charset", ["utf-8", "cp1252", "cp932", "ascii"])
@pytest.mark.parametrize("code", OTHERS)
def test_every_sentence_fits_the_games_bytes_and_character_set(code, charset):
    sentences = list(wording.original(language=languages.load(code)).values())
    parts = chat_lines.fit(sentences, Game(100, "/roll", charset=charset, unsafe="|"))
    assert all(len(part.encode(charset)) <= 100 and "|" not in part for part in parts)
    assert "".join(parts).count("?") <= "".join(sentences).count("?") + "".join(sentences).count("¿")


@pytest.mark.parametrize(
    ("code", "rules"), list(zip(OTHERS * 2, sorted(set(autoplay.RULES) - {"highest"}), strict=False))
)
def test_no_honest_post_of_a_random_evening_is_doubted(tmp_path, code, rules):
    chat = Chat(rules=rules, roster=autoplay.roster(rules), language=code)
    chance = Random(1)
    chat("Max: !check" if rules == "check" else f"Max: !fight {rules} Ann vs Bob")
    for _ in range(40):
        for part in chat(autoplay.as_asked(chat, chance)).pastes:
            chat(f"Max: {part}")
    report = audited(tmp_path, chat, rules=rules, roster=chat.settings.roster)
    assert b"Ref:" in chat.log and "ruling-differs" not in kinds(report) and not report.warnings


@pytest.mark.parametrize(
    ("code", "call", "marker", "heal"),
    [
        ("de", "Alle würfeln auf Angriff, SG 12!", "{Totenschädel}", "(heilen Bob)"),
        ("fr", "Faites un jet d'attaque, seuil 12 !", "{Crâne}", "(soin Bob)"),
        ("es", "Tirad ataque, dificultad 12", "{Calavera}", "(curar Bob)"),
        ("ru", "Бросайте на атаку, порог 12", "{Череп}", "(хил Bob)"),
    ],
)
def test_a_hosts_call_a_marker_and_a_heal(code, call, marker, heal):
    chat = Chat("Max: !as Ork, Wolf | Max: !sheet Wolf marker=skull", "host-d20", HOSTED, language=code)
    chat(f"Max: !fight Ann, Bob, Cid vs Ork, Wolf | Max: !set Bob hp=5 | Max: {call}")
    chat(f"/me Bob {marker} | Bob 12/20 | /me Ann ... {heal} | Ann 12/20 | Cid 11/20")
    assert chat.hp == {"Ann": 10, "Bob": 7, "Cid": 10, "Ork": 10, "Wolf": 8}
