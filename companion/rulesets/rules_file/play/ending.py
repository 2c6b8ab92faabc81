"""This decides whether a fight is over, and who has won."""

from companion.referee.phrases import listed, phrase
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.state.fighter import Combatant


class Judge:
    def __init__(self, bout: Course) -> None:
        self.bout, self.ending = bout, bout.SYSTEM.ending
        self.is_time_up = False
        self.tied_in = 0  # Under `play_on`, the sides were last found to tie in this round.

    def look(self, round_is_over: bool = False) -> bool:
        """Ends the fight if it is decided, and says whether it is over."""
        bout, ending = self.bout, self.ending
        for fighter in self._meeting(ending.loses) if ending.loses else ():
            self._put_out(fighter)
        if ending.wins or bout.pending.victors:
            sides = {fighter.side for fighter in (*bout.pending.victors, *self._meeting(ending.wins))}
            if len(sides) == 1 or (sides and (round_is_over or not self.tied_in)):
                return self._decide_among(sides)
        if not bout.needs_no_enemy and bout.decide():
            return True
        if ending.rounds or ending.turns or self.is_time_up:
            rounds_done = bout.round if round_is_over else bout.round - 1
            is_reached = self._is_reached(ending.rounds, rounds_done) or self._is_reached(ending.turns, bout.turn - 1)
            if (is_reached or self.is_time_up) and (round_is_over or not self.tied_in):
                if not (ending.play_on and is_reached) and not self.tied_in:
                    bout.say("limit_reached")
                return self._decide_among({fighter.side for fighter in bout.fighters if not fighter.out})
        return False

    def _meeting(self, condition: Formula | None) -> list[Combatant]:
        standing = [fighter for fighter in self.bout.fighters if fighter.standing] if condition else []
        return [fighter for fighter in standing if self.bout.scene_of(fighter).holds(condition)]

    def limit(self, formula: Formula) -> int:
        """Where a limit goes by the fighters' figures, the highest counts."""
        fighters = [each for each in self.bout.fighters if not each.left] if formula.constant is None else []
        return max(1, *(self.bout.scene_of(fighter).value(formula) for fighter in fighters or [self.bout.nobody]))

    def _is_reached(self, limit: Formula | None, count: int) -> bool:
        return limit is not None and count >= self.limit(limit)

    def _put_out(self, fighter: Combatant) -> None:
        fighter.beaten = True
        self.bout.say("beaten", name=fighter.name)

    def _decide_among(self, sides: set[int]) -> bool:
        """The side with the highest score wins. A tie is a draw or, under `play_on`, puts the other sides out."""
        bout, score, best = self.bout, self.ending.score, sides
        if score and len(sides) > 1:
            teams = {side: [fighter for fighter in bout.fighters if fighter.side == side] for side in sorted(sides)}
            scores = {side: sum(bout.scene_of(each).value(score) for each in team) for side, team in teams.items()}
            best = {side for side in sides if scores[side] == max(scores.values())}
            if len(best) > 1 and self.tied_in == bout.round:
                return False
            names = {side: listed(each.name for each in team) for side, team in teams.items()}
            shown = (phrase("name_and_roll", name=names[side], roll=scores[side]) for side in scores)
            bout.say("scores", scores=listed(shown, "semicolon"))
        if len(best) < 2 or not self.ending.play_on:
            bout.finish(min(best) if len(best) == 1 else None)
            return True
        for fighter in bout.fighters:
            if fighter.side not in best and not fighter.out:
                self._put_out(fighter)
        self.tied_in = bout.round
        bout.say("play_on")
        return False
