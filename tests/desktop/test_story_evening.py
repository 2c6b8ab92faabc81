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
        foes=(Foes(name="Lord Vexmoor", hp=20),),
        twists=(Twist(boss="Vexmoor", at_hp=10, figures="hp=14"),),
    ),
)


def raid(who, text):
    return f"=|Hchannel:RAID|h[Raid]|h {who}: {text}"


def rolls(**totals):
    return " | ".join(f"{name} {total}/20" for name, total in totals.items())


def wounds(host):
    return {each.name: each.max_hp - each.hp for each in host.fight.fighters if each.hp < each.max_hp}


@contextmanager
def a_round(host, clicks):
    """The round takes so many clicks. It leaves nobody awaited and nothing lit, and has one thing to paste."""
    host.clicks = 0
    yield
    assert (host.clicks, host.lit, host.message.startswith("✗")) == (clicks, {}, False)
    assert not any(each.awaited for each in host.fight.fighters)
    assert 1 <= len(host.pastes[-1]) <= 2 and clipboard() == host.pastes[-1][0]
    for line in host.pastes[-1]:
        host.chat(f"Max: {line}")


def next_step(host):
    host.click_at(host.console.scene.next)


def the_door(host):
    with a_round(host, clicks=0):
        host.chat("/me Dara squints into the dark. | Dara 15/20 | Thokk 88 | Thokk 3/20")
        host.chat("Loafer 412/1000 | Idler 17/20 | Loafer 77/412 | Idler 4/20")  # The city plays its own games.
        host.chat(rolls(Aldrîc=12, Brannoc=11, Fizzwick=20, Mirabelle=7, Sylvièl=14, Rhoswen=2))
        assert [row.who for row in host.page.rolls.rows if row.result.verdict in ("hit", "critical")] == [
            "Aldrîc", "Dara", "Fizzwick", "Sylvièl",
        ]  # fmt: skip


def the_ghouls(host):
    with a_round(host, clicks=0):
        host.chat("Max: Four ghouls drop from the ceiling. Everyone roll defence, DC is 10! 3 damage if you fail.")
        host.chat(rolls(Aldrîc=4, Brannoc=15, Dara=6, Fizzwick=10, Mirabelle=18))
        host.chat("Max: (( still need a defence roll from Thokk, nice roll Mira ))")
        host.chat(rolls(Sylvièl=13, Thokk=16, Rhoswen=12))
    assert wounds(host) == {"Aldrîc": 3, "Dara": 3}

    with a_round(host, clicks=1):  # All eight do something that needs the host.
        host.chat("Max: Your move, heroes. Roll to attack or heal! 12 to hit.")
        host.chat("/me Aldrîc raises his greatsword high, and charges the one on the left »")
        host.chat("/me Aldrîc » to finish it before it can reach Mirabelle. | Aldrîc 10/20")
        host.chat(raid("Aldrîc", "(( 10+3=13 ))"))
        host.chat("Mirabelle 14/20 | /me Mirabelle kneels by Dara and mends her wounds with the Light.")
        host.chat("/me Sylvièl casts rejuvenation on Sir Aldric, (1/2)")
        host.chat("/me Sylvièl healing his burns. (2/2) | Sylvièl 15/20")
        host.chat("/me Dara thanks Mira for the heal, then shoots {rt8}. | Dara 13/20")
        host.chat("/me Brannoc smashes the cross ghoul (( cross )) | Brannoc 20/20")
        host.chat("/me Fizzwick hacks at ghoul 4 | Fizzwick 3/20 | Fizzwick 19/20")
        host.chat("/me Thokk plants himself in front of Mira, shield up. | Thokk 15/20")
        host.chat("/me Rhoswen whispers a prayer, blessing Brannoc's axe. | Rhoswen: (( brb, cat )) | Rhoswen 13/20")
        host.take_all()
    assert wounds(host) == {"Aldrîc": 1, "Dara": 1, "Ghoul 1": 2, "Ghoul 2": 2, "Ghoul 3": 4}

    with a_round(host, clicks=1):  # Rhoswen has gone away, and the host had meant another DC.
        host.chat("Max: The rest go into a frenzy. Roll to defend, DC 8")
        host.chat(rolls(Aldrîc=15, Brannoc=12, Dara=19, Fizzwick=9, Mirabelle=3, Sylvièl=14, Thokk=16))
        host.enter(host.page.head.figures["dc"], 14)
        host.on_roll("Rhoswen", "Skip")
    assert {name: wounds(host).get(name, 0) for name in ("Brannoc", "Fizzwick", "Mirabelle", "Thokk")} == {
        "Brannoc": 0, "Fizzwick": 2, "Mirabelle": 0, "Thokk": 2,  # The blessing saves one, and the guard another.
    }  # fmt: skip

    with a_round(host, clicks=2):  # Two roll early, and one drops a chandelier.
        host.chat("/me Dara looses an arrow at ghoul 4. | Dara 14/20 | Thokk 2/20")
        host.chat("Max: Roll to attack, DC 12")
        host.chat("/me Fizzwick tries to shoot the chain of the chandelier so it drops on them! | Fizzwick 18/20")
        host.chat(rolls(Aldrîc=5, Brannoc=6, Mirabelle=7, Sylvièl=8, Rhoswen=9))
        host.on_roll("Fizzwick", "Else…")
        host.answer("drops the chandelier", 2)
        host.take_all()
    assert host.fight.over and "drops the chandelier" in host.pasted


def the_lich(host):
    with a_round(host, clicks=0):
        host.chat("Max: Lord Vexmoor rises from his throne. Give me an attack roll, beat a 10.")
        host.chat("/me Rhoswen slips behind the lich and stabs. | /me Fizzwick fires his death ray (( nat 20 pls ))")
        host.chat(rolls(Aldrîc=20, Brannoc=17, Dara=11, Fizzwick=12, Mirabelle=10, Sylvièl=4, Thokk=2, Rhoswen=16))
    assert host.hp["Lord Vexmoor"] == 8
    next_step(host)
    assert host.hp["Lord Vexmoor"] == 14

    with a_round(host, clicks=0):
        host.chat("Max: Frost floods the crypt. Thokk and Dara, roll to defend, DC 15")
        host.chat(rolls(Thokk=15, Dara=4))

    with a_round(host, clicks=1):  # The call is one that says nothing.
        host.chat("Max: Everyone - 1-20")
        host.chat(rolls(Aldrîc=20, Brannoc=20, Dara=15, Fizzwick=12, Mirabelle=13, Sylvièl=4, Thokk=2, Rhoswen=6))
        host.click("Yes")
    assert set(host.fight.winners) == set(PARTY)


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
