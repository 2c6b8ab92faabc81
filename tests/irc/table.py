"""This sets up a real IRC server, a dice bot and two clients. All of them listen on and connect to 127.0.0.1 only."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from tests.program import PATIENCE, running, until

UNPACKED = Path(sys.prefix, "irc")  # by packaging/bootstrap.py
IS_POSSIBLE = (UNPACKED / "sopel").is_dir() and all(map(shutil.which, ["weechat", "irssi"]))
NOBODY = 65534  # The bots will not run as root.

NGIRCD = """[Global]
Name = irc.table.test
Info = table
Listen = 127.0.0.1
Ports = {port}
MotdPhrase = hello
AdminInfo1 = none
AdminInfo2 = none
AdminEMail = none@table.test
[Limits]
MaxConnectionsIP = 0
MaxNickLength = 30
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
IncludeDir =
[Server]
Name = services.table.test
MyPassword = link
PeerPassword = link
Passive = yes
ServiceMask = *Serv
"""
MODULES = """transport/rfc1459 protocol/base36uid protocol/ngircd backend/corestorage backend/opensex crypto/pbkdf2v2
nickserv/main nickserv/register chanserv/main chanserv/register chanserv/set_core chanserv/set_mlock
chanserv/set_gameserv gameserv/main gameserv/dice"""
ATHEME = """
serverinfo { name = "services.table.test"; desc = "services"; numeric = "00A"; recontime = 10; netname = "table";
  hidehostsuffix = "table.test"; adminname = "none"; adminemail = "none@table.test"; auth = none;
  loglevel = { error; info; network; }; maxlogins = 5; maxusers = 5; mdlimit = 30; casemapping = ascii; };
uplink "irc.table.test" { host = "127.0.0.1"; password = "link"; port = PORT; };
nickserv { nick = "NickServ"; user = "n"; host = "table.test"; real = "n"; maxnicks = 5; };
chanserv { nick = "ChanServ"; user = "c"; host = "table.test"; real = "c"; maxchans = 5; fantasy; trigger = "!"; };
gameserv { nick = "GameServ"; user = "g"; host = "table.test"; real = "g"; };
general { join_chans; cflags = { guard; }; commit_interval = 5; flood_msgs = 0; };
"""
SOPEL = """[core]
nick = Sopel
host = 127.0.0.1
port = {port}
use_ssl = false
owner = Ann
homedir = {home}
flood_burst_lines = 1000
channels =
    "#arena"
enable =
    dice
