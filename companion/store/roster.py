"""This loads and changes a roster."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from companion.referee import figures, names
from companion.referee.figures import FORM_NAME, FORM_UNREAD, Figures
from companion.referee.refusal import Refusal
from companion.referee.state.terms import Character, Roster, Ruleset
from companion.referee.wording import Words
from companion.store import editing, files
from companion.store.rulesets import Rulesets
from parsers.errors import BadInput, unknown


def load(path: Path, rulesets: Rulesets) -> Roster:
    return read(files.read(path), str(path), rulesets)


def read(table: dict[str, Any], path: str, rulesets: Rulesets) -> Roster:
    owners = {heading: name for name, rules in reversed(rulesets.in_python.items()) for heading in rules.AGREED}
    parts, listed = ["hosts", "characters", *owners], set()
    with _at(path, rulesets.words):
        for part in table.keys() - parts:
            raise unknown("part of a roster", part, parts)
    with _at(f"{path}: hosts", rulesets.words):
        hosts = table.get("hosts", [])
        roster = Roster([_name(host) for host in (hosts if isinstance(hosts, list) else str(hosts).split(","))])
    for heading in table.keys() & owners:
        roster.agreed[heading] = _agreed(table[heading], f"{path}: {heading}", heading, rulesets[owners[heading]])
    with _at(f"{path}: characters", rulesets.words):
        characters = _table(table.get("characters", {}))
    for name, sheets in characters.items():
        place = f"{path}: characters.{name}"
        with _at(place, rulesets.words):
            if names.key(name) in listed:
                raise BadInput("This name is listed twice, in other letters. Keep one.")
            listed.add(names.key(name))
            name, sheets = _name(name), _table(sheets)
        character = roster.characters[name] = Character()
        for part, value in sheets.items():
            _read_part(character, part.lower(), value, f"{place}.{part}", rulesets)
    return roster


def _agreed(value: object, place: str, heading: str, ruleset: Ruleset) -> dict[str, Figures]:
    with _at(place, ruleset.words):
        table = _table(value)
    agreed = {}
    for name, stated in table.items():
        with _at(f"{place}.{name}", ruleset.words):
            agreed[names.key(name)] = _figures(ruleset.rules.AGREED[heading], stated)
    return agreed


def _read_part(character: Character, part: str, value: object, place: str, rulesets: Rulesets) -> None:
    """A sheet for rules whose file is broken or deleted is passed over, so that the rest of the roster still serves."""
    with _at(place, rulesets[part].words if part in rulesets else rulesets.words):
        if part == "player":
            character.player = _name(value)
        elif part == "npc":
            character.npc = str(value).lower() in ("true", "yes")
        elif part in rulesets:
            sharing = [name for name in rulesets.own if rulesets[name].extends == part and name not in character.sheets]
            for rules in (rulesets[name].rules for name in [part, *sharing]):
                character.sheets[rules.NAME] = _figures(rules.SHEET, value, rules.usual_sheet())
        elif not rulesets.is_missing(part):
            raise unknown("ruleset", part, [*rulesets, "player", "npc"])


@contextmanager
def _at(place: str, words: Words) -> Iterator[None]:
    """Puts the place in front of whatever is found wrong there."""
    try:
        yield
    except Refusal as refusal:
        raise BadInput(f"{place}: {words.text(refusal.reason)}") from None
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def save(path: Path, name: str, changes: Mapping[str, Any] | None) -> None:
    """Changes parts of one character or, with None, removes the character."""
    with editing.edited(path) as document:
        characters = editing.part(document, "characters")
        name = _as_listed(name, characters)
        if changes is None:
            characters.pop(name, None)
        else:
            editing.change(editing.part(characters, name), changes)


def save_hosts(path: Path, hosts: list[str]) -> None:
    with editing.edited(path) as document:
        editing.change(document, {"hosts": hosts or None})


def merge(path: Path, other: Path) -> None:
    """Takes in another roster's characters and maps. Its hosts are its own."""
    theirs = files.read(other)
    with editing.edited(path) as document:
        for heading in theirs.keys() - {"hosts"}:
            ours = editing.part(document, heading)
            for name, value in theirs[heading].items():
                if heading == "characters":
                    editing.change(editing.part(ours, _as_listed(name, ours)), value)
                else:
                    ours[_as_listed(name, ours)] = value


def _as_listed(name: str, table: Mapping[str, Any]) -> str:
    return next((listed for listed in table if names.key(listed) == names.key(name)), name)


def _figures(kind: type[Figures], value: object, usual: Figures | None = None) -> Figures:
    """Reads a table, or a form or a map that was pasted as text."""
    if isinstance(value, list):
        value = "\n".join(map(str, value))
    form = kind.from_text(value) if isinstance(value, str) else None
    if form:
        value = {key: figure for key, figure in form.items() if key not in (FORM_NAME, FORM_UNREAD)}
    return figures.read(kind, _table(value), usual)


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise BadInput('A name goes in quotes, as in "Ann".')
    return names.checked(value)


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput("This should be a heading, as in [characters.Ann.hits], with its figures below it.")
    return value
