r"""Installs, upgrades and removes rollref for this Windows account, so it runs only when it is given an installer.

set ROLLREF_INSTALLER=dist\rollref-1.2.3-setup.exe
"""

import os
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from tests.program import PATIENCE, append, running, until

winreg = pytest.importorskip("winreg", reason="needs Windows")
pytestmark = pytest.mark.skipif("ROLLREF_INSTALLER" not in os.environ, reason="needs ROLLREF_INSTALLER")

ACCOUNT = dict(os.environ)  # as it is before the tests' own home is put in
APPS = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\rollref"
RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
MENU_ENTRY = platformdirs.user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs/rollref.lnk"
PASTER = "from PySide6.QtGui import QGuiApplication as App; app = App([]); print(app.clipboard().text())"
# EverQuest's chat takes only ASCII, so its rulings need the tables that spell other letters.
EVERQUEST = "[Tue Sep 07 17:32:50 2021] [1-100]: {} rolled by {}.\r\n"


def silently(program):
    subprocess.run([program, "/S"], env=ACCOUNT, check=True, timeout=10 * PATIENCE)


def registered(key, name):
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


@pytest.mark.timeout(40 * PATIENCE)
def test_it_installs_referees_upgrades_while_running_and_leaves_only_the_user_s_data(tmp_path, home):
    installer, log = Path(ACCOUNT["ROLLREF_INSTALLER"]).resolve(), tmp_path / "WoWChatLog.txt"
    log.touch()
    desktop = ACCOUNT | {"ROLLREF_HOME": str(home), "QT_QPA_PLATFORM": "windows", "PYSTRAY_BACKEND": "win32"}

    def follow_in_german(log):
        (home / "settings.toml").write_text(f"log = '{log}'\nlanguage = 'de'", encoding="utf-8")

    def pasted():
        command = [sys.executable, "-X", "utf8", "-c", PASTER]
        return subprocess.check_output(command, env=desktop, encoding="utf-8", timeout=PATIENCE)

    def is_ruled_on(one, other):
        """Nothing tells when the tray has begun to follow the log, so this rolls again each time it is asked."""
        append(log, f"Éowyn würfelt. Ergebnis: {one} (1-100)", f"Jürgen würfelt. Ergebnis: {other} (1-100)")
        return f"Éowyn {one} gegen Jürgen {other}" in pasted()

    def is_spelt_in_ascii(log):
        with log.open("ab") as file:
            file.write((EVERQUEST.format(70, "Zoë") + EVERQUEST.format(30, "Björn")).encode())
        return "Zoe 70 gegen Bjorn 30" in pasted()

    silently(installer)
    folder = Path(registered(APPS, "InstallLocation"))
    tray = folder / "rollref-tray.exe"
    assert MENU_ENTRY.is_file()
    assert {file.name for file in folder.glob("*.txt")} == {"THIRD-PARTY-LICENCES.txt", "INSTALLER-LICENCE.txt"}

    (old_game := tmp_path / "eqlog.txt").touch()
    follow_in_german(old_game)
    with running([tray], env=desktop):
        until(lambda: is_spelt_in_ascii(old_game), 3 * PATIENCE)

    follow_in_german(log)
    (folder / "_internal/from-an-older-version.toml").touch()
    with running([tray], env=desktop) as old:
        until(lambda: is_ruled_on(50, 20), 3 * PATIENCE)
        silently(installer)
        assert old.poll() == 0  # it quit by itself when asked
    assert not (folder / "_internal/from-an-older-version.toml").exists()

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN) as key:
        winreg.SetValueEx(key, "rollref", 0, winreg.REG_SZ, f'"{tray}"')
    with running([tray], env=desktop) as new:
        until(lambda: is_ruled_on(31, 62), 3 * PATIENCE)
        silently(folder / "uninstall.exe")  # which goes on in a copy of itself
        assert new.wait(3 * PATIENCE) == 0
    until(lambda: not (folder.exists() or registered(APPS, "DisplayName") or registered(RUN, "rollref")), 3 * PATIENCE)
    assert not MENU_ENTRY.exists()
    assert log.name in (home / "settings.toml").read_text(encoding="utf-8")
