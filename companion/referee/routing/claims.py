"""Players give counts in brackets, such as their HP. This reads them and checks them, and changes no fight."""

import re
from collections.abc import Iterator
from itertools import accumulate, takewhile

from companion.referee.declarations import Declaration
from companion.referee.features import HostCalled
from companion.referee.outcome import Outcome
from companion.referee.phrases import Phrase, phrase
from companion.referee.routing.context import Context
from companion.referee.routing.declaration_reader import BRACKET
from companion.referee.state.seating import Seat

_CLAIM = re.compile(
    r"""(?ix) \b (?:
        (?:hp\ lost:?|i\ take|takes|took) \s* (?P<taken>[0-9]{1,6}) (?=\s*(?:$|[,.;]|damage|dmg|hp))
      | attack\ total:? \s* (?P<attack>[0-9]{1,6})
      | defen[cs]e\ total:? \s* (?P<defence>[0-9]{1,6})
      | (?:current\ hp:?|hp:?(?=\s*[0-9]+/)|^hp:) \s* (?P<hp>[0-9]{1,6})
      | (?P<left>[0-9]{1,6}) (?:/[0-9]{1,6}\s*hp|\s*hp\ (?:left|remaining)) \b
    )"""
)
_OUT_OF = re.compile(r" ?([0-9]{1,6}) ?/ ?([0-9]{1,6}) ?")  # This is all that is in a bracket such as (2/3).
_TALLY = re.compile(r"(?i)\bhp: ?([0-9]{1,6})\b")


def read(text: str, most_hp: int = 0) -> Iterator[tuple[str, int]]:
    """Gives each figure that is claimed, by its key in `Bout.counts`, with its value."""
    for inside in BRACKET.findall(text):
        if (out_of := _OUT_OF.fullmatch(inside)) and int(out_of[2]) == most_hp:
            yield "hp", int(out_of[1])
        for claim in _CLAIM.finditer(inside):
            figure = claim.lastgroup or ""
            yield "hp" if figure == "left" else figure, int(claim[figure])


def check(context: Context, seat: Seat, text: str) -> bool:
    """Checks the counts in a fighter's message, and says whether it has any. A tally may have no brackets."""
    fight, fighter = seat.fight, seat.fighter
    is_tally = text.casefold().startswith(f"{fighter.name.casefold()} hp:") and (tally := _TALLY.search(text))
    claims = [("hp", int(tally[1]))] if is_tally and tally else list(read(text, fighter.max_hp))
    # While they owe a roll against someone else's, they may be speaking of what it will do.
    is_early = bool(fight.wait.rolled) and any(owed.fighter is fighter for owed in fight.wait.rolls)
    for figure, claimed in claims:
        due = fight.bout.counts(fighter).get(figure)
        if due and claimed not in due and not is_early:
            _wrong_claim(context, seat, figure, claimed, due[0])
    return bool(claims)


def check_result(context: Context, seat: Seat, declaration: Declaration) -> None:
    """Compares a signed result with the latest ruling between the speaker and each target."""
    fight, name = seat.fight, seat.fighter.name
    if seat.fighter in fight.wait.rolled and not isinstance(fight.bout, HostCalled):
        return  # Their roll has not been ruled yet.
    for target, amount in zip(declaration.targets, declaration.amounts, strict=True):
        whom = fight.bout.fighters[target].name
        outcomes = [ruled.outcome for ruled in reversed(fight.play.rulings[-30:])]
        between = [each for each in outcomes if any({act.who, act.whom} >= {name, whom} for act in each.acts)]
        if not between:
            continue
        felt = _felt(between[0], target)
        in_a_row = takewhile(lambda each: all(act.who == name for act in each.acts), between)
        totals = accumulate(_felt(each, target) for each in in_a_row)  # They may have added up several attacks.
        if amount not in (felt, -between[0].damage if felt else 0, *totals):
            figure, due = ("healed", felt) if amount > 0 else ("dealt", -felt)
            _wrong_claim(context, seat, figure, abs(amount), max(due, 0))


def _felt(outcome: Outcome, seat: int) -> int:
    return sum(change.after - change.before for change in outcome.hp_changes if change.seat == seat)


def _wrong_claim(context: Context, seat: Seat, figure: str, claimed: int, due: int) -> None:
    name = seat.fighter.name
    said = phrase("wrong_claim", name=name, figure=Phrase(f"figure_{figure}"), claimed=claimed, due=due)
    context.reply(seat.fight, *context.find_slip(seat.fight, "wrong-claim", name, said))
