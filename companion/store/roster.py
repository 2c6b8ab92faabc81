"""Loads and changes a roster."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from companion.referee import figures, names
from companion.referee.figures import FORM_NAME, Figures
from companion.referee.moves import Words
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.referee.terms import Character, Roster
from companion.store import editing, files
from parsers.errors import BadInput, unknown


def load(path: Path, rulesets: Mapping[str, type[Bout[Any]]], wording: Mapping[str, Words]) -> Roster:
    return read(files.read(path), str(path), rulesets, wording)


def read(
    table: dict[str, Any], path: str, rulesets: Mapping[str, type[Bout[Any]]], wording: Mapping[str, Words]
) -> Roster:
    place, words = "", wording["referee"]
    try:
        owners = {heading: rules for rules in reversed([*rulesets.values()]) for heading in rules.AGREED}
        for key in table.keys() - {"hosts", "characters", *owners}:
            raise unknown("part of a roster", key, ["hosts", "characters", *owners])
        place, hosts = "hosts: ", table.get("hosts", [])
        roster = Roster([_name(host) for host in (hosts if isinstance(hosts, list) else str(hosts).split(","))])
        for heading, owner in owners.items():
            place, words, roster.agreed[heading] = f"{heading}: ", wording[owner.NAME], {}
            for name, value in _table(table.get(heading, {})).items():
                place = f"{heading}.{name}: "
                roster.agreed[heading][names.key(name)] = _figures(owner.AGREED[heading], value)
        place, listed = "characters: ", set()
        for name, parts in _table(table.get("characters", {})).items():
            place = f"characters.{name}: "
            if names.key(name) in listed:
                raise BadInput("This name is listed twice, in other letters. Keep one.")
            listed.add(names.key(name))
            character = roster.characters[_name(name)] = Character()
            for part, value in _table(parts).items():
                place = f"characters.{name}.{part}: "
                if part.lower() == "player":
                    character.player = _name(value)
                elif part.lower() == "npc":
                    character.npc = str(value).lower() in ("true", "yes")
                elif rules := rulesets.get(part.lower()):
                    words = wording[rules.NAME]
                    for heir in (r for r in rulesets.values() if r.EXTENDS == rules.NAME):  # house rules share it
                        character.sheets.setdefault(heir.NAME, _figures(heir.SHEET, value, heir.usual_sheet()))
                    character.sheets[rules.NAME] = _figures(rules.SHEET, value, rules.usual_sheet())
                else:
                    raise unknown("ruleset", part, [*rulesets, "player", "npc"])
    except Refusal as refusal:
        raise BadInput(f"{path}: {place}{refusal.worded(words)}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {place}{error}") from None
    return roster


def save(path: Path, name: str, changes: Mapping[str, Any] | None) -> None:
    """Change parts of one character, or with None remove them."""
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
    """Take in another roster's characters and maps. Its hosts are its own."""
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
    """From a table, or from a form or a map pasted as text."""
    if isinstance(value, list):
        value = "\n".join(map(str, value))
    form = kind.from_text(value) if isinstance(value, str) else None
    return figures.read(kind, {k: v for k, v in form.items() if k != FORM_NAME} if form else _table(value), usual)


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise BadInput('A name goes in quotes, as in "Ann".')
    return names.checked(value)


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput("This should be a heading, as in [characters.Ann.hits], with its figures below it.")
    return value
