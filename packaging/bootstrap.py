"""This sets rollref up in .venv, on a machine that has only Python, then runs the demo, the checks or the build.

python packaging/bootstrap.py demo
python packaging/bootstrap.py test
python packaging/bootstrap.py bundle
python packaging/bootstrap.py installer    (on Windows)
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")

# Debian's and Ubuntu's names. Windows and macOS need nothing from the system.
FOR_QT = """libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libice6 libsm6 libx11-xcb1 libxkbcommon-x11-0
libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0
libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1 fonts-dejavu-core"""
FOR_TESTS = """chromium firefox-esr git lua-check xvfb openbox trayer xcompmgr xdotool xclip
irssi weechat-curses libident libwrap0 python3"""
IRC_SERVERS = ["ngircd", "atheme-services"]  # They are only unpacked, since installing them would start them.
FOR_BUNDLE = "binutils python3-dev"  # the second brings Python as a shared library

TYPES = [f"mypy --platform {system} --cache-dir .mypy_cache/{system}" for system in ("linux", "win32", "darwin")]
TESTS = "pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile"
CHECKS = ["ruff check .", "ruff format --check .", *TYPES, "lint-imports", TESTS]


class Job(NamedTuple):
    system_packages: list[str]
    requirement: str
    commands: list[str]


JOBS = {
    "demo": Job(FOR_QT.split() if os.environ.get("DISPLAY") else [], ".", ["rollref demo"]),
    "test": Job(f"{FOR_QT} {FOR_BUNDLE} {FOR_TESTS}".split(), ".[dev,bundle]", CHECKS),
    "bundle": Job(f"{FOR_QT} {FOR_BUNDLE}".split(), ".[bundle]", ["python packaging/bundle.py"]),
    "installer": Job([], ".[bundle]", ["python packaging/bundle.py", "python packaging/installer.py"]),
}


def run(*command: str | Path) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def apt(*arguments: str) -> None:
    as_root = [] if sys.platform == "win32" or os.geteuid() == 0 else ["sudo"]
    run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", *arguments)


def install_system_packages(wanted: list[str]) -> None:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\\n"]
    rows = subprocess.check_output(query, text=True).splitlines()
    installed = {name for row in rows if row.startswith("installed ") for name in row.split()}
    if missing := [package for package in wanted if package not in installed]:
        print("Installing", *missing, flush=True)
        apt("update")
        apt("install", "--yes", "--no-install-recommends", *missing)


def unpack_irc_programs(folder: Path = VENV / "irc") -> None:
    """Gets the server and the dice bots for the tests that play on IRC. Without them, those tests are skipped."""
    if sys.platform != "linux" or not shutil.which("apt-get") or (folder / "sopel").is_dir():
        return
    print("Unpacking an IRC server and two dice bots into .venv", flush=True)
    with TemporaryDirectory() as downloads:
        if subprocess.call(["apt-get", "-qq", "download", *IRC_SERVERS], cwd=downloads):
            apt("update")
            subprocess.check_call(["apt-get", "-qq", "download", *IRC_SERVERS], cwd=downloads)
        for package in Path(downloads).glob("*.deb"):
            run("dpkg", "--extract", package, folder)
    # The system's Python runs Sopel, and rollref's own libraries stay apart from Sopel's.
    pip: list[str | Path] = [PROGRAMS / "python", "-m", "pip", "--python", "/usr/bin/python3", "install", "--quiet"]
    run(*pip, "--target", folder / "sopel", "sopel>=8,<9")


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    if not (3, 11) <= sys.version_info < (3, 15):  # as in pyproject.toml, which an old Python cannot read
        sys.exit("rollref needs Python 3.11 to 3.14. Install one of those from python.org, and run this with it.")
    if sys.argv[1] == "installer" and sys.platform != "win32":
        sys.exit("The installer holds a Windows bundle, which only Windows can build.")
    job = JOBS[sys.argv[1]]
    install_system_packages(job.system_packages + ([] if find_spec("ensurepip") else ["python3-venv"]))
    if not shutil.which("pip", path=PROGRAMS):
        run(sys.executable, "-m", "venv", VENV)
    print("Installing rollref and its libraries into .venv", flush=True)
    run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", job.requirement)
    if sys.argv[1] == "test":
        unpack_irc_programs()
    for program, *arguments in map(str.split, job.commands):
        run(PROGRAMS / program, *arguments)
    if sys.argv[1] == "demo":
        print(f"\nTo referee your own game, run {PROGRAMS / 'rollref'}")


if __name__ == "__main__":
    main()
