"""This plays a turn from the rulebook's attack post, and checks the figures of both posts.

A post may come whole or line by line, before the rolls or after them, and again with its totals filled in.
"""

import re
from abc import ABC
from collections.abc import Iterator, Mapping, Sequence

from companion.referee import names
from companion.referee.declarations import Declaration
from companion.referee.features import ReadsChat
from companion.referee.moves import Backdate
from companion.referee.phrases import Phrase
from companion.referee.refusal import Refusal
from companion.rulesets.d20grid import labels
from companion.rulesets.d20grid.actions import Actions
from companion.rulesets.d20grid.grid import SQUARE, square
from companion.rulesets.d20grid.unit import Shot, Turn, Unit

_ACTIONS = "actions used", "moved to", "attacks"
_CLAIMS = "hp", "attack total", "defense total", "attacks hit", "hp lost", "current hp"
_NOTHING = r"(?i)\W*(?:none|nothing|no(?: attacks?| move\w*)?|n/?a|same|stay\w*|did ?n[o']t move|0)?\W*"
_TIMES = r"(?i)\b[x×] ?([1-9])\b|\b([1-9]) ?(?:[x×]|times|shots?|attacks?)(?!\w)|\b(twice)\b"
_JOINING_WORDS = r"(?i)\b(?:with|w/|using|at|on|vs|my|the|an?|i|attack(?:s|ing)?|fir(?:es?|ing)|shoots?)\b"


class PostReading(Actions, ReadsChat[Unit], ABC):
    def heeds(self, fighter: Unit, text: str) -> bool:
        return ":" in text and self.order.order != [] and bool(_read(text))

    def nearness(self, fighter: Unit, text: str) -> int:
        """A post is that of the unit that it names first, or else of the one that has the best reason to make it."""
        if names.key(text).startswith(names.key(fighter.name)):
            return 3
        if _read(text).keys() & {*_ACTIONS, "attack total"}:
            return 2 if self.turn and self.turn.unit is fighter else int(fighter is self.may_cut_in())
        last_turn = fighter.defences.turn.number if fighter.defences else None
        return 1 if last_turn is not None and last_turn >= self.order.taken - 1 else 0

    def hear(self, fighter: Unit, text: str) -> None:
        post = _read(text)
        if post.keys() & _ACTIONS and not self.over and not self._repeats_last_turn(fighter, post):
            self._play(fighter, post)
        if not self.move.backdated:
            self._check(fighter, post)

    # The post says what the unit does.

    def _repeats_last_turn(self, unit: Unit, post: Mapping[str, str]) -> bool:
        """Says whether the post only tells again of a turn that is over, as it does once its totals are filled in."""
        last = unit.turn
        if last is None or last is self.turn:
            return False
        totals = [shot.total for shot in last.shots if shot.roll]
        if totals and _totals(post.get("attack total", "")) == totals:
            return True
        may_act = self.turn is not None and unit in (self.turn.unit, self.may_cut_in())
        if may_act:
            return False
        goal = square(post.get("moved to", ""))
        if goal and goal != unit.at:
            self._backdate_before_bare_rolls(last)
            return False
        return not self._still_to_do(unit, post.get("attacks", ""), last.shots)

    def _play(self, unit: Unit, post: Mapping[str, str]) -> None:
        turn = self.turn_for(unit, 0)
        goal = _goal(post.get("moved to", ""))
        if goal and square(goal) != unit.at and unit.at:
            self._backdate_before_bare_rolls(turn)
            self.on_move(unit, Declaration("move", text=goal))
        for declaration in self._still_to_do(unit, post.get("attacks", ""), turn.shots):
            if not self.over:
                self.declare(unit, declaration)
        if self.over:
            return
        turn = self.turn_for(unit, 0)
        if turn is not self.turn and not self.spend(turn, 0):
            return
        if used := re.match(r"\s*([0-9]{1,2})", post.get("actions used", "")):
            turn.posted_actions = int(used[1])
        if "attacks" in post and turn.used >= (turn.posted_actions or 0):
            self.on_pass(unit, Declaration("pass"))

    def _backdate_before_bare_rolls(self, turn: Turn) -> None:
        """A player who rolls first and posts afterwards has moved before the attack, and not after it."""
        first = turn.shots[0] if turn.shots else None
        if self.fresh and first and first.undeclared and first.roll and not turn.defenders:
            raise Backdate(first.roll)

    def _still_to_do(self, unit: Unit, attacks: str, shots: list[Shot]) -> list[Declaration]:
        """Lists the post's attacks and reloads, without the attacks that the turn has had already."""
        unmatched, to_do = shots.copy(), []
        for declaration in self._declarations(unit, attacks):
            if made := next((shot for shot in unmatched if _is_same(shot, declaration)), None):
                unmatched.remove(made)
            else:
                to_do.append(declaration)
        return to_do

    def _declarations(self, unit: Unit, attacks: str) -> Iterator[Declaration]:
        """Reads words such as "Bob with Rifle x2", "Rifle on Bob, then Axe" and "Bob (Rifle)"."""
        targets: tuple[int, ...] = ()
        for item in re.split(r"(?i)[,;+&]|\b(?:and|then)\b", attacks.partition("\n")[0]):
            if re.fullmatch(_NOTHING, item):
                continue
            declaration, times = self._declaration(unit, item)
            targets = declaration.targets or targets
            if declaration.verb == "attack" and not declaration.text:
                declaration = Declaration("attack", declaration.thing, targets)
            for _ in range(times):
                yield declaration

    def _declaration(self, unit: Unit, item: str) -> tuple[Declaration, int]:
        rest, is_reload = re.subn(r"(?i)\breload\w*", " ", item)
        others = {other.name: other.seat for other in self.fighters if other is not unit}
        weapon, rest = _take_name(rest, list(unit.sheet.weapons))
        target, rest = _take_name(rest, list(others))
        times = 1
        if repeated := re.search(_TIMES, rest):
            times, rest = int(repeated[1] or repeated[2] or 2), rest.replace(repeated[0], " ")
        aim = ""
        for word in re.findall(r"[^\W_]+", re.sub(_JOINING_WORDS, " ", rest)):
            if re.fullmatch(SQUARE, word):
                aim = word
            elif not target and (found := names.match(word, others)):
                target = found
            elif not weapon and (found := names.match(word, unit.sheet.weapons)):
                weapon = found
            else:
                raise Refusal("unread_attack", words=item.strip()[:40])
        if is_reload:
            return Declaration("reload", weapon), 1
        if target:
            return Declaration("attack", weapon, targets=(others[target],)), times
        return Declaration("attack", weapon, text=aim), times

    # The post says how the turn came out.

    def counts(self, fighter: Unit) -> Mapping[str, Sequence[int]]:
        defences, shots = fighter.defences, fighter.turn.shots if fighter.turn else []
        counts = {"hp": [fighter.hp], "attack": [shot.total for shot in shots if shot.roll]}
        if defences:
            counts["hp"].append(defences.hp_before)  # A defence post gives the HP both before and after.
            counts |= {"taken": [defences.lost, *fighter.last_blow], "defence": defences.totals}
        return counts

    def _check(self, unit: Unit, post: Mapping[str, str]) -> None:
        """A unit that still owes a roll may be speaking of what that roll will do, so nothing is checked."""
        shots = self.turn.shots if self.turn else []
        if any(unit in shot.waiting or (unit.turn is self.turn and not shot.roll) for shot in shots):
            return
        counts = self.counts(unit)
        due_by_label = {
            "hp": counts["hp"],
            "current hp": [unit.hp],
            "attack total": counts["attack"],
            "defense total": counts.get("defence"),
            "hp lost": counts.get("taken"),
            "attacks hit": [unit.defences.hits] if unit.defences else None,
        }
        for label, due in due_by_label.items():
            body = post.get(label, "")
            stated = _totals(body) if label.endswith("total") else _totals(body.partition("/")[0])[-1:]
            wrong = next((number for number in stated if due and number not in due), None)
            if due and wrong is not None:
                figure = Phrase(f"figure_{label.replace(' ', '_')}")
                self.find("wrong-claim", unit, "wrong_claim", figure=figure, claimed=wrong, due=due[0])


