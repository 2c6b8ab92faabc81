"""Whose turn it is under `statdice`, and how a fight ends."""

from abc import ABC
from collections import Counter

from companion.referee.moves import Entrant, Move, Setup
from companion.referee.ruleset import Bout
from companion.rulesets.statdice import levels, modes
from companion.rulesets.statdice.fighter import Duellist


class Turns(Bout[Duellist], ABC):
    def __init__(self, setup: Setup) -> None:
        self.options = modes.checked(setup)
        self.actor: Duellist | None = None
        self.poison_due = False
        self.acted = False
        self._place = -1
        super().__init__(setup)
        if self.options.minutes and setup.timed:
            self.deadline = setup.at + 60 * self.options.minutes
        if copies := [self.admit(entrant) for entrant in modes.copies(setup, self.options)]:
            first = self.fighters[copies[0].seat - 1]
            first.copies = copies
            for number, soldier in enumerate([first, *copies], 1):
                soldier.name = f"{soldier.name} #{number}"
        self._call_wave()

    def enlist(self, entrant: Entrant, seat: int) -> Duellist:
        modes.check_room(self.options, [*(fighter.side for fighter in self.fighters), entrant.side])
        fighter = Duellist(entrant, seat, modes.revives(self.options))
        fighter.first_round = self.round + (self.actor is not None)
        fighter.soldier = fighter.in_reserve = self.options.mode == "dynasty" and entrant.side == 1
        fighter.shown = not fighter.soldier
        return fighter

    def next_turn(self) -> None:
        """Pass the turn on until someone has something to do, or the fight is over."""
        while not self._is_decided():
            if actor := self.actor:
                if actor.standing and (self.poison_due or (not self.acted and self._can_act(actor))):
                    return
                actor.end_turn()
            self._place += 1
            if self._place == len(self.fighters):
                self.actor, self._place, self.round = None, -1, self.round + 1
                if self.round - 1 == self.options.rounds:
                    self.time_up()
                    return
            else:
                self._begin_turn(self.fighters[self._place])

    def _begin_turn(self, fighter: Duellist) -> None:
        self.actor = None
        if fighter.out or fighter.in_reserve or fighter.first_round > self.round:
            return
        if fighter.down:
            fighter.revive()
            self.say("revives", name=fighter.name)
        fighter.turns += 1
        fighter.stance = False
        self.actor, self.acted, self.poison_due = fighter, fighter.turn_spent, "poison" in fighter.elements
        fighter.turn_spent = False

    def _can_act(self, fighter: Duellist) -> bool:
        if "ice" in fighter.elements:
            self.say("frozen", name=fighter.name)
            return False
        return bool(self.enemies(fighter))

    def _call_wave(self) -> bool:
        soldiers = [fighter for fighter in self.fighters if fighter.soldier]
        wave = [soldier for soldier in soldiers if soldier.in_reserve and not soldier.out][: modes.WAVE]
        if not wave or any(soldier.standing for soldier in soldiers):
            return False
        for soldier in soldiers:
            soldier.shown = soldier in wave
            soldier.in_reserve &= not soldier.shown
        return True

    def deal(self, attacker: Duellist | None, victim: Duellist, damage: int) -> None:
        removed = victim.hurt(damage, attacker)
        self.draft.damage += damage
        self.say("takes", name=victim.name, damage=damage, health=victim.health)
        if attacker and attacker.side != victim.side:
            attacker.earned += removed * (2 if self.options.mode == "story" else 1)
        if victim.down:
            if attacker:
                attacker.score += 1 if attacker.side != victim.side else -1
            victim.score -= self.options.mode == "rumble"
            if self.options.mode in ("score", "rumble"):
                self.say("score", scores=", ".join(f"{f.name} {f.score}" for f in self.fighters if not f.left))

    def poisoned(self, roll: Move) -> None:
        assert self.actor
        self.poison_due, self.draft.rolls = False, [roll]
        self.say("poison_bites")
        self.deal(self.actor.poisoner, self.actor, roll.total)

    def _scores(self) -> Counter[int]:
        scores = Counter({fighter.side: 0 for fighter in self.fighters if not fighter.left})
        for fighter in self.fighters:
            if fighter.side in scores:
                scores[fighter.side] += fighter.score
        return scores

    def _is_decided(self) -> bool:
        if self.options.kos:
            side, score = max(self._scores().items(), key=lambda item: item[1], default=(None, 0))
            if score >= self.options.kos:
                self.finish(side)
                return True
        if self.options.mode == "dynasty" and self._call_wave():
            self.say("wave", names=", ".join(f.name for f in self.fighters if f.soldier and f.shown))
        return self.decide()

    def time_up(self) -> None:
        (side, best), *others = self._scores().most_common(2)
        self.say("time_up")
        self.finish(None if others and others[0][1] == best else side)

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        super().finish(side, otherwise)
        if self.options.mode == "dynasty":
            self.say("felled", count=sum(fighter.soldier and fighter.down for fighter in self.fighters))
        for fighter in self.fighters:
            if not fighter.soldier:
                self._report_exp(fighter)

    def _report_exp(self, fighter: Duellist) -> None:
        before = fighter.progress()
        after = before.after(fighter.earned)
        fighter.exp = (before.spare + fighter.earned) // levels.DAMAGE_PER_EXP
        if fighter.exp:
            self.say("exp", name=fighter.name, gained=fighter.exp, exp=after.exp, cost=levels.cost(after.level + 1))
        if after.level > before.level:
            points = levels.POINTS_PER_LEVEL * (after.level - before.level)
            self.say("level", name=fighter.name, level=after.level, exp=after.exp, points=points)
        if levels.specials_known(after.level) > levels.specials_known(before.level):
            self.say("technique", name=fighter.name, count=levels.specials_known(after.level))

    def announced(self, winners: list[Duellist]) -> list[str]:
        return [self.word("army")] if winners and winners[0].soldier else super().announced(winners)
