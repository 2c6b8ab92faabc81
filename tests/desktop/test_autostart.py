import plistlib
import subprocess
import sys
from configparser import ConfigParser

import pytest

from companion.desktop import autostart
from parsers.errors import BadInput

WINDOWS = sys.platform == "win32"


@pytest.fixture(autouse=True)
def registry(monkeypatch):
    """No test changes what starts on the developer's own Windows."""
    if WINDOWS:
        for name in ("_RUN", "_APPROVED"):
            monkeypatch.setattr(autostart, name, rf"Software\rollref-tests\{name}")
    yield
    if WINDOWS:
        subprocess.run(["reg", "delete", r"HKCU\Software\rollref-tests", "/f"], capture_output=True)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(name="Zoë's games"):
        launcher = tmp_path / name / ("rollref-tray.exe" if WINDOWS else "rollref-tray")
        launcher.parent.mkdir()
        launcher.touch()
        monkeypatch.setattr(sys, "executable", str(launcher.with_name("python")))
        return launcher

    return install


def test_it_turns_on_and_off_however_often_it_is_asked(install):
    install()
    assert not autostart.is_on()
    for on in (False, True, True, False, False):
        autostart.turn(on)
        assert autostart.is_on() == on


def test_an_entry_for_a_copy_that_has_moved_counts_as_off(install):
    install("old")
    autostart.turn(True)
    install("new")
    assert not autostart.is_on()
    autostart.turn(True)
    assert autostart.is_on()


def test_it_is_refused_with_no_launcher_to_start(install):
    install().unlink()
    with pytest.raises(BadInput, match="Install rollref again"):
        autostart.turn(True)


@pytest.mark.skipif(WINDOWS, reason="uses the registry")
def test_a_place_that_cannot_be_written_is_named(install, user):
    install()
    for folder in (".config", "Library"):
        (user / folder).touch()
    with pytest.raises(BadInput, match=r"rollref\.\w+: could not be changed"):
        autostart.turn(True)
    assert not autostart.is_on()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_linux_gets_a_desktop_entry_with_its_path_escaped(install, user, tmp_path):
    install('Zoë "100%" $5')
    autostart.turn(True)
    entry = ConfigParser(interpolation=None)
    entry.read(user / ".config/autostart/rollref.desktop", "utf-8")
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/Zoë \\"100%%\\" \\$5/rollref-tray"'


@pytest.mark.skipif(WINDOWS, reason="uses the registry")
def test_macos_gets_a_launch_agent(install, user, monkeypatch):
    launcher = install()
    monkeypatch.setattr(sys, "platform", "darwin")
    autostart.turn(True)
    job = plistlib.loads((user / "Library/LaunchAgents/rollref.plist").read_bytes())
    assert (job["Label"], job["Program"], job["RunAtLoad"]) == ("rollref", str(launcher), True)


@pytest.mark.skipif(not WINDOWS, reason="needs Windows")
def test_windows_gets_a_quoted_command_that_task_manager_can_turn_off(install):
    import winreg

    launcher = install()
    autostart.turn(True)
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, autostart._RUN) as key:
        assert winreg.QueryValueEx(key, "rollref") == (f'"{launcher}"', winreg.REG_SZ)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, autostart._APPROVED) as key:
        winreg.SetValueEx(key, "rollref", 0, winreg.REG_BINARY, b"\3" + bytes(11))
    assert not autostart.is_on()
    autostart.turn(True)
    assert autostart.is_on()
