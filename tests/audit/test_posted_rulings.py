from random import Random

import pytest

from companion.referee.output.views import invitation
from tests import autoplay
from tests.audit.evenings import DUEL, audit, kinds, verdict, write_log
from tests.chat import Chat


def posting(chat, script, tmp_path):
    """Plays a script while Max pastes all that is offered. A line that starts with ">" is typed at the console."""
    for line in script:
        if line.startswith(">"):
            assert chat.do(line[1:]) == ""
        else:
            chat(line)
        paste(chat)
    (tmp_path / "host.log").write_bytes(chat.log)
    return tmp_path / "host.log"


def paste(chat):
    for part in chat.pastes:
        chat(f"Max: {part}")


@pytest.mark.parametrize("rules", autoplay.RULES)
def test_nothing_that_the_referee_offers_is_held_against_whoever_posts_it(rules, tmp_path):
    for seed in range(4):
        for chat in autoplay.evening(rules, Random(seed), 150):
            paste(chat)
        (log := tmp_path / "chat.log").write_bytes(chat.log)
        report = audit(log, rules=rules, settings={"roster": chat.settings.roster})
        assert b"Ref:" in chat.log
        assert [f.text for f in report.findings if f.kind == "ruling-differs"] + report.warnings == []


@pytest.mark.parametrize("rules", sorted(set(autoplay.RULES) - {"highest"}))
def test_a_post_with_one_figure_changed_is_found_under_any_rules(rules, tmp_path):
    chance = Random(3)
    chat = Chat("Max: !check" if rules == "check" else f"Max: !fight {rules} Ann vs Bob", rules, autoplay.roster(rules))
    for _ in range(500):
        chat(autoplay.as_asked(chat, chance))
        if chat.announced and (chat.announced[-1].damage or chat.fight.bout.over):
            break
    honest = chat.announced[-1].parts[0]
    place = next(place for place, character in enumerate(honest) if character.isdigit() and honest[place - 1] == " ")
    chat(f"Bob: {honest[:place]}1{honest[place:]}")
    (log := tmp_path / "chat.log").write_bytes(chat.log)
    report = audit(log, rules=rules, settings={"roster": chat.settings.roster})
    assert [finding.who for finding in report.findings if finding.kind == "ruling-differs"] == ["Bob"]


def test_a_false_post_is_a_finding_against_whoever_posted_it(tmp_path):
    posts = ["Bob: ((Ref: Ann 30 vs Bob 68. Ann takes 2, 1/3 left. Ann, Bob: /roll))", "Bob: ((Ref: Bob wins!))"]
    report = audit(write_log(tmp_path / "chat.log", [*DUEL[:4], posts[0], *DUEL[4:], posts[1]]))
    assert [(f.kind, f.who, f.line, f.decisive) for f in report.findings] == [
        ("ruling-differs", "Bob", 5, False),
        ("ruling-differs", "Bob", 8, True),
    ]
    assert report.findings[0].text == (
        'Bob posted "Ann takes 2, 1/3 left." The audit rules "Ann 30 vs Bob 68. Ann takes 1, 2/3 left."'
    )
    assert 'Bob posted "Bob wins!"' in verdict(report)


def test_a_groups_own_wording_accuses_nobody(tmp_path):
    post = "Bob: ((Ref: Ann 30 vs Bob 68. Noch 2/3 für Ann nach 1 Treffer.))"
    report = audit(write_log(tmp_path / "chat.log", [*DUEL[:4], post, *DUEL[4:]]))
    assert (report.findings, report.warnings) == ([], [])


@pytest.mark.parametrize("rules", ["hits", ""])
def test_posts_under_other_rules_are_one_warning(tmp_path, rules):
    log = posting(Chat(rules="deathroll"), ["Ann 94", "Bob 41/94", "Ann 30/41", "Bob 1/30"], tmp_path)
    report = audit(log, rules=rules)
    (warning,) = report.warnings
    assert ("ruling-differs" in kinds(report), "try --rules deathroll" in warning) == (False, True)


def test_posts_with_other_sheets_are_one_warning(tmp_path):
    log = posting(Chat(roster="characters.Bob.hits.hits = 6"), DUEL * 2, tmp_path)
    report = audit(log)
    (warning,) = report.warnings
    assert (report.findings, "house rules and roster" in warning) == ([], True)


