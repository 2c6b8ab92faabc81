"""These are the profiles that rollref knows: its own, and the user's."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import regex

import profiles
from parsers.errors import BadInput, unknown
from parsers.profile import Profile

Table = dict[str, Any]

_SHIPPED = Path(profiles.__file__).parent
_ADDON_LINES = ("owner", "paused", "real", "typed", "report")
_AT_THE_TOP = ("stamp", "mark", "roll_prefix", "end", "ask", "hidden", "date_line", "rejoin", "rejoined")
_PATTERNS = (*_AT_THE_TOP, "pattern", "second_line", "file", *_ADDON_LINES)
_ADDED_TO = ("roll", "bots", "ask_literals", "other_rolls")
_OF_THE_FRAME = ("chat", "examples", "near_misses", "logs")  # added to as well, unless the stamp is new
_OF_THE_ROLL_COMMAND = ("plain_roll", "range_roll", "sides", "fewest_sides", "most_sides", "fewest_dice", "most_dice")


class Games:
    def __init__(self, own: Mapping[Path, Table] | None = None) -> None:
        self._own = {path.stem.lower(): (path, table) for path, table in (own or {}).items()}
        self.names = sorted({*shipped_names(), *self._own})
        self._loaded: dict[str, Profile] = {}

    def __getitem__(self, name: str) -> Profile:
        if name.lower() not in self.names:
            raise unknown("game", name, self.names)
        if (name := name.lower()) not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def all(self) -> list[Profile]:
        return [self[name] for name in self.names]

    def _load(self, name: str) -> Profile:
        try:
            profile = msgspec.convert({"title": name, **self._table(name, ()), "name": name}, Profile)
            if profile.file:
                _try_out(profile)
        except (ValueError, LookupError, TypeError, AttributeError, re.error, regex.error) as error:
            place = self._own[name][0] if name in self._own else name
            raise BadInput(f"{place}: {str(error).replace('`$.', '`')}. Correct it, or remove the file.") from None
        return profile

    def _table(self, name: str, through: tuple[str, ...]) -> Table:
        """A user's file with a shipped game's name extends that game."""
        if name in through or name not in self.names:
            raise ValueError(f"it extends {name!r}, which is no game that it can extend")
        path, own = self._own.get(name, (None, {}))
        table: Table = {}
        for layer in filter(None, [_shipped(name) if name in shipped_names() else {}, own]):
            parents = layer.get("extends", [])
            parents = [parent.lower() for parent in ([parents] if isinstance(parents, str) else parents)]
            for parent in parents:
                if parent != name:
                    table = _merged(table, self._table(parent, (*through, name)), same_frame=True)
            parts = table.get("parts", {}) | layer.get("parts", {})
            parts["stamp"] = _expanded(layer.get("stamp", table.get("stamp", "")), parts, "stamp")
            expanded = _expanded(layer, parts, "")
            table = _merged(table, expanded, same_frame="stamp" not in layer) | {"parts": parts}
            table["extends"] = [*parents, *table.get("extends", [])] if layer is own and not parents else parents
        return table | ({"file": str(path)} if path else {})


@cache
def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


@cache
def _shipped(name: str) -> Table:
    return tomllib.loads((_SHIPPED / f"{name}.toml").read_text("utf-8"))


def _expanded(value: Any, parts: Mapping[str, str], key: str) -> Any:
    if isinstance(value, dict) and key not in ("examples", "game", "parts"):
        return {name: _expanded(inner, parts, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_expanded(inner, parts, key) for inner in value]
    if key in _PATTERNS and isinstance(value, str):
        for name, part in parts.items():
            value = value.replace(f"{{{name}}}", part)
    return value


def _merged(base: Table, over: Table, same_frame: bool) -> Table:
    lists = {key: over.get(key, []) + base.get(key, []) for key in _ADDED_TO}
    lists |= {key: over.get(key, []) + (base.get(key, []) if same_frame else []) for key in _OF_THE_FRAME}
    game = {}
    if "game" in base and "game" in over:
        outdated = _OF_THE_ROLL_COMMAND if "roll" in over["game"] else ()
        game["game"] = {key: value for key, value in base["game"].items() if key not in outdated} | over["game"]
    addon = {} if same_frame else {"addon": over.get("addon")}  # in another frame, anyone might type its lines
    return base | over | lists | game | addon


def _try_out(profile: Profile) -> None:
    """A mistake in a user's file is reported now, and not in the middle of a fight."""
    forms = [(f"roll {number}", form.pattern + form.second_line) for number, form in enumerate(profile.roll, 1)]
    for place, pattern in forms:
        if not regex.search(r"\(\?P?<(value|dice|working)>", pattern):
            raise ValueError(f"{place} has no (?P<value>...) group")
    forms += [(f"chat {number}", form.pattern) for number, form in enumerate(profile.chat, 1)]
    forms += [(key, getattr(profile, key)) for key in _AT_THE_TOP]
    if profile.addon:
        re.compile(profile.addon.padding.encode())
        forms += [(f"addon {key}", getattr(profile.addon, key)) for key in _ADDON_LINES]
    if profile.rename:
        forms.append(("rename", profile.rename.pattern))
    for place, pattern in [*forms, ("owner", profile.owner.pattern), ("owner", profile.owner.file)]:
        try:
            regex.compile(pattern)
        except regex.error as error:
            raise ValueError(f"the pattern of {place} is broken: {error}") from None
    game = profile.game
    for encoding in (profile.encoding, game.charset):
        "".encode(encoding)
    for at_table in (profile, *(profile.with_bot(form.literal, "") for form in profile.roll)):
        at_table.game.roll.format(count=1, sides=6)
        at_table.game.range_roll.format(low=0, high=6)
    re.compile(game.harmless)
    if not all(sides.isdecimal() for sides in game.plain_roll):
        raise ValueError("each key of plain_roll must be a number of sides")
    if not 1 <= game.fewest_dice <= game.most_dice:
        raise ValueError("fewest_dice must be from 1 to most_dice")
    if game.limit < 40:
        raise ValueError("the chat limit must be at least 40")
