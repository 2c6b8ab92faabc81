"""A host works the console's real widgets with the mouse, and each click is counted."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLineEdit, QMenu, QSpinBox

from companion.desktop.console.encounters.page import ScenesPage
from companion.desktop.console.fight.page import FightPage
from companion.referee.output.notices import Paste
from tests.chat import Script
from tests.program import PATIENCE

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def plain(label):
    return label.replace("&", "").rstrip("… ▾")


def clipboard():
    return QGuiApplication.clipboard().text()


class Host:
    def __init__(self, daemon, log, until, script=None):
        self.link, self.console, self.log, self.until = daemon.link, daemon.console, log, until
        self.daemon = daemon
        self.page, self.script = self.console.page(FightPage), script or Script()
        self.clicks, self.pastes = 0, []
        self.link.heard.connect(lambda news: self.pastes.extend(each.parts for each in news if isinstance(each, Paste)))
        self.console.show()
        self.settle()

    # These play the game's part.

    def chat(self, script):
        """Each line is read before the next one is written, as in a real game."""
        for line in self.script(script).splitlines(keepends=True):
            with self.log.open("ab") as file:
                file.write(line.encode())
            self.link.session.submit(lambda session: session.live.read()).result(PATIENCE)
        self.settle()

    def settle(self):
        """Waits until the windows show all that has been done. One answer can lead to a second job."""
        for _ in range(3):
            answers = []
            self.link.ask(lambda session: session.live.read() or session.live.changes, answers.append)
            self.until(lambda answers=answers: answers and self._shows(answers[0]))

    def _shows(self, changes):
        return self.link.snapshot.changes >= changes and self.link.snapshot.terms is self.link.session.terms

    # These work the windows.

    def turn_to(self, title):
        self.console.show_page(title)
        self.settle()
        return self.console.pages.currentWidget()

    def click_at(self, widget, point=None, keys=PLAIN):
        self.clicks += 1
        QTest.mouseClick(widget, LEFT, keys, point or widget.rect().center())
        self.settle()

    def click(self, text, *in_menu):
        buttons = (self.dialog or self.console).findChildren(QAbstractButton)
        (found,) = [each for each in buttons if plain(each.text()) == text and each.isVisible()]
        assert found.isEnabled()
        self.click_at(found)
        self.choose(*in_menu)

    def choose(self, *path):
        """Clicks a line of the open menu. A menu within it opens when it is pointed at."""
        menu = QApplication.activePopupWidget()
        for label in path:
            lines = [each for each in menu.actions() if each.isEnabled() and plain(each.text()).startswith(label)]
            assert lines, f"{label} is not among {[each.text() for each in menu.actions()]}"
            if inner := next((each for each in menu.findChildren(QMenu) if each.title() == lines[0].text()), None):
                menu.setActiveAction(lines[0])
                self.until(inner.isVisible)
                menu = inner
            else:
                self.click_at(menu, menu.actionGeometry(lines[0]).center())

    def press_on(self, listing, place, label, *in_menu):
        listing.scrollToItem(listing.item(place))
        spots = {offer.label: spot for spot, offer in listing.buttons_on(place)}
        self.click_at(listing.viewport(), spots[label].center().toPoint())
        self.choose(*in_menu)

    def on_roll(self, who, label, *in_menu):
        """Presses a button on someone's latest roll."""
        rolls = self.page.rolls
        self.press_on(rolls, max(place for place, roll in enumerate(rolls.rows) if roll.who == who), label, *in_menu)

    def take_all(self):
        assert self.page.head.take_all.isVisible()
        self.click_at(self.page.head.take_all)

    def on_fighter(self, name, label, *in_menu):
        self.press_on(self.page.tracker, list(self.hp).index(name), label, *in_menu)

    def menu_of(self, name, *path):
        self.on_fighter(name, "⋯", *path)

    def select(self, *names):
        tracker = self.page.tracker
        for place, name in enumerate(names):
            tracker.scrollToItem(item := tracker.item(list(self.hp).index(name)))
            point = QPoint(60, tracker.visualItemRect(item).center().y())
            self.click_at(tracker.viewport(), point, Qt.KeyboardModifier.ControlModifier if place else PLAIN)

    def tick(self, tree, item):
        self.click_at(tree.viewport(), tree.visualItemRect(item).topLeft() + QPoint(12, 10))

    def type(self, field, text):
        if isinstance(field, QComboBox):
            field = field.lineEdit()
        assert isinstance(field, QLineEdit | QSpinBox) and field.isVisible()
        field.selectAll()
        QTest.keyClicks(field, str(text))

    def enter(self, field, text):
        self.type(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def pick(self, box, text):
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
        box.textActivated.emit(text)
        self.settle()

    def answer(self, *texts):
        """Fills in the open dialog's fields in order, and presses Enter."""
        dialog = self.dialog
        for field, text in zip(dialog.fields.values(), texts, strict=False):
            self.type(field, text)
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        self.settle()

    def command(self, text):
        self.enter(self.page.typed, text)

    def prepare(self, name, rules, *foes):
        """Prepares an encounter. Each kind of foe is a count, a name and their HP."""
        page = self.turn_to("Scenes")
        self.click("New")
        self.type(page.editor.name, name)
        self.pick(page.editor.rules, rules)
        for place, stated in enumerate(foes):
            if place:
                self.click("Add foes")
            line = page.editor.foes.rows[place]
            self.settle()
            for field, text in zip((line.count, line.name, line.hp), stated, strict=False):
                self.type(field, text)
        return page

    # These read the windows.

    @property
    def dialog(self):
        return next((each for each in reversed(self.console.findChildren(QDialog)) if each.isVisible()), None)

    @property
    def encounters(self):
        return self.console.page(ScenesPage)

    @property
    def fight(self):
        return self.page.fight

    @property
    def hp(self):
        return {fighter.name: fighter.hp for fighter in self.page.tracker.rows}

    def row(self, who):
        return next(roll for roll in self.page.rolls.rows if roll.who == who)

    @property
    def lit(self):
        """Gives the lit buttons of each roll that has any."""
        rolls = self.page.rolls
        lit = [(row.who, [offer.label for offer in rolls.buttons_of(row) if offer.urgent]) for row in rolls.rows]
        return {who: labels for who, labels in lit if labels}

    @property
    def unsure(self):
        """Gives those whose rolls are marked as unsure, on their rows and on the overlay."""
        rolls, overlay = self.page.rolls, " ".join(self.daemon.overlay.questions)
        return {row.who for row in rolls.rows if rolls.doubt_of(row) and row.who in overlay}

    def fighter(self, name):
        return next(fighter for fighter in self.page.tracker.rows if fighter.name == name)

    @property
    def message(self):
        return self.console.message.text()

    @property
    def pasted(self):
        """Gives the latest lines that the referee has offered for the chat."""
        return " ".join(self.pastes[-1])