def _read(text: str) -> dict[str, str]:
    """Returns what stands after each label of a turn's posts. The referee itself checks figures in brackets."""
    post = {}
    for part in labels.split(text):
        if part.label == "rp":
            break
        if part.label in _ACTIONS or (part.label in _CLAIMS and not part.in_brackets):
            post[part.label] = part.body.strip(" \t\r.|")
    return post


def _goal(typed: str) -> str:
    if found := re.match(rf"\W*({SQUARE})\b", typed):
        return found[1]
    if not re.fullmatch(_NOTHING, typed):
        raise Refusal("unread_square", words=typed[:40])
    return ""


def _take_name(text: str, known: list[str]) -> tuple[str, str]:
    """Returns the longest of these names that the text holds, and the text without it."""
    for name in sorted(known, key=len, reverse=True):
        rest, found = re.subn(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", " ", text, count=1)
        if found:
            return name, rest
    return "", text


def _is_same(shot: Shot, declaration: Declaration) -> bool:
    if declaration.verb != "attack" or declaration.thing not in ("", shot.weapon_name):
        return False
    if declaration.targets:
        return shot.target is not None and shot.target.seat == declaration.targets[0]
    return not declaration.text or square(declaration.text) == shot.aim


def _totals(body: str) -> list[int]:
    """Reads `19/16/24`, or the results of sums that are written out, as in `13+4=17, 9+4=13`. It skips other words."""
    body = body.partition("\n")[0].partition("(")[0]
    if "=" in body:
        results = re.findall(r"=\s*([0-9]{1,6}(?:\s*/\s*[0-9]{1,6}(?![0-9]|\s*[+-]))*)", body)
        body = "/".join(results)
    plain = re.match(r"\s*[0-9]{1,6}(?:\s*[/,]\s*[0-9]{1,6})*(?![0-9]|\s*[+x-]\s*[0-9])", body)
    return [int(number) for number in re.findall(r"[0-9]+", plain[0])] if plain else []
