"""This tells each roll by its band, and sums a round up band by band."""

from msgspec.structs import replace

from companion.referee.kit import reports
from companion.referee.moves import Setup
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.rulesets.rules_file.play.call import OpenCall
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.play.phases import PhasesBout
from companion.rulesets.rules_file.play.summary import RoundSummary, healths_of
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Run
from companion.rulesets.rules_file.steps.kinds import Heal
from companion.rulesets.rules_file.system import Action, band_in_words


class BandsBout(PhasesBout):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.usual_action = self.SYSTEM.turn_actions[0]  # By its dice, the referee knows a roll before the first call.

    def new_summary(self, heading: Text) -> RoundSummary:
        return _BandSummary(self, heading)

    def invite(self, called: OpenCall, action: Action) -> None:
        for fighter in self.fighters:
            fighter.band = ""
        if not (action.roll and action.roll.first_dice):
            super().invite(called, action)
        elif not any(map(self.is_awaited, called.to_begin())):
            self.say("everyone", roll=action.roll.first_dice.dice.typed_in(self.setup.game))

    def skip(self, fighters: list[Combatant]) -> None:
        """The summary is told again, since whoever it waited for may be gone."""
        super().skip(fighters)
        if self.summary and self.summary.runs:
            self.summary.is_pasted = False


class _BandSummary(RoundSummary):
    FEWEST = 1

    def __init__(self, bout: Course, heading: Text) -> None:
        super().__init__(bout)
        self._heading, self._called = heading, bout.usual_target
        self._rollers: dict[Phrase, list[Text]] = {band_in_words(band): [] for band in bout.SYSTEM.bands}
        self._affected = dict.fromkeys([self._called] if self._called else [])

    def add(self, run: Run) -> None:
        super().add(run)
        if run.band:
            band, shown = band_in_words(run.band[0]), run.band[1]
        else:
            what = run.action.label if run.action else reports.shown(run.rolls[0])
            band, shown = Phrase("something_else"), phrase("with_note", what=what, note=listed(run.briefs))
        run.actor.band = listed((shown, band), "space")
        self._rollers.setdefault(band, []).append(self._entry(run, shown))
        self._affected |= {fighter: None for fighter, amount, _ in run.amounts if amount and not fighter.left}

    def _entry(self, run: Run, shown: Text) -> Text:
        """A target is named unless it is the one that the host called."""
        name, targets = run.actor.name, [each for each in run.targets if each.seat >= 0]
        if not run.action or run.action.target == "self" or targets in ([], [self._called]):
            return listed((name, shown), "space")
        key = "roll_to_heal" if Heal in run.action.effects and targets[0].side == run.actor.side else "roll_at"
        return phrase(key, name=name, roll=shown, target=listed(each.name for each in targets))

    def sentences(self) -> list[Text]:
        self.is_pasted = True
        said = [self._heading]
        for band, rollers in self._rollers.items():
            if rollers:
                said.append(phrase("band", outcome=replace(band, used_as="heading"), names=listed(rollers)))
        return [*said, phrase("left", health=healths_of(self._affected))] if self._affected else said
