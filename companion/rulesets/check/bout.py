"""An event under `check`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import ClassVar, get_args

from companion.referee.commands import Command
from companion.referee.moves import Dice, Entrant, Move, Setup
from companion.referee.refusal import Misworded, Refusal
from companion.referee.ruleset import Bout
from companion.referee.wait import Owed, Wait
from companion.rulesets.check.bands import NPCS, PLAYERS, Band, Guest, House, Sheet

_CALL = re.compile(r"(.*?)\s*(?:(?<!\S)(?:dc\s*)?([0-9]{1,6}))?", re.IGNORECASE)


class Check(Bout[Guest]):
    NAME = "check"
    SHEET = Sheet
    HOUSE: ClassVar[House] = House()
    CALLS: ClassVar = ("check", "attack", "defend")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.call = ""  # the verb of the round that is open
        self.needed = 0
        self.foe: Guest | None = None
        self.answers: dict[Guest, tuple[Band, str]] = {}
        self.skipped: set[Guest] = set()
        self.summed_up = False

    def enlist(self, entrant: Entrant, seat: int) -> Guest:
        if entrant.side > NPCS:
            raise Refusal("players_and_npcs")
        return Guest(entrant, seat, self.HOUSE.hp)

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice:
        return Dice(1, cls.HOUSE.die)

    @classmethod
    def opens(cls, sheet: Sheet, dice: Dice) -> tuple[bool, bool]:
        return False, False

    def welcomes(self, dice: Dice) -> bool:
        return bool(self.call) and dice == (1, self.HOUSE.die)

    def called_on(self, command: Command) -> str:
        return self._read(command.args)[0] if command.verb == "attack" else ""

    def plain_actions(self, fighter: Guest) -> Iterator[Command]:
        foe = next(guest for guest in self.fighters if guest.side == NPCS and guest.standing)
        yield Command("defend") if self.call == "attack" else Command("attack", foe.name)

    def missing(self, fighter: Guest) -> list[str]:
        return ["hp"] * (fighter.seat < len(self.setup.entrants) and not fighter.max_hp)

    def may_state_late(self, fighter: Guest, key: str, unstated: bool) -> bool:
        return fighter.side == NPCS and unstated

    def wait(self) -> Wait:
        die = Dice(1, self.HOUSE.die)
        return Wait([Owed(guest, die, partial(self._rolled, guest)) for guest in self._owing()], rolled=[*self.answers])

    def settle(self) -> None:
        """An event that was not declared with sides goes on until its host ends it."""
        owing = self._owing()
        if self.setup.entrants and not owing:
            self.decide()
        if self.draft.sentences and self.move.verb in ("roll", "skip"):
            ending = self.draft.sentences[-1:] * self.over
            self.draft.summary = list if owing else partial(self._summary, ending)
            self.draft.restates, self.summed_up = self.summed_up, not owing

    def skip(self, fighters: list[Guest]) -> None:
        self.skipped.update(fighters)

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        npcs = [guest for guest in self.fighters if guest.side == NPCS]
        super().finish(PLAYERS if side is None and npcs and all(npc.out for npc in npcs) else side, otherwise)
        if self.answers and not self.summed_up and self.move.verb == "end":
            self.draft.summary = partial(self._summary, [self.result])

    def _owing(self) -> list[Guest]:
        players = (guest for guest in self.fighters if guest.side == PLAYERS and guest.standing)
        return [guest for guest in players if self.call and guest not in self.answers and guest not in self.skipped]

    def _rolled(self, guest: Guest, roll: Move) -> None:
        bonus, house = guest.sheet.bonus, self.HOUSE
        band = house.band(roll.total, bonus, self.needed)
        shown = f"{roll.total}{bonus:+}={roll.total + bonus}" if bonus else str(roll.total)
        self.draft.rolls, self.answers[guest], guest.outcome = [roll], (band, shown), f"{shown} {self.word(band)}"
        self.say("answer", name=guest.name, roll=shown, outcome=self.word(band))
        guest.crits += band == "critical"
        hurt, damage = (guest, house.cost(band)) if self.call == "defend" else (self.foe, house.dealt(band))
        if hurt and damage and hurt.standing:
            self.draft.damage = damage
            hurt.hurt(damage, guest)
            self.say("takes", name=hurt.name, damage=damage, health=hurt.health)

    def _summary(self, ending: list[str]) -> list[str]:
        said = [self._heading()]
        for band in get_args(Band):
            if names := [f"{guest.name} {shown}" for guest, (got, shown) in self.answers.items() if got == band]:
                said.append(self.word("band", outcome=self.word(band).capitalize(), names=", ".join(names)))
        hurt = [guest for guest, (band, _) in self.answers.items() if self.call == "defend" and self.HOUSE.cost(band)]
        if health := ", ".join(f"{guest.name} {guest.health}" for guest in ([self.foe] if self.foe else hurt)):
            said.append(self.word("left", health=health))
        return said + ending

    def _heading(self) -> str:
        return self.word(f"called_{self.call}", needed=self.needed, name=self.foe.name if self.foe else "")

    # The host's calls

    def _read(self, args: str) -> tuple[str, int]:
        found = _CALL.fullmatch(args)
        assert found
        if any(guest.name.lower() == args.lower() for guest in self.fighters):  # "Orc 2" is a name
            return args, self.HOUSE.success
        return found[1], int(found[2] or self.HOUSE.success)

    def on_call(self, verb: str, args: str) -> None:
        typed, needed = self._read(args)
        foe = self._foe(typed) if verb == "attack" else None
        unsaid = self._summary([]) if self.answers and not self.summed_up else []
        self.round += bool(self.call)
        self.call, self.needed, self.foe, self.summed_up = verb, needed, foe, False
        self.answers, self.skipped = {}, set()
        for guest in self.fighters:
            guest.outcome = ""
        self.draft.sentences.append(self._heading())
        if not self._owing():
            self.say("everyone", roll=self.roll_command(Dice(1, self.HOUSE.die)))
        self.draft.summary = partial(list, unsaid + self.draft.sentences)

    def _foe(self, typed: str) -> Guest:
        if self.move.extra:
            return self.admit(self.move.extra)
        npcs = [guest for guest in self.fighters if guest.side == NPCS and guest.standing]
        if not typed and len(npcs) != 1:
            raise Misworded
        foe = self.named(typed) if typed else npcs[0]
        if foe not in npcs:
            raise Refusal("no_target", name=foe.name)
        return foe
