"""Times the real program beside its baselines, in one run.

`python -m tests.bench` runs every part, and `python -m tests.bench latency scan` runs only those two.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.program import run

PARTS = ["latency", "scan", "rules", "start", "fights", "growth", "report", "console", "campaign", "tray", "endurance"]


def as_installed(folder):
    """Has compiled modules kept and output buffered, whatever the developer's shell asks for."""
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(name, None)
    os.environ.setdefault("PYTHONPYCACHEPREFIX", str(folder / "compiled"))
    os.environ["ROLLREF_HOME"] = str(folder)
    run("audit", os.devnull)


def run_part(name, folder):
    part = import_module(f"tests.bench.{name}")
    print(f"\n{part.__doc__}\n", flush=True)
    part.main(folder)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or PARTS
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}. The parts are: {', '.join(PARTS)}")
    with TemporaryDirectory() as top:
        as_installed(Path(top))
        for name in chosen:
            folder = Path(top, name)  # Each part begins with no settings and an empty journal.
            folder.mkdir(exist_ok=True)
            os.environ["ROLLREF_HOME"] = str(folder)
            with ProcessPoolExecutor(1) as process:  # Qt can be started only once in a process.
                process.submit(run_part, name, folder).result()


if __name__ == "__main__":
    main()
