"""This page keeps the roster, with a form for each sheet that is checked as it is typed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit

from companion.desktop import choosers
from companion.desktop.background import in_background
from companion.desktop.console.asking import if_sure
from companion.desktop.console.form import FiguresForm
from companion.desktop.console.page import Page
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.link import Link
from companion.desktop.widgets import Banner, Rows, Text, button, column, having, labelled, row
from companion.engine import earning
from companion.engine.news import Snapshot
from companion.engine.session import Session
from companion.engine.terms import rulesets_of
from companion.referee import figures, names
from companion.referee.features import EarnsExp
from companion.referee.figures import FORM_NAME, FORM_UNREAD, Figures
from companion.referee.moves import Entrant
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.referee.state.actions import ForgetStatedSheet
from companion.referee.state.terms import Character, Roster
from companion.rulesets.rules_file.play.bout import FileBout
from companion.store import files, roster

LONGEST_FORM = 20_000


class _Typed(NamedTuple):
    name: str
    figures: dict[str, Any]


class SheetsPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._drafts: dict[tuple[str, str], _Typed] = {}  # These were typed and not saved, by character and rules.
        self._shown, self._loaded = ("", ""), _Typed("", {})
        self._just_saved = ""  # This character is to be selected once the roster lists them.
        self._kind: Rules | None = None  # The form was made for these rules.
        self._earned: Mapping[str, Any] = {}
        self.characters = having(Rows("Character", "Sheets", fitted=()), itemSelectionChanged=self._show_chosen)
        self.hosts = having(QLineEdit(), placeholderText="Ann, Bob", editingFinished=self._save_hosts)
        self.name = QLineEdit()
        self.player = having(QLineEdit(), placeholderText="the name on the rolls, where it differs")
        self.npc = having(QCheckBox("as an NP&C"), checked=True, visible=False, toggled=self._check)
        self.npc.setToolTip("Untick it for their own character")
        self.player.textChanged.connect(lambda player: self.npc.setVisible(bool(player.strip())))
        self.rules = having(RulesChoice(link), currentTextChanged=self._load_sheet)
        self.form, self.verdict = having(FiguresForm(), changed=self._check), Banner()
        self.level_up = button("&Level up", self._level_up, "Write in the levels and EXP that they have earned")
        self._lay_out()

    def _lay_out(self) -> None:
        name = row(self.name, Text("Rules", wrap=False), self.rules)
        who = labelled({"Name": name, "Played by": row(self.player, self.npc)})
        listing = column(
            self.characters,
            row(button("&New", self.characters.clearSelection), button("Remove…", self._remove, look="danger")),
            row(button("&Import…", self._import), button("&Export…", self._export)),
            labelled({"Other &hosts": self.hosts}),
        )
        paste = button("&Paste a sign-up form", lambda: self._read_form(QGuiApplication.clipboard().text()))
        ending = row(paste, self.level_up, None, button("&Save", self._save, look="primary"))
        self.setLayout(row(listing, column(who, self.form, self.verdict, ending), stretch=[1, 3], spacing=8))

    def draw(self, snapshot: Snapshot) -> None:
        agreed = snapshot.terms.roster
        listed = {name: ", ".join(character.sheets) for name, character in agreed.characters.items()}
        known = set(map(key, listed))
        listed |= {name: "from chat" for name in snapshot.table.stated if key(name) not in known}
        self.characters.fill((name, [name, sheets]) for name, sheets in listed.items())
        for name in listed:
            if key(name) == key(self._just_saved):
                self._just_saved, self._shown = "", (name, self._shown[1])
                with QSignalBlocker(self.characters):
                    self.characters.choose(name)
        if not self.hosts.hasFocus():
            self.hosts.setText(", ".join(agreed.hosts))
        if self._kind is None or self._kind.SHEET.__struct_fields__ != self._rules.SHEET.__struct_fields__:
            self._load_sheet()

    @property
    def _rules(self) -> Rules:
        return self.rules.ruleset.rules

    @property
    def _roster(self) -> Roster:
        return self.link.snapshot.terms.roster

    @property
    def _file(self) -> Path:
        return Path(self.link.snapshot.settings.roster or files.home() / "roster.toml")

    # These show a sheet.

    def _show_chosen(self) -> None:
        character = self._roster.characters.get(self.characters.chosen_key, Character())
        self.player.setText(character.player or "")
        self.npc.setChecked(character.npc or not character.player)
        if character.sheets and self._rules.NAME not in character.sheets:
            self.rules.choose(next(iter(character.sheets)))
        else:
            self._load_sheet()

    def _load_sheet(self) -> None:
        name, rules = self.characters.chosen_key, self._rules
        agreed = self._roster.characters.get(name, Character()).sheets.get(rules.NAME) or rules.usual_sheet()

        def look_up(session: Session) -> tuple[Figures, Mapping[str, Any]]:
            sheet = session.live.engine.table.sheet(key(name), rules) if session.live and name else agreed
            return sheet, earning.total(session.journal, key(name), rules)

        self._kind = rules
        self.link.ask(look_up, lambda found: self._show_sheet(name, rules, *found))

    def _show_sheet(self, name: str, rules: Rules, sheet: Figures, earned: Mapping[str, Any]) -> None:
        """What was typed and not saved is there again when the user comes back to it."""
        if (name, rules.NAME) != (self.characters.chosen_key, self._rules.NAME):
            return
        if self._typed() != self._loaded and self.form.fields:
            self._drafts[self._shown] = self._typed()
        if name != self._shown[0]:
            self.name.setText(name)
        self._earned = earned
        self.form.build(rules.SHEET)
        self.form.display(self._as_table(sheet))
        self._shown, self._loaded = (name, rules.NAME), _Typed(name, self.form.stated())
        if draft := self._drafts.pop(self._shown, None):
            self.name.setText(draft.name or self.name.text())
            self.form.display(draft.figures)
            self.verdict.tell("This has not been saved yet.", "wait")
        self.level_up.setVisible(issubclass(rules, EarnsExp))

    def _typed(self) -> _Typed:
        return _Typed(self.name.text(), self.form.stated())

    def _as_table(self, sheet: Figures) -> dict[str, Any]:
        """A figure that house rules have changed is written even where it is the ruleset's own."""
        every = dict(zip(sheet.__struct_encode_fields__, msgspec.structs.astuple(sheet), strict=True))
        changed = {name: every[name] for name in msgspec.to_builtins(self._rules.usual_sheet())}
        table: dict[str, Any] = msgspec.to_builtins(changed) | msgspec.to_builtins(sheet)
        return table

    # These check and change it.

    def _check(self) -> Figures | None:
        """A sheet that breaks a limit can still be saved."""
        rules, stated = self._rules, self.form.stated()
        with self._showing_refusals():
            sheet = figures.read(rules.SHEET, stated, rules.usual_sheet())
            self._judge(sheet, is_blank=not stated)
            return sheet
        return None

    def _judge(self, sheet: Figures, is_blank: bool) -> None:
        rules = self._rules
        if issubclass(rules, FileBout):
            self.form.show_usual(rules.trial(sheet).actor.full)
        is_npc = self.npc.isChecked() and bool(self.player.text().strip())
        if faults := rules.faults(Entrant(self.name.text(), 0, sheet, is_npc, self._earned)):
            self.verdict.tell(" ".join(map(self._reason, faults)))
        elif hints := rules.hints(sheet) if issubclass(rules, EarnsExp) else []:
            self.verdict.tell(" ".join(map(self._reason, hints)), "wait")
        else:
            self.verdict.tell("" if is_blank else "This sheet breaks no limit.", "good")

    @contextmanager
    def _showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.verdict.tell(self._reason(refusal))

    def _reason(self, refusal: Refusal) -> str:
        return self.rules.ruleset.words.text(refusal.reason)

    def _read_form(self, text: str) -> None:
        stated = dict(self._rules.SHEET.from_text(text[:LONGEST_FORM]))
        name, unread = stated.pop(FORM_NAME, ""), stated.pop(FORM_UNREAD, ())
        self.name.setText(self.name.text() or name)
        if not stated:
            self.verdict.tell(f"The clipboard holds no sign-up form for {self._rules.NAME}. Copy one first.")
            return
        with self._showing_refusals():
            self.form.display(msgspec.to_builtins(figures.read(self._rules.SHEET, stated)))
            if unread:
                self.verdict.tell(f"These words could not be read: {'; '.join(unread)}", "wait")

    def _level_up(self) -> None:
        rules, sheet = self._rules, self._check()
        character = key(self.name.text())

        def write_in(earned: Mapping[str, Any]) -> None:
            assert issubclass(rules, EarnsExp)
            self._earned, advanced = earned, rules.advanced(sheet, earned)
            self.form.display(msgspec.to_builtins(advanced))
            if advanced == sheet:
                self.verdict.tell("They have earned nothing that this sheet does not show.", "wait")

        if sheet is not None:
            self.link.ask(lambda session: earning.total(session.journal, character, rules), write_in)

    # These change the roster's file.

    def _save(self) -> None:
        if (sheet := self._check()) is None:
            return
        rules, typed, player = self._rules.NAME, self._typed(), self.player.text().strip()
        if not typed.name.strip():
            self.verdict.tell("Give the character a name.")
            return

        def saved(name: str) -> None:
            self._loaded, self._just_saved = typed, name
            self.redraw()
            if key(name) in map(key, self.link.snapshot.table.stated):
                self.do(ForgetStatedSheet(name=name, rules=rules))

        with self._showing_refusals():
            name = names.checked(typed.name)
            changes: dict[str, Any] = {"player": None, "npc": None, rules: self._as_table(sheet)}
            if player:
                changes |= {"player": names.checked(player), "npc": self.npc.isChecked() or None}
            said = f"Saved in {self._file.name}. Its figures count from their next fight."
            self._write(partial(roster.save, self._file, name, changes), said, partial(saved, name))

    def _write(self, writing: Callable[[], None], said: str, then: Callable[[], None] | None = None) -> None:
        def written(problem: str) -> None:
            self.verdict.tell(problem or said, "bad" if problem else "good")
            if then and not problem:
                then()

        self.write(writing, written, roster=str(self._file))

    def _save_hosts(self) -> None:
        with self._showing_refusals():
            hosts = [names.checked(name) for name in self.hosts.text().split(",") if name.strip()]
            if hosts != self._roster.hosts:
                self._write(partial(roster.save_hosts, self._file, hosts), "The hosts are saved.")

    def _remove(self) -> None:
        if name := self.characters.chosen_key:
            remove = partial(self._write, partial(roster.save, self._file, name, None), f"Removed {name}.")
            if_sure(self, f"Remove {name} from the roster, with all their sheets?", remove)

    def _import(self) -> None:
        if file := choosers.to_open("Import a roster", kinds="*.toml"):
            self.take_in(file)

    def take_in(self, file: Path) -> None:
        def merge(theirs: Roster) -> None:
            said = f"Imported {len(theirs.characters)} characters."
            write = partial(self._write, partial(roster.merge, self._file, file), said)
            if both := len(set(map(key, theirs.characters)) & set(map(key, self._roster.characters))):
                if_sure(self, f"{both} of those characters are in your roster already. Take their new sheets?", write)
            else:
                write()

        in_background(self, partial(roster.load, file, rulesets_of(self.link.snapshot.terms)), merge, self.verdict.tell)

    def _export(self) -> None:
        if file := choosers.to_save("Export the roster", "roster.toml"):
            with self.verdict.showing_mistakes():
                files.replace(file, files.text_of(self._file).encode())
                self.verdict.tell(f"Saved {file}", "good")
