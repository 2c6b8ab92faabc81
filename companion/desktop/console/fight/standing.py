"""This card says how a fight stands: its last ruling, and what it waits for. Its height never changes."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QFrame, QLineEdit

from companion.desktop.console.fight.fighter_offers import as_label, option_offers
from companion.desktop.console.page import Page
from companion.desktop.fights_in_view import request_in
from companion.desktop.offers import Offer
from companion.desktop.widgets import Line, MessageLine, button, column, having, holding, menu_button, plain_label, row
from companion.referee.declarations import Declaration
from companion.referee.output.views import FightView
from companion.referee.state import actions


class RulingCard(QFrame):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._page = page
        self._fight: FightView | None = None
        self.ruling, self.waiting = having(Line(bold=True), margin=3), having(MessageLine(), margin=3)
        self.terms = having(QLineEdit(), placeholderText="a total, a name or story", fixedWidth=160)
        allow = button("A&llow", partial(self._answer, True), look="primary")
        self._request = holding(row(self.terms, allow, button("Den&y", partial(self._answer, False))))
        self._accept = button("", partial(self._do, actions.AcceptProposal), look="primary")
        self._duel = holding(row(self._accept, button("Not a fight", partial(self._do, actions.NotAFight))))
        self.likeliest = button("", self._take_likeliest, look="primary")
        self._unclear = holding(row(self.likeliest, menu_button("Something else", self._other_meanings)))
        self._copy = button("&Copy status", self._copy_status, "Copy everyone's HP, and who must roll", look="quiet")
        lines = column(self.ruling, self.waiting, spacing=0)
        self.setLayout(
            row(lines, self._unclear, self._request, self._duel, self._copy, stretch=[1], margins=(3, 3, 6, 3))
        )

    def draw(self, fight: FightView | None, owners_next_roll: str) -> None:
        self._fight, request = fight, fight.requests[0] if fight and fight.requests else None
        unclear = fight.unclear[0] if fight and fight.unclear else None
        self.ruling.setText(fight.ruling if fight else "")
        if fight and (request or unclear):
            self.waiting.tell(request_in(fight) or (request.wish if request else ""), "wait")
        elif owners_next_roll:
            self.waiting.tell(f"Your next roll is for {owners_next_roll}", "wait")
        elif fight and fight.calls and not (fight.over or fight.prompt):
            self.waiting.tell("Make your next call with a button above, or say it in the game.", "")
        else:
            self.waiting.tell(fight.prompt if fight else "", "")
        self._unclear.setVisible(unclear is not None)
        self.likeliest.setVisible(bool(unclear and unclear.likeliest))
        self.likeliest.setText(plain_label(as_label(unclear.likeliest_typed)) if unclear else "")
        self._request.setVisible(request is not None and unclear is None)
        self._accept.setText("Count these rolls" if fight and fight.goes_on else "It is a duel")
        self.terms.setVisible(bool(request and (request.changes_a_roll or not request.asker)))
        self._duel.setVisible(bool(fight and fight.unconfirmed and not (request or unclear)))
        self._copy.setEnabled(fight is not None)

    def _take_likeliest(self) -> None:
        if self._fight and self._fight.unclear:
            self._meaning(self._fight.unclear[0].likeliest)()

    def _other_meanings(self) -> Iterator[Offer]:
        if (fight := self._fight) and fight.unclear and (fighter := fight.fighter(fight.unclear[0].seat)):
            yield from option_offers(fight, fighter, self._meaning)
            yield Offer("It was only talk", self._meaning(None))

    def _meaning(self, declaration: Declaration | None) -> Callable[[], None]:
        assert self._fight
        meant = actions.SayWhatWasMeant(fight=self._fight.id, seat=self._fight.unclear[0].seat, declaration=declaration)
        return partial(self._page.do, meant)

    def _do(self, kind: type[actions.AcceptProposal | actions.NotAFight]) -> None:
        if self._fight:
            self._page.do(kind(fight=self._fight.id))

    def _copy_status(self) -> None:
        if self._fight:
            self._page.link.copy_wanted.emit(self._fight.status_lines)

    def _answer(self, allowed: bool) -> None:
        if not (self._fight and self._fight.requests):
            return
        asker, terms = self._fight.requests[0].asker, self.terms.text().strip()
        self._page.do(actions.Answer(allowed=allowed, fight=self._fight.id, asker=asker, text=terms if allowed else ""))
        self.terms.clear()
