import csv
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.audit import safe
from tests import autoplay
from tests.audit.evenings import DUEL, FORMS, as_json, audit, demo, kinds, shown, write_log
from tests.program import run

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
HOSTILE = "<img src=x onerror=alert(1)> @everyone [a](https://a.example) www.a.example \x1b[2J\x9b2J\u202e ;=1+1 `"
LAX_PROFILE = """
title = "A game that allows any name"
mark = "~ "
roll = [{ literal = " threw ", pattern = "~ (?P<who>.+) threw (?P<value>[0-9]+)" }]
"""
GOSSIP = [
    *DUEL[:2],
    "=Zed whispers: the password (is 3)",
    "Ann: the weather (so 2)",
    "=[2. Trade] Zed: bags",
    *DUEL[2:],
]


@pytest.mark.parametrize("rules", ["hits", "accuracy"])
def test_whispers_idle_chat_and_folders_stay_out(tmp_path, rules):
    report = audit(write_log(tmp_path / "Jane Doe/chat.log", GOSSIP), rules=rules)
    assert [form for form in FORMS if re.search("password|weather|bags|Jane", shown(report, form))] == []


def test_they_are_given_when_asked_for(tmp_path):
    log = write_log(tmp_path / "Jane Doe/chat.log", [*GOSSIP, "Ann: afterwards"])
    for asked, word in {"chat": "weather", "whispers": "password", "folders": "Jane"}.items():
        assert set(re.findall("password|weather|bags|Jane|afterwards", shown(audit(log, **{asked: True}), "html"))) == {
            word
        }


@pytest.mark.parametrize("speaker", ["Max whispers", "|Hchannel:OFFICER|h[Officer]|h Max"])
def test_only_the_command_in_a_private_line_is_quoted(tmp_path, speaker):
    script = ["Max: !fight Ann vs Bob", *DUEL[:2], f"={speaker}: we kick Bob tonight (!set Bob hp=3)", *DUEL[2:]]
    log, settings = write_log(tmp_path / "chat.log", script), {"also_heard": ("whisper",)}
    report = audit(log, settings=settings, chat=True)
    assert report.findings[0].quotes[0].text.endswith(": !set Bob hp=3")
    assert [form for form in FORMS if "kick" in shown(report, form)] == []
    assert "kick" in shown(audit(log, settings=settings, whispers=True), "html")


def test_anonymize_leaves_no_handle_number_or_name_of_a_file(tmp_path, home):
    (home / "rules").mkdir()
    (home / "rules/nightblades.toml").write_text('extends = "hits"\n[wording]\ncritical = "For Stormhaven!"')
    chat = "Willow: will 王 phone 555-0123 or B0b_1984, #4471, at 17 Elm (tel 020 7946 0958) (!use parry)"
    script = ["Ann: !fight nightblades me vs Willow", "Ann 95", "Willow 50", chat, "Ann 9", "Willow 8"]
    report = audit(write_log(tmp_path / "Jane.log", script), rules="nightblades", anonymize=True, chat=True)
    assert report.fights[0].chat[1].text == "Player 2: Player 2 … or …, at … (…) (!use parry)"
    for form in FORMS:
        assert re.findall("(?i)nightblades|stormhaven|willow|jane|王|B0b|555-", shown(report, form)) == []


def test_anonymize_leaves_no_name_however_it_was_typed(tmp_path):
    script = [
        "Irvine: hi | Bertrand: hi | Maxine-MoonGuard: !fight hits irv vs BERTRAND",
        "Irvine 94 | Bertrand 41 | Irvine 30 | Irvine 31",
        "Bertrand: Bertrand rolls 100 (1-100) | Irvine: take that, Bertie, from Jane",
        "Maxine: !set bert hp=3 | Bertrand 68 | Zoë 5",
    ]
    script = " | ".join(script)
    logs = [write_log(tmp_path / f"Irvine{n}.log", script.replace("68", f"6{n}")) for n in range(2)]
    report = audit(*logs, anonymize=True, chat=True, folders=True)
    assert report.fights[0].rulings[0].text == "Player 1 94 vs Player 2 41. Critical! Player 2 takes 2, 1/3 left."
    assert set(kinds(report)) == {"logs-differ", "extra-roll", "forged-roll", "override"}
    for form in FORMS:
        assert re.findall("(?i)irv|bert|maxine|moonguard|jane|zoë", shown(report, form)) == []


@pytest.mark.parametrize("rules", autoplay.RULES)
def test_anonymize_keeps_the_rulings_readable(tmp_path, rules):
    log = write_log(tmp_path / "chat.log", demo(rules))
    (named,), (nameless,) = (as_json(audit(log, rules=rules, anonymize=hides))["fights"] for hides in (False, True))
    assert all(name.startswith("Player ") for name in nameless["fighters"])
    aliases = dict(zip(named["fighters"], nameless["fighters"], strict=True))
    for one, other in zip(named["rulings"], nameless["rulings"], strict=True):
        for field in {"plain", "working"} & one.keys():
            renamed = "".join(aliases.get(word, word) for word in re.split(r"(\W)", one[field]))
            assert re.sub("(?i)Axe|Flare|Spark|canyon", "…", renamed) == other[field]


def test_hostile_chat_stays_text_in_every_form(tmp_path):
    report = audit(write_log(tmp_path / "=chat.log", [*DUEL[:2], f"Ann: {HOSTILE}", *DUEL[2:]]), chat=True)
    texts = {form: shown(report, form) for form in FORMS}
    assert all(
        "onerror" in text and not CONTROL.search(text.replace("\u202e", "") if form == "json" else text)
        for form, text in texts.items()
    )
    assert "<img" not in texts["html"]
    assert re.findall(r"@everyone|://|www\.a|(?<!\\)[<\[]", texts["md"]) == []
    for delimiter in ",;":
        cells = [cell for row in csv.reader(texts["csv"].splitlines(), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []


def test_rolls_are_as_safe(tmp_path, home):
    (home / "profiles").mkdir()
    (home / "profiles/lax.toml").write_text(LAX_PROFILE)
    log = tmp_path / "=chat.log"
    log.write_text("~ =SUM(1)\x1b[2J\x9b threw 4\n", encoding="utf-8")
    outputs = [
        run("rolls", log.name, "--profile", "lax", "--format", form, cwd=tmp_path).stdout
        for form in ("csv", "table", "jsonl")
    ]
    assert all("SUM(1)" in output and not CONTROL.search(output) for output in outputs)
    assert outputs[0].splitlines()[1].startswith("'=chat.log,1,,'=SUM(1)")


@given(st.text(st.characters() | st.sampled_from("=+-@ \t\n;")))
def test_no_text_makes_a_formula_or_a_second_line(text):
    assert not safe.cell(text).lstrip().startswith(("=", "+", "-", "@"))
    assert len(f"a{safe.markdown(text)}b".splitlines()) == 1


def test_anonymize_quotes_no_unread_line_in_a_warning(tmp_path):
    log = tmp_path / "chat.log"
    log.write_text("[20:01] <Ann> roll d20\n" + "[20:02] <BoxCars> Janedoe rolls 1D20 and gets [4]\n" * 2)
    assert "Janedoe" in audit(log).warnings[0]
    assert "Janedoe" not in shown(audit(log, anonymize=True), "text")
