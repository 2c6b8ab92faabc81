"""A fight under `hits`."""

from functools import partial
from operator import attrgetter
from typing import ClassVar, cast

from companion.referee import names
from companion.referee.commands import Command, split_with
from companion.referee.moves import Backdate, Dice, Entrant, Move, NeedsHost, Setup
from companion.referee.refusal import Misworded, Refusal, illegal
from companion.referee.ruleset import Bout
from companion.referee.wait import Owed, Wait
from companion.rulesets.hits.rounds import Exchange, House, pairings
from companion.rulesets.hits.sheet import ABILITIES, MOST_HITS, Hitter, Sheet

D100 = Dice(1, 100)
LAST_CHANCE = 120  # seconds after the last round in which an ability still counts


class Hits(Bout[Hitter]):
    NAME = "hits"
    SHEET = Sheet
    HOUSE: ClassVar[House] = House()
    VERBS: ClassVar = ("attack", "use", "ally", "pass")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        if {fighter.side for fighter in self.fighters} != {0, 1}:
            raise Refusal("two_sides")
        if len({fighter.side for fighter in self.fighters if not fighter.out}) < 2:
            raise Refusal("still_down", names=", ".join(fighter.name for fighter in self.fighters if fighter.out))
        self.exchanges: list[Exchange] = []  # of this round
        self.previous: list[Exchange] = []
        self.owed: list[Owed] = []
        self.rolled: list[Hitter] = []
        self.begun = False  # pairings stand from the round's first roll

    def enlist(self, entrant: Entrant, seat: int) -> Hitter:
        return Hitter(entrant, seat, self.setup.adventure)

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice:
        return D100

    @classmethod
    def faults(cls, sheet: Sheet) -> list[Refusal]:
        return (
            [Refusal("too_many_hits", most=MOST_HITS)]
            if sheet.hits > max(MOST_HITS, cast(Sheet, cls.usual_sheet()).hits)
            else []
        )

    # Rounds

    def wait(self) -> Wait:
        return Wait(self.owed, (), self.rolled)

    def _pair(self) -> None:
        self.exchanges = pairings([fighter for fighter in self.fighters if fighter.standing])
        self.rolled, self.owed, several = [], [], len(self.exchanges) > 1
        for exchange in self.exchanges:
            for fighter, other in (exchange.pair, exchange.pair[::-1]):
                pay = partial(self._rolled, exchange, fighter)
                exchange.owed[fighter] = Owed(fighter, D100, pay, "", other if several else None)
            self.owed += exchange.owed.values()
        self.owed.sort(key=attrgetter("fighter.seat"))
        for fighter in self.fighters:
            fighter.defending = self.round in fighter.defends_in

    def settle(self) -> None:
        if self.begun and self.owed:
            return
        round_over, number, said = self.begun, self.round, len(self.draft.sentences)
        if round_over:
            self.previous, self.exchanges, self.begun = self.exchanges, [], False
        if self.decide():
            self._after_the_fight()
        else:
            self.round += round_over
            self._pair()
        if round_over and len(self.previous) > 1:
            self.draft.summary = partial(self._summary, self.previous, number, self.draft.sentences[said:])

    def skip(self, fighters: list[Hitter]) -> None:
        self.exchanges = [e for e in self.exchanges if e.ruled_by or not any(f in fighters for f in e.pair)]
        self.owed = [owed for owed in self.owed if any(owed in e.owed.values() for e in self.exchanges)]
        self.rolled = [fighter for exchange in self.exchanges for fighter in exchange.rolls]
        self.begun |= not all(fighter.left for fighter in fighters)

    def _rolled(self, exchange: Exchange, fighter: Hitter, roll: Move) -> None:
        self.begun = True
        exchange.rolls[fighter] = roll
        self.owed.remove(exchange.owed.pop(fighter))
        self.rolled.append(fighter)
        if len(exchange.rolls) == 2:
            self._rule(exchange)

    def _rule(self, exchange: Exchange) -> None:
        one, other = exchange.pair
        self.draft.rolls = rolls = [exchange.rolls[one], exchange.rolls[other]]
        roll, against, exchange.ruled_by = rolls[0].total, rolls[1].total, self.move
        exchange.rolled = self.word("exchange", one=one.name, roll=roll, other=other.name, against=against)
        self.draft.sentences.append(exchange.rolled)
        if roll == against:
            self.say("tie")
            for fighter in exchange.pair if self.HOUSE.tie == "both" else ():
                self.draft.damage += fighter.hurt(1, exchange.other(fighter))
                self.say("takes", name=fighter.name, hits=1, health=fighter.health)
        else:
            winner, loser = exchange.winner, exchange.loser = (one, other) if roll > against else (other, one)
            exchange.disarmed = winner.defending and (
                self.HOUSE.disarms == "everyone" or (self.round, loser) in winner.fumbled_against
            )
            if exchange.disarmed:
                self.say("only_defends", name=winner.name)
            else:
                self._strike(winner, loser, max(roll, against))
            exchange.hits = self.draft.damage
        for fighter, rolled in ((one, roll), (other, against)):
            if rolled <= self.HOUSE.fumble and self.HOUSE.disarms != "nobody":
                fighter.fumbled_against.add((self.round + 1, exchange.other(fighter)))
                fighter.defends_in.add(self.round + 1)
                if fighter.standing and self.enemies(fighter):
                    self.say("fumble", name=fighter.name)
        if len(self.exchanges) > 1:
            self.draft.summary = list

    def _strike(self, winner: Hitter, loser: Hitter, roll: int) -> None:
        boosted = self._spend(winner, loser, ("nuke", "backstab"))
        if roll >= self.HOUSE.critical:
            self.critical(winner)
        if boosted:
            self.say(str(winner.ability))
        if self._spend(loser, winner, ("parry",)):
            return self.say("parry", name=loser.name, health=loser.health)
        self.draft.damage = self.HOUSE.hits_dealt(roll, boosted)
        loser.hurt(self.draft.damage, winner)
        return self.say("takes", name=loser.name, hits=self.draft.damage, health=loser.health)

    def _summary(self, exchanges: list[Exchange], number: int, ending: list[str]) -> list[str]:
        said = [self.word("round", number=number)]
        for exchange in exchanges:
            hurt = exchange.loser.name if exchange.loser else ""
            brief = "brief_hit" if exchange.hits else "brief"
            said.append(self.word(brief, rolled=exchange.rolled.rstrip("."), name=hurt, hits=exchange.hits))
        if health := [f"{fighter.name} {fighter.health}" for fighter in self.fighters if fighter.lost]:
            said.append(self.word("left", health=", ".join(health)))
        if fumbled := [fighter.name for fighter in self.fighters if fighter.defending and fighter.standing]:
            said.append(self.word("fumbles", names=", ".join(fumbled)))
        return said + ending

    def _after_the_fight(self) -> None:
        for fighter in self.fighters:
            if fighter.ability == "heal" and fighter.ready and fighter.ready_for:
                self._heal(fighter, fighter.ready_for)
            elif self._could_parry(fighter):
                self.say("may_parry", name=fighter.name)
            fighter.ready = fighter.defending = False

    def _could_parry(self, fighter: Hitter) -> bool:
        return fighter.ability == "parry" and fighter.down and not fighter.spent and bool(self._latest(fighter, None))

    def may_reopen(self, at: float) -> bool:
        return at - self.ended_at <= LAST_CHANCE and any(map(self._could_parry, self.fighters))

    # Commands

    def could(self, fighter: Hitter, command: Command) -> bool:
        if command.verb == "use":
            word = command.args.lower().partition(" ")[0]
            return not fighter.spent and (fighter.ability or "").startswith(word or "-")
        if command.verb == "ally":
            return bool(names.match(command.args, fighter.sheet.allies))
        return super().could(fighter, command)

    def on_attack(self, fighter: Hitter, args: str) -> None:
        self.must_stand(fighter)
        target = self.target(fighter, split_with(args)[0])
        if target.side == fighter.side:
            raise illegal("no_target", name=target.name)
        fighter.pinned = target

    def on_pass(self, fighter: Hitter, args: str) -> None:
        raise Refusal("no_passing")

    def on_ally(self, fighter: Hitter, args: str) -> None:
        if not args:
            raise Misworded
        ally = names.match(args, fighter.sheet.allies)
        if ally is None:
            raise illegal("no_ally", name=args[:30])
        if ally in fighter.allies_called:
            raise illegal("ally_spent", name=ally)
        if not self.move.granted:
            raise NeedsHost
        fighter.allies_called |= {ally}
        self.say("calls", name=fighter.name, ally=ally)

    def on_use(self, fighter: Hitter, args: str) -> None:
        if not args:
            raise Misworded
        ability, typed = names.split(args, ABILITIES.values())
        target = self.named(typed.removeprefix("on ")) if typed else None
        if fighter.ability != ability:
            raise illegal(
                "wrong_class" if fighter.ability else "no_class", ability=ability, calling=fighter.sheet.calling
            )
        if fighter.spent:
            raise illegal("ability_spent", ability=ability)
        if ability == "heal":
            return self._declare_heal(fighter, target)
        if target and target.side == fighter.side:
            raise illegal("no_target", name=target.name)
        exchange = self._latest(fighter, target) if self.fresh else None
        if exchange and exchange.ruled_by and not (self.over and self.move.at - self.ended_at > LAST_CHANCE):
            raise Backdate(exchange.ruled_by, args=f"{ability} {exchange.other(fighter).name}")
        if self.over:
            raise illegal("too_late", ability=ability)
        fighter.ready, fighter.ready_for = True, target
        return None if self.move.backdated else self.say("ready", name=fighter.name, ability=ability)

    def _latest(self, fighter: Hitter, opponent: Hitter | None) -> Exchange | None:
        """The exchange that the fighter's ability can still change."""
        moved_on = any(exchange.ruled_by or fighter in exchange.rolls for exchange in self.exchanges)
        fitting = [
            exchange
            for exchange in (self.exchanges if moved_on else self.previous)
            if (exchange.loser if fighter.ability == "parry" else exchange.winner) is fighter
            and opponent in (None, exchange.other(fighter))
            and not exchange.disarmed
        ]
        return max(fitting, key=lambda exchange: exchange.ruled_by.serial if exchange.ruled_by else 0, default=None)

    def _spend(self, fighter: Hitter, opponent: Hitter, abilities: tuple[str, ...]) -> bool:
        if not (fighter.ready and fighter.ability in abilities and fighter.ready_for in (None, opponent)):
            return False
        fighter.ready, fighter.spent = False, True
        return True

    def _declare_heal(self, healer: Hitter, friend: Hitter | None) -> None:
        if friend is None:
            raise Misworded
        if self.over:
            return self._heal(healer, friend)
        healer.ready, healer.ready_for = True, friend
        return self.say("will_heal", name=healer.name, friend=friend.name)

    def _heal(self, healer: Hitter, friend: Hitter) -> None:
        if not friend.lost:
            return self.say("unhurt", friend=friend.name)
        friend.lost, healer.spent = min(friend.lost, friend.max_hp) - 1, True
        return self.say("heals", name=healer.name, friend=friend.name, health=friend.health)
