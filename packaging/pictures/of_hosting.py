"""This takes the pictures of the console, from the real window on a real log."""

from datetime import datetime
from pathlib import Path

from msgspec.structs import replace
from pausing import pause

from companion.desktop.console.bracket import BracketPage
from companion.desktop.console.encounters.page import ScenesPage
from companion.desktop.console.encounters.prepared import FIRST_PARTY, Prepared
from companion.desktop.console.fight.page import FightPage
from companion.desktop.console.window import Console
from companion.desktop.link import Link
from companion.referee.state import actions
from companion.store.encounters import Foes, Progress, Scene, Twist
from companion.store.settings import Settings

ROSTER = """
[characters]
Eve.d20grid = { hp = 50, spd = 3, act = 2, atk = 3, def = 2, at = "B3", weapons = { Rifle = "12/6/1/3" } }
Zed.d20grid = { hp = 60, spd = 2, act = 2, atk = 2, def = 3, at = "G4", weapons = { Cannon = "18/5/2/2" } }
"""
PARTY = {"Aldric": 3, "Brienne": 15, "Cedric": 1, "Dara": 12, "Elowen": 7, "Finn": 19, "Hob": 13}  # They defend so.
ENCOUNTERS = {
    "The bridge": (Foes(name="Troll", hp=20, marker="skull"),),
    "The crypt": (Foes(name="Ghoul", count=3, hp=2, marker="cross"), Foes(name="Bone Warden", hp=14, marker="skull")),
}
ATTACKS = """Maera says: Roll to attack! DC 11
Aldric raises his shield and charges the nearest ghoul. {cross}
Aldric rolls 17 (1-20)
Dara swings her hammer in a wide arc. (Bone Warden)
Dara rolls 20 (1-20)
Brienne kneels by Cedric and heals him with a whispered prayer.
Brienne rolls 14 (1-20)
Cedric rolls 9 (1-20)
Cedric staggers up and stabs at the moon ghoul. (( 9+3=12 ))
Finn looses an arrow into the dark.
Finn rolls 64 (1-100)
Kestrel bursts in through the crypt door, late as ever.
Kestrel rolls 12 (1-20)"""
LOG = Path("WoWChatLog.txt")


def play(*lines: str) -> None:
    for line in lines:
        with LOG.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.now():%m/%d %H:%M:%S}.000  {line}\n")
        pause(0.15)


def take(pictures: Path) -> None:
    def photograph(page: str, name: str) -> None:
        console.show_page(page)
        pause(1)
        console.grab().save(str(pictures / f"{name}.png"))

    Path("roster.toml").write_text(ROSTER, "utf-8")
    play("Maera says: Welcome, all.")
    link = Link(Settings(log=str(LOG), roster="roster.toml", me="Maera"), saves=False)
    console, prepared = Console(link), Prepared.of(link)
    link.start()
    console.resize(1100, 640)
    console.show()
    pause(1)
    prepared.mark(FIRST_PARTY, dict.fromkeys(PARTY, True))
    for name, foes in reversed(ENCOUNTERS.items()):
        prepared.save(Scene(id=name, name=name, rules="host-d20", foes=foes))
    prepared.start(console, prepared.scenes["The crypt"], print)
    pause(0.5)
    play("Maera says: Roll to defend! DC 12, damage 4", *(f"{name} rolls {n} (1-20)" for name, n in PARTY.items()))
    fight = link.snapshot.table.fights[-1].id
    link.do(actions.GiveStatus(fight=fight, seats=(0, 3), name="Blessed", bonus=2, rounds=3))
    link.do(actions.Bench(fight=fight, seat=6))
    play(*ATTACKS.splitlines())
    photograph("Fight", "console")
    phase = Twist(
        boss="Bone Warden", at_hp=7, figures="dc=14", narration="The Warden's ribs split, and blue fire pours out."
    )
    story = "The slab grinds aside. Something below has been waiting for a very long time."
    prepared.save(replace(prepared.scenes["The crypt"], narration=story, notes="It fears bells.", twists=(phase,)))
    console.page(ScenesPage).editor.display(prepared.scenes["The crypt"])
    console.resize(1200, 620)
    photograph("Scenes", "encounters")
    prepared.save(Progress())
    link.do(actions.End(fight=fight))
    play("Maera says: !fight d20grid Eve vs Zed map=canyon", "Eve rolls 17 (1-20)", "Zed rolls 6 (1-20)")
    console.resize(960, 480)
    photograph("Fight", "map")
    assert console.page(FightPage).map.isVisible()
    link.do(actions.DrawBracket(rules="deathroll", names=tuple(PARTY)))
    for name in ("Elowen", "Brienne"):
        link.do(actions.RunBracket(step="advance", name=name))
    console.page(BracketPage).names.setText(", ".join(PARTY))
    link.do(actions.RunBracket(step="next"))
    console.resize(1100, 450)
    photograph("Bracket", "bracket")
    link.close()
