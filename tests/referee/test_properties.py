from hypothesis import given
from hypothesis import strategies as st

from companion.engine.engine import Engine
from companion.follow.tail import Piece
from tests.chat import TODAY, Chat, report_of

NAMES = ["Ann", "Bob", "Zoë", "Max"]
ROSTER = """
characters.Ann.hits = { class = "mage", allies = ["Tom"] }
characters.Bob.hits = { class = "fighter" }
characters."Zoë".hits = { class = "healer" }
"""
COMMANDS = """fight Ann vs Bob | fight Ann, Zoë vs Bob | fight Ann vs Orc | use nuke | use parry | use heal {}
 | attack {} | ally Tom | allow | allow 75 | allow story | deny | undo | void {} | set {} hp=1 | set {} hp=0
 | rolled {} 50 | skip {} | next | end | resume | join {} | leave | status | as Orc | iam {} | sheet hits=6
 | adventure | adventure end"""

names = st.sampled_from(NAMES)
rolls = st.builds("{} {}".format, names, st.sampled_from([1, 10, 40, 50, 90, 100, "5/20"]))
commands = st.builds(
    lambda who, command, name: f"{who}: !{command.strip().format(name)}",
    names,
    st.sampled_from(COMMANDS.split("|")),
    names,
)
evenings = st.lists(rolls | rolls | commands | commands | st.sampled_from(["+20", "+2000"]), min_size=20, max_size=120)


@given(evening=evenings, cuts=st.lists(st.integers(1, 150), min_size=1))
def test_a_log_in_any_pieces_gives_the_rulings_of_its_audit(evening, cuts, tmp_path):
    log = tmp_path / "chat.log"
    chat = Chat("\n".join(evening), roster=ROSTER, log=str(log))
    log.write_bytes(chat.log)
    audit, live = Engine(chat.settings), Engine(chat.settings)
    audit.audit()
    live.live, at, notices = True, 0, []
    while at < len(chat.log):
        cuts.append(size := cuts.pop(0))
        notices += live.feed(Piece(chat.log[at : at + size], TODAY, at == 0))
        at += size
    assert report_of(live) == report_of(audit)
    assert notices == chat.notices


@given(evening=evenings)
def test_hp_stays_in_range_and_every_ruling_can_be_pasted(evening):
    for fight in Chat("\n".join(["Max: !fight Ann, Zoë vs Bob", *evening]), roster=ROSTER).fights:
        assert all(0 <= fighter.hp <= fighter.max_hp for fighter in fight.fighters.values())
        assert all(ruling.text.startswith("((Ref: ") for ruling in fight.rulings)


@given(
    verb=st.sampled_from([c.split()[0] for c in COMMANDS.split("|")]),
    args=st.text("AnBob vs=,.-_01{}%\x1b hp as", max_size=30),
)
def test_no_wording_of_a_command_raises_or_passes_control_codes_on(verb, args):
    chat = Chat("Max: !fight Ann vs Bob | Ann 50 | Bob 20", roster=ROSTER)(f"Max: !{verb} {args} | Ann: !{verb} {args}")
    assert "\\x1b" not in repr(chat.notices)
