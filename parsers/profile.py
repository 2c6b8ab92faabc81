"""A game's profile: its TOML file, and the patterns that the file describes."""

import tomllib
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import msgspec
import regex
from msgspec import Struct

from parsers.errors import unknown
from parsers.events import Channel, Game
from parsers.fields import LinePattern


class RollForm(Struct, forbid_unknown_fields=True):
    literal: str  # in every such line and in few others: only lines that hold it are matched
    pattern: str
    second_line: str = ""
    typed: bool = False  # logged as the roller's own chat
    unstated: tuple[int, int] = (1, 100)  # the range of a line that gives none


class ChatForm(Struct, forbid_unknown_fields=True):
    channel: Channel
    pattern: str


class OwnerForm(Struct, forbid_unknown_fields=True):
    file: str = ""
    literal: str = ""
    pattern: str = ""


class Profile(Struct, dict=True, forbid_unknown_fields=True):
    name: str
    title: str
    evidence: str
    game: Game
    stamp: str  # how every line starts
    roll: list[RollForm]
    chat: list[ChatForm]
    examples: list[dict[str, Any]]
    near_misses: list[str]
    parts: dict[str, str] = {}  # what {name} stands for in a pattern
    roll_prefix: str = ""  # between the stamp and the wording of a roll
    end: str = ""
    encoding: str = "utf-8"
    escapes: dict[str, str] = {}
    owner: OwnerForm = msgspec.field(default_factory=OwnerForm)
    stamp_optional: bool = False
    realms_prove_rolls: bool = False  # an emote passes for a roll unless chat names carry a realm
    home_realm: str = ""  # set where a name with no realm is a different person from the same name with one

    def compile(self, pattern: str) -> regex.Pattern[str]:
        for name, part in self.parts.items():
            pattern = pattern.replace(f"{{{name}}}", part)
        return regex.compile(pattern)

    def line(self, body: str) -> LinePattern:
        return LinePattern(self.compile(f"{self.stamp}(?:{body}){self.end}"))

    @cached_property
    def start(self) -> regex.Pattern[str]:
        return self.compile(self.stamp)


def names() -> list[str]:
    return sorted(f.name.removesuffix(".toml") for f in files("profiles").iterdir() if f.name.endswith(".toml"))


@cache
def load(name: str) -> Profile:
    if name.lower() not in names():
        raise unknown("game", name, names())
    text = files("profiles").joinpath(f"{name.lower()}.toml").read_text("utf-8")
    return msgspec.convert({"name": name.lower(), **tomllib.loads(text)}, Profile)
