"""Eight role-players who have read no manual play a check, four ghouls and a boss. The host's clicks are counted."""

from contextlib import contextmanager

from companion.desktop.console.encounters.prepared import FIRST_PARTY, Prepared
from companion.referee.state.actions import GiveName
from companion.store.encounters import Check, Foes, Scene, Twist
from tests.desktop.host import clipboard

PARTY = ["Aldrîc", "Brannoc", "Dara", "Fizzwick", "Mirabelle", "Sylvièl", "Thokk", "Rhoswen"]
SCENES = (
    Scene(id="1", place=1, name="The door", rules="host-d20", check=Check(skill="perception", dc=12)),
    Scene(
        id="2", place=2, name="The crypt", rules="host-d20", foes=(Foes(name="Ghoul", count=4, hp=4, marker="star"),)
    ),
    Scene(
        id="3",
        place=3,
        name="The lich",
        rules="host-d20",
        foes=(Foes(name="Lord Vexmoor", hp=20, secret=True),),
        dc=13,
        secret_dcs=True,
        twists=(Twist(boss="Vexmoor", at_hp=10, figures="hp=14"),),
    ),
)


def raid(who, text):
    return f"=|Hchannel:RAID|h[Raid]|h {who}: {text}"


def rolls(**totals):
    return " | ".join(f"{name} {total}/20" for name, total in totals.items())


def wounds(host):
    return {each.name: each.max_hp - each.hp for each in host.fight.fighters if each.hp < each.max_hp}


def misruled(host, meant):
    """Names those whose rolls were not ruled as they meant. Whoever is not listed meant what a bare roll does."""
    wrong = set()
    for row in host.page.rolls.rows:
        action, _, whom = meant.get(row.who, "").partition(" ")
        if row.state != "counted" or row.action in ("defend", "try"):
            continue
        is_at_another = row.result.lacks_target or (whom and row.whom != whom and row.result.verdict != "miss")
        if is_at_another or row.action not in (action or "attack", ""):
            wrong.add(row.who)
    return wrong


@contextmanager
def a_round(host, clicks, unusual=0, **meant):
    """The round takes so many clicks. It ends as the players meant it, with nothing lit, and one thing to paste.

    It gives a function that checks what the host sees before they click: no wrong ruling without a sign.
    """

    def look():
        assert misruled(host, meant) <= host.unsure

    host.clicks = 0
    yield look
    assert (host.clicks, host.lit, host.message.startswith("✗")) == (clicks, {}, False)
    assert clicks <= (unusual + 1 if unusual else 0) and not misruled(host, meant)
    assert not any(each.awaited for each in host.fight.fighters) and not host.console.offered_call.isVisible()
    assert 1 <= len(host.pastes[-1]) <= 2 and clipboard() == host.pastes[-1][0]
    for line in host.pastes[-1]:
        host.chat(f"Max: {line}")


def talk(host, line):
    """The host talks about rolls. That changes nothing, and raises no question."""
    rounds = host.fight.rounds
    host.chat(f"Max: {line}")
    assert (host.fight.rounds, host.console.offered_call.isVisible()) == (rounds, False)


def next_step(host):
    host.click_at(host.console.scene.next)


def the_door(host):
    with a_round(host, clicks=0):
        talk(host, "How it works: I call, you roll to attack, I tell you what happens")
        host.chat("/me Dara squints into the dark. | Dara 15/20 | Thokk 88 | Thokk 3/20")
        # The city deathrolls, duels on the same die, and rolls for loot.
        host.chat("Loafer 412/1000 | Idler 17/20 | Drifter 77/412 | Rambler 4/20 | Idler 9/20 | Rambler 11/20")
        host.chat("Pedlar 31 | Tinker 97 | Beggar 12")
        host.chat(rolls(Aldrîc=12, Brannoc=11, Fizzwick=20, Mirabelle=7, Sylvièl=14, Rhoswen=2))
        assert [row.who for row in host.page.rolls.rows if row.result.verdict in ("hit", "critical")] == [
            "Aldrîc", "Dara", "Fizzwick", "Sylvièl",
        ]  # fmt: skip


