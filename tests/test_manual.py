import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from companion.cli.profiles import table_of
from companion.rulesets import RULESETS
from companion.store.rulesets import Rulesets
from parsers.games import Games
from tests.chat import Chat
from tests.program import PATIENCE, append, run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "chat")], ids=lambda page: page.name)
def test_worked_fights_give_the_rulings_shown(page):
    for block in blocks(page, "chat"):
        rules = page.stem if page.stem in Rulesets() else "hits"
        chat, played = Chat(rules=rules, roster="\n".join(blocks(page, "toml"))), []
        for line in block.splitlines():
            if not line.startswith("((Ref:"):
                played += [line, *chat(f"={line}").pastes]
                chat.post()
        assert "\n".join(played) == block.strip()


def test_the_rules_file_on_the_first_page_works(home):
    (home / "guild.toml").write_text(blocks(ROOT / "README.md", "ini")[0], encoding="utf-8")
    assert Chat("Ann 9/20 | Bob 3/20 | Ann 20/20 | Bob 4/20", str(home / "guild.toml")).hp == {"Ann": 5, "Bob": 3}


def test_the_roster_and_the_wording_shown_work(home):
    roster, wording = blocks(ROOT / "docs/files.md", "toml")
    (home / "wording.toml").write_text(wording)
    chat = Chat("Maera: !fight Irvine vs Cave | Valiant Kinneas 50 | Maera 20", roster=roster)
    assert chat.rulings == ["Irvine 50 vs Cave Troll 20. Cave Troll staggers: 8/9."]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings], target


def test_the_sheets_shown_are_accepted():
    lines = blocks(ROOT / "docs/accuracy.md", "text")[0].splitlines()
    chat = Chat(" | ".join(f"Ann: {line}" for line in lines) + " | Ann: !fight Ann vs Bob | Ann: !use Fire", "accuracy")
    assert chat("Ann 50 | Bob: (evade 1)").prompt == "Ann Fire 50+7 vs Bob 1: hit. Ann: /roll 5 x2 (damage)"
    for sheet in re.findall(
        r"`(\w+[.=][^`]+)`", (ROOT / "docs/statdice.md").read_text("utf-8").split("| kind")[1][:500]
    ):
        assert Chat(f"Ann: !sheet {sheet}", "statdice").prompt.startswith(f"Ann: {re.match('[A-Za-z]+', sheet)[0]} ")


def test_the_house_rules_shown_work_and_the_page_lists_every_key(home):
    page = ROOT / "docs/house-rules.md"
    (home / "guild.toml").write_text(blocks(page, "toml")[0])
    chat = Chat("Ann 85 | Bob 20", rules=str(home / "guild.toml"))
    assert chat.rulings == ["Ann 85 vs Bob 20. Ouch! Bob takes 2, 3/5 left."]
    keys = [
        key for rules in (*RULESETS.values(), Rulesets()["check"].rules) for key in rules.HOUSE.__struct_encode_fields__
    ]
    assert [key for key in keys if f"`{key}`" not in page.read_text("utf-8")] == []


COMMANDS = [
    line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines() if line[:8] == "rollref "
]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_shown_works(command, tmp_path, user):
    (tmp_path / "export.json").write_text('{"version": 2, "terms": {"rules": "hits"}}')
    (user / ".wine/drive_c/Program Files/World of Warcraft/_retail_").mkdir(parents=True)
    for log in ("WoWChatLog.txt", "ann.txt", "bob.txt", "cid.txt"):
        append(tmp_path / log, "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)", "Cid says: Ouch.")
    (tmp_path / "chat.txt").write_text("[20:01] Bob: hello\n" * 11 + "[20:02] Ann Lee casts the bones: 17\n")
    result = run(*shlex.split(command, comments=True)[1:], cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_script_makes_each_picture_shown(tmp_path):
    subprocess.run([sys.executable, ROOT / "packaging/pictures", tmp_path / "made"], check=True, timeout=8 * PATIENCE)
    shown = {name for page in PAGES for name in re.findall(r"pictures/(\w+\.png)", page.read_text("utf-8"))}
    assert {file.name for file in (tmp_path / "made").iterdir()} == shown


def test_the_table_of_games_is_the_profiles_own():
    assert table_of(Games().all()) in (ROOT / "docs/games.md").read_text("utf-8")


def test_the_profile_shown_passes_its_check(tmp_path):
    (tmp_path / "wow.toml").write_text(blocks(ROOT / "docs/profiles.md", "toml")[0])
    assert run("profiles", "check", tmp_path / "wow.toml").returncode == 0
