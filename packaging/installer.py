"""This builds the Windows installer from the Windows bundle. It needs NSIS 3, and runs on any system.

python packaging/installer.py [FOLDER]    reads what bundle.py left in FOLDER, and writes to FOLDER/dist
"""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from PIL import Image

PACKAGING = Path(__file__).resolve().parent
DEBIANS_LICENCE = Path("/usr/share/doc/nsis/copyright")
PICTURE_SIZE = (328, 628)  # twice the size of the strip beside the first and last pages, for sharp screens
PICTURE_COLOUR = "#20242c"


def main(folder: Path = PACKAGING.parent) -> None:
    bundle, work = folder / "dist/rollref", folder / "build/bundle"
    if not (bundle / "rollref-tray.exe").is_file():
        sys.exit(f"{bundle} holds no Windows bundle. On Windows, run: python packaging/bootstrap.py installer")
    [wheel] = distributions(name="rollref", path=[str(bundle / "_internal")])
    output = folder / f"dist/rollref-{wheel.version}-setup.exe"
    _draw_picture(work / "rollref.png").save(work / "installer.bmp")
    defines = {
        "VERSION": wheel.version,
        "BUNDLE": bundle,
        "ICON": work / "rollref.ico",
        "PICTURE": work / "installer.bmp",
        "OUTPUT": output,
        "NSIS_LICENCE": _licence_of(Path(_makensis())),
    }
    options = ["-V2", "-WX", *(f"-D{name}={value}" for name, value in defines.items())]
    subprocess.run([_makensis(), *options, PACKAGING / "installer.nsi"], check=True)
    print(f"Built {output}")


def _makensis() -> str:
    """Returns NSIS's compiler, which its own installer does not put on the PATH."""
    usual_folder = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if program := shutil.which("makensis", path=usual_folder) or shutil.which("makensis"):
        return program
    sys.exit("The installer needs NSIS. Run `winget install NSIS.NSIS` (on Debian, `apt install nsis`), and try again.")


def _licence_of(makensis: Path) -> Path:
    """The uninstaller is made of NSIS's own code."""
    for file in (makensis.with_name("COPYING"), makensis.parent.with_name("COPYING"), DEBIANS_LICENCE):
        if file.is_file():
            return file
    sys.exit(f"NSIS's licence was not found beside {makensis}. Install NSIS again, with its documentation.")


def _draw_picture(icon: Path) -> Image.Image:
    picture = Image.new("RGB", PICTURE_SIZE, PICTURE_COLOUR)
    with Image.open(icon) as die:
        margin = (picture.width - die.width) // 2
        picture.paste(die, (margin, 2 * margin), mask=die)
    return picture


if __name__ == "__main__":
    main(*(Path(folder).resolve() for folder in sys.argv[1:]))
