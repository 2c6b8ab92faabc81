"""A game's profile is what its TOML file holds, and the patterns made from that."""

from functools import cached_property
from typing import Annotated, Any, Literal

import regex
from msgspec import Meta, Struct, convert, field
from msgspec.structs import asdict, replace

from parsers.events import Channel, Game, Rank
from parsers.fields import LinePattern

TIMEOUT = 0.25  # seconds that a user's pattern may spend on a line


class RollForm(Struct, forbid_unknown_fields=True):
    literal: Annotated[str, Meta(min_length=1)]  # in every such line and few others: only those are matched
    pattern: str
    ending: str = ""  # of every such line: chat that holds the literal is then ruled out sooner
    numbers_follow: bool = False  # two numbers come soon after the literal, so chat without them is never parsed
    second_line: str = ""
    second_literal: str = ""  # in every second line, where `literal` is not
    by: Literal["game", "bot", "roller"] = "game"  # the last two speak it as chat
    unstated: tuple[int, int] = (1, 100)  # the range of a line that gives none
    zero_is_top: bool = False  # the game's d20 shows 0 to 19, so its 0 is read as 20
    needs_request: bool = False  # the bot gives other answers in the same words, so only a request makes it a roll
    nick: str = ""  # the usual name of the bot that has this wording
    game: dict[str, Any] = {}  # what differs from the profile's `game` at a table that has this bot

    @property
    def literals(self) -> list[str]:
        return [self.literal, self.second_literal] if self.second_literal else [self.literal]


class ChatForm(Struct, forbid_unknown_fields=True):
    channel: Channel
    pattern: str


class OwnerForm(Struct, forbid_unknown_fields=True):
    speaks: list[str] = field(default_factory=lambda: ["You "])  # in each line that the owner says under no name
    file: str = ""
    literal: str = ""
    pattern: str = ""


class RenameForm(Struct, forbid_unknown_fields=True):
    """This is the line that tells of a change of nick, from `who` to `to`."""

    literal: Annotated[str, Meta(min_length=1)]
    pattern: str


class AddonForm(Struct, forbid_unknown_fields=True):
    """These are the lines that an addon writes into the log. Each must be one that no player can type."""

    literal: Annotated[str, Meta(min_length=1)]  # in all of them
    owner: str  # it is watching, for `who`
    paused: str  # it has stopped watching
    real: str  # the game made the roll just above, of `who`, `value`, `low` and `high`
    typed: str  # `who` typed it
    padding: str  # from the very start of the line, in ASCII, for Python's `re`
    report: str = ""  # what `Reported` holds: its kind as `label`, with `who` and `text`
    state_literals: list[str] = []  # in the owner and paused lines alone: they make a long log quicker to start on


class Profile(Struct, dict=True, eq=False, forbid_unknown_fields=True):
    name: str
    title: str
    mark: str  # the start of a line that no other game writes
    game: Game = field(default_factory=lambda: Game(255, "/roll {sides}"))
    evidence: str = "Your own profile."
    turn_on: str = ""
    languages: dict[str, list[str]] = {}  # words that the game writes in its log when it is set to each language
    typed_rolls: str = "Not known."  # whether one can pass for a real roll
    seen_by: str = "Not known."  # whose logs a roll reaches
    logs: list[str] = []
    one_story: bool = False  # the files in a log's folder continue one another
    stamp: str = ""  # how every line starts
    roll_prefix: str = ""  # between the stamp and the wording of a roll
    end: str = ""
    roll: list[RollForm] = []
    other_rolls: list[str] = []  # literals of dice lines that the profile does not know, so that users hear of them
    chat: list[ChatForm] = []
    ranks: dict[Rank, list[str]] = {}  # the labels of channels that show each rank
    bots: list[str] = []
    ask: str = ""  # chat that asks a bot for a roll
    ask_literals: list[str] = []
    rejoin: str = ""  # a line after which a bouncer may play earlier lines back
    rejoined: str = ""  # a line after which it no longer does
    rejoin_literals: list[str] = []
    date_line: str = ""  # a whole line that gives the date, where stamps have none
    date_literals: list[str] = []
    owner: OwnerForm = field(default_factory=OwnerForm)
    rename: RenameForm | None = None
    addon: AddonForm | None = None
    encoding: str = "utf-8"
    line_break: str = ""  # where it is not a line end
    hidden: str = ""  # codes to take out of a line before it is matched
    escapes: dict[str, str] = {}
    realms_prove_rolls: bool = False  # an emote passes for a roll unless chat names carry a realm
    home_realm: str = ""  # set where a name with no realm is a different person from the same name with one
    short_names: bool = False  # the owner's chat may be logged under their initials
    surnames_like_owner: bool = False  # if the owner's name has two words, then so has the name in an emote
    indents_continue: bool = False  # a line that starts with a space is more of the message above
    plain_chat: bool = False  # a file that is mostly this game's chat is its log, with no mark
    examples: list[dict[str, Any]] = []
    near_misses: list[str] = []
    parts: dict[str, str] = {}  # what {name} stands for in a pattern
    extends: list[str] = []
    file: str = ""  # a user's

    @property
    def timeout(self) -> float | None:
        return TIMEOUT if self.file else None

    @property
    def literals(self) -> list[str]:
        """A line that holds none of these is no roll, and tells nothing about the rolls after it."""
        of_rolls = [literal for form in self.roll for literal in form.literals]
        every = [*of_rolls, *self.other_rolls, *self.ask_literals, *self.date_literals, self.owner.literal]
        every += [*self.rejoin_literals, *(self.bots if self.ask else [])]  # A bot may refuse a request aloud.
        if self.rename:
            every.append(self.rename.literal)
        return [literal for literal in dict.fromkeys(every) if literal]

    def with_bot(self, literal: str, command: str) -> "Profile":
        """Returns the profile for a table whose bot has the wording with this literal, and answers this command."""
        changes = next((form.game for form in self.roll if form.literal == literal), {})
        game = convert(asdict(self.game) | changes, Game)
        if command and " " in game.roll:
            game = replace(game, roll=" ".join([command, *game.roll.split()[1:]]))
        return self if asdict(game) == asdict(self.game) else replace(self, game=game)

    def pattern(self, whole: str) -> LinePattern:
        return LinePattern(whole, self.timeout)

    def line(self, body: str) -> LinePattern:
        """Returns the pattern of a whole line with this after its stamp. With no body, it matches no line."""
        return self.pattern(f"(?:{self.stamp})(?:{body or '(?!)'})(?:{self.end})")

    @cached_property
    def rank_of(self) -> dict[str, Rank]:
        return {label: rank for rank, labels in self.ranks.items() for label in labels}

    @cached_property
    def marks(self) -> regex.Pattern[str]:
        return regex.compile(f"^(?:{self.mark})", regex.MULTILINE)
