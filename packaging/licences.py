"""This gathers the licence of everything in a bundle into one file. rollref.spec gives it the files that go in."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

NAME = "THIRD-PARTY-LICENCES.txt"
KEPT = Path(__file__).resolve().parent / "licence-texts"
REPLACEABLE = ["PySide6", "shiboken6", "pystray", "Xlib"]  # These are under the LGPL, so they stay plain files.
HEADING = f"""rollref comes with the work of others, under the licences below.

The libraries under the LGPL are separate files in the folder _internal (on macOS, Contents/Frameworks). Among them are
{", ".join(REPLACEABLE)} and Qt. You may replace any of them with your own version. The source of each Python
library is on the Python Package Index, under the name and version given here.
"""
_MICROSOFTS_RUNTIME = re.compile(r"(?i)ucrtbase|api-ms-win-|vcruntime|msvcp")  # Python's licence has their terms.
_LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice|copyright|authors")


def write(sources: Iterable[Path], own: list[Path], file: Path) -> None:
    """Ends the build if anything in it has no licence to be found. What is in the `own` folders is rollref's."""
    owners = {
        Path(str(each.locate())).resolve(): library for library in distributions() for each in library.files or ()
    }
    paths = {path.resolve() for path in sources if not any(map(path.resolve().is_relative_to, own))}
    libraries = {owners[path].name: owners[path] for path in paths & owners.keys()}
    libraries["pyinstaller"] = distribution("pyinstaller")  # Its start-up program is in each of ours.
    texts = {f"{name} {library.version}": list(_of_library(library)) for name, library in sorted(libraries.items())}
    texts[f"Python {sys.version.split()[0]}"] = list(_of_python())
    others = paths - owners.keys()
    packages = _debian_packages(others)
    texts |= {f"{name}, from the system": list(_of_debian_package(name)) for name in sorted(set(packages.values()))}
    unknown = [path for path in others - packages.keys() if not _comes_with_python(path)]
    if lacking := [*(name for name, found in texts.items() if not found), *map(str, unknown)]:
        sys.exit(f"No licence was found for {', '.join(lacking)}. Teach packaging/licences.py where it is.")
    parts, first_under = [HEADING], dict[str, str]()
    for name, found in texts.items():
        parts.append(f"{'=' * 79}\n{name}\n{'=' * 79}")
        for text in dict.fromkeys(found):
            earlier = first_under.setdefault(text, name)
            parts.append(text if earlier == name else f"{text.strip().splitlines()[0]}: see {earlier}, above.")
    file.write_text("\n\n".join(parts), encoding="utf-8")


def _of_library(library: Distribution) -> Iterator[str]:
    if library.name.lower().startswith(("pyside6", "shiboken6")):  # Their packages have no licence file.
        yield from (_text(KEPT / name) for name in ("Qt.txt", "LGPL-3.txt", "GPL-3.txt"))
        return
    for each in library.files or ():
        if each.parts[0].endswith(".dist-info") and _LICENCE.search(each.as_posix().partition("/")[2]):
            yield _text(Path(str(each.locate())))


def _comes_with_python(path: Path) -> bool:
    return path.is_relative_to(Path(sys.base_prefix).resolve()) or bool(_MICROSOFTS_RUNTIME.match(path.name))


def _of_python() -> Iterator[str]:
    """On Windows, this file also has the licences of the libraries that Python comes with."""
    for folder in (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))):
        yield from map(_text, folder.glob("LICENSE*.txt"))


def _debian_packages(paths: set[Path]) -> dict[Path, str]:
    if not shutil.which("dpkg-query"):
        return {}
    # Debian lists some files under /lib, which is a link to /usr/lib.
    names = [name for path in paths for name in {str(path), str(path).removeprefix("/usr")}]
    listed = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True, check=False).stdout
    return {Path(path).resolve(): package for package, path in re.findall(r"(?m)^([^\s:,]+)\S*: (/.*)$", listed)}


def _of_debian_package(name: str) -> Iterator[str]:
    for file in Path("/usr/share/doc", name).glob("copyright"):
        yield (text := _text(file))
        common = {Path(path.rstrip(".")) for path in re.findall(r"/usr/share/common-licenses/[\w.-]+", text)}
        yield from (_text(path) for path in sorted(common) if path.is_file())


def _text(file: Path) -> str:
    return file.read_text("utf-8", "replace")