@pytest.mark.parametrize("action", ["set Bob hp=3", "undo", "void Bob"])
def test_posts_that_show_the_console_at_work_ask_for_the_export(tmp_path, action):
    log = posting(Chat(), ["Max: !fight Ann vs Bob", *DUEL[:2], f">{action}", "Bob 50", *DUEL[2:]], tmp_path)
    report = audit(log)
    (warning,) = report.warnings
    assert ("ruling-differs" in kinds(report), "the host's export" in warning) == (False, True)


@pytest.mark.parametrize(("first", "warned"), [(">!defend 12", True), ("Max: !defend 12", False)])
def test_an_event_that_was_called_at_the_console_is_missed_at_the_top(first, warned, tmp_path):
    log = posting(Chat("Max: Evening!", "check", me="Max"), [first, "Ann 15/20", "Bob 3/20"], tmp_path)
    assert ["host's export" in warning for warning in audit(log, rules="check").warnings] == [True] * warned


def test_nobody_is_blamed_for_answering_a_call_that_the_log_lacks(tmp_path):
    script = [">!defend 12", "Ann 15/20", "Bob 3/20", "Max: !check 10", "Ann 9/20", ">!defend 14", "Ann 4/20"]
    report = audit(posting(Chat("Max: Evening!", "check", me="Max"), script, tmp_path), rules="check")
    assert (len(report.fights), len(report.warnings), report.findings) == (1, 1, [])


def test_a_test_roll_and_a_passer_by_do_not_turn_the_result_for_an_outside_auditor(tmp_path):
    chat = Chat("Ann 33")
    (invited,) = invitation(chat.table.terms.selected, chat.table.game)
    first = "Ann: ((Ref: Bob 41 vs Ann 94. Critical! Bob takes 2, 1/3 left. Bob, Ann: /roll))"
    script = ["Ann 33", f"Ann: {invited}", "Bob 41", "Ann 94", "Zed 99", first, *DUEL[2:]]
    report = audit(write_log(tmp_path / "chat.log", script))
    assert ([fight.winners for fight in report.fights], report.findings, report.boards) == ([["Ann"]], [], [])


def test_a_false_figure_in_the_list_of_hp_is_a_finding(tmp_path):
    post = "Bob: ((Ref: Ann 94 vs Bob 41. Critical! Bob takes 2, 1/3 left. HP: Ann {}/3 vs Bob 1/3.))"
    for hp, found in [(3, []), (1, ["ruling-differs"])]:
        script = ["Max: !fight Ann vs Bob", "Ann 94", "Bob 41", post.format(hp)]
        assert [each.kind for each in audit(write_log(tmp_path / f"{hp}.log", script)).findings] == found


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_list_of_hp_that_takes_several_posts_accuses_nobody(language, tmp_path):
    names, chance = [f"Longname{one}{other}" for one in "abcd" for other in "abcde"], Random(1)
    script = [f"Max: !fight {', '.join(names)} vs Orc"]
    for _ in range(3):
        script += ["Max: !hazard", *(f"{name} {chance.randint(1, 20)}/20" for name in names)]
    log = posting(Chat(rules="conquest", language=language), script, tmp_path)
    report = audit(log, rules="conquest", settings={"language": language})
    assert [finding.text for finding in report.findings] + report.warnings == []


@pytest.mark.parametrize(("me", "is_told"), [("", True), ("Max", False)])
def test_an_audit_that_heard_no_host_says_how_to_name_one(me, is_told, tmp_path):
    (log := tmp_path / "chat.log").write_bytes(Chat("Max: Roll to defend! DC 10 | Ann 5/20 | Bob 15/20").log)
    report = audit(log, rules="host-d20", settings={"me": me})
    assert any("give their name with --me" in warning for warning in report.warnings) == is_told


def test_a_call_that_is_all_terms_is_not_taken_for_another_language(tmp_path):
    post = "Max: ((Ref: Defend, dc 15, damage 6. Ann, Bob: /roll 20 (defend)))"
    log = write_log(tmp_path / "chat.log", ["Max: Roll to defend, DC 15", post, "Ann 16/20", "Bob 4/20"])
    (finding,) = audit(log, rules="host-d20", settings={"me": "Max"}).findings
    assert 'The audit rules "Defend, dc 15, damage 2.' in finding.text
