"""This plays an event under `check`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar, get_args

from msgspec.structs import replace

from companion.referee.declarations import Call, CallForm, Declaration, Option
from companion.referee.features import NPCS, PLAYERS, HostCalled, Result, Verdict
from companion.referee.kit.attendance import Attendance
from companion.referee.kit.reports import deal, shown
from companion.referee.moves import Backdate, Dice, Entrant, Modifier, Rolled, Setup
from companion.referee.phrases import SECRET, Phrase, Text, listed, phrase
from companion.referee.refusal import Misworded, Refusal, illegal
from companion.referee.wait import Owed, Wait
from companion.rulesets.check.sheet import Answer, Band, CheckFighter, House, Sheet

_VERDICTS: dict[Band, Verdict] = {"critical": "critical", "success": "hit", "failure": "miss", "fumble": "miss"}


class Check(HostCalled[CheckFighter]):
    NAME = "check"
    REFUSES_FIRST = True
    SHEET = Sheet
    HOUSE: ClassVar[House] = House()
    VERBS: ClassVar = ("attack", "heal")
    CALLS: ClassVar[Mapping[str, CallForm]] = {
        "check": CallForm(figures=("dc",), usual=(HOUSE.success,), actions=("check",)),
        "attack": CallForm(figures=("dc",), usual=(HOUSE.success,), brings_npc=True),
        "defend": CallForm(figures=("dc",), usual=(HOUSE.success,), actions=("defend",)),
    }

    def __init_subclass__(cls) -> None:
        """House rules can change the usual DC."""
        super().__init_subclass__()
        cls.CALLS = {name: replace(form, usual=(cls.HOUSE.success,)) for name, form in cls.CALLS.items()}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.die = Dice(1, self.HOUSE.die)
        self.call = ""  # This names the round that is open.
        self.needed, self.is_secret = 0, False
        self.usual_target: CheckFighter | None = None
        self.answered: dict[CheckFighter, Answer] = {}
        self.attendance = Attendance()
        self.skipped: set[CheckFighter] = set()
        self.affected: dict[CheckFighter, None] = {}  # The round's summary gives the HP of these.
        self.summed_up = False
        self._results: dict[int, Result] = {}  # These are by the roll's serial.
        self._summary_due = False  # The move in hand has answered the call, or has gone on without an answer.

    def enlist(self, entrant: Entrant, seat: int) -> CheckFighter:
        if entrant.side > NPCS:
            raise Refusal("players_and_npcs")
        return CheckFighter(entrant, seat, self.HOUSE.hp)

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice:
        return Dice(1, cls.HOUSE.die)

    @classmethod
    def opens(cls, sheet: Sheet, dice: Dice) -> bool:
        return False

    def missing(self, fighter: CheckFighter) -> list[str]:
        was_named_at_start = fighter.seat < len(self.setup.entrants)
        return ["hp"] if was_named_at_start and not fighter.max_hp else []

    def may_state_late(self, fighter: CheckFighter, key: str, unstated: bool) -> bool:
        return unstated and (fighter.side == NPCS or key == "marker")

    # The host calls a round.

    def welcomes(self, dice: Dice) -> bool:
        return bool(self.call) and dice == self.die and not self.setup.entrants

    def plain_calls(self) -> Iterator[Call]:
        yield Call("defend") if self.call == "attack" else Call("attack", npc=self._standing_npcs()[0].seat)

    def on_call(self, call: Call) -> None:
        target = self._called_target(call) if call.name == "attack" else None
        unsaid = self._summary() if self.answered and not self.summed_up else []
        if self.call:
            self.round += 1
            for fighter in self.fighters:
                if fighter.answer is None and fighter.standing:
                    self.attendance.note_absence(fighter)
        for fighter in self.answered:
            fighter.answer = None
            if self.call == "attack":
                fighter.target = None
        self.call, self.needed = call.name, call.figures.get("dc", self.HOUSE.success)
        self.usual_target, self.is_secret = target, call.secret
        self.answered, self.summed_up = {}, False
        self.skipped = {fighter for fighter in self.fighters if call.who and fighter.seat not in call.who}
        self.affected = {target: None} if target else {}
        self.draft.sentences.append(self._heading())
        if not self._owing():
            self.say("everyone", roll=self.die.typed_in(self.setup.game))
        self.draft.paste = unsaid + self.draft.sentences

    def _called_target(self, call: Call) -> CheckFighter:
        """A call that names no NPC is an attack on the first one standing."""
        npcs = self._standing_npcs()
        if call.npc is None and not npcs:
            raise Misworded
        target = npcs[0] if call.npc is None else self.fighters[call.npc]
        if target not in npcs:
            raise Refusal("no_target", name=target.name)
        return target

    def _standing_npcs(self) -> list[CheckFighter]:
        return [fighter for fighter in self.fighters if fighter.side == NPCS and fighter.standing]

    # The players say whom they attack or heal.

    def options_of(self, fighter: CheckFighter) -> Sequence[Option]:
        if fighter.side == NPCS:
            return []
        return [
            Option("attack", hinted=False),
            Option("heal", words=("heals", "healing", "mend", "mends", "cures"), for_friends=True),
        ]

    def could(self, fighter: CheckFighter, declaration: Declaration) -> bool:
        return fighter.side == PLAYERS

    def on_attack(self, fighter: CheckFighter, declaration: Declaration) -> None:
        named = self.targets(declaration)
        target = named[0] if named else self.usual_target
        if target and target.side == fighter.side:
            raise illegal("no_target", name=target.name)
        self._choose(fighter, target)

    def on_heal(self, fighter: CheckFighter, declaration: Declaration) -> None:
        friend = next(iter(self.targets(declaration)), fighter)
        if friend.side != fighter.side:
            raise illegal("no_target", name=friend.name)
        self._choose(fighter, friend)

    def aim(self, fighter: CheckFighter, declaration: Declaration) -> None:
        """A name alone picks an enemy. It takes a signed result, such as `(+1 Bob)`, to pick a friend."""
        target = self.fighters[declaration.targets[0]]
        amount = declaration.amounts[0] if declaration.amounts else 0
        is_friend = target.side == fighter.side
        if fighter.side == PLAYERS and is_friend == (amount > 0):
            self._choose(fighter, target)

    def _choose(self, fighter: CheckFighter, target: CheckFighter | None) -> None:
        """A choice that comes after the player's attack roll is put before it, and the round is ruled again."""
        if fighter.side == NPCS:
            raise Refusal("players_only")
        if fighter.answer and self.call == "attack":
            if target is not fighter.target:
                raise Backdate(fighter.answer.roll)
            return
        self.must_stand(fighter)
        if target and (target.left or (target.side != fighter.side and not target.standing)):
            raise illegal("no_target", name=target.name)
        fighter.target = target

    # The players roll.

    def wait(self) -> Wait:
        gone = self.attendance.passers_by
        owed = [
            Owed(each, self.die, partial(self._rolled, each), optional=each in gone) for each in self._yet_to_roll()
        ]
        return Wait(owed, rolled=list(self.answered))

    def _owing(self) -> list[CheckFighter]:
        return [fighter for fighter in self._yet_to_roll() if fighter not in self.attendance.passers_by]

    def _yet_to_roll(self) -> list[CheckFighter]:
        if not self.call:
            return []
        return [
            fighter
            for fighter in self.fighters
            if fighter.answer is None and fighter.side == PLAYERS and fighter.standing and fighter not in self.skipped
        ]

    def _rolled(self, fighter: CheckFighter, roll: Rolled) -> None:
        bonus = fighter.sheet.bonus
        band = self.HOUSE.band(roll.natural, roll.total + bonus, self.needed)
        answer = Answer(roll, band, shown(roll, bonus) if bonus else shown(roll))
        fighter.answer = self.answered[fighter] = answer
        self.attendance.note_answer(fighter, is_late=self.round > 1 and not self.setup.entrants)
        if band == "critical":
            fighter.crits += 1
        self._summary_due = True
        self.draft.rolls = [roll]
        self.say("answer", name=fighter.name, roll=answer.shown, outcome=Phrase(band))
        action, target = self.call, None
        if self.call == "defend":
            self._hurt(fighter, self.HOUSE.cost(band), None)
        elif self.call == "attack":
            if fighter.target is None or (fighter.target.side == NPCS and not fighter.target.standing):
                fighter.target = self.usual_target
            target = fighter.target
            if target and target.side == fighter.side:
                action = "heal"
                self._heal(target, self.HOUSE.dealt(band), fighter)
            elif target:
                self._hurt(target, self.HOUSE.dealt(band), fighter)
        purpose = "defence" if action == "defend" else action
        self.act(fighter, action, target, fighter.sum_of(roll, purpose, Modifier(bonus, "bonus")))
        changes = [f"{self.fighters[each.seat].name} {each.after - each.before:+}" for each in self.hp_changes]
        seats, total = (target.seat,) if target else (), roll.total + bonus
        added = bonus + sum(each.amount for each in roll.modifiers if each.source == "host")
        self._results[roll.serial] = Result(action, seats, total, added, _VERDICTS[band], tuple(changes))

    def result_of(self, roll: Rolled) -> Result | None:
        return self._results.get(roll.serial)

    def take_otherwise(self, fighter: CheckFighter, roll: Rolled, effects: list[Text]) -> None:
        told = phrase("with_note", what=shown(roll), note=listed(effects))
        fighter.answer = self.answered[fighter] = Answer(roll, "something_else", told)
        fighter.target, self._summary_due = None, True
        self.attendance.note_answer(fighter, is_late=False)
        self.affected |= {self.fighters[each.seat]: None for each in self.hp_changes}
        self._results[roll.serial] = Result("", effects=tuple(effects))

    def _hurt(self, victim: CheckFighter, damage: int, by: CheckFighter | None) -> None:
        if damage and victim.standing:
            deal(self, victim, damage, by)
            self.affected[victim] = None

    def _heal(self, friend: CheckFighter, amount: int, healer: CheckFighter) -> None:
        if amount and not friend.left:
            if friend.down:
                self.skipped.add(friend)  # They are back from the next round.
            friend.heal(amount, healer)
            self.affected[friend] = None
            self.say("healed", name=friend.name, amount=amount, health=friend.health)

    # The round ends.

    def skip(self, fighters: list[CheckFighter]) -> None:
        self.skipped.update(fighters)
        self._summary_due = bool(self.answered)

    def settle(self) -> None:
        """An event that was not declared with sides goes on until its host ends it."""
        summary_due, self._summary_due = self._summary_due, False
        if self._owing():
            if summary_due and self.draft.rolls:
                self.draft.paste = []
            return
        if summary_due:
            self.summed_up = False
        if self.setup.entrants and self.decide():
            return
        if summary_due:
            self.draft.paste, self.summed_up = self._summary(), True

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        npcs = [fighter for fighter in self.fighters if fighter.side == NPCS]
        if side is None and npcs and all(npc.out for npc in npcs):
            side = PLAYERS
        super().finish(side, otherwise)
        if self.answered and not self.summed_up:
            self.draft.paste, self.summed_up = [*self._summary(), self.result], True

    def _summary(self) -> list[Text]:
        said = [self._heading()]
        for band in get_args(Band):
            if rollers := self._rollers_in(band):
                said.append(phrase("band", outcome=Phrase(band, used_as="heading"), names=listed(rollers)))
        if self.affected:
            healths = (phrase("name_and_health", name=each.name, health=each.health) for each in self.affected)
            said.append(phrase("left", health=listed(healths)))
        return said

    def _rollers_in(self, band: Band) -> list[Text]:
        rollers: list[Text] = []
        for fighter, answer in self.answered.items():
            if answer.band != band:
                continue
            target = fighter.target if self.call == "attack" else None
            if target is None or target is self.usual_target:
                rollers.append(listed((fighter.name, answer.shown), "space"))
            else:
                key = "roll_to_heal" if target.side == fighter.side else "roll_at"
                rollers.append(phrase(key, name=fighter.name, roll=answer.shown, target=target.name))
        return rollers

    def _heading(self) -> Text:
        name = self.usual_target.name if self.usual_target else ""
        return phrase(f"called_{self.call}", needed=SECRET if self.is_secret else self.needed, name=name)
