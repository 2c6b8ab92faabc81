import json
import shutil
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from companion.audit import run
from companion.audit.options import AuditOptions
from companion.engine.exporting import export_of
from companion.engine.live import Live
from companion.engine.terms import plain_terms, reading_of, terms_of
from companion.referee.state.actions import MakeCall, Newcomer, StartFight, Typed
from companion.store import database, exports
from companion.store.exports import Export, HostsTerms
from companion.store.journal import Journal
from companion.store.settings import Settings
from parsers.errors import BadInput
from tests import autoplay
from tests.audit.evenings import (
    DUEL,
    FORMS,
    as_json,
    audit,
    demo,
    kinds,
    results,
    shown,
    write_as_seen_by,
    write_log,
    write_untimed,
)
from tests.chat import Chat, Script
from tests.engine.evenings import Evening

SCRIPT = ["Max: !fight Ann vs Bob", *DUEL, "Ann 60", "Bob 12"]
AS_RULED = [({"Ann": 2, "Bob": 0}, ["Ann"])]


def play(journal):
    """Max gives Bob a hit back at the console, so the fight lasts a round longer than its log alone would show."""
    chat = Chat(" | ".join(SCRIPT[:3]), journal=journal)
    assert chat.do("set Bob hp=2") == ""
    return chat(" | ".join(SCRIPT[3:]))


@pytest.fixture
def log(tmp_path):
    with closing(Journal.to_keep()) as journal:
        (tmp_path / "host.log").write_bytes(play(journal).log)
    return tmp_path / "host.log"


@pytest.fixture
def export(tmp_path):
    play(journal := Journal())
    records = [stored.record for stored in journal.fights()]
    exports.write(tmp_path / "export.json", Export(exports.VERSION, HostsTerms(rules="hits"), records))
    return tmp_path / "export.json"


def edit(export, change):
    table = json.loads(export.read_bytes())
    change(table["fights"][0])
    export.write_text(json.dumps(table))


def test_an_audit_agrees_with_what_was_ruled_live_unless_it_is_afresh(log):
    report = audit(log, rules="duel")
    assert (results(report), len(report.fights[0].rulings), kinds(report)) == (AS_RULED, 5, ["override"])
    assert len(audit(log, afresh=True).fights[0].rulings) == 3


def test_a_ruling_that_was_right_when_it_was_posted_is_no_finding_after_many_corrections(tmp_path):
    with closing(Journal.to_keep()) as journal:
        chat = Chat("Max: !fight Ann vs Bob | Max: !set Bob hp=9 | Ann 50 | Bob 40", journal=journal).post()
        chat("+5 | Max: hm").do("void Bob")
        for _ in range(4):
            chat("Bob 60").do("void Bob")
        (tmp_path / "host.log").write_bytes(chat.log)
    report = audit(tmp_path / "host.log")
    assert (set(kinds(report)), report.warnings) == ({"override"}, [])


def test_a_fight_from_the_journal_has_the_lines_of_the_log_in_hand(log):
    copy = log.with_name("copy.log")
    copy.write_bytes(b"11/14 19:00:00.000  Zed says: hi\r\n" * 10 + log.read_bytes())
    report = audit(copy)
    assert [(ruling.file, ruling.line) for ruling in report.fights[0].rulings] == [
        ("", n) for n in (13, 13, 15, 17, 19)
    ]
    assert (report.fights[0].file, report.findings[0].file, report.findings[0].line) == ("copy.log", "copy.log", 13)


def test_the_journal_does_not_hide_an_edit_to_the_log(log):
    log.write_bytes(log.read_bytes().replace(b"rolls 68", b"rolls 8"))
    assert "The journal has Bob rolling 68" in shown(audit(log), "text")


@pytest.mark.parametrize("start", [0, 5000])
def test_a_damaged_journal_costs_a_warning(log, start):
    whole = database.path().read_bytes()
    database.path().write_bytes(whole[:start] + b"x" * (len(whole) - start))
    report = audit(log)
    assert (report.fights[0].winners, "journal is damaged" in report.warnings[-1]) == (["Ann"], True)


