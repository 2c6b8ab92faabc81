"""This is the ruleset `hits`, with what its fighters can declare: targets, abilities and allies."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import ClassVar, cast

from companion.referee import names
from companion.referee.declarations import Declaration, Option
from companion.referee.features import ActsBetweenFights
from companion.referee.moves import Backdate, Declared, Dice, Entrant, NeedsHost
from companion.referee.phrases import Phrase, Text, phrase
from companion.referee.refusal import Misaimed, Misworded, Refusal, illegal
from companion.rulesets.hits.exchanges import Exchange
from companion.rulesets.hits.rounds import D100, DEFENDING, Rounds
from companion.rulesets.hits.sheet import ABILITIES, HitsFighter, Sheet, ability_name

LAST_CHANCE = 120  # An ability still counts for this many seconds after the last round.
BIGGEST_BOSS = 12
_OTHER_WORDS = {
    "nuke": ("nukes", "nuking"),
    "backstab": ("backstabs", "backstabbing"),
    "parry": ("parries", "parrying"),
    "heal": ("heals", "healing"),
}


class Hits(Rounds, ActsBetweenFights[HitsFighter]):
    NAME = "hits"
    REFUSES_FIRST = IS_PLAIN = True
    SHEET = Sheet
    VERBS: ClassVar = ("attack", "use", "ally", "pass")

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice:
        return D100

    @classmethod
    def faults(cls, entrant: Entrant) -> list[Refusal]:
        most = max(BIGGEST_BOSS, cast(Sheet, cls.usual_sheet()).hits)
        return [Refusal("too_many_hits", most=most)] if entrant.sheet.hits > most else []

    def options_of(self, fighter: HitsFighter) -> Sequence[Option]:
        options = [Option("attack", hinted=False)]
        if fighter.ability:
            options.append(Option("use", fighter.ability, words=_OTHER_WORDS[fighter.ability]))
        return options + [Option("ally", ally, targeted=False) for ally in fighter.sheet.allies]

    def could(self, fighter: HitsFighter, declaration: Declaration) -> bool:
        if declaration.verb == "use":
            return not fighter.has_used_ability and declaration.thing == fighter.ability != ""
        if declaration.verb == "ally":
            return declaration.thing in fighter.sheet.allies
        return super().could(fighter, declaration)

    def on_pass(self, fighter: HitsFighter, declaration: Declaration) -> None:
        raise Refusal("no_passing")

    # Fighters pick their opponents.

    def on_attack(self, fighter: HitsFighter, declaration: Declaration) -> None:
        self.must_stand(fighter)
        target = self.target(fighter, declaration)
        if target.side == fighter.side:
            raise Misaimed("no_target", name=target.name)
        self._pin(fighter, target)

    def aim(self, fighter: HitsFighter, declaration: Declaration) -> None:
        target = self.fighters[declaration.targets[0]]
        if declaration.amounts:
            if declaration.amounts[0] > 0 and fighter.ability == "heal" and not fighter.has_used_ability:
                self._declare_heal(fighter, target)
        elif not self.over and fighter.standing and target in self.enemies(fighter):
            self._pin(fighter, target)

    def _pin(self, fighter: HitsFighter, target: HitsFighter) -> None:
        fighter.target = target
        if self.begun and self.move.backdated:
            self.turn_on(fighter, target)
        elif self.begun and not any({fighter, target} == set(exchange.pair) for exchange in self.exchanges):
            rolls = (roll for exchange in self.exchanges for roll in exchange.rolls.values())
            first = min(rolls, key=attrgetter("serial"), default=None)
            if first and self.fresh and isinstance(self.move, Declared) and 0 < self.move.meant_at < first.serial:
                raise Backdate(first)  # They had picked in time, though with a slip of the pen.
            self.note("pinned_later", name=fighter.name, target=target.name)

    # Fighters call on allies.

    def on_ally(self, fighter: HitsFighter, declaration: Declaration) -> None:
        ally = _unspent_ally(fighter.sheet, declaration.thing or declaration.text, fighter.resources.spent)
        if not self.move.granted:
            raise NeedsHost
        fighter.resources.spend(ally)
        self.act(fighter, ally, None)
        self.say("calls", name=fighter.name, ally=ally)

    @classmethod
    def between_fights(cls, entrant: Entrant, verb: str, typed: str) -> tuple[str, Text] | None:
        if verb != "ally":
            return None
        ally = _unspent_ally(entrant.sheet, typed, entrant.condition.spent if entrant.condition else {})
        return ally, phrase("calls", name=entrant.name, ally=ally)

    # Fighters use their abilities.

    def on_use(self, fighter: HitsFighter, declaration: Declaration) -> None:
        if not (declaration.thing or declaration.text):
            raise Misworded
        ability = declaration.thing or names.split(declaration.text, ABILITIES.values())[0]
        if fighter.ability != ability:
            if fighter.sheet.character_class is None:
                raise illegal("no_class", ability=ability_name(ability))
            calling = Phrase(f"class_{fighter.sheet.character_class}")
            raise illegal("wrong_class", ability=ability_name(ability), calling=calling)
        if fighter.has_used_ability:
            raise illegal("ability_spent", ability=ability_name(ability))
        target = next(iter(self.targets(declaration)), None)
        if ability == "heal":
            if target is None:
                raise Misworded
            self._declare_heal(fighter, target)
        else:
            self._declare_for_an_exchange(fighter, target)

    def _declare_for_an_exchange(self, fighter: HitsFighter, opponent: HitsFighter | None) -> None:
        if opponent and opponent.side == fighter.side:
            raise Misaimed("no_target", name=opponent.name)
        exchange = self._latest_exchange(fighter, opponent) if self.fresh else None
        too_late = self.over and self.move.event.at - self.ended_at > LAST_CHANCE
        if exchange and exchange.ruled_by and not too_late:
            declaration = Declaration("use", fighter.ability, targets=(exchange.other(fighter).seat,))
            raise Backdate(exchange.ruled_by, declaration=declaration)
        if self.over:
            raise illegal("too_late", ability=ability_name(fighter.ability))
        fighter.ready, fighter.ready_for = True, opponent
        if not self.move.backdated:
            self.say("ready", name=fighter.name, ability=ability_name(fighter.ability))

    def _latest_exchange(self, fighter: HitsFighter, opponent: HitsFighter | None) -> Exchange | None:
        """Returns the exchange that the fighter's ability can still change."""
        moved_on = any(exchange.ruled_by or fighter in exchange.rolls for exchange in self.exchanges)
        fitting = [
            exchange
            for exchange in (self.exchanges if moved_on else self.previous)
            if (exchange.loser if fighter.ability == "parry" else exchange.winner) is fighter
            and opponent in (None, exchange.other(fighter))
            and not exchange.disarmed
        ]
        return max(fitting, key=lambda exchange: exchange.ruled_by.serial if exchange.ruled_by else 0, default=None)

    def _declare_heal(self, healer: HitsFighter, friend: HitsFighter) -> None:
        if self.over:
            self._heal(healer, friend)
        else:
            healer.ready, healer.ready_for = True, friend
            self.say("will_heal", name=healer.name, friend=friend.name)

    def _heal(self, healer: HitsFighter, friend: HitsFighter) -> None:
        if not friend.heal(1, healer):
            self.say("unhurt", friend=friend.name)
            return
        healer.resources.spend("heal")
        self.act(healer, "heal", friend)
        self.say("heals", name=healer.name, friend=friend.name, health=friend.health)

    def after_the_fight(self) -> None:
        for fighter in self.fighters:
            if fighter.ability == "heal" and fighter.ready and fighter.ready_for:
                self._heal(fighter, fighter.ready_for)
            elif self._could_still_parry(fighter):
                self.say("may_parry", name=fighter.name)
            fighter.ready = False
            if fighter.statuses.own(DEFENDING.name):
                fighter.statuses.clear(DEFENDING.name)

    def may_reopen(self, at: float) -> bool:
        return at - self.ended_at <= LAST_CHANCE and any(map(self._could_still_parry, self.fighters))

    def _could_still_parry(self, fighter: HitsFighter) -> bool:
        has_parry = fighter.ability == "parry" and not fighter.has_used_ability
        return has_parry and fighter.down and self._latest_exchange(fighter, None) is not None


def _unspent_ally(sheet: Sheet, typed: str, spent: Mapping[str, int]) -> str:
    if not typed:
        raise Misworded
    ally = names.match(typed, sheet.allies)
    if ally is None:
        raise illegal("no_ally", name=typed[:30])
    if spent.get(ally):
        raise illegal("ally_spent", name=ally)
    return ally