def the_ghouls(host):
    with a_round(host, clicks=0):
        host.chat("Max: Four ghouls drop from the ceiling. Everyone roll defence, DC is 10! 3 damage if you fail.")
        host.chat(rolls(Aldrîc=4, Brannoc=15, Dara=6, Fizzwick=10, Mirabelle=18))
        talk(host, "(( still need a defence roll from Thokk, nice roll Mira ))")
        host.chat(rolls(Sylvièl=13, Thokk=16, Rhoswen=12))
        talk(host, "Did everyone make their defence roll?")
        talk(host, "Wow, not one fumble in that defence phase")
    assert wounds(host) == {"Aldrîc": 3, "Dara": 3}

    meant = {
        "Aldrîc": "attack Ghoul 1",
        "Brannoc": "attack Ghoul 3",
        "Dara": "attack Ghoul 2",
        "Mirabelle": "heal Dara",
        "Rhoswen": "aid Brannoc",
        "Sylvièl": "heal Aldrîc",
        "Thokk": "guard Mirabelle",
    }
    with a_round(host, clicks=1, unusual=8, **meant) as look:
        host.chat("Max: Your move, heroes. Roll to attack or heal! 12 to hit.")
        host.chat("/me Aldrîc raises his greatsword high, and charges the one on the left »")
        host.chat("/me Aldrîc » to finish it before it can reach Mirabelle. | Aldrîc 10/20")
        host.chat(raid("Aldrîc-ArgentDawn", "(( 10+3=13 ))"))
        host.chat("Mirabelle 14/20 | /me Mirabelle kneels, and heels Dara with the Light.")
        host.chat("/me Sylvièl casts rejuvenation on Sir Aldric, (1/2)")
        host.chat("/me Sylvièl healing his burns. (2/2) | Sylvièl 15/20")
        host.chat("/me Dara thanks Mira for the heal, then shoots {rt8}. | Dara 13/20")
        host.chat("/me Brannoc smashes the big one >> | /me Brannoc >> with a roar (( cross )) | Brannoc 20/20")
        host.chat("/me Fizzwick hacks at ghoul 4 | Fizzwick 3/20 | Fizzwick 19/20")
        host.chat("/me Thokk plants himself... | /me Thokk ...in front of Mira, shield up. | Thokk 15/20")
        host.chat("/me Rhoswen whispers a prayer, blessing Brannco's axe. | Rhoswen: (( brb, cat )) | Rhoswen 13/20")
        look()
        host.take_all()
    assert wounds(host) == {"Aldrîc": 1, "Dara": 1, "Ghoul 1": 2, "Ghoul 2": 2, "Ghoul 3": 4}

    with a_round(host, clicks=1, unusual=1):  # Rhoswen has gone away, and the host had meant another DC.
        host.chat("Max: The rest go into a frenzy. Roll to defend, DC 8")
        host.chat(rolls(Aldrîc=15, Brannoc=12, Dara=19, Fizzwick=9, Mirabelle=3, Sylvièl=14, Thokk=16))
        host.enter(host.page.head.figures["dc"], 14)
        host.on_roll("Rhoswen", "Skip")
    assert {name: wounds(host).get(name, 0) for name in ("Brannoc", "Fizzwick", "Mirabelle", "Thokk")} == {
        "Brannoc": 0, "Fizzwick": 2, "Mirabelle": 0, "Thokk": 2,  # The blessing saves one, and the guard another.
    }  # fmt: skip

    # Two roll early, one drops a chandelier, and one helps a friend in words that no list has.
    with a_round(host, 4, unusual=4, Dara="attack Ghoul 4", Fizzwick="stunt", Mirabelle="heal Thokk") as look:
        host.chat("/me Dara looses an arrow at ghoul 4. | Dara 14/20 | Thokk 2/20")
        host.chat("Max: Roll to attack, DC 12")
        host.chat("/me Fizzwick tries to shoot the chain of the chandelier so it drops on them! | Fizzwick 18/20")
        host.chat("/me Mirabelle pours moonlight over Thokk. | Mirabelle 17/20")
        host.chat(rolls(Aldrîc=5, Brannoc=6, Sylvièl=8, Rhoswen=9))
        look()
        host.on_roll("Mirabelle", "For Thokk?", "Heal Thokk")
        host.on_roll("Fizzwick", "Else…")
        host.answer("drops the chandelier", 2)
        host.take_all()
    assert host.fight.over and "drops the chandelier" in host.pasted


