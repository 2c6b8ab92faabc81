"""This reads steps, such as `deal 2; give stunned if roll = 20`."""

import re
from collections.abc import Collection
from typing import Any

from companion.rulesets.rules_file import limits, slips
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.mistakes import Mistake, unknown
from companion.rulesets.rules_file.state.vocabulary import Vocabulary
from companion.rulesets.rules_file.system import Duration, Step, Steps, Unit

_PLAIN_DURATIONS: dict[str, Unit] = {
    "fight": "fight",
    "this round": "this round",
    "this turn": "this turn",
    "until next turn": "until next turn",
    "until giver's next turn": "until giver's next turn",
    "until rest": "rest",
}
_MOST_WORDS = 6  # in a name that is written with spaces
_COUNTED_DURATION = re.compile(r"(.+) (round|turn|roll|action|hit)s?")
_TOKEN = re.compile(r"[()]|\b(?:if|else)\b")


class StepReader:
    def __init__(self, vocabulary: Vocabulary, actions: list[str], with_uses: list[str]) -> None:
        self.vocabulary = vocabulary
        self.every_step: list[Step] = []
        self._chosen: Collection[str] = ()
        self._names = {"status": vocabulary.named("status"), "action": actions, "action with uses": with_uses}

    def formula_from(self, text: str, dice: bool = True) -> Formula:
        slips.refuse_misleading(text)
        formula = self.vocabulary.read(text)
        if formula.has_dice and not dice:
            raise Mistake(f"'{text}' has dice, and nobody can roll them here. Use a number or a figure.")
        return formula

    def steps_from(self, text: str, chosen: Collection[str] = ()) -> Steps:
        """`chosen` has the names that stand for a status which the player states."""
        written, self._chosen = [step.strip() for step in text.split(";") if step.strip()], chosen
        if len(written) > limits.STEPS:
            raise Mistake(f"A row has {limits.STEPS} steps at most. Move some into an action, and use then.")
        return tuple(slips.with_cures(self._conditional, step) for step in written)

    def duration(self, text: str) -> Duration:
        if unit := _PLAIN_DURATIONS.get(text.replace("’", "'").replace(" the ", " ")):
            return Duration(unit)
        found: Any = _COUNTED_DURATION.fullmatch(text)
        if not found or text.startswith("until "):
            raise Mistake(
                f"'{text}' is not a length of time. Write a number of rounds, turns, rolls, actions or hits, as in "
                f"'2 rounds' or 'next roll', or one of: {', '.join(_PLAIN_DURATIONS)}."
            )
        return Duration(found[2], None if found[1] == "next" else self.formula_from(found[1]))

    def _conditional(self, text: str) -> Step:
        if text.lower().startswith("if "):
            condition, colon, plain = text[3:].partition(":")
            if not colon or not plain.strip():
                raise Mistake(f"'{text}' needs a colon and a step. Write it as in: if roll = 20: deal 2.")
        elif text.lower().removeprefix("ask ").startswith("say "):
            plain, condition = text, ""
        else:
            plain, condition = split_condition(text)
        step = self.step(plain.strip())
        step.condition = self.formula_from(condition.strip()) if condition else None
        return step

    def step(self, text: str) -> Step:
        first, *rest = text.lower().split(" ")
        if first not in Step.BY_WORD:
            cure = "Write a step such as deal 2, take 1, heal 2, give stunned, add 1 to might, or say Well struck!"
            raise unknown("step", first, Step.BY_WORD, cure)
        kind, form = Step.BY_WORD[first]
        found = re.fullmatch(form.pattern, " ".join([first, *self._with_joined_name(rest, kind.NAMED)]))
        if not found:
            raise Mistake(f"'{text}' cannot be read. Write it as in: {form.example}. Put ; between steps.")
        parts = {key: part for key, part in found.groupdict().items() if part}
        step = kind(text, self.vocabulary.whom(parts.get("whom", "target" if form.aims else "self")), form.aims)
        step.name = self._checked(parts.get("name", ""), kind.NAMED)
        step.amount = self.formula_from(parts["amount"]) if "amount" in parts else None
        step.lasts = self.duration(parts["lasts"]) if "lasts" in parts else None
        step.read(self)
        self.every_step.append(step)
        return step

    def _with_joined_name(self, words: list[str], named: str) -> list[str]:
        """Reads `gain off balance` as `gain off_balance`, unless `off` is a name itself."""
        known = [*self._names.get(named, ()), *(self._chosen if named == "status" else ())]
        if words and words[0] not in known:
            for count in range(min(len(words), _MOST_WORDS), 1, -1):
                if (name := "_".join(words[:count])) in known:
                    return [name, *words[count:]]
        return words

    def _checked(self, name: str, named: str) -> str:
        if named == "figure" or (named == "status" and name not in self._chosen):
            return self.vocabulary.must_be(name, "figure" if named == "figure" else "status")
        if named.startswith("action") and name not in self._names[named]:
            cure = "" if named == "action" else ", with uses = 1"
            raise unknown(named, name, self._names[named], f"Add an [action.{name}] section{cure}.")
        return name


def split_condition(text: str) -> tuple[str, str]:
    """This parts `deal 2 if mage` at its `if`. One that has an `else`, or is in brackets, belongs to a formula."""
    depth, open_ifs = 0, []
    for token in _TOKEN.finditer(text.lower()):
        if token[0] in "()":
            depth += 1 if token[0] == "(" else -1
        elif depth == 0 and token[0] == "if":
            open_ifs.append(token)
        elif depth == 0 and open_ifs:
            open_ifs.pop()
    if not open_ifs or not text[open_ifs[0].end() :].strip():
        return text, ""
    return text[: open_ifs[0].start()].strip(), text[open_ifs[0].end() :].strip()


def kinds_in(text: str) -> list[str]:
    """This lists the kinds of damage that steps name with `as`, which formulas anywhere in the file can then use."""
    steps = [step for step in text.lower().split(";") if not re.search(r"\bsay ", step)]
    return [kind for step in steps for kind in re.findall(r" as (\w+)", step)]
