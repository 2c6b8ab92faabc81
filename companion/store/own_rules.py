"""This saves, imports and deletes the rules files in the user's folder."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import tomli_w
from msgspec import structs

from companion.referee.phrases import Phrase
from companion.referee.state.terms import Ruleset
from companion.rulesets import RULESETS
from companion.store import files, rulesets
from parsers.errors import BadInput

LARGEST = 1_000_000  # bytes


def text_of(ruleset: Ruleset) -> str:
    """Returns the file that states some rules. For rules in Python, that is house rules which change nothing yet."""
    if ruleset.sources:
        return ruleset.sources[-1].text
    usual = {key: value for key, value in structs.asdict(ruleset.rules.HOUSE).items() if value is not None}
    return tomli_w.dumps(
        {"extends": ruleset.rules.NAME, "about": ruleset.words.text(Phrase("about"))}
        | ({"rules": usual} if usual else {})
    )


def names() -> list[str]:
    """Lists the rules in the user's folder, with or without mistakes."""
    found = map(rulesets.name_of, rulesets.own_files())
    return [name for name in found if name and name not in (*RULESETS, *rulesets.TAKEN)]


def read(path: Path) -> str:
    return files.text_of(path, LARGEST)


def path_of(name: str) -> Path:
    """Returns the user's file of this name, or the place for a new one."""
    own = (path for path in rulesets.own_files() if rulesets.name_of(path) == name)
    return next(own, rulesets.folder() / f"{name}.toml")


def name_from(typed: str) -> str:
    """Turns "My Guild" into "my-guild"."""
    return rulesets.name_of(Path(typed.replace("/", " ").replace("\\", " ") + ".toml"))[:60]


def is_free(name: str) -> bool:
    return bool(name) and name not in (*rulesets.names(), *rulesets.TAKEN)


def new_name(typed: str) -> str:
    """Returns the name that was typed for new rules. Raises `BadInput` if they cannot have it."""
    if not (name := name_from(typed)):
        raise BadInput("Give the rules a name, with a letter or a digit in it.")
    if not is_free(name):
        raise BadInput(f"The name {name} is taken. Pick another, such as {free_name(name)}.")
    return name


def free_name(wanted: str) -> str:
    """Returns this name or, if it is taken, the first of "name-2", "name-3" and so on that is not."""
    wanted = wanted or "our-rules"
    numbered = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in numbered if is_free(name) and name not in drafts())


def save(name: str, text: str) -> None:
    files.replace(path_of(name), text.encode())


def drafts() -> dict[str, Path]:
    """Gives the changes that have not been saved, by the name of their rules. No fight is played under a draft."""
    return {path.stem: path for path in sorted((rulesets.folder() / "drafts").glob("*.toml"))}


def keep_draft(name: str, text: str) -> None:
    files.replace(rulesets.folder() / "drafts" / f"{name}.toml", text.encode())


def drop_draft(name: str) -> None:
    if path := drafts().get(name):
        with suppress(OSError):  # One that stays behind is only offered again.
            path.unlink()


def delete(name: str) -> Path:
    """Moves the file into a folder of deleted rules, from which it can be brought back, and returns its new place."""
    path, deleted = path_of(name), rulesets.deleted_folder()
    places = (deleted / (path.name if number == 1 else f"{path.stem} ({number}).toml") for number in count(1))
    try:
        deleted.mkdir(exist_ok=True)
        return path.rename(next(place for place in places if not place.exists()))
    except OSError as error:
        raise BadInput(f"{path}: could not be deleted: {error.strerror}. Check the folder.") from None