def the_lich(host):
    first = len(host.pastes)
    with a_round(host, clicks=0):
        host.chat("Max: Lord Vexmoor rises from his throne. Give me an attack roll, beat a 10.")
        host.chat("/me Rhoswen slips behind the lich and stabs. | /me Fizzwick fires his death ray (( nat 20 pls ))")
        host.chat(rolls(Aldrîc=20, Brannoc=17, Dara=11, Fizzwick=12, Mirabelle=10, Sylvièl=4, Thokk=2, Rhoswen=16))
        assert host.unsure == set()
    assert host.hp["Lord Vexmoor"] == 8
    next_step(host)
    assert host.hp["Lord Vexmoor"] == 14

    with a_round(host, clicks=0):  # The DC is the scene's, and secret.
        host.chat("Max: Frost floods the crypt. Thokk and Sylviel, roll to defend")
        host.chat(rolls(Thokk=14, Sylvièl=12))
    assert [row.result.verdict for row in host.page.rolls.rows] == ["miss", "hit"]

    with a_round(host, clicks=0):
        host.chat("Max: He turns on you two. Dara and Fizz, two rolls each: one to dodge, one to attack. DC 12")
        host.chat("/me Dara ducks, and shoots back. | Dara 3/20 | Fizzwick 15/20 | Dara 16/20 | Fizzwick 2/20")
    assert (wounds(host)["Dara"], host.hp["Lord Vexmoor"]) == (3, 12)

    with a_round(host, clicks=1, unusual=1):  # The host changes their mind after the rolls, in the game.
        host.chat("Max: Brannoc, roll to dodge, DC 9 | Brannoc 10/20 | Max: Actually, make it DC 11")
        host.click("Yes")
    assert wounds(host)["Brannoc"] == 2

    before = host.hp
    host.chat("Max: Who does he curse? Everyone roll 1-100 | Dara 88 | Thokk 7")  # The host reads a d100 themselves.
    assert ([row.total for row in host.page.rolls.rows if row.seat is not None], host.hp) == ([88, 7], before)

    with a_round(host, clicks=2, unusual=1):  # The call says nothing, and a ninth player comes for its last roll.
        host.chat("Max: Everyone - 1-20")
        host.chat(rolls(Aldrîc=20, Brannoc=20, Dara=15, Fizzwick=12, Mirabelle=13, Sylvièl=4, Thokk=2, Rhoswen=6))
        host.chat(raid("Yorick", "sorry I'm late") + " | Yorick 7/20")
        assert host.page.head.kind.currentText() == ""
        host.click("Yes")
        host.take_all()
    assert set(host.fight.winners) == {*PARTY, "Yorick"}
    told = " ".join(line for lines in host.pastes[first:] for line in lines)
    assert not [secret for secret in ("dc 13", "/20", "/14", "deals") if secret in told]


def test_a_story_evening_costs_a_few_clicks(host):
    host = host(rules="host-d20")
    host.chat(" | ".join(raid(name, "ready!") for name in PARTY))
    host.link.do(GiveName(name="Sir Aldric", person="Aldrîc"), host.page.refused)
    prepared = Prepared.of(host.link)
    prepared.mark(FIRST_PARTY, dict.fromkeys(PARTY, True))
    prepared.save(*SCENES)
    host.turn_to("Scenes")
    host.click("Start")
    the_door(host)
    next_step(host)
    the_ghouls(host)
    next_step(host)
    the_lich(host)
    assert "Yorick" in prepared.party_of(None).members
