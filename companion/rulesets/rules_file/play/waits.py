"""This lists what a fight is waiting for: rolls, targets and answers."""

from functools import partial
from typing import NoReturn

from msgspec.structs import replace

from companion.referee.moves import Backdate, Move
from companion.referee.phrases import Text, listed, phrase
from companion.referee.wait import Ask, Owed, Question, Wait
from companion.rulesets.rules_file.interpreter import ahead, choices
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.state.scene import Due, Run


def listed_for(bout: Course) -> Wait:
    """A free action that has broken into another is rolled for first."""
    rolls: list[Owed] = []
    asks: list[Ask] = []
    question, runs = None, bout.runs
    if len(runs) > 1:
        runs = sorted(runs, key=lambda run: not (run.action and run.action.free))
    if bout.course.need != "players":
        runs = [*runs, bout.course]
    for run in runs:
        if isinstance(run.need, Due):
            rolls.append(run.need.owed(partial(run.need.pay, run)))
        elif isinstance(run.need, Question):
            question = question or run.need
        elif run.need == "target":
            asks.append(Ask(run.actor, _whom(run), for_target=True))
        if run.defences:
            rolls += _early_defences(run)
    if bout.offers and bout.course.need == "players" and not (runs and bout.SYSTEM.turns and bout.is_interrupted()):
        offered: list[Owed] = []
        for offer in bout.offers:
            if isinstance(offer, Owed):
                offered.append(offer)
            else:
                asks.append(offer)
        rolls += _declared_npcs_first(bout, offered, rolls) if len(bout.acts) > 1 else offered
    if bout.pending.questions and not question:
        target, move = bout.pending.questions[0]
        question = Question(target, phrase("ask_allow"), partial(_answer_before, move))
    return Wait(rolls, asks, bout.waiting_for_others(), question)


def _whom(run: Run) -> Text:
    assert run.action
    possible = [each.name for each in run.bout.fighters if choices.can_be_target(run.action, run.actor, each)]
    return phrase("ask_target", names=listed(possible[:6]))


def _answer_before(move: Move, allowed: bool, text: str) -> NoReturn:
    raise Backdate(move)


def _early_defences(run: Run) -> list[Owed]:
    """Players are prompted for their defences. An NPC's is prompted for only with the actor's own first roll."""
    dues = [due for due in map(ahead.defence_due, run.defences) if due]
    is_opening = not run.first_of(run.defences[0].scene.actor)
    return [
        due.owed(partial(due.pay, run), optional=due.fighter.npc and not (is_opening and due is dues[0]))
        for due in dues
    ]


def _declared_npcs_first(bout: Course, offered: list[Owed], owed: list[Owed]) -> list[Owed]:
    """Whoever plays several NPCs rolls for the one that is acting, or that they have declared for, before the rest."""

    def is_undeclared(each: Owed) -> bool:
        return each.fighter not in bout.intents and each.purpose == "why_action"

    npcs = [each for each in offered if each.fighter.npc]
    if all(map(is_undeclared, npcs)) and not any(each.fighter.npc for each in owed):
        return offered
    return [replace(each, optional=True) if each in npcs and is_undeclared(each) else each for each in offered]
