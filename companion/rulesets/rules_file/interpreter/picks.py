"""This reads the numbers and words that are stated with an action, as in `(strike 2 Goblin)` or `!allow 15`."""

import re
from collections.abc import Mapping

from companion.referee import names
from companion.referee.refusal import Refusal, illegal
from companion.rulesets.rules_file.state.scene import Scene
from companion.rulesets.rules_file.system import Pick, label

_NUMBER = r"[+-]?[0-9]{1,9}"


def pattern(picks: Mapping[str, Pick]) -> str:
    """Returns the pattern of what may follow an action in brackets: something stated, before or after the names."""
    one = f"(?i:{'|'.join(map(_choices, picks.values()))})"
    return rf"{one}(?:[ ,].+)?|.+[ ,]{one}" if picks else ""


def form(picks: Mapping[str, Pick]) -> str:
    return " ".join("/".join(pick.words[:6]) or name.upper() for name, pick in picks.items())


def read(picks: Mapping[str, Pick], number: int | None, text: str) -> tuple[dict[str, int], list[str]]:
    """Returns what is stated, and the names that are left over. Numbers go to the picks in the file's order."""
    stated: dict[str, int] = {}
    for name, pick in picks.items():
        if pick.usual and number is not None:
            stated[name], number = number, None
        elif found := re.search(rf"(?i)(?<![^ ,])(?:{_choices(pick)})(?![^ ,])", text):
            typed, text = found[0].lower().replace(" ", "_"), text[: found.start()] + text[found.end() :]
            stated[name] = int(typed) if pick.usual else pick.words.index(names.pick(typed, pick.words)) + 1
    rest = [*([] if number is None else [str(number)]), *text.split(",")]
    return stated, [name.strip() for name in rest if name.strip()]


def _choices(pick: Pick) -> str:
    return "|".join(word.replace("_", "[_ ]") for word in sorted(pick.words, key=len, reverse=True)) or _NUMBER


def settle(picks: Mapping[str, Pick], stated: Mapping[str, int], scene: Scene) -> None:
    """Puts what was stated into the scene. What was not has its first value."""
    scene.stated = values = {**scene.stated, **stated}
    for name, pick in picks.items():
        if name not in stated:
            values[name] = scene.value(pick.usual) if pick.usual else 1
        if pick.words and not pick.of_status:
            scene.kinds |= {pick.words[values[name] - 1]}


def objection(picks: Mapping[str, Pick], scene: Scene) -> Refusal | None:
    """Returns why a number is out of its range, if one is."""
    for name, pick in picks.items():
        if pick.low and pick.high:
            low, high = scene.value(pick.low), scene.value(pick.high)
            if low > high:
                return illegal("nothing_to_state", stated=label(name))
            if not low <= scene.stated[name] <= high:
                return illegal("out_of_range", key=label(name), low=low, high=high)
    return None