def test_stored_fights_are_reported_when_the_log_is_gone(log):
    log.unlink()
    with closing(Journal.to_read()) as journal:
        report = run.audit_stored(list(journal.fights()), plain_terms())
        nameless = run.audit_stored(list(journal.fights()), plain_terms(), AuditOptions(anonymize=True))
    assert (results(report), kinds(report), report.year_is_guessed) == (AS_RULED, ["override"], True)
    assert "Ann rolls 94 (1-100)" in shown(report, "html")
    assert [form for form in FORMS if "Ann" in shown(nameless, form) or "chat.log" in shown(nameless, form)] == []


@pytest.mark.parametrize(("hours", "pace"), [(0, 1), (0, 2), (-7, 1)])
def test_an_export_applies_to_anyones_log_whatever_its_clock(tmp_path, export, hours, pace):
    report = audit(write_log(tmp_path / "bob.log", SCRIPT, hours, pace=pace), journal=export)
    assert (results(report), kinds(report), report.warnings) == (AS_RULED, ["override"], [])
    assert "Console action: (host), at the console: Bob's hp: 1 to 2." in shown(report, "text")


@pytest.mark.parametrize("is_timed", [True, False])
def test_a_bracket_from_the_console_is_in_the_hosts_audit_and_in_anyone_elses(tmp_path, is_timed):
    script, host, settings = Script(), tmp_path / "host.log", Settings()

    def add(rolls):
        lines = [f"OnlineHost:\t{who} rolled 1 100-sided die: {total}\n" for who, total in map(str.split, rolls)]
        with host.open("a", newline="") as file:
            file.write(script(" | ".join(rolls)) if is_timed else "".join(lines))

    add(["Zed 5"])
    with closing(Journal.to_keep()) as journal:
        live = Live(host, reading_of(settings, finished=False), terms_of(settings), journal, lambda news: None)
        live.catch_up()
        assert [live.act(Typed(text=text)) for text in ("bracket Cid, Ann, Bob", "bracket next")] == ["", ""]
        add(DUEL[:2])
        assert live.act(Typed(text="set Bob hp=2")) == ""
        add(SCRIPT[3:])
        assert live.act(Typed(text="bracket advance Cid")) == ""
        exports.write(tmp_path / "export.json", export_of(live, settings))
    other = tmp_path / "bob.log"
    if is_timed:
        write_log(other, SCRIPT[1:], hours=3, pace=1)
    else:
        write_untimed(other, SCRIPT[1:])
    for report in (audit(host), audit(other, journal=tmp_path / "export.json")):
        assert (results(report), report.warnings) == (AS_RULED, [])
        assert [matches[-1].winner for matches in report.brackets[0].rounds] == ["Ann", "Cid"]
        assert set(kinds(report)) == {"override"}
        assert {finding.file for finding in report.findings} == {report.fights[0].file}


def test_an_export_applies_to_a_log_that_says_you(tmp_path):
    chat = Chat(journal=(journal := Journal()), me="Max Lee")
    lines = write_as_seen_by(tmp_path / "max.log", ["Zed 3", *SCRIPT[1:]], "Max").read_text().splitlines(keepends=True)
    chat.raw(lines[0].replace("out of 100", "out of 6"))
    assert chat.do("fight Ann Lee vs Bob Lee") == ""
    chat.raw("".join(lines[1:3]))
    assert chat.do("set Bob Lee hp=2") == ""
    chat.raw("".join(lines[3:]))
    records = [stored.record for stored in journal.fights()]
    exports.write(tmp_path / "export.json", Export(exports.VERSION, HostsTerms(rules="hits", me="Max Lee"), records))
    report = audit(write_as_seen_by(tmp_path / "bob.log", SCRIPT[1:], "Bob"), journal=tmp_path / "export.json")
    assert (results(report), set(kinds(report))) == ([({"Ann Lee": 2, "Bob Lee": 0}, ["Ann Lee"])], {"override"})


