"""A stand-in for the game, which runs the real addon, and the real follower on the file that it writes."""

from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lupa.lua51 import LuaRuntime

from companion.engine.addon import contents
from companion.engine.engine import Engine
from companion.engine.terms import reading_of, terms_of
from companion.follow.followed_log import FollowedLog
from companion.referee.output.notices import Found, Ruling
from companion.store.settings import Settings

ADDON = Path(__file__).parents[2] / "packaging/addon/rollref"
BLOCK = 48 * 1024
FRAME = 1 / 30  # seconds, on a slow computer
ENGLISH = "%s rolls %d (%d-%d)"


files = cache(contents.files)


class Row(NamedTuple):
    """This is what one fighter's frame shows."""

    health: str
    filled: float
    column: int
    notes: str
    marker: str
    is_dim: bool
    must_roll: bool


class Client:
    def __init__(
        self,
        log,
        wording=ENGLISH,
        emote="{} {}",
        realm="",
        modern=True,
        logs_first=True,
        logging=False,
        surname=None,
        tells_logging=True,
        calls_by_other_addons=0,
        for_host=True,
        owner="Ann",
        saved=None,
    ):
        self.group, self.in_raid, self.target, self.typing, self.rolled = [], False, None, None, []
        self.leaders, self.assistants, self.offline, self.creatures, self.role_play_names = [], [], [], [], {}
        self.surname, self.tells_logging = surname, tells_logging
        self.logging_calls = [0.0] * calls_by_other_addons
        self.speaks, self.speaks_system, self.spoken = False, True, []
        self.log, self.wording, self.modern, self.logging = log, wording, modern, logging
        self.owner, self.now, self.locked = owner, 0.0, False
        self.shown, self.switched, self.buffer = [], [], b""
        self._emote, self._realm, self._logs_first = emote, realm, logs_first
        lua = LuaRuntime(unpack_returned_tuples=True)
        self._widgets = lua.execute(Path(__file__).with_name("widgets.lua").read_bytes())
        self._lua = lua.execute(Path(__file__).with_name("client.lua").read_bytes(), self, self._widgets)
        for line in files(for_host)["rollref.toc"].decode().splitlines():
            if line and not line.startswith("#"):
                self._lua.load(files(for_host)[line], line)
        if saved:
            self._lua.api.RollrefSettings = lua.table_from(saved, recursive=True)
        if for_host:
            log.touch()
            settings = Settings(log=str(log), rules="hits")
            self._followed = FollowedLog(log, reading_of(settings, finished=False))
            self.engine = Engine(terms_of(settings))
            self.engine.announce()
        self.notices = []
        self._lua.fire("PLAYER_LOGIN")
        self.wait(1)

    # What the addon calls

    def show(self, text):
        self.shown.append(text)

    def logging_chat(self, on=None):
        """The game answers five calls in ten seconds."""
        if sum(self.now - then < 10 for then in self.logging_calls) >= 5:
            return None
        self.logging_calls.append(self.now)
        if on is not None:
            self.switched.append(on)
            self.logging = on
        return self.logging

    def system_message(self, text):
        self.message("SYSTEM", text, "", text.partition("|")[0])

    def unit(self, unit):
        """Gives the name of a unit, with its realm if that is another. The group is listed without the owner."""
        kind, number = unit.rstrip("0123456789"), unit.lstrip("abcdefghijklmnopqrstuvwxyz")
        names = {"player": [self.owner], "target": [self.target], "party": self.group}
        return (names | {"raid": [*self.group, self.owner] if self.in_raid else []})[kind][int(number or 1) - 1]

    def unit_name(self, unit):
        name, _, realm = (self.unit(unit) or "").partition("-")
        return name or None, realm or (self.surname if unit == "player" else None)

    def is_among(self, unit, names):
        return self.unit(unit) in names

    def group_size(self):
        return len(self.group) + 1 if self.group else 0

    def role_play_name(self, unit):
        return self.role_play_names.get(self.unit(unit), self.unit_name(unit)[0])

    def random_roll(self, low, high):
        self.rolled.append((low, high))
        self.system_message(ENGLISH % (self.owner, low, low, high))

    # What players see

    def _shown(self, kind, parent=None):
        return list(self._widgets.shown(kind, parent).values())

    def _texts(self, parent):
        return [each.text for each in self._shown("FontString", parent)]

    @property
    def frames(self):
        """Gives each fighter's frame by the name on it."""
        rows = {}
        for bar in self._shown("StatusBar"):
            row, (health, name), (notes,) = bar.parent, self._texts(bar), self._texts(bar.parent)
            marker = (self._shown("Texture", bar)[-1].file or "").rpartition("_")[2]
            is_called = bool(self._shown("Texture", row))
            rows[name] = Row(health, bar.value / bar.most, row.x // 170, notes, marker, row.alpha < 1, is_called)
        return rows

    @property
    def board(self):
        return self._shown("StatusBar")[0].parent.parent

    @property
    def heading(self):
        return self._texts(self.board)[0]

    @property
    def banner(self):
        """Gives the banner's title and its button's, if it is shown."""
        buttons = [each for each in self._shown("Button") if each.template]
        return (*self._texts(buttons[0].parent), buttons[0].text) if buttons else None

    @property
    def saved(self):
        def plain(value):
            return {key: plain(each) for key, each in value.items()} if hasattr(value, "items") else value

        return plain(self._lua.api.RollrefSettings)

    # What players do

    def add_total_rp(self, **names):
        self.role_play_names = names
        self._lua.addTotalRP()

    def click(self, name):
        (bar,) = (each for each in self._shown("StatusBar") if name in self._texts(each))
        self._widgets.run(bar.parent, "OnClick")

    def press_roll(self):
        (button,) = (each for each in self._shown("Button") if each.template)
        self._widgets.run(button, "OnClick")

    def drag(self, left, top):
        self._widgets.run(self.board, "OnDragStart")
        self._widgets.move(self.board, left, top)
        self._widgets.run(self.board, "OnDragStop")

    def post(self, text, sender="Max-MoonGuard"):
        self.message("RAID", text, sender, f"[Raid] {sender}: {text}")

    def slash(self, text=""):
        assert self._lua.api.SLASH_ROLLREF1 == "/rollref"
        self._lua.api.SlashCmdList.ROLLREF(text)

    def roll(self, who, value):
        text = self.roll_text(who, value)
        self.message("SYSTEM", text, "", text)

    def roll_text(self, who, value):
        wording = self.wording
        for place in "1234":
            wording = wording.replace(f"%{place}$", "%")
        return wording % (who, value, 1, 100)

    def emote(self, who, text):
        sender = who.replace(" ", "-") if self.surname else f"{who}-MoonGuard"
        self.message("EMOTE", text, sender, self._emote.format(who + self._realm, text))

    def say(self, who, text):
        self.message("SAY", text, f"{who}-MoonGuard", f"{who}{self._realm} says: {text}")

    def message(self, kind, text, sender, logged):
        if self._logs_first:
            self.write(logged)
        if self.speaks and (kind != "SYSTEM" or self.speaks_system):  # It comes before the filters.
            self.spoken.append(text)
        if self._lua.fire(f"CHAT_MSG_{kind}", text, sender):
            self.show(logged)
        if not self._logs_first:
            self.write(logged)

    def wait(self, seconds, frame=FRAME):
        for _ in range(round(seconds / frame)):
            self.now += frame
            self._lua.frame()

    def quit(self):
        self._lua.fire("PLAYER_LOGOUT")
        self._save(len(self.buffer))

    # The log

    def write(self, text):
        if self.logging:
            time = datetime(2027, 1, 1, 20) + timedelta(seconds=self.now)
            self.buffer += f"1/1 {time.time().isoformat('milliseconds')}  {text}\r\n".encode()
        if len(self.buffer) >= BLOCK:
            self._save(BLOCK)

    def fill_until(self, room):
        """Leaves this many bytes of the block."""
        empty = len("1/1 20:00:00.000  \r\n")
        self.write("-" * ((BLOCK - len(self.buffer) - room - empty) % BLOCK))

    def _save(self, size):
        with self.log.open("ab") as file:
            file.write(self.buffer[:size])
        self.buffer = self.buffer[size:]
        self.engine.take(self._followed.read(), self._followed)
        self.notices += self.engine.notices()

    @property
    def logged(self):
        return self.log.read_bytes() + self.buffer

    @property
    def rulings(self):
        return [notice for notice in self.notices if isinstance(notice, Ruling)]

    @property
    def findings(self):
        return [(notice.finding.kind, notice.finding.who) for notice in self.notices if isinstance(notice, Found)]
