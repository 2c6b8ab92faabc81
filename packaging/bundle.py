"""This builds the sdist, the wheel, and from the wheel a folder that runs with no Python and the players' addon.

python packaging/bundle.py [FOLDER]    writes FOLDER/dist, and works in FOLDER/build
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import licences

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent


def main(folder: Path = ROOT) -> None:
    dist, work = folder / "dist", folder / "build/bundle"
    shutil.rmtree(work, ignore_errors=True)
    _run("hatchling", "build", f"--directory={work / 'packages'}", cwd=ROOT)
    shutil.copytree(work / "packages", dist, dirs_exist_ok=True)

    # Freezing the wheel, and not the source, leaves pyproject.toml as the one list of what is shipped.
    [wheel] = work.glob("packages/*.whl")
    shutil.unpack_archive(wheel, work / "wheel", "zip")
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={dist}", f"--workpath={work}"]
    variables = {"PYTHONPATH": str(work / "wheel"), "PYSTRAY_BACKEND": "dummy"}  # so that it imports with no screen
    _run("PyInstaller", *options, str(PACKAGING / "rollref.spec"), cwd=work, **variables)

    _run("companion", "addon", "zip", str(dist), cwd=work, **variables)
    shutil.copy(work / licences.NAME, dist / "rollref")
    if sys.platform == "linux":
        for file in (*PACKAGING.glob("linux/*"), work / "rollref.png"):
            shutil.copy(file, dist / "rollref")
    print(f"Built in {dist}")


def _run(module: str, *arguments: str, cwd: Path, **variables: str) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], cwd=cwd, env=os.environ | variables, check=True)


if __name__ == "__main__":
    main(*(Path(folder).resolve() for folder in sys.argv[1:]))
