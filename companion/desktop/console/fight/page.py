"""This lays out the page: the fighters on the left, the rolls on the right, and the fight's buttons around them."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit

from companion.desktop.console.encounters.prepared import Prepared
from companion.desktop.console.fight import console_rolls, fighter_offers, menus
from companion.desktop.console.fight.calls import CallBar
from companion.desktop.console.fight.fights import FightList, title_of
from companion.desktop.console.fight.head import Head
from companion.desktop.console.fight.new_fight import NewFight
from companion.desktop.console.fight.rolls import RollList
from companion.desktop.console.fight.rulings import RulingList
from companion.desktop.console.fight.standing import RulingCard
from companion.desktop.console.fight.tracker import Tracker
from companion.desktop.console.map import MapPanel
from companion.desktop.console.page import Page
from companion.desktop.link import Link
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.sharing.button import share_button
from companion.desktop.widgets import (
    Line,
    Text,
    button,
    column,
    having,
    heading,
    holding,
    menu_button,
    row,
    splitter,
    tabs,
)
from companion.engine.news import Snapshot
from companion.referee.output.views import FighterView, FightView
from companion.referee.state import actions


class FightPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._prepared = Prepared.of(link)
        self._shown = ""  # This is the id of the fight in view.
        self.title, self.stage = having(Line(), font=heading("").font()), Text(muted=True, wrap=False)
        self.tracker, self.rolls, self.rulings = Tracker(self), RollList(self), RulingList(link)
        self.fights, self.map = FightList(), MapPanel(self.do)
        self.head = Head(self)
        self._sheet = holding(column(self.head, self.rolls, spacing=4))
        self.calls, self.standing = CallBar(self, self.head), RulingCard(self)
        self.typed = having(QLineEdit(), placeholderText="Command (Ctrl+L)", maxLength=1000, fixedWidth=140)
        self.lists = tabs({"Rolls": self._sheet, "Rulings": self.rulings, "Fights": self.fights, "Map": self.map})
        self.lists.setProperty("look", "quiet")
        self.lists.setCornerWidget(holding(row(self.typed), margin=1))
        self._make_buttons()
        self._lay_out()
        self.typed.returnPressed.connect(self._send_typed)
        QShortcut("Ctrl+L", self, self.typed.setFocus)
        self.lists.currentChanged.connect(self._draw_fight)
        self.head.turned.connect(self._draw_fight)
        self.fights.itemSelectionChanged.connect(self._draw_fight)
        self.tracker.itemSelectionChanged.connect(self._enable)

    @property
    def fight(self) -> FightView | None:
        return self.fights.fight

    def draw(self, snapshot: Snapshot) -> None:
        with QSignalBlocker(self.fights):
            self.fights.draw(snapshot)
        running = sum(fight.state == "running" for fight in snapshot.table.fights)
        self.lists.setTabText(self.lists.indexOf(self.fights), f"Fights ({running})" if running > 1 else "Fights")
        self._draw_fight()

    def _make_buttons(self) -> None:
        self._undo = button("&Undo", partial(self._do, actions.Undo), "Take back the last ruling")
        self._go_on = button("&Go on", partial(self._do, actions.Skip), "Go on without everyone who is awaited")
        self._resume = button("R&esume", partial(self._do, actions.Resume))
        self._end = menu_button("E&nd", self._endings)
        self._damage = button("&Damage", partial(self.tracker.change_hp, -1), "Select fighters with Ctrl or Shift")
        self._heal = button("He&al", partial(self.tracker.change_hp, 1), "Select fighters with Ctrl or Shift")
        self._status = button("S&tatus…", self._give_status, "Give the selected fighters a status")
        self._roll = button("&Roll for NPCs", self._roll_for_npcs, "The console rolls, and the ruling says so")
        for keys, control in {"-": self._damage, "+": self._heal}.items():
            QShortcut(keys, self.tracker, control.click).setContext(Qt.ShortcutContext.WidgetShortcut)

    def _lay_out(self) -> None:
        more = menu_button("M&ore", lambda: menus.others(self, self.fight))
        start = menu_button("&Start", self._starts, look="primary")
        share = share_button(self.link, lambda: self._shown)
        top = row(self.title, self.stage, self._undo, self._go_on, self._end, self._resume, more, share, start)
        halves = having(self.tracker, minimumWidth=400), having(self.lists, minimumWidth=390)
        middle = splitter(*halves, sizes=[3800, 6200], handleWidth=8)
        tools = row(self.tracker.amount, self._damage, self._heal, self._status, self._roll, None, self.calls)
        self.setLayout(column(top, middle, tools, self.standing, stretch=(0, 1), spacing=5, margins=(8, 6, 8, 0)))
        self.setFocusProxy(self.tracker)

    def _draw_fight(self) -> None:
        fight, table = self.fight, self.link.snapshot.table
        self.title.setText(title_of(fight) if fight else "No fight yet")
        self.stage.setText(_stage(fight) if fight else "")
        self.tracker.draw(fight)
        self.calls.draw(fight)
        sheet = self.head.draw(table, fight)
        self.standing.draw(fight, table.owners_next_roll)
        is_another, self._shown = bool(fight and fight.id != self._shown), fight.id if fight else ""
        has_map, place = bool(fight and fight.map), self.lists.indexOf(self.map)
        if not has_map and self.lists.currentWidget() is self.map:
            self.lists.setCurrentWidget(self._sheet)
        if has_map != self.lists.isTabVisible(place):
            self.lists.setTabVisible(place, has_map)
        if has_map and is_another and self.lists.currentWidget() is self._sheet:
            self.lists.setCurrentWidget(self.map)
        if self.lists.currentWidget() is self._sheet:
            self.rolls.draw(table, fight, sheet)
        elif self.lists.currentWidget() is self.rulings:
            self.rulings.draw()
        elif fight and has_map:
            self.map.draw(fight)
        self._enable()

    def _enable(self) -> None:
        fight = self.fight if self.fight and not (self.fight.board or self.fight.sealed) else None
        is_stopped = bool(fight and fight.state != "running")
        self._undo.setEnabled(fight is not None)
        self._go_on.setEnabled(bool(fight and any(fighter.awaited for fighter in fight.fighters)))
        having(self._end, enabled=fight is not None, visible=not (fight and fight.over))
        self._resume.setVisible(is_stopped)
        for control in (self._damage, self._heal, self._status):
            control.setEnabled(bool(fight and self.tracker.chosen()))
        self._roll.setEnabled(bool(self._owing_npcs()))

    def _do(self, kind: type[actions.InFight]) -> None:
        if self.fight:
            self.do(kind(fight=self.fight.id))

    def _endings(self) -> Iterable[Offer]:
        return menus.endings(self, self.fight) if self.fight else []

    def _give_status(self) -> None:
        if self.fight:
            fighter_offers.ask_for_status(self, self.fight, self.tracker.chosen())

    def _owing_npcs(self) -> list[FighterView]:
        return [fighter for fighter in self.tracker.rows if fighter.npc and fighter.owes]

    def _roll_for_npcs(self) -> None:
        if self.fight:
            console_rolls.roll_for(self, self.fight, self._owing_npcs())

    def _starts(self) -> Iterator[Offer]:
        played = {fight.name for fight in self.link.snapshot.table.fights}
        for scene in self._prepared.in_order():
            party = f"a party of {len(self._prepared.party_of(scene).members)}"
            label = f"{scene.name}  ({party}{', played already' if scene.name in played else ''})"
            yield Offer(label, partial(self._prepared.start, self, scene, self._started))
        yield Offer("Prepare a scene…", partial(self.page_wanted.emit, "Scenes"))
        yield SEPARATOR
        yield Offer("A fight between any sides…", lambda: NewFight(self).accepted.connect(partial(self._started, "")))
        terms = self.link.snapshot.terms
        rules = terms.selected.rules if terms.selected and hasattr(terms.selected.rules, "CALLS") else None
        rules = rules or terms.rulesets["check"].rules
        if first := next(iter(getattr(rules, "CALLS", ())), ""):
            call = actions.MakeCall(name=first, rules=rules.NAME)
            yield Offer(f"An open event under {rules.NAME}", partial(self.link.do, call, self._started))

    def _started(self, refusal: str) -> None:
        self.refused(refusal)
        if not refusal:
            self.fights.expect_another()

    def _send_typed(self) -> None:
        """The box is free for the next command at once. A refused one comes back, to be put right."""

        def answered(refusal: str) -> None:
            self.refused(refusal)
            if refusal and not self.typed.text():
                self.typed.setText(text)

        # A finished fight is left out, so that `set` changes the next one.
        fight, text = self.fight, self.typed.text()
        if text.strip():
            self.typed.clear()
            self.link.do(actions.Typed(text=text, fight=fight.id if fight and not fight.over else ""), answered)


def _stage(fight: FightView) -> str:
    if fight.board:
        return ""
    stage = {"running": f"round {fight.round}", "paused": f"paused in round {fight.round}", "over": "over"}
    return f"{fight.rules} · {stage[fight.state]} "
