"""These tests build the bundle, and run it."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.program import PATIENCE, append, running, until, watching
from tests.x11 import desktop

ROOT = Path(__file__).parents[2]
DUEL = ("Zoë rolls 50 (1-100)", "Bob rolls 20 (1-100)")
BUILD_TIME = 30 * PATIENCE
pytestmark = pytest.mark.timeout(2 * BUILD_TIME)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    subprocess.run([sys.executable, ROOT / "packaging/bundle.py", folder], check=True, timeout=BUILD_TIME)
    return (folder / "dist").rename(folder / "Zoë's games")


@pytest.fixture
def log(tmp_path):
    (tmp_path / "WoWChatLog.txt").touch()
    return tmp_path / "WoWChatLog.txt"


def files_of_wheel(folder):
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        return set(archive.namelist())


def test_the_wheel_has_every_file_of_the_program(dist):
    files = [file for package in ("companion", "parsers", "profiles") for file in (ROOT / package).rglob("[!.]*.*")]
    assert {file.relative_to(ROOT).as_posix() for file in files if file.suffix != ".pyc"} <= files_of_wheel(dist)


def test_the_build_makes_the_players_addon(dist):
    with zipfile.ZipFile(dist / "rollref-addon.zip") as archive:
        assert {"rollref/rollref.toc", "rollref/words.lua"} < set(archive.namelist())


def test_the_sdist_builds_the_same_wheel(dist, tmp_path):
    [sdist] = dist.glob("*.tar.gz")
    shutil.unpack_archive(sdist, tmp_path)
    source = tmp_path / sdist.name.removesuffix(".tar.gz")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel"]
    subprocess.run(build, cwd=source, check=True, timeout=3 * PATIENCE)
    assert files_of_wheel(source / "dist") == files_of_wheel(dist)


def test_the_bundle_has_the_wheel_s_data_and_none_of_the_libraries_extras(dist):
    inside = dist / "rollref/_internal"
    assert [name for name in files_of_wheel(dist) if not (name.endswith(".py") or (inside / name).exists())] == []
    for unused in ("Qt6OpenGL", "Qt6Svg", "Qt6Pdf", "Qt6Qml", "opengl32sw", ".qm", "setuptools", "tzdata"):
        assert list(inside.rglob(f"*{unused}*")) == []


def test_it_has_the_licence_of_each_library(dist):
    text = (dist / "rollref/THIRD-PARTY-LICENCES.txt").read_text("utf-8")
    named = {name.lower().replace("_", "-") for name in re.findall(r"(?m)^=+\n(\S+) ", text)}
    assert {"python", "pyside6-essentials", "shiboken6", "pystray", "watchdog", "stringzilla", "regex"} <= named
    assert ("GNU LESSER GENERAL PUBLIC LICENSE" in text, "Apache License" in text) == (True, True)


@on_linux
@pytest.mark.parametrize("library", ["pystray", "Xlib", "PySide6"])
def test_a_library_under_the_lgpl_can_be_replaced(dist, library):
    file = dist / "rollref/_internal" / library / "__init__.py"
    as_built = file.read_bytes()
    file.write_text("import os; os.write(1, b'my own version'); os._exit(0)")
    try:
        with desktop() as screen:
            assert "my own version" in screen.run(dist / "rollref/rollref-tray")
    finally:
        file.write_bytes(as_built)


def test_it_referees_a_live_log_with_no_python_to_be_found(dist, log, tmp_path):
    bare = {"cwd": tmp_path, "env": os.environ | {"PATH": ""}}
    with watching(log, "--headless", program=[dist / "rollref/rollref"], **bare) as expect:
        append(log, *DUEL)
        assert "Zoë 50 vs Bob 20. Bob takes 1" in expect("ruling")["text"]


def test_it_has_what_the_shelf_and_a_report_need(dist, log, tmp_path):
    def rollref(*arguments):
        command = [dist / "rollref/rollref", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8", timeout=3 * PATIENCE)

    assert "A duel" in rollref("rules", "list")
    append(log, "Zoë says: !fight crits-and-counters Zoë vs Bob", "Zoë rolls 15 (1-20)", "Bob rolls 3 (1-20)")
    rollref("audit", log, "--since", "1 Jan 2001 20:00 UTC", "--output", "report.html")
    assert "Zoë vs Bob" in (tmp_path / "report.html").read_text("utf-8")


@on_linux
def test_its_tray_referees_a_live_log_and_its_doctor_can_start_a_worker(dist, log, home):
    (home / "settings.toml").write_text(f"log = '{log}'", encoding="utf-8")
    with desktop() as screen:
        assert "ok  Clipboard" in screen.run(dist / "rollref/rollref", "doctor")
        with running([dist / "rollref/rollref-tray"], env=screen.env):
            # Nothing shows when the tray has begun to follow the log, so the duel goes on until it is heard.
            assert "Zoë 50 vs Bob 20. Bob takes 1" in until(lambda: append(log, *DUEL) or screen.clipboard())


@on_linux
def test_it_adds_itself_to_the_menu(dist, user, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    subprocess.run([dist / "rollref/add-to-menu"], check=True, timeout=PATIENCE)
    assert "~/.local/bin/rollref-tray" in (user / ".local/share/applications/rollref.desktop").read_text()
    assert (user / ".local/share/icons/hicolor/256x256/apps/rollref.png").read_bytes().startswith(b"\x89PNG")
    assert (user / ".local/bin/rollref-tray").samefile(dist / "rollref/rollref-tray")
    version = subprocess.check_output([user / ".local/bin/rollref", "--version"], timeout=PATIENCE)
    assert version.startswith(b"rollref, version")