@pytest.mark.parametrize("in_the_line_too", [False, True])
def test_the_logs_roll_counts_where_an_export_has_another(tmp_path, export, in_the_line_too):
    def change(fight):
        fight["moves"][-1].update(natural=99, faces=[99])
        if in_the_line_too:
            fight["moves"][-1]["event"].update(total=99, dice=[99])

    edit(export, change)
    report = audit(write_log(tmp_path / "bob.log", SCRIPT, pace=1), journal=export)
    assert (results(report), kinds(report)) == (AS_RULED, ["override", "record-differs"])
    assert (report.findings[1].decisive, "The export has Bob rolling 99" in report.findings[1].text) == (True, True)


def test_a_roll_that_only_one_of_the_export_and_the_log_has_is_reported(tmp_path, export):
    report = audit(write_log(tmp_path / "bob.log", SCRIPT, missed=[4], pace=1), journal=export)
    assert "The export has Bob rolling 68 (1-100) after this line, which the log lacks." in shown(report, "text")
    report = audit(write_log(tmp_path / "bob.log", [*SCRIPT[:4], "Ann 7", *SCRIPT[4:]], pace=1), journal=export)
    assert "The log has Ann rolling 7 (1-100), which the export lacks." in shown(report, "text")


def test_an_export_cannot_hide_a_correction(tmp_path, export):
    edit(export, lambda fight: fight.update(findings=[]))
    assert kinds(audit(write_log(tmp_path / "bob.log", SCRIPT, pace=1), journal=export)) == ["override"]


def test_no_edit_to_an_export_costs_the_report(tmp_path, export):
    def places(value):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            if isinstance(value[key], list | dict):
                yield from places(value[key])

    log, whole, chance = write_log(tmp_path / "bob.log", SCRIPT, pace=1), export.read_bytes(), Random(1)
    for _ in range(200):
        table = json.loads(whole)
        for holder, key in chance.sample(list(places(table["fights"])), 2):
            others = {int: [-1, 0, 3, 10**12], float: [-1.0, 1e300], str: ["", "x", "{0}"], list: [[]], dict: [{}]}
            holder[key] = chance.choice(others.get(type(holder[key]), [holder[key]]))
        export.write_text(json.dumps(table))
        try:
            report = audit(log, journal=export)
        except BadInput as error:
            assert str(error).startswith(str(export))
        else:
            assert all(shown(report, form) for form in ("text", "json"))


def test_an_export_of_version_1_still_applies(tmp_path):
    sample = json.loads((Path(__file__).parents[1] / "store/version_1/actions.json").read_bytes())
    order = sample["orders"][0] | {"cue": "11-14T20:00:06.000 41/100 1", "args": "Bob hp=3", "scope": "", "rules": ""}
    (export := tmp_path / "actions.json").write_text(json.dumps({"version": 1, "orders": [order]}))
    host, bob = write_log(tmp_path / "host.log", DUEL), write_log(tmp_path / "bob.log", DUEL, hours=2)
    report = audit(bob, host, journal=export)
    assert [(fight["file"], fight["fighters"]["Bob"]["hp"]) for fight in as_json(report)["fights"]] == [("host.log", 2)]
    assert report.warnings == []
    assert "The host's own log is needed" in audit(bob, journal=export).warnings[0]


ROLLS = "Ann 21 | Bob 61 | Ann 22 | Bob 62 | Ann 85 | Bob 63 | Ann 86 | Bob 64 | Ann 23 | Bob 65"
BOB_WINS = f"Ann: !fight Ann vs Bob | {ROLLS}"


def swap_seats(fight):
    for move in fight["moves"]:
        move["seat"] = 1 - move["seat"]


def swap_names(fight):
    one, other = fight["terms"]["setup"]["entrants"]
    one["name"], other["name"] = other["name"], one["name"]


def slip_in_rules(fight):
    fight["terms"]["sources"] = [{"name": "hits", "text": 'extends = "hits"\nrules.critical = 80'}]


