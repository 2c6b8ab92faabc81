"""A summary is a fight's outcomes as plain data. The journal stores it, so a finished fight never needs its rules."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from companion.referee.features import RollBoard
from companion.referee.fighter import Fighter
from companion.referee.moves import Rolled
from companion.referee.outcome import Act, HpChange
from companion.referee.output import chat_lines, describing
from companion.referee.phrases import Phrase
from companion.referee.state.fight import Fight
from companion.referee.state.record import Finding, Record

_UNTIMELY = ("extra-roll", "out-of-turn")


class FighterSummary(Struct, kw_only=True, omit_defaults=True):
    name: str
    character: str  # It differs from the name only for a soldier of an army.
    side: int
    npc: bool = False
    hp: int | None  # HP is None where it was never stated.
    max_hp: int | None
    hp_at_start: int | None
    health: str  # This is the HP in words, or the roll on a roll board.
    out: bool = False
    dealt: int = 0
    crits: int = 0
    exp: int = 0
    counts: bool = True  # The fight goes into their standings.
    sheet: dict[str, Any] = {}  # It holds only the figures that differ from a blank sheet's.


class RulingSummary(Struct, kw_only=True, omit_defaults=True, gc=False):
    serial: int  # This is the move that led to it. The record's move with serial N is `moves[N - 1]`.
    completed_by: int  # This is that move too, unless a later correction changed the ruling.
    round: int
    sentences: list[str]
    parts: tuple[str, ...]  # These are its chat lines, with the prompt.
    damage: int = 0
    verifiable: bool = True
    rolls: list[int] = []  # These are the serials of the rolls that it rests on.
    acts: list[Act] = []
    hp_changes: list[HpChange] = []


class Summary(Struct, kw_only=True, omit_defaults=True):
    title: str
    fighters: list[FighterSummary]
    winners: list[str] = []
    over: bool = False
    result: str = ""
    rounds: int = 1
    board: bool = False
    options: dict[str, Any] = {}
    starts_on: list[str] = []  # These sentences say who began with wounds, or with unusual HP.
    rulings: list[RulingSummary] = []
    findings: list[Finding] = []


class StoredFight(Struct):
    """This is all that is kept of a fight. The campaign page and the audit need nothing else."""

    record: Record
    summary: Summary


class CharacterResult(NamedTuple):
    """This is what one fight adds to a character's row in the standings."""

    name: str
    won: bool
    lost: bool
    dealt: int
    crits: int
    exp: int


def results_of(summary: Summary) -> list[CharacterResult]:
    """Lists the result of each player's character that the fight counts for. An army is one character."""
    characters: dict[str, list[FighterSummary]] = {}
    for fighter in summary.fighters:
        if fighter.counts and not fighter.npc:
            characters.setdefault(fighter.character, []).append(fighter)
    results = []
    for name, fighters in characters.items():
        won = any(fighter.name in summary.winners for fighter in fighters)
        dealt, crits, exp = map(sum, zip(*((each.dealt, each.crits, each.exp) for each in fighters), strict=True))
        results.append(CharacterResult(name, won, bool(summary.winners) and not won, dealt, crits, exp))
    return results


def summary_of(fight: Fight, with_rulings: bool = True) -> Summary:
    bout, words, board = fight.bout, fight.words, isinstance(fight.bout, RollBoard)
    return Summary(
        title=words.text(describing.title(fight)),
        fighters=[_fighter(fight, fighter) for fighter in bout.fighters],
        winners=[fighter.name for fighter in bout.winners or ()],
        over=bout.over,
        result=" ".join(words.sentences_of(describing.status(fight) if board else [bout.result] if bout.over else [])),
        rounds=bout.round,
        board=board,
        options=msgspec.to_builtins(fight.setup.options),
        starts_on=words.sentences_of(fight.play.starts_on),
        rulings=_rulings(fight) if with_rulings else [],
        findings=list(findings_of(fight)) if with_rulings else [],
    )


def findings_of(fight: Fight) -> list[Finding]:
    """Lists the findings that stand against a fight. A duel that is not confirmed has none."""
    record = fight.record
    if not record.situation.confirmed:
        return []
    counted = _counted_later(fight) if record.findings else set()
    findings = [each for each in record.findings if each.kind not in _UNTIMELY or each.event.fingerprint not in counted]
    if not record.situation.unwitnessed:
        return findings
    text = fight.words.text(Phrase("unwitnessed"))
    return [*findings, Finding("unwitnessed", record.opening, fight.bout.fighters[0].name, text)]


def _counted_later(fight: Fight) -> set[str]:
    """Gives the fingerprints of the rolls that a host has counted once they were owed, in place of no other roll."""
    counted = {move.stands_for for move in fight.record.moves if isinstance(move, Rolled) and not move.strikes}
    return counted & {move.stands_for for move in fight.play.moves if isinstance(move, Rolled) and move.stands_for}


def _fighter(fight: Fight, fighter: Fighter[Any]) -> FighterSummary:
    at_start, known = fight.play.hp_at_start, bool(fighter.max_hp)
    counts = fight.counts_for(fighter) or _is_a_contested_board(fight)
    began_on = at_start[fighter.seat] if fighter.seat < len(at_start) else 0
    return FighterSummary(
        name=fighter.name,
        character=fighter.entrant.name,
        side=fighter.side,
        npc=fighter.npc,
        hp=fighter.hp if known else None,
        max_hp=fighter.max_hp if known else None,
        hp_at_start=(began_on if began_on or fighter in fight.play.surprises else fighter.max_hp) if known else None,
        health=fight.words.text(fighter.exact_health),
        out=fighter.out,
        dealt=fighter.dealt,
        crits=fighter.crits,
        exp=fighter.exp if counts else 0,
        counts=counts,
        sheet=msgspec.to_builtins(fighter.sheet),
    )


def _is_a_contested_board(fight: Fight) -> bool:
    return isinstance(fight.bout, RollBoard) and fight.situation.confirmed and len(fight.bout.fighters) > 1


def _rulings(fight: Fight) -> list[RulingSummary]:
    game, ruled_again, rulings = fight.setup.game, fight.situation.ruled_again, []
    for ruled in fight.play.rulings:
        outcome, serial = ruled.outcome, ruled.move.serial
        sentences = fight.words.sentences_of(outcome.sentences)
        rulings.append(
            RulingSummary(
                serial=serial,
                completed_by=ruled_again.get(serial, serial),
                round=ruled.round,
                sentences=sentences,
                parts=chat_lines.fit(sentences, game, describing.prompt(fight, game, ruled)),
                damage=outcome.damage,
                verifiable=ruled.verifiable,
                rolls=[each for roll in outcome.rolls if type(roll) is Rolled for each in (*roll.earlier, roll.serial)],
                acts=outcome.acts,
                hp_changes=outcome.hp_changes,
            )
        )
    return rulings
