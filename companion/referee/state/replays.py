"""This plays a fight's moves again. In a long fight it starts from a copy of the play, taken shortly before the end."""

from collections.abc import Sequence

from companion.referee.moves import Backdate, Move, NeedsHost, Said, Setup
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.referee.state.play import Play

MOVES_OF_A_FIGHTER = 4  # A host seldom corrects anything further back than this many moves for each fighter.
FEWEST_SPARED = 24  # A copy takes about as long as this many moves.
Misfit = tuple[Move, Refusal]


class Replayer:
    def __init__(self, rules: Rules, setup: Setup, is_announced: bool) -> None:
        self._rules, self._setup, self._is_announced = rules, setup, is_announced
        self._earlier: Play | None = None  # No move is ever made in this one.

    def replay(self, moves: list[Move]) -> tuple[Play, Sequence[Misfit]]:
        """Returns the play of these moves, with those of them that did not fit."""
        play, misfits = self._play_to_start_from(moves), []
        start = len(play.moves)
        copy_from = start + FEWEST_SPARED
        for place in range(start, len(moves)):
            is_near_end = len(moves) - place <= MOVES_OF_A_FIGHTER * len(play.bout.fighters)  # Fighters may join late.
            if is_near_end and place >= copy_from and (copy := play.copy()):
                self._earlier, copy_from = copy, len(moves)
            try:
                play.make(moves[place])
            except (Refusal, NeedsHost, Backdate) as error:
                misfits.append((moves[place], error if isinstance(error, Refusal) else Refusal("not_owed")))
                if may_have_changed(play):
                    play, _ = self.replay(play.moves)
        return play, misfits

    def _play_to_start_from(self, moves: list[Move]) -> Play:
        earlier = self._earlier
        if earlier and moves[: len(earlier.moves)] == earlier.moves and (copy := earlier.copy()):
            return copy
        return Play(self._rules, self._setup, self._is_announced)


def may_have_changed(play: Play) -> bool:
    """Says whether a move that was refused may already have said or changed something."""
    bout = play.bout
    is_chat = isinstance(bout.move, Said)  # One message can hold several steps, and a later one be refused.
    return is_chat or not bout.REFUSES_FIRST or bool(bout.draft.sentences or bout.draft.acts or bout.hp_changes)
