"""This says what each step of a scene does, and which step comes next."""

import re
from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from companion.desktop.console.asking import typed_figures
from companion.desktop.console.encounters.line_up import line_ups, ruleset_of
from companion.referee import figures, names
from companion.referee.declarations import DC, Call
from companion.referee.features import HostCalled
from companion.referee.output import chat_lines
from companion.referee.output.views import FighterView, FightView
from companion.referee.refusal import Refusal
from companion.referee.state.actions import (
    Action,
    Join,
    MakeCall,
    Newcomer,
    Resume,
    SetFigures,
    SetUsualFigures,
    StartFight,
)
from companion.referee.state.terms import Terms
from companion.store.encounters import Party, Scene, Twist
from parsers.errors import BadInput
from parsers.events import MARK, Game

NARRATION, CHECK, FIGHT = "narration", "check", "fight"  # A twist's key is its number.
RULES_FOR_CHECKS = "host-d20"  # These are used where the scene's own rules have no check.
_END_OF_SENTENCE = re.compile(r"(?<=[.!?…])\s+|(?<=[.!?…][\"”»])\s+")


class SceneStep(NamedTuple):
    scene: Scene
    key: str
    label: str
    narration: str = ""
    twist: Twist | None = None


def steps_of(scene: Scene) -> list[SceneStep]:
    """The narration goes with the first step, since a host may call for rolls as soon as they have told it."""
    steps = [SceneStep(scene, CHECK, f"Call for {scene.check.skill or 'the check'}")] if scene.check else []
    if _has_foes(scene):
        steps.append(SceneStep(scene, FIGHT, "Start the fight"))
        for number, twist in enumerate(scene.twists):
            label = f"{twist.boss} changes" if twist.boss else "Bring in the next wave"
            steps.append(SceneStep(scene, str(number), label, twist.narration, twist))
    if scene.narration:
        first = steps[0] if steps else SceneStep(scene, NARRATION, "Copy the narration")
        steps[:1] = [first._replace(narration=scene.narration)]
    return steps


def steps_left(scene: Scene, done: Collection[str], fight: FightView | None) -> list[SceneStep]:
    """Lists a scene's steps that are still to come, with a twist that is due first."""
    listed = steps_of(scene)
    left = [step for place, step in enumerate(listed) if step.key not in done and not _is_passed(listed[place:], done)]
    if fight and fight.over and FIGHT in done:  # A boss who fell before their phase has no use for it.
        has_won = any(each.name in fight.winners and not each.side for each in fight.fighters)
        left = [step for step in left if step.twist is None or (has_won and not _is_too_late(step.twist, fight))]
    return sorted(left, key=lambda step: not (FIGHT in done and step.twist and step.twist.boss and is_due(step, fight)))


def has_more_to_come(scene: Scene, done: Collection[str]) -> bool:
    """Says whether a scene's fight would go on if the last foe fell now, with a wave or with a boss who rises."""
    twists = (step.twist for step in steps_left(scene, done, None) if step.twist)
    return any(_has_foes(twist) or (twist.boss and twist.figures and not twist.at_hp) for twist in twists)


def is_due(step: SceneStep, fight: FightView | None) -> bool:
    """Says whether the time has come for a step. While a fight runs, that is so only of a twist."""
    if fight and step.twist and step.twist.boss:
        boss = _boss(step.twist, fight)
        return boss is not None and boss.hp is not None and boss.hp <= step.twist.at_hp
    if fight is None or fight.over:
        return True
    return not any(each.awaited or (each.side and not (each.out or each.benched)) for each in fight.fighters)


def call_ahead_of(step: SceneStep, latest: FightView) -> MakeCall | None:
    """Returns a call that the host has just made in the latest fight, if it is for the foes whom a step brings on."""
    if latest.over:
        offered = latest.offered_call
        return offered.call if step.twist and offered and offered.sure and is_due(step, latest) else None
    is_unanswered = latest.rounds and not any(each.side or each.rolled for each in latest.fighters)
    if not (step.key == FIGHT and is_unanswered and latest.owners and latest.rules == step.scene.rules):
        return None
    call, place = latest.rounds[-1].call, latest.rounds[-1].place
    who = tuple(each.name for each in latest.fighters if each.seat in call.who)
    made = MakeCall(name=call.name, figures=call.figures, who=who, times=call.times, then=call.then, since=place)
    return made if latest.calls[call.name].aimed else None


