"""Talk about a command or a bracket changes nothing."""

import pytest

from companion.audit.options import AuditOptions
from companion.audit.quoting import Quoter
from companion.engine import privacy
from companion.store import languages
from parsers import events
from tests.chat import Chat


def duel(**settings):
    return Chat("Ann: !fight Ann vs Bob | Ann 80 | Bob 20", me="Ann", **settings)


@pytest.mark.parametrize(
    "line",
    [
        "(( wait, what does !leave do? ))",
        "(( what happens if i !leave ))",
        "(( type !leave to quit ))",
        "(( if you mess up just say !undo ))",
        "(( you can !undo that ))",
        "(( just say (!leave) ))",
        "!leave is how I quit, right?",
        "!leave means you lose",
        "!leave?",
        "(( I won't !leave ))",
        "(( it's !leave ))",
        "(( !leave if you want out ))",
        "(( !leave or !end, which one ))",
        "(( last time I accidentally did !leave ))",
        "!leave ends the fight btw",
        "you can always !leave",
        "(( if you want out, !leave ))",
        "there is a command, !leave",
    ],
)
def test_a_command_that_is_only_spoken_of_is_not_given(line):
    chat = duel()(f"Bob: {line}")
    assert (chat.winners, chat.fight.situation.requests, chat.pastes, chat.findings) == ([], [], [], [])
    assert chat.prompt.startswith("Bob only spoke of !")


@pytest.mark.parametrize(
    "line",
    [
        "!leave",
        "(( sorry !leave ))",
        "(( can't stay, !leave ))",
        "!leave, sorry",
        "ok !leave pls",
        "I have to go. !leave",
        "Really? (!leave)",
    ],
)
def test_a_command_among_other_words_is_given(line):
    assert duel()(f"Bob: {line}").winners == ["Ann"]


def test_a_forfeit_with_words_that_are_not_understood_is_asked_about():
    chat = duel()("Bob: !leave forfeits btw")
    assert (chat.winners, "say !leave" in chat.pastes[-1]) == ([], True)


@pytest.mark.parametrize("asked", ["!undo please", "(( !undo - sorry my bad ))", "oops !undo"])
@pytest.mark.parametrize("answer", ["sure, !allow", "(( ok !allow ))", "!allow np"])
def test_courtesies_are_no_part_of_a_command(asked, answer):
    assert duel()(f"Ann: {asked} | Bob: {answer}").hp == {"Ann": 3, "Bob": 3}


def test_a_fighter_may_have_a_courtesy_for_a_name():
    assert list(Chat("Ann: !fight Ann vs Ty").hp) == ["Ann", "Ty"]


@pytest.mark.parametrize("code", languages.codes())
def test_each_language_knows_such_talk(code):
    language = languages.load(code)
    say, leave = language.hears.before_a_mention[0], language.word_for("leave")
    chat = duel(language=code)(f"Bob: (( {say} !{leave} )) | Bob: (( say !leave ))")
    assert (chat.winners, chat(f"Bob: (( !{leave} ))").winners) == ([], ["Ann"])


@pytest.mark.parametrize(
    ("line", "is_declared"),
    [
        ("(( should I (heal Bob) or attack? ))", False),
        ("(( say (heal Bob) ))", False),
        ("Mira, can you [heal Bob] this round?", False),
        ("Mira, just write [heal Bob] and roll", False),
        ("(( next round I'll [heal Bob] ))", False),
        ("(( thanks for the [heal] ))", False),
        ("(( oops (heal Bob) ))", True),
        ("(( sorry, forgot to type [heal Bob] ))", True),
        ("Bob, stay with me [heal Bob] ok?", True),
        ("I can mend that (heal Bob)", True),
        ('kneels (heal Bob) and asks "does it hurt?"', True),
        ("Can you stand? (heal Bob) Is that better?", True),
    ],
)
def test_a_bracket_that_is_only_spoken_of_declares_nothing(line, is_declared):
    chat = Chat("Max: !fight host-d20 Ann, Bob vs Troll | Max: !set Bob hp=2 | Max: !attack 10", me="Max")
    assert (chat(f"Ann: {line} | Ann 15/20").hp["Bob"] > 2) == is_declared


def test_agreeing_with_someone_is_no_bonus():
    chat = Chat("Ann: !fight Ann vs Bob | Ann 30 | Ann: (+12) | Bob: (evade 50) | Bob 9 | Bob: (+1)", rules="accuracy")
    chat("Ann: (evade 40) | Ann 45 | Ann: (( +1 to that, great emote )) | Ann 5/6 | Ann: (+2) | Bob: (1 def)")
    assert chat.rulings[-1].startswith("Ann 45+12 vs Bob 50: hit.")


def test_a_whisper_that_speaks_of_a_command_stays_private():
    whisper = events.Chat(1, None, 0, "Bob", "whisper", "he said !leave and then he cried")
    quote = Quoter([], AuditOptions()).quote(whisper)
    assert (privacy.commands_of(whisper, duel().table.terms), quote.text) == (None, "(a whisper, left out)")
