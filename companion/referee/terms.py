"""What a group has agreed beforehand."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from companion.referee.figures import Figures
from companion.referee.moves import Words
from companion.referee.ruleset import Bout


class Character(Struct):
    player: str | None = None  # the name on the rolls, where it differs
    sheets: dict[str, Figures] = {}  # by ruleset
    npc: bool = False  # its player never means it by "me"


class Roster(Struct):
    hosts: list[str] = []
    characters: dict[str, Character] = {}
    agreed: dict[str, dict[str, Figures]] = {}  # maps and the like, by heading and `names.key`


class Terms(Struct):
    """All that a ruling depends on, besides the log."""

    rulesets: Mapping[str, type[Bout[Any]]]
    wording: Mapping[str, Words]  # by ruleset, and the referee's own under "referee"
    roster: Roster = field(default_factory=Roster)
    rules: str | None = None  # the selected ruleset
    prefix: str = "!"
    also_heard: tuple[str, ...] = ()  # "whisper" and "public", where commands count there too

    @property
    def reads_chat(self) -> bool:
        return bool(self.rules and self.rulesets[self.rules].READS_CHAT)