"""
IRSSI = """servers = ( { address = "127.0.0.1"; chatnet = "table"; port = "PORT"; autoconnect = "yes"; } );
chatnets = { table = { type = "IRC"; }; };
channels = ( { name = "#arena"; chatnet = "table"; autojoin = "yes"; } );
settings = {
  core = { real_name = "Bob"; user_name = "bob"; nick = "Bob"; };
  "irc/core" = { cmd_queue_speed = "0"; };
  "fe-text" = { paste_detect_time = "0"; };
  "fe-common/core" = { autolog = "yes"; };
};
"""
WEECHAT = [
    "/set logger.file.flush_delay 0",
    "/set weechat.look.paste_max_lines -1",
    "/set irc.server_default.anti_flood_prio_high 0",
    "/set irc.server_default.anti_flood 0",  # This is its name from WeeChat 4.2.
    "/set irc.server_default.tls off",
    "/server add table 127.0.0.1/{port} -nicks=Ann -autojoin=#arena",
    "/connect table",
]


def text(path):
    return path.read_text(errors="replace") if path.exists() else ""


class Table:
    """Ann plays in WeeChat, and Bob in irssi, with a clock that is five hours behind hers."""

    def __init__(self, root, stack):
        self.root, self._stack, self._keyboards = root, stack, {}
        self.logs = {
            "Ann": root / "Ann/.local/share/weechat/logs/irc.table.#arena.weechatlog",
            "Bob": root / "Bob/irclogs/table/#arena.log",
        }
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = probe.getsockname()[1]

    def env(self, name):
        (home := self.root / name).mkdir(exist_ok=True)
        system = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TERM": "xterm"}
        own = {"HOME": str(home), "ROLLREF_HOME": str(home / "rollref"), "TZ": "EST5" if name == "Bob" else "UTC0"}
        return system | own

    def type(self, name, line):
        os.write(self._keyboards[name], f"{line}\r".encode())

    def say(self, name, line):
        """Returns once the line is in both logs."""
        before = [text(log).count(line) for log in self.logs.values()]
        self.type(name, line)
        until(lambda: all(text(log).count(line) > count for log, count in zip(self.logs.values(), before, strict=True)))

    def hear(self, words, name="Ann"):
        until(lambda: words in text(self.logs[name]), 2 * PATIENCE)

    def set_up(self, bot):
        (settings := self.root / "ngircd.conf").write_text(NGIRCD.format(port=self._port))
        self._start("server", UNPACKED / "usr/sbin/ngircd", "--nodaemon", "--config", settings)
        until(lambda: "ready" in text(self.root / "server.out"))
        start_bot = {"GameServ": self._start_gameserv, "Sopel": self._start_sopel}[bot]
        commands = ";".join(WEECHAT).format(port=self._port)
        self._start_client("Ann", "weechat", "--plugins", "irc,logger", "--run-command", commands)
        self.hear("has joined #arena")
        (self.root / "Bob/.irssi").mkdir(parents=True)
        (self.root / "Bob/.irssi/config").write_text(IRSSI.replace("PORT", str(self._port)))
        self._start_client("Bob", "irssi")
        self.hear("has joined #arena", "Bob")
        self.type("Bob", "/window goto #arena")
        start_bot()

    def _start_gameserv(self):
        home = self._bots_home("usr")
        (libraries,) = {each.parent for each in home.glob("usr/lib/*/atheme")}
        modules = "".join(f'loadmodule "{libraries}/atheme/modules/{name}";\n' for name in MODULES.split())
        (home / "atheme.conf").write_text(modules + ATHEME.replace("PORT", str(self._port)))
        files = ["-c", home / "atheme.conf", "-D", home, "-l", home / "log", "-p", home / "pid"]
        self._start("bot", home / "usr/bin/atheme-services", "-n", *files, LD_LIBRARY_PATH=str(libraries))
        until(lambda: "finished synching" in text(self.root / "bot.out"))
        self.type("Ann", "/quote PRIVMSG NickServ :register tablepass ann@table.test")
        for command in ("register #arena", "set #arena gameserv all", "set #arena mlock +ts-n"):
            self.type("Ann", f"/quote PRIVMSG ChanServ :{command}")
        # GameServ speaks from outside the channel, which -n allows. The +s only shows that this has been done.
        until(lambda: re.search(r"Mode #arena \[\S*s", text(self.logs["Ann"])))

    def _start_sopel(self):
        home = self._bots_home("sopel")
        (home / "default.cfg").write_text(SOPEL.format(port=self._port, home=home))
        command = ["/usr/bin/python3", home / "sopel/bin/sopel", "start", "--config-dir", home]
        self._start("bot", *command, PYTHONPATH=str(home / "sopel"))
        self.hear("Sopel (")
        self.hear("Sopel [", "Bob")

    def _bots_home(self, programs):
        """The bot gets a copy of its programs, since the user that it runs as may not reach this folder."""
        home = Path(self.env("bot")["HOME"])
        shutil.copytree(UNPACKED / programs, home / programs, symlinks=True)
        if os.geteuid() == 0:
            os.chown(home, NOBODY, NOBODY)
        return home

    def _start(self, name, *command, **variables):
        is_root = name == "bot" and os.geteuid() == 0
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if is_root else {}
        out = self._stack.enter_context((self.root / f"{name}.out").open("w"))
        streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
        self._stack.enter_context(running(command, env=self.env(name) | variables, cwd=self.root, **streams, **user))

    def _start_client(self, name, *command):
        keyboard, terminal = os.openpty()
        self._stack.callback(os.close, keyboard)
        streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
        self._stack.enter_context(running(command, env=self.env(name), start_new_session=True, **streams))
        os.close(terminal)
        self._keyboards[name] = keyboard

        def ignore_the_screen():
            with suppress(OSError):  # The client has ended.
                while os.read(keyboard, 65536):
                    pass

        Thread(target=ignore_the_screen, daemon=True).start()


@contextmanager
def table_with(bot):
    with TemporaryDirectory(prefix="irc-table-") as folder, ExitStack() as stack:
        Path(folder).chmod(0o755)
        table = Table(Path(folder), stack)
        try:
            table.set_up(bot)
            yield table
        except BaseException:
            print(*map(text, [*Path(folder).glob("*.out"), *table.logs.values()]), sep="\n")
            raise
