"""This lists the fights at the table, and says whom each one waits for and for how long."""

import time

from PySide6.QtGui import QHideEvent, QShowEvent

from companion.desktop.background import timer
from companion.desktop.widgets import Rows
from companion.engine.news import Snapshot
from companion.referee.output.views import FightView


class FightList(Rows):
    def __init__(self) -> None:
        super().__init__("Fight", "Waiting for", "Since", fitted=(2,))
        self._fights: list[FightView] = []
        self._expects_another = False
        self._ahead = 0.0  # The log's clock is this far ahead of the computer's.
        self._ticker = timer(self, self._list, 1000, repeats=True)

    @property
    def fight(self) -> FightView | None:
        chosen = self.chosen_key
        return next((fight for fight in self._fights if fight.id == chosen), None)

    def draw(self, snapshot: Snapshot) -> None:
        """A new fight takes the place of the chosen one if that is no longer running, or if the host started it."""
        table, known = snapshot.table, {fight.id for fight in self._fights}
        running = [fight for fight in table.fights if fight.state == "running"]
        others = [fight for fight in (*table.fights, *table.boards) if fight.state != "running"]
        self._fights = running + sorted(others, key=lambda fight: (fight.at, fight.number), reverse=True)
        self._ahead = snapshot.at - (snapshot.written or time.time())
        self._list()
        chosen, begun = self.fight, [fight for fight in running if fight.id not in known]
        is_wanted = self._expects_another or any(fight.name for fight in begun)
        if chosen is None or (begun and (chosen.state != "running" or is_wanted)):
            self.choose(*(fight.id for fight in begun[-1:] or running[-1:] or self._fights[:1]))
            self._expects_another = False

    def expect_another(self) -> None:
        """Has the next new fight chosen, since the host has just started it."""
        self._expects_another = True

    def showEvent(self, event: QShowEvent) -> None:
        self._ticker.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()

    def _list(self) -> None:
        self.fill((fight.id, self._cells_of(fight)) for fight in self._fights)

    def _cells_of(self, fight: FightView) -> list[str]:
        if fight.over:
            return [title_of(fight), f"★ {', '.join(fight.winners)}" if fight.winners else "over", ""]
        if fight.state == "paused":
            return [title_of(fight), "paused", ""]
        minutes, seconds = divmod(max(0, round(time.time() + self._ahead - fight.at)), 60)
        awaited = ", ".join(each.name for each in fight.fighters if each.awaited)
        awaited = "you: a question" if fight.requests or fight.unclear else awaited
        return [title_of(fight), awaited, f"{minutes}:{seconds:02}" if minutes < 60 else "long"]


def title_of(fight: FightView) -> str:
    return f"Roll board of {len(fight.fighters)}" if fight.board else fight.name or fight.title
