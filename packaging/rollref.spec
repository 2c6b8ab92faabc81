# PyInstaller's recipe for one folder with both programs. bundle.py runs it, with the unpacked wheel on the path.

import re
import sys
from importlib.metadata import distribution
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE

from companion.desktop.icon import die

PACKAGING = Path(SPECPATH)
sys.path.append(SPECPATH)
import licences

# rollref is in English, opens no connection and paints without OpenGL.
UNUSED_QT = re.compile(r"PySide6/(.*/)?(translations/|tls/|networkinformation/|opengl32sw)")
# Libraries import these only for features that rollref does not use. setuptools, which comes for its copy of tomli,
# would be loaded at every start, and tzdata is 600 files.
UNUSED_MODULES = ["tkinter", "PIL._avif", "rich", "setuptools", "tzdata"]

for kind, size in {"png": 256, "ico": 256, "icns": 1024}.items():  # Pillow adds the smaller sizes
    die("following", size).save(f"rollref.{kind}")

# All of the wheel goes in, whether an import leads to it or not. Its metadata has the version and the entry points.
wheel = distribution("rollref")
modules = [file.with_suffix("").as_posix().removesuffix("/__init__") for file in wheel.files if file.suffix == ".py"]
analysis = Analysis(
    [PACKAGING / "programs/console.py", PACKAGING / "programs/tray.py"],
    hiddenimports=[module.replace("/", ".") for module in modules],
    datas=[(str(file.locate()), str(file.parent)) for file in wheel.files if file.suffix != ".py"],
    hookspath=[str(PACKAGING / "hooks")],
    excludes=UNUSED_MODULES,
    module_collection_mode=dict.fromkeys(licences.REPLACEABLE, "py"),
)
files = [entry for entry in analysis.binaries + analysis.datas if not UNUSED_QT.match(Path(entry[0]).as_posix())]
sources = [Path(source) for _, source, kind in [*files, *analysis.pure] if kind != "SYMLINK" and source not in ("-", None)]
licences.write(sources, own=[Path.cwd().resolve(), PACKAGING.resolve()], file=Path(licences.NAME))
files.append((licences.NAME, str(Path(licences.NAME).resolve()), "DATA"))
code = PYZ(analysis.pure)
*start_up, console_script, tray_script = analysis.scripts  # PyInstaller's own come first


def program(name, script, console):
    icon = str(Path("rollref.ico").resolve()) if sys.platform == "win32" else None
    return EXE(code, [*start_up, script], exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


folder = COLLECT(
    program("rollref", console_script, console=True),
    program("rollref-tray", tray_script, console=False),
    files,
    name="rollref",
    upx=False,  # virus scanners distrust packed programs
)
BUNDLE(  # does nothing except on macOS
    folder,
    name="rollref.app",
    icon=str(Path("rollref.icns").resolve()),
    version=wheel.version,
    info_plist={"CFBundleExecutable": "rollref-tray", "LSUIElement": True},  # in the menu bar, and not in the Dock
)