def actions_of(step: SceneStep, party: Party, terms: Terms, fight: FightView | None) -> list[Action]:
    """Returns what the referee is to do for a step. `fight` is the scene's latest. Raises `BadInput`."""
    scene = step.scene
    if step.key == NARRATION:
        return []
    if step.key == CHECK:
        assert scene.check
        rules = ruleset_of(scene, terms).rules
        name = scene.rules if issubclass(rules, HostCalled) and CHECK in rules.CALLS else RULES_FOR_CHECKS
        call = Call(CHECK, {DC: scene.check.dc} if scene.check.dc else {}, skill=scene.check.skill)
        start = StartFight(rules=name, sides=(_players(party),), title=scene.name, first_call=call)
        return [replace(start, secret_dcs=scene.secret_dcs, carries_over=scene.carries_over and name == scene.rules)]
    if step.twist is None:
        return [start_of(scene, party, terms)]
    if fight is None:
        raise BadInput(f"The fight of {scene.name} has not begun.")
    actions: list[Action] = []
    stated, for_calls = figures_of(step.twist, scene, terms)
    if stated:
        if (boss := _boss(step.twist, fight)) is None:
            raise BadInput(f"{step.twist.boss} is not in the fight.")
        actions.append(SetFigures(fight=fight.id, seat=boss.seat, figures=stated))
        actions += [Resume(fight=fight.id)] if fight.over else []
    foes = line_ups(scene, terms)[int(step.key) + 1]
    if foes and fight.over and not actions:
        start = start_of(scene, party, terms, foes)
        return [replace(start, usual_figures=start.usual_figures | for_calls)]
    actions += [SetUsualFigures(fight=fight.id, figures=for_calls)] if for_calls else []
    friend = next(each.seat for each in fight.fighters if each.side)
    return actions + [Join(fight=fight.id, newcomer=foe, friend=friend, roller=scene.roller) for foe in foes]


def start_of(scene: Scene, party: Party, terms: Terms, foes: list[Newcomer] | None = None) -> StartFight:
    """Raises `BadInput` if the scene's fight is not ready."""
    first, *later = line_ups(scene, terms)
    if not first:
        raise BadInput(f"{scene.name} has no foes to begin with. Name one on the Scenes page.")
    for twist in scene.twists:
        figures_of(twist, scene, terms)
        try:
            if twist.boss or twist.figures or twist.at_hp:
                names.pick(twist.boss or "?", [foe.name for wave in (first, *later) for foe in wave])
        except Refusal as refusal:
            raise BadInput(f"The boss of a phase: {terms.words.text(refusal.reason)}") from None
    return StartFight(
        rules=scene.rules,
        sides=(_players(party), tuple(foes or first)),
        options=scene.options,
        roller=scene.roller,
        title=scene.name,
        carries_over=scene.carries_over or any(later),
        usual_figures={figure: value for figure, value in ((DC, scene.dc), ("damage", scene.damage)) if value},
        secret_dcs=scene.secret_dcs,
    )


def figures_of(twist: Twist, scene: Scene, terms: Terms) -> tuple[dict[str, str], dict[str, int]]:
    """Splits a twist's figures into the boss's own, and those for the host's calls. Raises `BadInput`."""
    rules = ruleset_of(scene, terms).rules
    of_calls = {name for form in rules.CALLS.values() for name in form.figures} if issubclass(rules, HostCalled) else ()
    try:
        stated = {name.lower(): typed for name, typed in typed_figures(twist.figures, "hp").items()}
        for_calls = {name: figures.number(name, typed) for name, typed in stated.items() if name in of_calls}
    except Refusal:
        raise BadInput(f"{twist.boss}: write the new figures as in hp=12 dc=14.") from None
    return {name: typed for name, typed in stated.items() if name not in for_calls}, for_calls


def _players(party: Party) -> tuple[Newcomer, ...]:
    if not party.members:
        raise BadInput(f"Nobody is ticked in {party.name}. Tick the players on the Scenes page.")
    return tuple(map(Newcomer, party.members))


def lines_of(narration: str, game: Game) -> tuple[str, ...]:
    """Splits narration at its paragraphs and sentences, into lines that the game will take and will not obey."""
    opening, closing = f"(({MARK} ", "))"
    wider = replace(game, limit=game.limit - len(game.say) + len(opening) + len(closing), say="")
    paragraphs = (_END_OF_SENTENCE.split(each.strip()) for each in narration.splitlines())
    lines = (line for sentences in paragraphs for line in chat_lines.fit(sentences, wider))
    texts = (line[len(opening) : -len(closing)].lstrip("/ ") for line in lines)
    return tuple(game.say + text for text in texts if text)


def _boss(twist: Twist, fight: FightView) -> FighterView | None:
    foes = {each.name: each for each in fight.fighters if each.side}
    try:
        return foes.get(names.match(twist.boss, foes) or "")
    except Refusal:
        return None


def _is_too_late(twist: Twist, fight: FightView) -> bool:
    return bool(twist.boss and twist.at_hp and _boss(twist, fight)) and not _has_foes(twist)


def _is_passed(from_here: list[SceneStep], done: Collection[str]) -> bool:
    """Says whether the first of these steps is a phase whose boss has gone straight on to a later and lower one."""
    twist = from_here[0].twist
    if twist is None or not twist.boss or _has_foes(twist):
        return False
    taken = (step.twist for step in from_here if step.twist and step.key in done)
    return any(names.key(each.boss) == names.key(twist.boss) and each.at_hp < twist.at_hp for each in taken)


def _has_foes(prepared: Scene | Twist) -> bool:
    return any(foes.name for foes in prepared.foes)
