"""This says what an action in a called round came to, for the host's sheet."""

from companion.referee.features import Result, Verdict
from companion.rulesets.rules_file.state.scene import Run
from companion.rulesets.rules_file.steps.kinds import Deal, Heal, Share
from companion.rulesets.rules_file.system import VERDICTS, label


def result_of(run: Run, lacks_target: bool, ties_fail: bool) -> Result:
    assert run.action
    summed, statuses = run.summed, set(map(label, run.bout.SYSTEM.statuses))
    return Result(
        action=run.action.name,
        targets=tuple(each.seat for each in run.targets if each.seat >= 0 and run.action.target != "self"),
        total=summed.total if summed else None,
        bonus=sum(each.amount for each in summed.modifiers if each.source not in statuses) if summed else 0,
        verdict=_verdict(run, lacks_target, ties_fail) if run.is_over or lacks_target else "",
        effects=tuple(run.briefs),
        lacks_target=lacks_target,
    )


def _verdict(run: Run, lacks_target: bool, ties_fail: bool) -> Verdict:
    """What a roll did comes first, since some rules want a low one. Only failing that is it held against its DC."""
    assert run.action
    action, scene = run.action, run.scene
    if run.band and run.band[0] in VERDICTS:
        return VERDICTS[run.band[0]]
    helped = [
        (amount > 0) == (each.side == run.actor.side and each.seat >= 0) for each, amount, _ in run.amounts if amount
    ]
    if helped and not any(helped):
        return "miss"
    if run.critical_by is run.actor:
        return "critical"
    if helped:
        return "hit"
    if lacks_target:
        return "" if scene.their_total > scene.total else "hit"
    if not (action.against or action.contest):
        return "hit" if run.briefs else ""
    if action.target != "self" and action.effects & {Deal, Heal, Share} and not run.briefs:
        return "miss"
    return "hit" if scene.total - scene.their_total >= ties_fail else "miss"
