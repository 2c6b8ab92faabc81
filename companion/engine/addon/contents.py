"""This gives the addon's files. Its words are made from the language files, so that each is written once."""

from pathlib import Path
from string import Formatter
from typing import cast
from zipfile import ZIP_DEFLATED, ZipFile

from companion.referee.language.words import Language
from companion.referee.ruleset import Rules
from companion.rulesets import RULESETS
from companion.rulesets.rules_file.play.bout import FileBout
from companion.store import languages, wording
from companion.store.rulesets import Rulesets
from parsers.errors import BadInput

ZIP = "rollref-addon.zip"
_FOR_HOSTS = ("log.lua", "flush.lua", "reports.lua", "host.lua")  # Only these touch the chat log.
_ENDINGS = (
    *("wins", "win", "draw", "ended", "no_winner", "called_off"),
    *("flees", "flees_several", "yields", "yields_several"),
)


def files(for_host: bool) -> dict[str, bytes]:
    """Gives the content of each file by its name. A player's addon has none that could write to the log."""
    left_out = () if for_host else _FOR_HOSTS
    found = {file.name: file.read_bytes() for file in sorted(_shipped().iterdir()) if file.name not in left_out}
    listed = found["rollref.toc"].splitlines(keepends=True)
    found["rollref.toc"] = b"".join(line for line in listed if line.decode().strip() not in left_out)
    found["words.lua"] = f"-- Made from rollref's language files.\nselect(2, ...).words = {_lua(_words())}\n".encode()
    return found


def save_zip(place: Path) -> Path:
    """Saves the players' addon in this folder, or else as this file, and returns the file."""
    file = place / ZIP if place.is_dir() else place
    if file.suffix.lower() != ".zip":
        raise BadInput(f"{place}: give a folder that exists, or a file name that ends in .zip.")
    try:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name, content in files(for_host=False).items():
                archive.writestr(f"rollref/{name}", content)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}. Check the folder, and that your account may write there.") from None
    return file


def _shipped() -> Path:
    """Returns the addon's own folder, in a checkout or where a wheel puts it."""
    root = Path(__file__).parents[3]
    checkout = root / "packaging/addon/rollref"
    return checkout if checkout.is_dir() else root / "rollref_addon"


def _words() -> dict[str, object]:
    shipped = list(map(languages.load, languages.codes()))
    every = [said for language in shipped for said in _sentences_in(language)]
    endings = {_pieces(said[key]): None for said in every for key in _ENDINGS if key in said}
    spellings = (str.lower, str.capitalize, str.upper)  # The game's Lua changes the case of ASCII letters only.
    return {
        "languages": [_for_reading(language) for language in shipped],
        "endings": list(endings),
        "everyone": {said["all_players"]: True for said in every},
        "markers": {
            spelt(name): number
            for language in shipped
            for number, names in enumerate(language.hears.markers, 1)
            for name in (*names, f"rt{number}")
            for spelt in spellings
        },
    }


def _sentences_in(language: Language) -> list[dict[str, str]]:
    """Lists the sentences of a rules file, and then those of each other ruleset, with the referee's own among them."""
    rulesets = [cast(Rules, FileBout), *RULESETS.values()]
    referees = wording.original(None, language)
    check = Rulesets(language=language.code).original_wording("check")
    return [referees | each for each in (*(wording.original(rules, language) for rules in rulesets), check)]


def _for_reading(language: Language) -> dict[str, object]:
    said = _sentences_in(language)[0]
    healths = [text for key, text in said.items() if key.startswith("health_") and "{" not in text]
    return {
        "standing": _pieces(said["standing"]),
        "standingNow": _pieces(said["standing_now"]),
        "everyoneRolls": _pieces(said["everyone_rolls"]),
        "task": _pieces(said["task"])[1],
        "times": _pieces(said["times"])[1],
        "anyDice": said["any_dice"],
        "comma": said["comma"],
        "versus": said["versus"],
        "others": said["the_others"],
        "wholeSide": said["whole_side"],
        "healths": sorted(healths, key=len, reverse=True),
        "down": said["health_down"],
        "absences": [said["has_gone"], said["on_bench"]],
    }


def _pieces(sentence: str) -> tuple[str, ...]:
    """Gives the text before, between and after a sentence's blanks."""
    parts = list(Formatter().parse(sentence))
    return (*(text for text, *_ in parts), *([""] if parts[-1][1] is not None else []))


def _lua(value: object) -> str:
    match value:
        case str():
            return '"' + "".join(f"\\{ord(each):03}" if each in '"\\' or each < " " else each for each in value) + '"'
        case dict():
            return "{\n" + "".join(f"[{_lua(key)}] = {_lua(each)},\n" for key, each in value.items()) + "}"
        case list() | tuple():
            return "{" + ", ".join(map(_lua, value)) + "}"
    return str(value).lower()
