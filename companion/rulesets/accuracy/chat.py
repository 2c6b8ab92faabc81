"""This says what a fighter's plain chat means under `accuracy`: the figures in brackets, and the names of spells."""

import re
from abc import ABC
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from companion.referee import names
from companion.referee.features import ReadsChat
from companion.referee.moves import Backdate, Said
from companion.rulesets.accuracy import spell_names, stated_figures
from companion.rulesets.accuracy.attacks import Attacks
from companion.rulesets.accuracy.fighter import UNNAMED, WEAPON, AccuracyFighter, Attack, ClaimedFigure, Key
from companion.rulesets.accuracy.stated_figures import BRACKET, Stated

_OWN = ("accuracy", "damage")  # These figures belong to the speaker's own attack.
_AGAINST = ("evade", "defense")  # These belong to an attack on the speaker.
_SIGNED_NAME = re.compile(r"\s*[+-]\s?[0-9]+\s+(?:to\s+|on\s+)?([^\W\d_][^,;]*)")


class Placed(NamedTuple):
    """This is a stated figure, once it is known which figure is meant, and of which attack."""

    figure: str
    stated: Stated
    attack: Attack | None


class ChatReading(Attacks, ReadsChat[AccuracyFighter], ABC):
    HEARS_BEFORE_THE_FIGHT = True

    @classmethod
    def answers_in_chat(cls, text: str) -> bool:
        return any(stated.figure == "evade" for stated in stated_figures.read(text))

    @classmethod
    def owns_a_roll(cls, text: str) -> bool:
        return any(stated.figure in ("bonus", "accuracy") for stated in stated_figures.read(text))

    def counts(self, fighter: AccuracyFighter) -> Mapping[str, Sequence[int]]:
        """Gives nothing for the referee to check, since `hear` checks every figure in brackets."""
        return {}

    def heeds(self, fighter: AccuracyFighter, text: str) -> bool:
        if self._figures_in(text):
            return True
        return not self.over and spell_names.known_spell(text, fighter.spells.values()) is not None

    def _figures_in(self, text: str) -> list[Stated]:
        """A signed result such as `(-7 Bob)` holds no bonus. Nor does a bare number after the fight's last blow."""
        for bracket in BRACKET.findall(text):
            signed = _SIGNED_NAME.match(bracket)
            if signed and any(names.key(signed[1]) == names.key(fighter.name) for fighter in self.fighters):
                text = text.replace(bracket, "")
        found = stated_figures.read(text)
        return [stated for stated in found if not (self.over and stated.figure in ("bonus", "number"))]

    def nearness(self, fighter: AccuracyFighter, text: str) -> int:
        is_own = any(stated.figure in (*_OWN, "bonus") for stated in self._figures_in(text))
        if not is_own and any(attack.target is None for attack in self.attacks):
            return 0  # Any of them may be the target.
        attack = fighter.attack if is_own else fighter.struck
        return attack.roll.serial if attack else 0

    def hear(self, fighter: AccuracyFighter, text: str) -> None:
        if isinstance(self.move, Said) and self.move.figures:
            fighter.corrected |= {(figure, spell): value for figure, spell, value in self.move.figures}
            return
        found = [self._placed(fighter, stated) for stated in self._figures_in(text)]
        if not self.over:
            self._backdate_if_changed(fighter, found)
            if fighter.standing:
                self._hear_spell(fighter, text, found)
        for figure, stated, attack in found:
            if stated.parts and sum(stated.parts) != stated.value:
                self.find("wrong-claim", fighter, "bad_parts", total=stated.value, parts=sum(stated.parts))
            if figure in (*_OWN, *_AGAINST, "speed"):
                self._state(fighter, figure, stated.value, attack)
            elif figure not in ("cost", "number"):
                claimed = Stated(figure, stated.value, maximum=stated.maximum)
                self.check(ClaimedFigure(fighter, claimed, self.move.serial), attack)

    def _placed(self, fighter: AccuracyFighter, stated: Stated) -> Placed:
        own, struck = _if_current(fighter.attack), _if_current(fighter.struck)
        if stated.figure == "evade" and (struck is None or struck.closed):
            unaimed = (each for each in self.attacks if each.target is None and each.attacker.side != fighter.side)
            struck = next(unaimed, struck)
        latest = max(filter(None, [own, struck]), key=lambda attack: attack.roll.serial, default=None)
        figure = stated.figure
        if figure in ("bonus", "number"):
            needs = (need for attack in self.attacks for who, need in attack.needs if who is fighter)
            asked = [need for need in needs if need in (*_OWN, *_AGAINST)]
            figure = asked[0] if asked else "number"
            if stated.figure == "bonus" and own and (own is latest or not own.closed):
                figure = "damage" if own.dice and "accuracy" not in asked else "accuracy"
            elif stated.figure == "bonus" and not (asked or own) and fighter.figure("accuracy", WEAPON) is None:
                figure = "accuracy"  # It is in the emote before their first attack.
        elif figure == "total" and latest and latest.dice:
            figure = "number" if stated.signed else "dealt"  # The dice plus the bonus are not yet the damage.
        elif figure == "damage" and not (stated.signed or stated.parts) and latest:
            # "(11 damage)" is a bonus only from an attacker who has not yet given one.
            figure = "dealt" if latest is struck or "damage" in latest.stated else figure
        if figure in _OWN:
            return Placed(figure, stated, own)
        if figure in _AGAINST:
            return Placed(figure, stated, struck)
        if figure == "hp":  # Before the damage dice, it is the HP before the attack.
            return Placed(figure, stated, struck if struck and struck.dice else None)
        return Placed(figure, stated, None if figure == "mp" else latest)

    def _backdate_if_changed(self, fighter: AccuracyFighter, found: list[Placed]) -> None:
        """Where a remembered figure was used and the player now gives another, that attack is ruled again."""
        for figure, stated, attack in found:
            if not (self.fresh and attack and attack.closed) or _is_settled(figure, attack):
                continue
            if attack.used.get(figure, stated.value) != stated.value and fighter.written(attack.key(figure)) is None:
                restated = [each for each in found if each.attack is attack and each.figure in (*_OWN, *_AGAINST)]
                restated = [each for each in restated if not _is_settled(each.figure, attack)]
                figures = tuple((*attack.key(each.figure), each.stated.value) for each in restated)
                raise Backdate(attack.roll, figures=figures)

    def _state(self, fighter: AccuracyFighter, figure: str, value: int, attack: Attack | None) -> None:
        key: Key = attack.key(figure) if attack and figure != "speed" else (figure, WEAPON)
        if figure in _OWN and not attack and fighter.cast:
            key = figure, fighter.cast.spell
        # Once the fight is decided, no figure that it was ruled with can be changed by saying another.
        standing = fighter.figure(*key) if self.over else fighter.written(key)
        if standing is None and attack and _is_settled(figure, attack):
            standing = attack.used[figure]
        if standing is not None:
            self.compare(fighter, figure, value, standing)
            if value != standing and attack and figure in attack.stated:
                self.repeat_hit(attack)
        elif not (attack and (fighter, key) in attack.corrected):
            fighter.remembered[key] = value
        if attack and figure == "evade" and attack.target is None:
            attack.target = fighter
        if attack:
            attack.stated.add(figure)
        if attack and figure == "damage":
            attack.dice_done = attack.dice_done or bool(attack.dice)

    def _hear_spell(self, fighter: AccuracyFighter, text: str, found: list[Placed]) -> None:
        cost = next((each.stated.value for each in found if each.figure == "cost"), None)
        mp_left = next((each.stated.value for each in found if each.figure == "mp"), None)
        rolled = fighter.attack if fighter.attack and not fighter.attack.closed else None
        if not rolled:
            name = spell_names.known_spell(text, fighter.spells.values())
            if name is None and (cost is not None or mp_left is not None):
                name = spell_names.new_spell(text)
            if name:
                written = fighter.written(("cost", names.key(name)))
                self.cast(fighter, names.key(name), name, cost if written is None else written)
            elif cost is not None and not fighter.cast:
                self.cast(fighter, UNNAMED, "", cost)
        cast = rolled.cast if rolled else fighter.cast
        if cast is None:
            return
        if cost is None and cast.paid is None and mp_left is not None:
            if fighter.mp is None:
                cast.paid = 0  # The first count of MP has this spell in it already.
            else:
                cost = max(0, fighter.mp - mp_left)
        if cost is None:
            return
        if (written := fighter.written(("cost", cast.spell))) is not None:
            self.compare(fighter, "cost", cost, written)
        else:
            fighter.resources.spend("mp", cost - (cast.paid or 0))
            fighter.remembered["cost", cast.spell] = cast.paid = cost


def _is_settled(figure: str, attack: Attack) -> bool:
    """A figure that was said for an attack stands once it has been used. So does any evade, once damage is ruled."""
    is_restated = any(key[0] == figure for _, key in attack.corrected)
    is_dealt = attack.closed and "defense" in attack.used
    return (figure in attack.used and (figure in attack.stated or is_restated)) or (figure == "evade" and is_dealt)


def _if_current(attack: Attack | None) -> Attack | None:
    """An attack that has been ruled can be spoken of until one of its two fighters is in another."""
    if attack is None or not attack.closed:
        return attack
    if attack.attacker.cast:
        return None
    for fighter in filter(None, (attack.attacker, attack.target)):
        if any(other and other.roll.serial > attack.roll.serial for other in (fighter.attack, fighter.struck)):
            return None
    return attack