def lower_hp(fight):
    fight["terms"]["setup"]["entrants"][1]["sheet"] = {"hits": 2}


def carry_a_wound(fight):
    fight["terms"]["setup"]["entrants"][1]["condition"] = {"lost": 1}


def leave_rolls_uncounted(fight):
    fight["moves"][:4] = [{"type": "Noted", "event": m["event"], "serial": m["serial"]} for m in fight["moves"][:4]]


def end_early(fight):
    fight["moves"][-1] = {"type": "Ended", "event": fight["moves"][-1]["event"], "serial": 10, "how": "wins", "side": 0}


def reorder(fight):
    moves = fight["moves"]
    moves[1], moves[5], moves[1]["serial"], moves[5]["serial"] = moves[5], moves[1], 2, 6
    moves[0], moves[8], moves[0]["serial"], moves[8]["serial"] = moves[8], moves[0], 1, 9


FORGERIES = swap_seats, swap_names, slip_in_rules, lower_hp, carry_a_wound, leave_rolls_uncounted, end_early, reorder


def exported(folder, script, at_console="", **settings):
    evening = Evening(folder / "host.log", roster=settings.pop("roster", ""), **settings)
    assert not (at_console and evening.do(at_console))
    exports.write(folder / "export.json", export_of(evening(script).live, evening.settings))
    return evening.kill().log, folder / "export.json"


@pytest.mark.parametrize("forge", FORGERIES)
def test_an_edit_that_leaves_the_numbers_alone_is_a_finding(tmp_path, forge):
    log, export = exported(tmp_path, BOB_WINS)
    assert "Won by Bob. Unverifiable: the log cannot show that every roll was a real one. Otherwise" in shown(
        audit(log, journal=export), "text"
    )
    edit(export, forge)
    report = audit(log, journal=export)
    assert (report.is_clean, set(kinds(report))) == (False, {"record-differs"})


@pytest.mark.parametrize("forge", FORGERIES)
def test_the_verdict_says_what_an_edit_rests_on_even_in_a_fight_begun_at_the_console(tmp_path, forge):
    log, export = exported(tmp_path, ROLLS, "fight hits Ann vs Bob", rules="")

    def forge_the_rolls(fight):
        fight["moves"] = [move | {"serial": n} for n, move in enumerate(fight["moves"][-10:], 1)]
        forge(fight)

    honest = audit(log, journal=export)
    edit(export, forge_the_rolls)
    forged = audit(log, journal=export)
    assert (honest.is_clean, honest.fights[0].on_hosts_word[-1]) == (True, "1 action at the console")
    assert not forged.is_clean or set(forged.fights[0].on_hosts_word) - set(honest.fights[0].on_hosts_word)


def test_a_sheet_from_the_hosts_roster_is_on_their_word_and_one_from_chat_is_not(tmp_path):
    log, export = exported(tmp_path, f"Ann: !sheet class=mage | {BOB_WINS}", roster="characters.Bob.hits.hits = 2")
    report = audit(log, journal=export)
    assert (report.is_clean, report.fights[0].winners) == (True, ["Ann"])
    assert "On the host's word alone: the sheet of Bob." in shown(report, "text")
    assert "Bob" not in shown(audit(log, journal=export, anonymize=True), "text")


def test_an_export_holds_only_the_rules_that_its_fights_used(tmp_path, home):
    (home / "rules").mkdir()
    for name in ("guild", "secret"):
        (home / f"rules/{name}.toml").write_text('extends = "hits"')
    log, export = exported(
        tmp_path, "Ann: !fight guild Ann vs Bob", rules="secret", roster="characters.Ann.secret.hits = 2"
    )
    assert (list(exports.read(export).terms.rules_files), b"secret" in export.read_bytes()) == (["guild"], False)
    shutil.rmtree(home / "rules")
    assert audit(log, journal=export, rules="").fights[0].on_hosts_word == ["the text of the rules"]


