"""What a fighter's plain chat means under `accuracy`."""

import re
from abc import ABC

from companion.referee import names
from companion.referee.moves import Backdate
from companion.rulesets.accuracy import brackets
from companion.rulesets.accuracy.attacks import Attacks
from companion.rulesets.accuracy.brackets import Stated
from companion.rulesets.accuracy.fighter import Attack, Combatant, Key

_OWN = ("accuracy", "damage")  # figures of the speaker's own attack
_AGAINST = ("evade", "defense")  # of an attack on the speaker


class Hearing(Attacks, ABC):
    READS_CHAT = True

    @classmethod
    def answers_in_chat(cls, text: str) -> bool:
        return any(stated.figure == "evade" for stated in brackets.read(text))

    @classmethod
    def owns_a_roll(cls, text: str) -> bool:
        return any(stated.figure in ("bonus", "accuracy") for stated in brackets.read(text))

    def heeds(self, fighter: Combatant, text: str) -> bool:
        return bool(brackets.read(text) or (not self.over and self._spell_in(fighter, text)))

    def nearness(self, fighter: Combatant, text: str) -> int:
        own = any(stated.figure in (*_OWN, "bonus") for stated in brackets.read(text))
        attack = fighter.attack if own else fighter.struck
        if not own and any(other.target is None for other in self.attacks):
            return 0  # any of them may be the target
        return attack.roll.serial if attack else 0

    def hear(self, fighter: Combatant, text: str) -> None:
        if self.move.backdated:
            fighter.corrected |= self.move.extra
            return
        found = [self._placed(fighter, stated) for stated in brackets.read(text)]
        self._backdate_if_changed(fighter, found)
        if not self.over and fighter.standing:
            self._hear_spell(fighter, text, found)
        for figure, stated, attack in found:
            if stated.parts and sum(stated.parts) != stated.value:
                self.find("wrong-claim", fighter, "bad_parts", total=stated.value, parts=sum(stated.parts))
            if figure in (*_OWN, *_AGAINST, "speed"):
                self._state(fighter, figure, stated.value, attack)
            elif figure not in ("cost", "number"):
                self.check(fighter, Stated(figure, stated.value, maximum=stated.maximum), attack)

    def _placed(self, fighter: Combatant, stated: Stated) -> tuple[str, Stated, Attack | None]:
        """Which figure is meant, and of which attack."""
        own, struck = self._current(fighter.attack), self._current(fighter.struck)
        unaimed = (a for a in self.attacks if a.target is None and a.attacker.side != fighter.side)
        if stated.figure == "evade" and not (struck and not struck.closed):
            struck = next(unaimed, struck)
        latest = max(filter(None, [own, struck]), key=lambda attack: attack.roll.serial, default=None)
        figure = stated.figure
        if figure in ("bonus", "number"):
            asked = [need for attack in self.attacks for who, need in attack.needs if who is fighter]
            asked = [need for need in asked if need in (*_OWN, *_AGAINST)]
            figure = asked[0] if asked else "number"
            if stated.figure == "bonus" and own and (own is latest or not own.closed):
                figure = "damage" if own.dice and "accuracy" not in asked else "accuracy"
        elif figure == "total" and latest and latest.dice:
            figure = "number" if stated.signed else "dealt"  # dice plus bonus is not yet the damage
        elif figure == "damage" and not (stated.signed or stated.parts) and latest:
            # "(11 damage)" is a bonus only from an attacker who has not yet given one.
            figure = "dealt" if latest is struck or latest.bonus_stated else figure
        if figure in (*_OWN, *_AGAINST):
            return figure, stated, own if figure in _OWN else struck
        wounding = struck if struck and struck.dice else None  # before the dice, it is the HP before the attack
        return figure, stated, {"hp": wounding, "mp": None}.get(figure, latest)

    def _current(self, attack: Attack | None) -> Attack | None:
        """A ruled attack can be spoken of until one of its two fighters is in another."""
        if attack is None or not attack.closed:
            return attack
        since = [a for f in (attack.attacker, attack.target) if f for a in (f.attack, f.struck) if a]
        return None if attack.attacker.cast or any(a.roll.serial > attack.roll.serial for a in since) else attack

    def _backdate_if_changed(self, fighter: Combatant, found: list[tuple[str, Stated, Attack | None]]) -> None:
        """A remembered figure was used, and now the player gives another: rule that attack again."""
        for figure, stated, attack in found:
            if not (self.fresh and attack and attack.closed):
                continue
            if attack.used.get(figure, stated.value) != stated.value and fighter.written(attack.key(figure)) is None:
                changes = {attack.key(f): s.value for f, s, a in found if a is attack and f in (*_OWN, *_AGAINST)}
                raise Backdate(attack.roll, extra=changes)

    def _state(self, fighter: Combatant, figure: str, value: int, attack: Attack | None) -> None:
        key: Key = attack.key(figure) if attack and figure != "speed" else (figure, "")
        if figure in _OWN and not attack and fighter.cast:
            key = figure, fighter.cast.spell
        if (written := fighter.written(key)) is not None:
            self.compare(fighter, figure, value, written)
        elif not (attack and (fighter, key) in attack.fixed):
            fighter.remembered[key] = value
        if attack:
            attack.target = attack.target or (fighter if figure == "evade" else None)
            attack.bonus_stated |= figure == "damage"
            attack.dice_done |= bool(attack.dice) and figure == "damage"

    def _spell_in(self, fighter: Combatant, text: str) -> str | None:
        """A known spell, highlighted or in brackets."""
        if not fighter.spells:
            return None
        paid = any(stated.figure == "cost" for stated in brackets.read(text))
        marked = brackets.outside(text) if paid else " / ".join(brackets.highlights(text))
        if all(stated.figure in ("cost", "mp") for stated in brackets.read(text)):  # "+2 for Fire Rune" casts nothing
            marked += f" / {brackets.bracketed(text)}"
        longest_first = sorted(fighter.spells.values(), key=len, reverse=True)
        return next((name for name in longest_first if re.search(rf"(?i)\b{re.escape(name)}\b", marked)), None)

    def _hear_spell(self, fighter: Combatant, text: str, found: list[tuple[str, Stated, Attack | None]]) -> None:
        cost = next((stated.value for figure, stated, _ in found if figure == "cost"), None)
        pool = next((stated.value for figure, stated, _ in found if figure == "mp"), None)
        name = self._spell_in(fighter, text)
        rolled = fighter.attack if fighter.attack and not fighter.attack.closed else None
        cast = rolled.cast if rolled else fighter.cast
        if not (name or rolled) and (cost is not None or pool is not None):
            unnamed = self.word("some_spell") if cost is not None and not cast else None
            name = next((words.title() for words in brackets.highlights(text)), unnamed)
        if name and not rolled:
            known = fighter.written(("cost", names.key(name)))
            self.declare(fighter, names.key(name), name, cost if known is None else known)
            cast = fighter.cast
        if cast is None:
            return
        if cost is None and cast.paid is None and pool is not None and fighter.mp is not None:
            cost = max(0, fighter.mp - pool)
        if cost is not None and (written := fighter.written(("cost", cast.spell))) is not None:
            self.compare(fighter, "cost", cost, written)
        elif cost is not None:
            fighter.mp_spent += cost - (cast.paid or 0)
            fighter.remembered["cost", cast.spell] = cast.paid = cost
        elif cast.paid is None and pool is not None:
            cast.paid = 0  # the first count of MP has this spell in it already
