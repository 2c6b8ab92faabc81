"""The terms are what the user and their group have agreed beforehand. A change to them counts from the next fight."""

from collections.abc import Mapping

from msgspec import Struct, field

from companion.referee.figures import Figures
from companion.referee.language.words import Language
from companion.referee.ruleset import Rules
from companion.referee.state.record import Source
from companion.referee.wording import Words


class Character(Struct):
    player: str | None = None  # This is the name on the rolls, where it differs.
    sheets: dict[str, Figures] = {}  # There is one for each ruleset.
    npc: bool = False


class Roster(Struct):
    hosts: list[str] = []
    characters: dict[str, Character] = {}
    agreed: dict[str, dict[str, Figures]] = {}  # These are maps and the like, by heading and `names.key`.


class Ruleset(Struct, kw_only=True, eq=False):
    """These are some rules, with the words that they speak in and the files that they were made from."""

    rules: Rules
    words: Words
    language: Language  # The words are in it, and chat is read in it.
    sources: tuple[Source, ...] = ()
    extends: str = ""  # House rules name the ruleset that they change.
    file: str = ""  # This is the path of the user's file, if there is one.


class Terms(Struct, kw_only=True):
    rulesets: Mapping[str, Ruleset]
    words: Words  # These are the referee's own.
    language: Language
    roster: Roster = field(default_factory=Roster)
    rules: str | None = None  # This is the name of the selected ruleset.
    duel_rules: str | None = None  # Duels start by themselves under these. They differ where a host calls the rolls.
    prefix: str = "!"
    also_heard: tuple[str, ...] = ()  # Commands count in these channels too: "whisper" and "public".
    problems: list[str] = []  # Each of these says why a rules file was left out.
    on_shelf: frozenset[str] = frozenset()  # These ready-made rules are slow to load, and none of them reads a form.

    @property
    def selected(self) -> Ruleset | None:
        return self.rulesets[self.rules] if self.rules else None

    @property
    def for_duels(self) -> Ruleset | None:
        return self.rulesets[self.duel_rules] if self.duel_rules else None