def test_a_sheet_for_the_hosts_broken_rules_does_not_stop_the_auditor(tmp_path, home):
    (home / "rules").mkdir()
    (home / "rules/draft.toml").write_text("[sheet")
    log, export = exported(tmp_path, "Ann: !fight Ann vs Bob", roster="characters.Ann.draft.hp = 2")
    shutil.rmtree(home / "rules")
    assert len(audit(log, journal=export).fights) == 1


def test_an_export_past_the_stated_size_is_refused_unread(tmp_path):
    with (tmp_path / "export.json").open("wb") as file:
        file.truncate(exports.LARGEST + 1)
    with pytest.raises(BadInput, match="over 50 MB"):
        exports.read(tmp_path / "export.json")


@pytest.mark.parametrize("rules", autoplay.RULES)
def test_an_honest_export_is_borne_out_and_no_edit_changes_its_winner_unremarked(tmp_path, rules, edits=12):
    def numbers(value):
        for key in range(len(value)) if isinstance(value, list) else value:
            if isinstance(value[key], list | dict):
                yield from numbers(value[key])
            elif isinstance(value[key], int) and key not in ("line", "serial"):
                yield value, key

    def verdicts():
        report = audit(log, journal=export, rules=rules)
        remarks = [fight.on_hosts_word for fight in report.fights], kinds(report), report.warnings
        return [fight.winners for fight in report.fights], remarks

    log, export = exported(tmp_path, " | ".join(demo(rules)), rules=rules)
    (winners, remarks), whole, chance = verdicts(), export.read_bytes(), Random(1)
    assert (any(remarks[0]), "record-differs" in remarks[1]) == (False, False)
    for _ in range(edits):
        table = json.loads(whole)
        for holder, key in chance.sample(list(numbers(table["fights"])), 1) if "fights" in table else ():
            holder[key] = not holder[key] if isinstance(holder[key], bool) else chance.choice([0, 1, 2, 99])
        export.write_text(json.dumps(table))
        other_winners, other_remarks = verdicts()
        assert other_winners == winners or other_remarks != remarks, (key, holder)


def test_a_fight_whose_game_has_no_room_for_a_ruling_is_left_out(tmp_path):
    log, export = exported(tmp_path, BOB_WINS)
    edit(export, lambda fight: fight["terms"]["setup"]["game"].update(limit=1))
    assert "is left out" in audit(log, journal=export).warnings[0]


def scenes(tmp_path):
    """Max calls a check at the console and says it again in his own words. Then he starts a fight there."""
    chat = Chat("Max: hello | Ann: hi | Bob: hi", rules="host-d20", me="Max", journal=(journal := Journal()))
    party = (Newcomer("Ann"), Newcomer("Bob"))
    for foes, call in (((), "check"), ((Newcomer("Ghoul", npc=True),), "attack")):
        assert chat.do(StartFight(rules="host-d20", sides=(party, foes) if foes else (party,))) == ""
        assert chat.post().do(MakeCall(name=call, fight=chat.fight.id)) == ""
        chat(f"Max: Give me your {call} rolls, please | Ann 15/20 | Bob 20/20").post()
        assert chat.do("end Ghoul flees" if foes else "end") == ""
        chat.post()
    (tmp_path / "host.log").write_bytes(chat.log)
    records = [stored.record for stored in journal.fights()]
    exports.write(tmp_path / "export.json", Export(exports.VERSION, HostsTerms(rules="host-d20", me="Max"), records))
    return tmp_path / "host.log"


def test_a_reminder_begins_no_second_event(tmp_path):
    report = audit(scenes(tmp_path), rules="", journal=tmp_path / "export.json")
    assert [fight.as_ruled for fight in report.fights] == [True, True]


def test_scenes_with_no_export_ask_for_it_and_accuse_nobody(tmp_path):
    report = audit(scenes(tmp_path), rules="host-d20", settings={"me": "Max"})
    assert (report.findings, any("host's export" in each for each in report.warnings)) == ([], True)
