"""This view lists the evenings, the fights of the chosen one, and the rulings of the chosen fight."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from companion.desktop.console.campaign import deleting, saving
from companion.desktop.link import Link
from companion.desktop.offers import Offer
from companion.desktop.sharing.recap import copy_recap
from companion.desktop.widgets import Rows, button, column, having, holding, menu_button, read_only, row, splitter
from companion.engine import campaign
from companion.engine.session import Session
from companion.referee.output.summary import StoredFight

MOST_RULINGS = 500  # A fight's latest rulings are shown, up to this many.
MOST_WINNERS = 3  # More are not all named in the list.
_NOTHING_YET = "No fight has been played yet. Each one is kept here, even after its log is gone."


class EveningsView(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._fights: dict[str, StoredFight] = {}
        self.dates = having(Rows("Evening", "Fights"), itemSelectionChanged=self._read_evening)
        self.dates.setFixedWidth(self.fontMetrics().horizontalAdvance("Wed 30 Sep 2026 Fights") + 60)
        self.dates.setColumnWidth(0, self.fontMetrics().horizontalAdvance("Wed 30 Sep 2026") + 20)
        self.dates.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.fights = Rows("Began", "Fight", "Rules", "Result", fitted=(0, 2))
        self.fights.itemSelectionChanged.connect(self._show_fight)
        self.story = read_only("Rulings", placeholderText=_NOTHING_YET)
        self.recap = button("Copy a &recap", lambda: copy_recap(link, self.evening), "It fits one Discord message.")
        self.audit = button("&Audit…", self._audit, "Writes a report of the evening, from the journal alone.")
        menus = menu_button("E&xport", self.exports), menu_button("&Delete", self.deletions)
        self._buttons = holding(row(self.recap, self.audit, None, *menus))
        halves = splitter(self.fights, self.story, sizes=[1000, 1500], orientation=Qt.Orientation.Vertical)
        self.setLayout(row(self.dates, column(halves, self._buttons), stretch=[0, 1], margins=0))

    @property
    def evening(self) -> str:
        return self.dates.chosen_key

    def read(self) -> None:
        self._link.ask(lambda session: session.journal.evenings(), self._list_evenings)

    def _list_evenings(self, evenings: list[tuple[str, int]]) -> None:
        self.dates.fill((date, [campaign.title_of(date, short=True), str(count)]) for date, count in evenings)
        if evenings and not self.evening:
            self.dates.choose(evenings[0][0])
        else:
            self._read_evening()

    def _read_evening(self) -> None:
        evening = self.evening
        self._link.ask(lambda session: session.journal.summaries(evening), partial(self._list_fights, evening))

    def _list_fights(self, evening: str, fights: list[StoredFight]) -> None:
        if evening != self.evening:
            return
        fights = [fight for fight in fights if fight.summary.fighters]  # Nobody answered the others' calls.
        self._fights = {fight.record.id: fight for fight in fights}
        self.fights.fill((fight.record.id, _cells(fight)) for fight in fights)
        self._buttons.setEnabled(bool(evening))
        if fights and not self.fights.chosen():
            self.fights.choose(fights[-1].record.id)
        self._show_fight()

    def _show_fight(self) -> None:
        fight = self._fights.get(self.fights.chosen_key)
        if (text := _story(fight) if fight else "") != self.story.toPlainText():
            self.story.setPlainText(text)

    def _audit(self) -> None:
        from companion.desktop.auditing import audit_fights  # The audit is large, and seldom needed.

        evening = self.evening

        def read(session: Session) -> list[StoredFight]:
            return campaign.whole_fights(session.journal, evening)

        self._link.ask(read, lambda fights: audit_fights(self._link, self, fights))

    def exports(self) -> Iterator[Offer]:
        yield Offer("The evening's results, as a spreadsheet…", partial(saving.results, self._link, self.evening))
        yield Offer("The evening's fights, for an auditor…", partial(saving.for_auditor, self._link, self.evening))

    def deletions(self) -> Iterator[Offer]:
        ask = partial(deleting.ask_about_fights, self, self._link, self.evening, then=self.read)
        fight = self._fights.get(self.fights.chosen_key)
        yield Offer("This fight…", partial(ask, fight) if fight else None)
        yield Offer("The whole evening…", partial(ask, None))


def _cells(fight: StoredFight) -> list[str]:
    record, began = fight.record, (fight.record.opening.time or "").rpartition("T")[2][:5]
    return [began, record.terms.arrangement.title or fight.summary.title, record.terms.rules, _result(fight)]


def _result(fight: StoredFight) -> str:
    summary, situation = fight.summary, fight.record.situation
    if not situation.confirmed:
        return "Not confirmed"
    if len(summary.winners) > MOST_WINNERS and not summary.board:
        return f"{summary.winners[0]} and {len(summary.winners) - 1} others win!"
    if summary.over and len({fighter.side for fighter in summary.fighters}) == 1 and not summary.board:
        return "Finished"  # With no foe, there was nothing to win.
    if summary.over or summary.board:
        return summary.result
    return "Paused" if situation.paused else "Still running"


def _story(fight: StoredFight) -> str:
    summary = fight.summary
    lines = [", ".join(f"{fighter.name} {fighter.health}".strip() for fighter in summary.fighters)]
    if summary.starts_on:
        lines += ["", " ".join(summary.starts_on)]
    if left_out := max(0, len(summary.rulings) - MOST_RULINGS):
        lines += ["", f"An audit shows the {left_out} earlier rulings."]
    current_round = None
    for ruling in summary.rulings[left_out:]:
        if ruling.round != current_round:
            current_round = ruling.round
            lines += ["", f"Round {current_round}"]
        lines.append(" ".join(ruling.sentences))
    return "\n".join(lines)
